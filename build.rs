//! Puts the shaders' SPIR-V, and the constants that they share with Rust, into `OUT_DIR`.
//!
//! It takes the copy in `shaders/spirv/`, so that a dependent crate needs nothing but Rust. Once the
//! GLSL has changed, the `compile-shaders` feature compiles that with shaderc instead.

#[path = "build/pack.rs"]
mod pack;
#[path = "build/spirv.rs"]
mod spirv;

use std::{collections::BTreeMap, error::Error, fmt::Write, fs, path::PathBuf, process::ExitCode};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The text of each GLSL file, by its path.
type Sources = BTreeMap<String, String>;

/// Each module's words, by its name.
type Modules = BTreeMap<String, Vec<u32>>;

/// The fingerprint of the sources that were compiled, and then the modules' names, a line each.
const INDEX: &str = "shaders/spirv/index.txt";
/// Those modules, less their sources.
const PACKED: &str = "shaders/spirv/modules.bin";

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=shaders");
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<()> {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    let sources = read_sources()?;
    let shared = sources.iter().filter(|(path, _)| path.ends_with("constants.glsl"));
    let shared: String = shared.map(|(_, text)| text.as_str()).collect();
    fs::write(out.join("constants.rs"), rust_constants(&shared)?)?;
    let folder = out.join("spirv");
    let modules = provide_spirv(&sources)?;
    // A shader that has gone must not leave its module behind.
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder)?;
    for (name, words) in modules {
        fs::write(folder.join(format!("{name}.spv")), spirv::to_bytes(&words))?;
    }
    Ok(())
}

fn read_sources() -> Result<Sources> {
    let mut sources = Sources::new();
    for folder in fs::read_dir("shaders")?.flatten().filter(|entry| entry.path().is_dir()) {
        let folder = format!("shaders/{}", folder.file_name().to_string_lossy());
        for entry in fs::read_dir(&folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if [".comp", ".vert", ".mesh", ".frag", ".glsl"].iter().any(|end| name.ends_with(end)) {
                let path = format!("{folder}/{name}");
                let text = fs::read_to_string(&path)?;
                // glslang garbles anything else in the source that it stores for debuggers.
                if let Some(line) = text.lines().position(|line| !line.is_ascii()) {
                    return Err(format!("{path}:{}: shaders must be plain ASCII", line + 1).into());
                }
                sources.insert(path, text);
            }
        }
    }
    Ok(sources)
}

fn rust_constants(glsl: &str) -> Result<String> {
    let mut rust = String::new();
    for line in glsl.lines() {
        if let Some((name, value)) =
            line.strip_prefix("const uint ").and_then(|l| l.split_once(" = "))
        {
            writeln!(rust, "pub const {name}: u32 = {value}")?;
        }
    }
    Ok(rust)
}

/// FNV-1a, which unlike the standard hasher is the same in every release of Rust.
fn fingerprint(sources: &Sources) -> String {
    let bytes = sources.iter().flat_map(|(path, text)| path.bytes().chain(text.bytes()));
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{hash:016x}\n")
}

/// The checked-in modules, with their sources put back.
fn kept_modules(sources: &Sources) -> Result<Modules> {
    let index = fs::read_to_string(INDEX)?;
    let names = index.strip_prefix(&fingerprint(sources)).ok_or(
        "the GLSL in shaders/ has changed since shaders/spirv/ was compiled: \
         build with `--features compile-shaders`, or run scripts/refresh-shaders",
    )?;
    let words = pack::unpack(&fs::read(PACKED)?).ok_or(format!("{PACKED} is cut short"))?;
    let instructions: Vec<_> = spirv::instructions(&words).collect();
    let modules = instructions.chunk_by(|_, next| next[0] != spirv::MAGIC);
    let modules = modules.map(|module| spirv::with_sources(&module.concat(), sources));
    Ok(names.lines().map(String::from).zip(modules).collect())
}

#[cfg(feature = "compile-shaders")]
fn keep_modules(modules: &Modules, sources: &Sources) -> Result<()> {
    let names = modules.keys().fold(String::new(), |names, name| names + name + "\n");
    let bare = modules.values().flat_map(|module| spirv::with_sources(module, &Sources::new()));
    fs::write(INDEX, fingerprint(sources) + &names)?;
    fs::write(PACKED, pack::pack(&bare.collect::<Vec<_>>()))?;
    if kept_modules(sources)? != *modules {
        return Err(format!("{PACKED} does not unpack to what was packed").into());
    }
    Ok(())
}

#[cfg(not(feature = "compile-shaders"))]
fn provide_spirv(sources: &Sources) -> Result<Modules> {
    kept_modules(sources)
}

#[cfg(feature = "compile-shaders")]
fn provide_spirv(sources: &Sources) -> Result<Modules> {
    println!("cargo::rerun-if-env-changed=MOTES_REFRESH_SHADERS");
    if std::env::var_os("MOTES_REFRESH_SHADERS").is_some() {
        keep_modules(&compile_modules(sources)?, sources)?;
    }
    kept_modules(sources).or_else(|_| compile_modules(sources))
}

/// The SPIR-V is left unoptimised, with its source inside, for RenderDoc to show and step through.
/// Every driver optimises it after specialisation anyway.
#[cfg(feature = "compile-shaders")]
fn compile_modules(sources: &Sources) -> Result<Modules> {
    use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

    /// No two shaders share one, so includes and modules go by it alone.
    fn file_name(path: &str) -> &str {
        path.rsplit('/').next().unwrap_or(path)
    }

    let compiler = Compiler::new()?;
    let mut modules = Modules::new();
    let mut compile = |path: &str, kind, name: &str, define: Option<&str>| -> Result<()> {
        let mut options = CompileOptions::new()?;
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
        options.set_generate_debug_info();
        options.set_warnings_as_errors();
        options.set_include_callback(|file, _, _, _| {
            let found = sources.iter().find(|(path, _)| file_name(path) == file);
            let (resolved_name, content) = found.ok_or("no such file in shaders/")?;
            Ok(ResolvedInclude { resolved_name: resolved_name.clone(), content: content.clone() })
        });
        if let Some(define) = define {
            options.add_macro_definition(define, None);
        }
        let spirv =
            compiler.compile_into_spirv(&sources[path], kind, path, "main", Some(&options))?;
        modules.insert(name.into(), spirv.as_binary().to_vec());
        Ok(())
    };

    for path in sources.keys() {
        let kind = match path.rsplit('.').next() {
            Some("comp") => ShaderKind::Compute,
            Some("vert") => ShaderKind::Vertex,
            Some("mesh") => ShaderKind::Mesh,
            Some("frag") => ShaderKind::Fragment,
            _ => continue,
        };
        compile(path, kind, file_name(path), None)?;
    }
    // A capability cannot be specialised away, so these take a second module each.
    for name in ["sprites", "glow"] {
        let (path, module) = (format!("shaders/render/{name}.comp"), format!("{name}64.comp"));
        compile(&path, ShaderKind::Compute, &module, Some("INT64_ATOMICS"))?;
    }
    Ok(modules)
}
