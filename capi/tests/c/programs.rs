//! Builds the C programs with CMake, and runs each under synchronisation validation.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use crate::CRATE;

/// What it printed, to standard output and to standard error.
fn succeed(command: &mut Command) -> [String; 2] {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into());
    assert!(output.status.success(), "{command:?}: {}\n{out}\n{err}", output.status);
    [out, err]
}

fn build(project: &str, options: &[String]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("c").join(project);
    fs::create_dir_all(&folder).unwrap();
    // Each test may have a process of its own.
    let turn = fs::File::create(folder.join("lock")).unwrap();
    turn.lock().unwrap();
    let cmake = || Command::new("cmake");
    succeed(cmake().arg(format!("-S{CRATE}/{project}")).arg("-B").arg(&folder).args(options));
    succeed(cmake().arg("--build").arg(&folder).args(["--parallel", "2"]));
    folder
}

/// The programs, linked to the libraries that were built beside this test.
static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    let libraries = env::current_exe().unwrap().parent().unwrap().display().to_string();
    let features = if cfg!(feature = "user-code") { "user-code" } else { "" };
    let options = [format!("-DMOTES_PREBUILT={libraries}"), format!("-DMOTES_FEATURES={features}")];
    build("tests/project", &options)
});

/// Runs a program in its own folder, and gives what it printed.
fn run(folder: &Path, program: &str, arguments: &[&str]) -> String {
    let [out, loader] = succeed(
        Command::new(folder.join(program))
            .args(arguments)
            .current_dir(folder)
            .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
            .env("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT")
            .env("VK_LOADER_DEBUG", "layer"),
    );
    // Newer layers remark that they prefer another variable, which older ones do not know.
    let complains =
        |line: &str| line.contains("Validation") && !line.contains("VALIDATION-SETTINGS");
    assert!(!out.lines().any(complains), "{out}");
    let is_inserted = |line: &str| line.contains("Insert") && line.contains("KHRONOS_validation");
    assert!(loader.lines().any(is_inserted), "the validation layer was not loaded:\n{loader}");
    out
}

const WIDTH: usize = 480;

/// Takes an example's picture away, so that a later run cannot be mistaken for it.
fn take_picture(path: PathBuf) -> Vec<[u8; 3]> {
    let file = fs::read(&path).unwrap();
    fs::remove_file(path).unwrap();
    file.strip_prefix(b"P6\n480 270\n255\n").unwrap().as_chunks().0.into()
}

fn draw_fire(folder: &Path, arguments: &[&str]) -> Vec<[u8; 3]> {
    run(folder, "fire", arguments);
    let picture = take_picture(folder.join("fire.ppm"));
    let flames =
        picture.iter().enumerate().filter(|&(_, &[red, _, blue])| red > 180 && blue < red - 40);
    let columns = Vec::from_iter(flames.map(|(index, _)| index % WIDTH));
    let middle = columns.iter().filter(|&column| (180..300).contains(column)).count();
    assert!(
        middle > 500 && middle > columns.len() / 2,
        "{middle} of {} flame pixels are in the middle",
        columns.len()
    );
    picture
}

#[test]
fn the_example_draws_the_same_fire_with_either_allocator() {
    assert!(draw_fire(&BUILT, &[]) == draw_fire(&BUILT, &["--host-memory"]));
}

#[test]
#[ignore = "it is full-size"]
fn the_example_plays_300_impacts_and_hears_each_of_them() {
    let mut hits = [[0; 20]; 15];
    for line in run(&BUILT, "impacts", &[]).lines().filter_map(|it| it.strip_prefix("hit at ")) {
        let place = Vec::from_iter(line.split(' ').map(|it| it.parse::<f64>().unwrap()));
        assert!(place[1].abs() < 1e-3, "{line} is not on the ground");
        let (column, row) = ((place[0] + 9.5).round(), (-place[2]).round());
        hits[(row as usize).min(14)][(column as usize).min(19)] += 1;
    }
    assert!(hits.as_flattened().iter().all(|&count| count > 0), "{hits:?}");

    let picture = take_picture(BUILT.join("impacts.ppm"));
    let (sky, ground) = picture.split_at(WIDTH * 60);
    assert!(sky.iter().all(|&[red, ..]| red < 16));
    let lit = ground.iter().filter(|&&[red, green, _]| red > 60 && green > 50).count();
    assert!(lit > 5000, "{lit} pixels of dust");
}

#[test]
fn every_function_works_and_refuses_nonsense() {
    let effects = format!("{CRATE}/../effects");
    #[cfg(feature = "user-code")]
    let arguments = {
        let glsl = "layout(set = 2, binding = 0) uniform Weather { vec3 clarity; };
            void motes_fog(vec3 from_eye, out vec3 transmittance, out vec3 scattered) {
                transmittance = clarity;
                scattered = vec3(0.0);
            }";
        let hook = motes::ShadingHook::from_glsl("weather.glsl", glsl).unwrap();
        fs::write(BUILT.join("weather.spv"), hook.spirv()).unwrap();
        [&effects, "weather.spv"]
    };
    #[cfg(not(feature = "user-code"))]
    let arguments = [effects.as_str()];
    run(&BUILT, "api", &arguments);
}

#[test]
#[ignore = "it builds Motes again, as a user's project does"]
fn cmake_has_cargo_build_the_library() {
    let mut options = vec!["-DMOTES_PROFILE=dev".to_owned(), "-DBUILD_SHARED_LIBS=ON".to_owned()];
    if cfg!(feature = "compile-shaders") {
        options.push("-DMOTES_FEATURES=compile-shaders;gltf;ply".to_owned());
    }
    draw_fire(&build("example", &options), &[]);
}
