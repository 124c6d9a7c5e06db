//! Checks what C hands over: pointers, arrays, text and enums.

use std::{
    ffi::{CStr, CString, c_char},
    mem::MaybeUninit,
};

use motes::{Error, Result, ash::vk::Handle};

pub fn invalid(message: impl Into<String>) -> Error {
    Error::Invalid(message.into())
}

/// What a pointer leads to, unless it is null.
pub fn given<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| invalid(format!("`{name}` is null")))
}

/// A Vulkan handle, unless it is null.
pub fn handle<T: Handle + Copy>(name: &str, handle: T) -> Result<T> {
    given(name, Some(handle).filter(|it| !it.is_null()))
}

/// `value`, unless it was left 0.
pub fn stated<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}

/// # Safety
///
/// `start` is null, or leads to `count` values that last for `'a`.
pub unsafe fn array<'a, T>(name: &str, start: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    given(name, (!start.is_null()).then_some(()))?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(invalid(format!("`{name}` cannot have {count} elements")));
    }
    // SAFETY: the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(start, count) })
}

/// # Safety
///
/// `start` is null, or leads to `N` values.
pub unsafe fn vector<T: Copy, const N: usize>(name: &str, start: *const T) -> Result<[T; N]> {
    // SAFETY: the caller's promise is the same.
    given(name, unsafe { start.cast::<[T; N]>().as_ref() }).copied()
}

/// # Safety
///
/// `start` is null, or leads to bytes that end in 0 and last for `'a`.
pub unsafe fn text<'a>(name: &str, start: *const c_char) -> Result<&'a str> {
    given(name, (!start.is_null()).then_some(()))?;
    // SAFETY: the caller vouches for the rest.
    utf8(name, unsafe { CStr::from_ptr(start) }.to_bytes())
}

pub fn utf8<'a>(name: &str, bytes: &'a [u8]) -> Result<&'a str> {
    str::from_utf8(bytes)
        .map_err(|error| invalid(format!("`{name}` is not UTF-8 at byte {}", error.valid_up_to())))
}

/// Text for C, which would otherwise end at a user's own 0.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{2400}")).unwrap_or_default()
}

/// An enum of 32 bits. C can put any number in one, so it comes as `MaybeUninit`, which the header
/// does not show.
pub trait Choice: Sized {
    /// What it stands for.
    type Meaning;

    fn meaning(number: u32) -> Result<Self::Meaning>;
}

pub fn choice<T: Choice>(value: &MaybeUninit<T>) -> Result<T::Meaning> {
    const { assert!(size_of::<T>() == 4 && align_of::<T>() == 4) };
    // SAFETY: it has come from C, where it is any 32 bits.
    T::meaning(unsafe { value.as_ptr().cast::<u32>().read() })
}

/// Makes an enum a [`Choice`]. A variant with no stated meaning has that of its namesake.
macro_rules! choices {
    ($from:ident => $to:ty { $($variant:ident),+ $(,)? }) => {
        $crate::arguments::choices!($from => $to { $($variant => <$to>::$variant),+ });
    };
    ($from:ident => $to:ty { $($variant:ident => $meaning:expr),+ $(,)? }) => {
        impl $crate::arguments::Choice for $from {
            type Meaning = $to;

            fn meaning(number: u32) -> motes::Result<$to> {
                match [$(Self::$variant),+].into_iter().find(|&it| it as u32 == number) {
                    $(Some(Self::$variant) => Ok($meaning),)+
                    None => {
                        let message = format!("{number} is no `{}`", stringify!($from));
                        Err($crate::arguments::invalid(message))
                    }
                }
            }
        }
    };
}
pub(crate) use choices;
