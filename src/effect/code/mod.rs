//! An emitter's own GLSL: reading it, compiling it, and baking it for builds with no compiler.

#[cfg(feature = "user-code")]
mod compiler;
mod declarations;
mod interface;
pub(super) mod limits;
mod source;

use std::{
    collections::{BTreeSet, HashMap},
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Deserializer, Serialize};

#[cfg(feature = "user-code")]
use self::compiler::compile;
use self::declarations::Declarations;
use super::{Effect, EffectError, error::Fault};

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
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.origin == other.origin
    }
}

impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let name = String::deserialize(input)?.replace('\\', "/");
        Ok(Self::new(Path::new(&name), Home::Folder(PathBuf::new())))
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
    let message = format!("this build of Motes cannot compile {}", origin.name.display());
    Err(Fault::new(message).help("build it with `--features user-code`"))
}

impl Effect {
    /// Every file that the emitters' code is read from, with those that it includes.
    ///
    /// Where loading has failed, [`EffectError::code_files`] gives those that were reached.
    pub fn code_files(&self) -> Vec<PathBuf> {
        let mut files = BTreeSet::new();
        for Code { origin, compiled } in self.emitters.iter().flat_map(|emitter| &emitter.code) {
            if let Home::Folder(folder) = &origin.home {
                let included = compiled.iter().flat_map(|compiled| &compiled.sources[1..]);
                files.insert(folder.join(&origin.name));
                files.extend(included.map(|(name, _)| folder.join(name)));
            }
        }
        files.into_iter().collect()
    }

    /// Compiles the emitters' code now, as loading a file does, so that adding the effect need not.
    pub fn compile_code(&mut self) -> Result<(), EffectError> {
        Ok(self.keep_compiled_code()?)
    }

    pub(super) fn load_code(&mut self, base_dir: &Path) -> Result<(), Fault> {
        for code in self.emitters.iter_mut().flat_map(|emitter| &mut emitter.code) {
            code.origin.home = Home::Folder(base_dir.into());
        }
        self.keep_compiled_code()
    }

    fn keep_compiled_code(&mut self) -> Result<(), Fault> {
        let compiled = self.each_compiled()?;
        for (emitter, compiled) in self.emitters.iter_mut().zip(compiled) {
            if let Some(code) = &mut emitter.code {
                code.compiled = compiled;
            }
        }
        Ok(())
    }

    /// Each emitter's code, which is compiled now unless it has been for the same declarations.
    pub(crate) fn compiled_code(&self) -> Result<Vec<Option<Arc<Compiled>>>, EffectError> {
        Ok(self.each_compiled()?)
    }

    fn each_compiled(&self) -> Result<Vec<Option<Arc<Compiled>>>, Fault> {
        let mut done: HashMap<_, Arc<Compiled>> = HashMap::new();
        let compile_for = |index: usize| {
            let declarations = Declarations::of(self, index)?;
            let Some((code, declarations)) = self.emitters[index].code.as_ref().zip(declarations)
            else {
                return Ok(None);
            };
            let key = (&code.origin, declarations);
            let kept = code.compiled.as_ref().filter(|kept| kept.declarations == key.1);
            let compiled = match done.get(&key).or(kept) {
                Some(compiled) => compiled.clone(),
                None => Arc::new(compile(key.0, &key.1).map_err(|fault| blame(fault, index))?),
            };
            done.insert(key, compiled.clone());
            Ok(Some(compiled))
        };
        (0..self.emitters.len()).map(compile_for).collect()
    }
}

/// Places a fault at an emitter's `code`, unless it is about some other key.
fn blame(fault: Fault, emitter: usize) -> Fault {
    match fault.path[..] {
        [] => fault.under("code").under_item("emitter", emitter),
        [super::error::Step::Key("attributes"), ..] => fault.under_item("emitter", emitter),
        _ => fault,
    }
}
