//! Turns errors and panics into codes and messages.

use std::{
    cell::{Cell, RefCell},
    ffi::{CString, c_char},
    mem::MaybeUninit,
    panic::{self, AssertUnwindSafe},
    sync::{Mutex, MutexGuard, Once},
};

use motes::{Error, Result, ash::vk};

use crate::arguments::{c_string, given};

/// Changes whenever a program that was compiled with an older header must be compiled again.
pub const MOTES_ABI_VERSION: u32 = 1;

/// The `MOTES_ABI_VERSION` of the library that has been loaded.
#[unsafe(no_mangle)]
pub extern "C" fn motes_abi_version() -> u32 {
    MOTES_ABI_VERSION
}

/// How a call ended.
/// cbindgen:rename-all=None
#[allow(non_camel_case_types)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum MotesResult {
    /// It did what was asked.
    MOTES_OK = 0,
    /// An argument makes no sense, or a call came out of order.
    MOTES_ERROR_INVALID,
    /// A handle names something that has been removed.
    MOTES_ERROR_STALE,
    /// An effect, a parameter's value or a light is not valid, or a file cannot be read.
    MOTES_ERROR_EFFECT,
    /// The device, or this build of Motes, cannot do what was asked.
    MOTES_ERROR_UNSUPPORTED,
    /// The particles would not fit.
    MOTES_ERROR_TOO_MANY_PARTICLES,
    /// The allocator or the driver has no more memory.
    MOTES_ERROR_OUT_OF_MEMORY,
    /// The driver reset the device, or it was unplugged.
    MOTES_ERROR_DEVICE_LOST,
    /// Any other failure of a Vulkan call.
    MOTES_ERROR_VULKAN,
    /// A bug in Motes. Do not submit the frame that was being recorded, and destroy the system.
    MOTES_ERROR_INTERNAL,
}

use MotesResult::*;

/// Why this thread's latest failed call failed, and what to do about it. It may have several lines,
/// and lasts until another call fails on this thread. It is never null.
#[unsafe(no_mangle)]
pub extern "C" fn motes_error_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
    static IS_IN_CALL: Cell<bool> = const { Cell::new(false) };
}

fn leave_message(text: &str) {
    // A C++ destructor can call when the thread's own storage has gone.
    let _ = MESSAGE.try_with(|message| message.replace(c_string(text)));
}

fn code_of(error: &Error) -> MotesResult {
    match error {
        Error::Stale(_) => MOTES_ERROR_STALE,
        Error::Effect(_) => MOTES_ERROR_EFFECT,
        Error::Unsupported(_) => MOTES_ERROR_UNSUPPORTED,
        Error::TooManyParticles { .. } => MOTES_ERROR_TOO_MANY_PARTICLES,
        Error::Allocation(_)
        | Error::Vulkan(
            vk::Result::ERROR_OUT_OF_HOST_MEMORY | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY,
        ) => MOTES_ERROR_OUT_OF_MEMORY,
        Error::DeviceLost => MOTES_ERROR_DEVICE_LOST,
        Error::Vulkan(_) => MOTES_ERROR_VULKAN,
        _ => MOTES_ERROR_INVALID,
    }
}

/// Has a panic within a call leave its message, where Rust would print it.
fn keep_panics_quiet() {
    let others = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if IS_IN_CALL.get() {
            leave_message(&format!("Motes has a bug, so please report that it {panic}"));
        } else {
            others(panic);
        }
    }));
}

/// Runs the body of a function that C has called.
pub(crate) fn call(body: impl FnOnce() -> Result<()>) -> MotesResult {
    static HOOK: Once = Once::new();
    HOOK.call_once(keep_panics_quiet);
    let was_in_call = IS_IN_CALL.replace(true);
    // Whatever a panic leaves half changed is behind `lock`, and so is never used again.
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    IS_IN_CALL.set(was_in_call);
    match outcome {
        Ok(Ok(())) => MOTES_OK,
        Ok(Err(error)) => {
            leave_message(&error.to_string());
            code_of(&error)
        }
        Err(_) => MOTES_ERROR_INTERNAL,
    }
}

/// The same for one that has an output.
pub(crate) fn answer<T>(
    out: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce() -> Result<T>,
) -> MotesResult {
    call(|| {
        let out = given("out", out)?;
        *out = MaybeUninit::zeroed();
        out.write(body()?);
        Ok(())
    })
}

/// Within a [`call`], which fails if an earlier one panicked while it held this lock.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(|_| {
        leave_message("this system has met a bug in Motes, and can only be destroyed");
        panic::resume_unwind(Box::new(()))
    })
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    fn message() -> String {
        // SAFETY: it is never null, and nothing fails meanwhile.
        unsafe { CStr::from_ptr(motes_error_message()) }.to_string_lossy().into()
    }

    #[test]
    fn a_panic_becomes_a_code_and_what_it_had_locked_is_refused() {
        let (state, mut out) = (Mutex::new(0), MaybeUninit::new(7));
        let code = answer(Some(&mut out), || {
            let _state = lock(&state);
            panic!("lost\0count")
        });
        // SAFETY: it was given a value above.
        assert_eq!((code, unsafe { out.assume_init() }), (MOTES_ERROR_INTERNAL, 0));
        assert!(message().contains("result.rs") && message().ends_with("lost␀count"));

        assert_eq!(answer(Some(&mut out), || Ok(*lock(&state))), MOTES_ERROR_INTERNAL);
        assert!(message().contains("can only be destroyed"));
        assert_eq!(call(|| Ok(())), MOTES_OK);
    }
}
