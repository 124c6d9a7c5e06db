//! A host's own fog and shadows, and how they join Motes' shaders at `shaders/include/host.glsl`.

use std::sync::Arc;

use rspirv::{
    binary::Assemble,
    dr::{self, Instruction, Operand},
    spirv::{Decoration, ExecutionModel, Op, StorageClass, Word},
};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    link::absorb,
    spirv::{decorated, named, parse, rewriting},
};
use crate::error::{Error, Result, require};

/// The descriptor set that is the host's.
const HOST_SET: u32 = 2;
const HEADER_WORDS: usize = 5;

/// A function that a host may define.
struct Function {
    name: &'static str,
    /// As glslang appends them to a name.
    parameters: &'static str,
    result: Op,
    /// The one in Motes' shaders that calls it.
    stub: &'static str,
    declaration: &'static str,
}

const FOG: Function = Function {
    name: "motes_fog",
    parameters: "(vf3;vf3;vf3;",
    result: Op::TypeVoid,
    stub: "host_fog",
    declaration: "void motes_fog(vec3 from_eye, out vec3 transmittance, out vec3 scattered)",
};

const SHADOW: Function = Function {
    name: "motes_shadow",
    parameters: "(vf3;u1;",
    result: Op::TypeFloat,
    stub: "host_shadow",
    declaration: "float motes_shadow(vec3 from_eye, uint light)",
};

/// A host's fog, its shadows or both, for [`Motes::set_shading_hook`](crate::Motes::set_shading_hook).
#[doc = concat!("\n", include_str!("../../../docs/shading.md"))]
#[derive(Clone, Debug)]
pub struct ShadingHook {
    /// It follows from the content.
    pub(crate) id: u64,
    pub(crate) has_fog: bool,
    pub(crate) has_shadows: bool,
    pub(crate) has_descriptors: bool,
    spirv: Arc<[u32]>,
}

impl ShadingHook {
    /// Compiles the text of a compute shader that has no `main`. Errors call it by `name`.
    #[cfg(feature = "user-code")]
    pub fn from_glsl(name: &str, glsl: &str) -> Result<Self> {
        use shaderc::{CompileOptions, Compiler, EnvVersion, GlslProfile, ShaderKind, TargetEnv};

        let glsl = glsl.trim_start_matches('\u{feff}');
        require(!name.contains('\0') && !glsl.contains('\0'), "a shading hook must be UTF-8 text")?;
        // glslang leaves out what is never called.
        let calls = [(FOG, "(point, point, point);"), (SHADOW, "(point, 0u);")]
            .into_iter()
            .filter(|(it, _)| crate::effect::code::tokens(glsl).any(|(_, word)| word == it.name))
            .flat_map(|(it, arguments)| [it.name, arguments]);
        let unit = format!("{glsl}\nvoid main() {{ vec3 point; {} }}\n", String::from_iter(calls));
        let compile = || {
            let mut options = CompileOptions::new()?;
            options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
            options.set_forced_version_profile(460, GlslProfile::Core);
            options.set_generate_debug_info();
            options.set_suppress_warnings();
            let stage = ShaderKind::Compute;
            Compiler::new()?.compile_into_spirv(&unit, stage, name, "main", Some(&options))
        };
        match compile() {
            Ok(spirv) => Self::from_spirv(spirv.as_binary_u8()),
            Err(shaderc::Error::CompilationError(_, log)) => Err(Error::Invalid(log)),
            Err(other) => Err(Error::Unsupported(format!("the GLSL compiler failed: {other}"))),
        }
    }

    /// Takes a compute shader that was compiled for Vulkan 1.2 and not optimised, whose `main` calls
    /// the functions and does nothing else.
    pub fn from_spirv(bytes: &[u8]) -> Result<Self> {
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(bytes);
        // The parser panics at a string that runs past the end.
        let next = |&at: &usize| Some(at + (*words.get(at)? as usize >> 16).max(1));
        let is_whole = std::iter::successors(Some(HEADER_WORDS), next).last() == Some(words.len());
        require(
            is_whole && bytes.len().is_multiple_of(4),
            "a shading hook is not SPIR-V, or is cut short",
        )?;
        let mut module = dr::load_words(&words)
            .map_err(|error| Error::Invalid(format!("a shading hook is not SPIR-V: {error}")))?;
        check(&module)?;
        let (has_fog, has_shadows) = (FOG.is_in(&module)?, SHADOW.is_in(&module)?);
        require(
            has_fog || has_shadows,
            "a shading hook has neither `motes_fog` nor `motes_shadow`: define one, call it from \
             `main`, and compile without optimising or stripping names",
        )?;
        let has_descriptors = decorated(&module, Decoration::DescriptorSet).next().is_some();
        // All that can be left of these is a workgroup's size, which would replace that of Motes.
        let built_in = Operand::Decoration(Decoration::BuiltIn);
        module.annotations.retain(|it| !it.operands.contains(&built_in));
        let (id, spirv) = (xxh3_64(bytes), module.assemble().into());
        Ok(Self { id, has_fog, has_shadows, has_descriptors, spirv })
    }

    /// What [`from_spirv`](Self::from_spirv) takes, for a build that has no compiler.
    pub fn spirv(&self) -> &[u8] {
        bytemuck::cast_slice(&self.spirv)
    }

    /// `shader`, with a call of the host's function in each stub that it has.
    pub(crate) fn link(&self, shader: &[u32]) -> Vec<u32> {
        let mut motes = parse(shader);
        if [FOG, SHADOW].iter().all(|function| function.find(&motes, function.stub).is_none()) {
            return shader.to_vec();
        }
        let main = absorb(&mut motes, parse(&self.spirv));
        for function in [FOG, SHADOW] {
            let find = |name| function.find(&motes, name);
            if let Some((stub, own)) = find(function.stub).zip(find(function.name)) {
                motes = forward(motes, stub, main, own).expect("the block is begun and ended");
            }
        }
        motes.assemble()
    }
}

impl Function {
    /// The one with its parameters and this name.
    fn find(&self, module: &dr::Module, name: &str) -> Option<Word> {
        named(module, &format!("{name}{}", self.parameters))
    }

    /// Fails if it is there with other parameters or another result.
    fn is_in(&self, module: &dr::Module) -> Result<bool> {
        let opcode = |id: Option<Word>| {
            let found = module.types_global_values.iter().find(|it| it.result_id == id);
            found.map(|it| it.class.opcode)
        };
        let id = self.find(module, self.name);
        let is_right = module.functions.iter().filter(|it| it.def_id() == id).any(|function| {
            let is_variable = |it: &Instruction| opcode(it.result_type) == Some(Op::TypePointer);
            function.parameters.iter().all(is_variable)
                && opcode(function.def.as_ref().and_then(|it| it.result_type)) == Some(self.result)
        });
        let is_named = module.debug_names.iter().flat_map(|it| &it.operands).any(|operand| {
            matches!(operand, Operand::LiteralString(name) if name.split('(').next() == Some(self.name))
        });
        let complaint = format!("a shading hook must declare exactly `{}`", self.declaration);
        require(is_right || !is_named, &complaint)?;
        Ok(is_right)
    }
}

/// Refuses what would clash with the shaders that it joins, or would not work in all their stages.
fn check(module: &dr::Module) -> Result<()> {
    let version = module.header.as_ref().map(dr::ModuleHeader::version);
    require(
        matches!(version, Some((1, 4 | 5))),
        "a shading hook must be SPIR-V 1.4 or 1.5: compile it with `--target-env=vulkan1.2`",
    )?;
    let compute = Operand::ExecutionModel(ExecutionModel::GLCompute);
    require(
        matches!(&module.entry_points[..], [only] if only.operands[0] == compute),
        "a shading hook must be one compute shader",
    )?;
    let is_defined = |id| module.functions.iter().any(|function| function.def_id() == Some(id));
    let mut wanted = module.all_inst_iter().filter_map(|it| match it.class.opcode {
        Op::EntryPoint => it.operands[1].id_ref_any(),
        Op::FunctionCall => it.operands[0].id_ref_any(),
        _ => None,
    });
    require(wanted.all(is_defined), "a shading hook's SPIR-V is cut short")?;
    require(
        decorated(module, Decoration::DescriptorSet).all(|(_, set)| set == HOST_SET),
        "a shading hook's descriptors must all have `set = 2`",
    )?;
    require(
        decorated(module, Decoration::SpecId).next().is_none(),
        "a shading hook can have no specialisation constants",
    )?;
    let is_allowed = |variable: &Instruction| {
        use StorageClass::*;
        let class = variable.operands[0].unwrap_storage_class();
        matches!(class, Private | Uniform | UniformConstant | StorageBuffer)
    };
    let globals = module.types_global_values.iter();
    require(
        globals.filter(|it| it.class.opcode == Op::Variable).all(is_allowed),
        "a shading hook can use no push constants, shared memory or built-in variables",
    )
}

/// Has `stub` call the host's `main`, which initialises its globals, and then its `own` function.
fn forward(module: dr::Module, stub: Word, main: Word, own: Word) -> Result<dr::Module, dr::Error> {
    let mut builder = rewriting(module, stub)?;
    let void = builder.type_void();
    let index = builder.selected_function().ok_or(dr::Error::FunctionNotFound)?;
    let function = &builder.module_ref().functions[index];
    let arguments = Vec::from_iter(function.parameters.iter().filter_map(|it| it.result_id));
    let result_type = function.def.as_ref().and_then(|it| it.result_type).unwrap_or(void);

    builder.function_call(void, None, main, [])?;
    let result = builder.function_call(result_type, None, own, arguments)?;
    if result_type == void { builder.ret() } else { builder.ret_value(result) }?;
    Ok(builder.module())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::effect::seeded;

    const SPIRV: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/spirv/test_shading.comp.spv"));

    fn refusal(hook: Result<ShadingHook>) -> String {
        hook.unwrap_err().to_string()
    }

    #[test]
    fn other_files_are_refused_with_the_cause() {
        let mut old = SPIRV.to_vec();
        old[5] = 0;
        let fragment = include_bytes!(concat!(env!("OUT_DIR"), "/spirv/test_hook.frag.spv"));
        for (bytes, cause) in [
            (&b"void main() {}"[..], "not SPIR-V"),
            (&[], "not SPIR-V"),
            (&old, "--target-env"),
            (fragment, "one compute shader"),
        ] {
            assert!(refusal(ShadingHook::from_spirv(bytes)).contains(cause), "{cause}");
        }
    }

    #[cfg(feature = "user-code")]
    #[test]
    fn the_manuals_hook_compiles_and_mistakes_name_their_cause() {
        let page = include_str!("../../../docs/shading.md");
        let glsl = page.split("```").nth(1).unwrap().trim_start_matches("glsl");
        let hook = ShadingHook::from_glsl("weather.glsl", glsl).unwrap();
        let saved = ShadingHook::from_spirv(hook.spirv()).unwrap();
        assert!(saved.has_fog && saved.has_shadows && saved.has_descriptors);

        let shadow = |globals: &str, value: &str| {
            format!("{globals}\nfloat motes_shadow(vec3 p, uint light) {{ return {value}; }}")
        };
        let plain =
            ShadingHook::from_glsl("a", &shadow("\u{feff}#version 450 // motes_fog\r", "1.0"));
        assert!(plain.is_ok_and(|it| it.has_shadows && !it.has_fog && !it.has_descriptors));
        for (glsl, cause) in [
            (shadow("", "sun"), "weather.glsl:2"),
            (shadow("layout(binding = 0) uniform U { float x; };", "x"), "`set = 2`"),
            (shadow("layout(push_constant) uniform U { float x; };", "x"), "push constants"),
            (shadow("layout(constant_id = 0) const float x = 1.0;", "x"), "specialisation"),
            (shadow("", "float(gl_LocalInvocationIndex)"), "built-in"),
            (shadow("", "1.0").replace("vec3 p", "const vec3 p"), SHADOW.declaration),
            (shadow("", "1.0").replace("uint", "float"), SHADOW.declaration),
            (shadow("", "p").replace("float", "vec3"), SHADOW.declaration),
            ("float shadow(vec3 p) { return 1.0; }".into(), "neither"),
        ] {
            let message = refusal(ShadingHook::from_glsl("weather.glsl", &glsl));
            assert!(message.contains(cause), "{message}");
        }
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn a_file_that_is_cut_short_is_refused(length in 0..SPIRV.len()) {
            prop_assert!(ShadingHook::from_spirv(&SPIRV[..length]).is_err());
        }
    }
}
