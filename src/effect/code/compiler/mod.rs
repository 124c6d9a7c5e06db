//! From a file of hooks to SPIR-V, or to a mistake at its line.

mod diagnosis;
mod files;
mod hooks;
mod prelude;
mod rules;

use std::cell::RefCell;

use shaderc::{CompileOptions, Compiler, EnvVersion, ShaderKind, TargetEnv};

use self::{files::Files, hooks::Definition};
use super::{
    Compiled, Origin,
    declarations::{Declarations, misnamed_attribute, misnamed_parameter},
};
use crate::effect::error::Fault;

/// glslang recurses for each operator of an expression, and the longest file can be one expression.
const STACK_BYTES: usize = 256 << 20;

pub(super) fn compile(origin: &Origin, declarations: &Declarations) -> Result<Compiled, Fault> {
    let work = || {
        let compiler = Compiler::new().map_err(failed)?;
        let job = Job { compiler, files: RefCell::new(Files::new(origin)) };
        job.run(declarations).map_err(|fault| fault.after_reading(job.files.borrow().sought()))
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        thread.map_err(failed)?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn failed(cause: impl std::fmt::Display) -> Fault {
    Fault::new(format!("the GLSL compiler failed: {cause}"))
}

struct Job<'a> {
    compiler: Compiler,
    files: RefCell<Files<'a>>,
}

impl Job<'_> {
    fn run(&self, declarations: &Declarations) -> Result<Compiled, Fault> {
        self.files.borrow_mut().open()?;
        let code = format!("#include \"{}\"\n", files::CODE);
        let expanded = self.preprocess(&format!("{}{code}", prelude::VERSION))?;
        let hooks = hooks::find(&expanded, &self.files.borrow());
        // A mistake of syntax can hide a hook, so it is reported first.
        let unit = prelude::text(declarations, hooks.as_deref().unwrap_or_default()) + &code;
        let spirv = self.compile(&unit).map_err(|f| self.bad_name(declarations).unwrap_or(f))?;
        let files = self.files.borrow();
        let hooks = hooks?.iter().map(|Definition { hook, .. }| *hook).collect();
        rules::check(&rspirv::dr::load_words(&spirv).map_err(failed)?, &files)?;
        let sources = files.sources().map(|source| (source.name.clone(), source.hash())).collect();
        Ok(Compiled { spirv, hooks, declarations: declarations.clone(), sources })
    }

    fn preprocess(&self, unit: &str) -> Result<String, Fault> {
        let text = self.compiler.preprocess(unit, files::UNIT, "main", Some(&self.options()?));
        Ok(text.map_err(|error| self.explain(error))?.as_text())
    }

    /// A compute shader has no derivatives and no `discard`, so what it accepts works in any stage.
    fn compile(&self, unit: &str) -> Result<Vec<u32>, Fault> {
        let (stage, options) = (ShaderKind::Compute, self.options()?);
        let spirv =
            self.compiler.compile_into_spirv(unit, stage, files::UNIT, "main", Some(&options));
        Ok(spirv.map_err(|error| self.explain(error))?.as_binary().to_vec())
    }

    fn options(&self) -> Result<CompileOptions<'_>, Fault> {
        self.files.borrow_mut().rewind();
        let mut options = CompileOptions::new().map_err(failed)?;
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
        options.set_generate_debug_info();
        options.set_suppress_warnings();
        options.set_include_callback(|wanted, _, includer, _| {
            self.files.borrow_mut().include(wanted, includer)
        });
        Ok(options)
    }

    fn explain(&self, error: shaderc::Error) -> Fault {
        match error {
            shaderc::Error::CompilationError(_, log) => {
                diagnosis::explain(&log, &mut self.files.borrow_mut())
            }
            other => failed(other),
        }
    }

    /// Finds a parameter or an attribute with which not even the prelude compiles. Only the compiler
    /// knows every word that is taken.
    fn bad_name(&self, all: &Declarations) -> Option<Fault> {
        let fails = |some: &Declarations| self.compile(&prelude::text(some, &[])).is_err();
        if !fails(all) {
            return None;
        }
        let why = "it is a word of GLSL, or one that Motes defines";
        let none = Declarations::default;
        let parameter = (all.parameters.iter())
            .find(|&one| fails(&Declarations { parameters: vec![one.clone()], ..none() }))
            .map(|(name, _)| misnamed_parameter(name, why));
        parameter.or_else(|| {
            (all.attributes.iter())
                .find(|&one| fails(&Declarations { attributes: vec![one.clone()], ..none() }))
                .map(|(name, _)| misnamed_attribute(name, why))
        })
    }
}
