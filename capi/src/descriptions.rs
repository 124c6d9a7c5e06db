//! Reading effects, and asking what they hold. None of it needs a device.

use std::{
    ffi::{CString, c_char, c_void},
    mem::MaybeUninit,
};

use motes::{
    Effect, Emitter, Result,
    effect::{Value, Warning},
};

use crate::{
    arguments::{array, c_string, invalid, text, utf8},
    cameras::MotesLens,
    handles::MotesDescription,
    result::{MotesResult, answer, call},
    table::Table,
};

/// Reads the built-in effect called `name`, such as "fire".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_read_builtin(
    name: *const c_char,
    out: Option<&mut MaybeUninit<MotesDescription>>,
) -> MotesResult {
    answer(out, || {
        // SAFETY: the host vouches for the pointer.
        let effect = Effect::builtin(unsafe { text("name", name)? });
        Ok(MotesDescription::new(effect.map_err(|error| invalid(error.to_string()))?, &[]))
    })
}

/// Reads an effect file or a bake, and the files that it names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_read_file(
    path: *const c_char,
    out: Option<&mut MaybeUninit<MotesDescription>>,
) -> MotesResult {
    answer(out, || {
        // SAFETY: the host vouches for the pointer.
        let (effect, warnings) = Effect::load_with_warnings(unsafe { text("path", path)? })?;
        Ok(MotesDescription::new(effect, &warnings))
    })
}

/// Reads the `size` bytes of an effect file from memory, which may end in a 0 or not. The files that
/// it names are in `folder`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_read_toml(
    toml: *const c_char,
    size: usize,
    folder: *const c_char,
    out: Option<&mut MaybeUninit<MotesDescription>>,
) -> MotesResult {
    answer(out, || {
        // SAFETY: the host vouches for the pointers.
        let (toml, folder) =
            unsafe { (array("toml", toml.cast(), size)?, text("folder", folder)?) };
        let effect = Effect::from_toml(utf8("toml", toml)?.trim_end_matches('\0'), folder)?;
        let warnings = effect.warnings();
        Ok(MotesDescription::new(effect, &warnings))
    })
}

/// The same for what `motes compile` makes of an effect that has its own GLSL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_read_bake(
    bake: *const c_void,
    size: usize,
    folder: *const c_char,
    out: Option<&mut MaybeUninit<MotesDescription>>,
) -> MotesResult {
    answer(out, || {
        // SAFETY: the host vouches for the pointers.
        let (bake, folder) =
            unsafe { (array("bake", bake.cast(), size)?, text("folder", folder)?) };
        Ok(MotesDescription::new(Effect::from_bake(bake, folder)?, &[]))
    })
}

/// Frees a description. Effects that were loaded from it stay. A null handle is passed over.
#[unsafe(no_mangle)]
pub extern "C" fn motes_free_description(description: MotesDescription) -> MotesResult {
    call(|| DESCRIPTIONS.remove(description.id))
}

/// Has effects that are loaded from now on keep its `scenery` emitters, as the tools do.
#[unsafe(no_mangle)]
pub extern "C" fn motes_keep_scenery(description: MotesDescription, keep: bool) -> MotesResult {
    description.edit(|description| {
        description.keeps_scenery = keep;
        Ok(())
    })
}

/// A parameter, with a value.
#[repr(C)]
pub struct MotesParameter {
    /// As in the file's `[parameters]`.
    pub name: *const c_char,
    /// A number, a vector or a colour.
    pub value: [f32; 4],
    /// How many of those it has, from 1 to 4.
    pub components: u32,
}

/// What a description holds. Its pointers last until that is freed.
#[repr(C)]
pub struct MotesContents {
    /// The name of each emitter, by its index, or "".
    pub emitters: *const *const c_char,
    /// How many there are.
    pub emitter_count: u32,
    /// Its parameters with their defaults, in order of name.
    pub parameters: *const MotesParameter,
    /// How many there are.
    pub parameter_count: u32,
    /// What is allowed in it but unlikely to be meant, or "".
    pub warnings: *const c_char,
    /// The camera through which the tools show it.
    pub lens: MotesLens,
    /// Whether it needs `motes_draw_opaque`.
    pub is_opaque: bool,
    /// Whether it needs `motes_update_in_scene`.
    pub collides_with_depth: bool,
}

/// Says what a description holds.
#[unsafe(no_mangle)]
pub extern "C" fn motes_get_contents(
    description: MotesDescription,
    out: Option<&mut MaybeUninit<MotesContents>>,
) -> MotesResult {
    answer(out, || {
        description.read(|Description { effect, listing, .. }| {
            Ok(MotesContents {
                emitters: listing.emitters.as_ptr(),
                emitter_count: listing.emitters.len() as u32,
                parameters: listing.parameters.as_ptr(),
                parameter_count: listing.parameters.len() as u32,
                warnings: listing.warnings.as_ptr(),
                lens: effect.camera.into(),
                is_opaque: effect.has_cutouts(),
                collides_with_depth: effect.collides_with_depth(),
            })
        })
    })
}

/// Stands for every index, where a function says that it takes this.
pub const MOTES_ALL_EMITTERS: u32 = 0xFFFF_FFFF;

/// Finds the index of the emitter called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_find_emitter(
    description: MotesDescription,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> MotesResult {
    answer(out, || {
        // SAFETY: the host vouches for the pointer.
        let name = unsafe { text("name", name)? };
        description.read(|Description { effect, .. }| {
            let index = effect.emitters.iter().position(|it| it.name.as_deref() == Some(name));
            Ok(index.ok_or_else(|| invalid(format!("the effect has no emitter `{name}`")))? as u32)
        })
    })
}

static DESCRIPTIONS: Table<Description> = Table::new("description");

pub(crate) struct Description {
    pub effect: Effect,
    pub keeps_scenery: bool,
    listing: Listing,
}

impl Description {
    pub fn emitter(&mut self, index: u32) -> Result<&mut Emitter> {
        let emitter = self.effect.emitters.get_mut(index as usize);
        emitter.ok_or_else(|| invalid(format!("the effect has no emitter {index}")))
    }

    /// The same, where the index may be [`MOTES_ALL_EMITTERS`].
    pub fn emitters(&mut self, index: u32) -> Result<&mut [Emitter]> {
        match index {
            MOTES_ALL_EMITTERS => Ok(&mut self.effect.emitters),
            index => self.emitter(index).map(std::slice::from_mut),
        }
    }
}

/// What [`MotesContents`] points to.
struct Listing {
    emitters: Vec<*const c_char>,
    parameters: Vec<MotesParameter>,
    warnings: CString,
    _names: Vec<CString>,
}

// SAFETY: its pointers lead only to its own names, which never change.
unsafe impl Send for Listing {}
// SAFETY: likewise.
unsafe impl Sync for Listing {}

impl Listing {
    fn new(effect: &Effect, warnings: &[Warning]) -> Self {
        let emitters = effect.emitters.iter().map(|it| it.name.as_deref().unwrap_or_default());
        let names = emitters.chain(effect.parameters.keys().map(String::as_str));
        let names = Vec::from_iter(names.map(c_string));
        let (emitters, parameters) = names.split_at(effect.emitters.len());
        let parameter = |(name, value): (&CString, &Value)| MotesParameter {
            name: name.as_ptr(),
            value: std::array::from_fn(|i| value.numbers().get(i).copied().unwrap_or_default()),
            components: value.numbers().len() as u32,
        };
        Self {
            emitters: emitters.iter().map(|name| name.as_ptr()).collect(),
            parameters: parameters.iter().zip(effect.parameters.values()).map(parameter).collect(),
            warnings: c_string(&Vec::from_iter(warnings.iter().map(Warning::to_string)).join("\n")),
            _names: names,
        }
    }
}

impl MotesDescription {
    fn new(effect: Effect, warnings: &[Warning]) -> Self {
        let listing = Listing::new(&effect, warnings);
        Self { id: DESCRIPTIONS.insert(Description { effect, keeps_scenery: false, listing }) }
    }

    pub(crate) fn read<T>(self, body: impl FnOnce(&Description) -> Result<T>) -> Result<T> {
        DESCRIPTIONS.read(self.id, body)
    }

    /// Runs the body of a function that C has called to change it.
    pub(crate) fn edit(self, body: impl FnOnce(&mut Description) -> Result<()>) -> MotesResult {
        call(|| DESCRIPTIONS.write(self.id, body))
    }
}
