//! A bake: an effect file and the SPIR-V of its code, for builds with no compiler.
//!
//! It is [`MAGIC`], a checksum of the rest, and then a [`Stamp`] and a [`Bake`] as postcard.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use rspirv::{binary::Assemble, dr::Instruction, grammar::reflect::is_location_debug};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Compiled, Home, Origin,
    declarations::Declarations,
    interface, limits,
    source::{Source, confine},
};
use crate::effect::{
    Effect,
    disk::{read_within, unreadable},
    error::Fault,
    identify::identify,
};

const MAGIC: &[u8; 8] = b"\x89MOTES\r\n";
const EXTENSION: &str = "bake";

/// Which Motes a bake is for. Every version must be able to read this much of any other's.
#[derive(PartialEq, Serialize, Deserialize)]
struct Stamp {
    version: String,
    interface: u64,
}

impl Stamp {
    fn current() -> Self {
        Self { version: env!("CARGO_PKG_VERSION").into(), interface: interface::hash() }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Bake {
    /// The effect file's, with no folder.
    pub name: String,
    pub text: String,
    modules: Vec<Compiled>,
}

impl Bake {
    /// Where the bake of an effect file is looked for.
    pub fn beside(file: &Path) -> PathBuf {
        file.with_extension(EXTENSION)
    }

    /// Whether `path` is a bake, or is named as one.
    pub fn is_at(path: &Path) -> bool {
        let mut head = [0; MAGIC.len()];
        // A pipe would lose what is read from it here.
        let is_read =
            path.is_file() && File::open(path).and_then(|mut f| f.read_exact(&mut head)).is_ok();
        (is_read && head == *MAGIC) || path.extension() == Some(EXTENSION.as_ref())
    }

    /// `effect` has been loaded from `text`, which the file called `name` holds.
    pub fn new(name: &str, text: &str, effect: &Effect) -> Self {
        let mut modules: Vec<&Arc<Compiled>> = Vec::new();
        for compiled in effect.codes().flat_map(|code| &code.compiled) {
            if !modules.iter().any(|known| Arc::ptr_eq(known, compiled)) {
                modules.push(compiled);
            }
        }
        let stripped = |compiled: &Arc<Compiled>| Compiled {
            spirv: strip(&compiled.spirv),
            ..Compiled::clone(compiled)
        };
        let modules = modules.into_iter().map(stripped).collect();
        Self { name: name.into(), text: text.replace("\r\n", "\n"), modules }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, Fault> {
        let bytes = seal(&Stamp::current(), self);
        check_length(bytes.len()).map(|()| bytes)
    }

    pub fn read(path: &Path) -> Result<Self, Fault> {
        let bytes =
            read_within(path, limits::BAKE_BYTES).map_err(|error| unreadable(path, error))?;
        Self::from_bytes(&bytes, &path.to_string_lossy())
    }

    /// `label` is what messages call it.
    pub fn from_bytes(bytes: &[u8], label: &str) -> Result<Self, Fault> {
        let refusal = |why: &str| Fault::new(format!("{label} {why}")).help(BAKE_AGAIN);
        let damaged = || refusal("is damaged");
        let Some(rest) = bytes.strip_prefix(MAGIC) else {
            let Some((what, remedy)) = identify(bytes) else {
                return Err(refusal("is damaged, or is not a bake"));
            };
            return Err(refusal(&format!("is {what}")).help(remedy.unwrap_or(BAKE_AGAIN)));
        };
        check_length(bytes.len())?;
        let (checksum, body) = rest.split_first_chunk().ok_or_else(damaged)?;
        if u64::from_le_bytes(*checksum) != xxh3_64(body) {
            return Err(damaged());
        }
        let (stamp, body) = postcard::take_from_bytes::<Stamp>(body).map_err(|_| damaged())?;
        let Stamp { version, interface } = Stamp::current();
        if stamp.version != version {
            let theirs = stamp.version.escape_debug();
            return Err(refusal(&format!("was baked by Motes {theirs}, and this is {version}")));
        }
        if stamp.interface != interface {
            return Err(refusal(
                "was baked by a build of Motes whose hooks differ from this one's",
            ));
        }
        postcard::from_bytes(body).map_err(|_| damaged())
    }

    /// Gives each emitter's code its SPIR-V, unless any has changed since the bake.
    pub fn apply(&self, effect: &mut Effect, label: &str) -> Result<(), Fault> {
        let find = |origin: &Origin, declarations: &Declarations| {
            let name = origin.source_name()?;
            let module = self.module(&name, declarations).map_err(|why| stale(label, &why))?;
            match changed_source(module, origin) {
                Some(source) => Err(stale(label, &format!("{source} has changed"))),
                None => Ok(Arc::new(module.clone())),
            }
        };
        let compiled = effect.each_code(|code, declarations| find(&code.origin, declarations))?;
        effect.keep(compiled);
        Ok(())
    }

    /// Refuses an effect file that is not the one in the bake.
    pub fn check_text(&self, text: &str, file: &Path, label: &str) -> Result<(), Fault> {
        if text.lines().eq(self.text.lines()) {
            return Ok(());
        }
        Err(stale(label, &format!("{} has changed", file.display())))
    }

    fn module(&self, name: &str, wanted: &Declarations) -> Result<&Compiled, String> {
        let mut named = self.modules.iter().filter(|module| module.sources[0].0 == name);
        let any = named.clone().next().ok_or_else(|| format!("it does not hold {name}"))?;
        named.find(|module| module.declarations == *wanted).ok_or_else(|| {
            if any.declarations.parameters == wanted.parameters {
                format!("the attributes for {name} have changed")
            } else {
                "the parameters' names or types have changed".into()
            }
        })
    }
}

const BAKE_AGAIN: &str = "run `motes compile` on the effect file again, with this version of Motes";

fn stale(label: &str, why: &str) -> Fault {
    Fault::new(format!("{label} is out of date: {why}")).help(BAKE_AGAIN)
}

fn check_length(bytes: usize) -> Result<(), Fault> {
    if bytes > limits::BAKE_BYTES {
        return Err(Fault::new(format!("a bake is at most {} MiB", limits::BAKE_BYTES >> 20)));
    }
    Ok(())
}

fn seal(stamp: &Stamp, bake: &Bake) -> Vec<u8> {
    let body = postcard::to_allocvec(&(stamp, bake)).expect("every list's length is known");
    [MAGIC, &xxh3_64(&body).to_le_bytes(), &body[..]].concat()
}

/// The name of a source of `module` that is present and differs. A game ships with none.
fn changed_source<'a>(module: &'a Compiled, origin: &Origin) -> Option<&'a str> {
    let has_changed = |(name, hash): &&(String, u64)| {
        let source = match &origin.home {
            Home::Folder(folder) if !folder.join(name).exists() => return false,
            Home::Folder(folder) => confine(name.as_ref()).and_then(|n| Source::read(folder, &n)),
            Home::Text(_) => Source::of(origin),
        };
        source.map(|source| source.hash()).ok() != Some(*hash)
    };
    module.sources.iter().find(has_changed).map(|(name, _)| name.as_str())
}

/// Takes out the source text, which is much of the size and is not for a game to ship.
fn strip(spirv: &[u32]) -> Vec<u32> {
    let mut module = rspirv::dr::load_words(spirv).expect("it was parsed when it was compiled");
    module.debug_string_source.clear();
    module.debug_module_processed.clear();
    let is_kept = |instruction: &Instruction| !is_location_debug(instruction.class.opcode);
    module.types_global_values.retain(is_kept);
    for block in module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        block.instructions.retain(is_kept);
    }
    module.assemble()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bake_for_another_version_or_other_hooks_is_refused() {
        let bake = Bake::new("e.toml", "", &Effect::default());
        let complaint = |stamp| {
            Bake::from_bytes(&seal(&stamp, &bake), "e.bake").err().map(|fault| fault.to_string())
        };
        assert_eq!(complaint(Stamp::current()), None);
        let older = complaint(Stamp { version: "0.0.1".into(), ..Stamp::current() });
        assert!(older.unwrap().starts_with("e.bake was baked by Motes 0.0.1, and this is "));
        assert!(
            complaint(Stamp { interface: 0, ..Stamp::current() }).unwrap().contains("hooks differ")
        );
    }
}
