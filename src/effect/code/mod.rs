//! An emitter's own GLSL: reading it, compiling it, and baking it for builds with no compiler.

mod bake;
#[cfg(feature = "user-code")]
mod compiler;
mod declarations;
mod interface;
pub(super) mod limits;
mod source;
mod supply;
#[cfg(test)]
mod tests;
mod tokens;

use std::{
    collections::{BTreeSet, HashMap, hash_map::Entry},
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Deserializer, Serialize};

#[cfg(feature = "user-code")]
use self::compiler::compile;
pub use self::supply::Baked;
pub(super) use self::supply::Supply;
#[cfg(feature = "user-code")]
pub(crate) use self::tokens::tokens;
use self::{declarations::Declarations, source::confine};
use super::{
    Effect, EffectError,
    disk::deserialize_path,
    error::{Fault, Step},
};

/// GLSL hooks that run at a particle's birth, in each step, and when it is drawn.
#[derive(Clone, Debug)]
pub struct Code {
    origin: Origin,
    compiled: Option<Arc<Compiled>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Origin {
    /// Within the folder.
    name: PathBuf,
    home: Home,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Home {
    /// The effect's folder, which holds the file and all that it includes.
    Folder(PathBuf),
    Text(Arc<str>),
}

impl Origin {
    /// The code's file, if it has one.
    fn path(&self) -> Option<PathBuf> {
        match &self.home {
            Home::Folder(folder) => Some(folder.join(confine(&self.name).ok()?)),
            Home::Text(_) => None,
        }
    }

    /// What it is called among the sources of its SPIR-V.
    fn source_name(&self) -> Result<String, Fault> {
        match self.home {
            Home::Folder(_) => confine(&self.name),
            Home::Text(_) => Ok(self.name.to_string_lossy().into()),
        }
    }
}

impl Code {
    /// The file at `path`. It can include files from its own folder and below.
    pub fn file(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let folder = path.parent().unwrap_or(Path::new(""));
        Self::new(path.strip_prefix(folder).unwrap_or(path), Home::Folder(folder.into()))
    }

    /// Source text, which messages call `name`. It can include nothing.
    pub fn glsl(name: &str, text: &str) -> Self {
        Self::new(Path::new(name), Home::Text(text.into()))
    }

    fn new(name: &Path, home: Home) -> Self {
        Self { origin: Origin { name: name.into(), home }, compiled: None }
    }

    fn compiled_for(&self, declarations: &Declarations) -> Result<Arc<Compiled>, Fault> {
        match &self.compiled {
            Some(compiled) if compiled.declarations == *declarations => Ok(compiled.clone()),
            _ => compile(&self.origin, declarations).map(Arc::new),
        }
    }
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.origin == other.origin
    }
}

impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Self::new(&deserialize_path(input)?, Home::Folder(PathBuf::new())))
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Code {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Code".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        String::json_schema(generator)
    }
}

/// A function that code may define.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Hook {
    Birth,
    Step,
    Draw,
    Shade,
}

impl Hook {
    const ALL: [Self; 4] = [Self::Birth, Self::Step, Self::Draw, Self::Shade];

    fn name(self) -> &'static str {
        match self {
            Self::Birth => "on_birth",
            Self::Step => "on_step",
            Self::Draw => "on_draw",
            Self::Shade => "on_shade",
        }
    }
}

/// Code as SPIR-V, with what that was made from.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Compiled {
    pub spirv: Vec<u32>,
    pub hooks: Vec<Hook>,
    pub declarations: Declarations,
    /// The code's file and then those that it includes: each one's name and the hash of its text.
    sources: Vec<(String, u64)>,
}

impl fmt::Debug for Compiled {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Compiled").field("hooks", &self.hooks).finish_non_exhaustive()
    }
}

#[cfg(not(feature = "user-code"))]
fn compile(origin: &Origin, _: &Declarations) -> Result<Compiled, Fault> {
    let (name, remedy) = (
        origin.name.display(),
        "ship the bake that `motes compile` makes of the effect file, or build Motes with `--features user-code`",
    );
    Err(Fault::new(format!("{name} is not baked, and this build has no GLSL compiler"))
        .help(remedy))
}

impl Effect {
    /// Every file that the emitters' code is read from, with those that it includes.
    ///
    /// Where loading has failed, [`EffectError::code_files`] gives those that were reached.
    pub fn code_files(&self) -> Vec<PathBuf> {
        let mut files = BTreeSet::new();
        for Code { origin, compiled } in self.codes() {
            files.extend(origin.path());
            if let (Home::Folder(folder), Some(compiled)) = (&origin.home, compiled) {
                files.extend(compiled.sources.iter().map(|(name, _)| folder.join(name)));
            }
        }
        files.into_iter().collect()
    }

    /// Compiles the emitters' code now, as loading a file does, so that adding the effect need not.
    pub fn compile_code(&mut self) -> Result<(), EffectError> {
        Ok(self.compile_all()?)
    }

    /// Each emitter's code, which is compiled now unless it has been for the same declarations.
    pub(crate) fn compiled_code(&self) -> Result<PerEmitter, EffectError> {
        Ok(self.each_code(Code::compiled_for)?)
    }

    fn codes(&self) -> impl Iterator<Item = &Code> {
        self.emitters.iter().flat_map(|emitter| &emitter.code)
    }

    fn compile_all(&mut self) -> Result<(), Fault> {
        self.each_code(Code::compiled_for).map(|compiled| self.keep(compiled))
    }

    fn keep(&mut self, compiled: PerEmitter) {
        for (emitter, compiled) in self.emitters.iter_mut().zip(compiled) {
            if let Some(code) = &mut emitter.code {
                code.compiled = compiled;
            }
        }
    }

    /// Calls `get` once for all the emitters that have the same code and declarations.
    fn each_code(
        &self,
        get: impl Fn(&Code, &Declarations) -> Result<Arc<Compiled>, Fault>,
    ) -> Result<PerEmitter, Fault> {
        let (mut each, mut known) = (vec![None; self.emitters.len()], HashMap::new());
        for (index, emitter) in self.emitters.iter().enumerate() {
            let Some(code) = &emitter.code else { continue };
            let blame = |fault| blame(fault, index);
            let declarations = Declarations::new(&self.parameters, emitter).map_err(blame)?;
            let compiled = match known.entry((&code.origin, declarations)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let compiled = get(code, &entry.key().1).map_err(blame)?;
                    entry.insert(compiled)
                }
            };
            each[index] = Some(compiled.clone());
        }
        Ok(each)
    }

    /// A warning for each emitter with attributes that nothing can read.
    pub(super) fn idle_attributes(&self) -> impl Iterator<Item = Fault> {
        let emitters = self.emitters.iter().enumerate();
        emitters.filter(|(_, e)| e.code.is_none() && !e.attributes.is_empty()).map(|(index, _)| {
            let fault = Fault::new("only code can use `attributes`, and this emitter has none");
            blame(
                fault.help("name a GLSL file in `code`, or remove them").under("attributes"),
                index,
            )
        })
    }
}

type PerEmitter = Vec<Option<Arc<Compiled>>>;

/// Places a fault at an emitter's `code`, unless it is about some other key.
fn blame(fault: Fault, emitter: usize) -> Fault {
    match fault.path[..] {
        [] => fault.under("code").under_item("emitter", emitter),
        [Step::Key("attributes"), ..] => fault.under_item("emitter", emitter),
        _ => fault,
    }
}
