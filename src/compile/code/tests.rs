use std::io::Cursor;

use glam::Vec3;
use rspirv::{binary::Disassemble, dr};

use super::*;
use crate::effect::{Code, Emitter, Value};

const EVERY_HOOK: &str = "
    struct Spring { float stiffness[2]; };
    float doubled = 2.0 * heat;
    void on_birth(inout Particle p) { p.home = random_direction(p.seed, 0) + push; }
    void on_step(inout Particle p, float dt) {
        Spring spring = Spring(float[](doubled, 3.0));
        for (int i = 0; i < 2; i++) { p.velocity += spring.stiffness[i] * (p.home - p.position) * dt; }
        p.dies = length(p.position) > 9.0;
    }
    void on_draw(Particle p, inout Sprite s) { mediump float k = p.age; s.size *= k; }
    void on_shade(Pixel p, inout vec4 color) { color.a *= p.uv.x * p.home.y; }";
const DIM: &str = "void on_shade(Pixel p, inout vec4 color) { color *= heat; }";

fn emitter(glsl: &str, has_home: bool) -> Emitter {
    let attributes = has_home.then(|| ("home".into(), Value::Vec3(Vec3::X))).into_iter().collect();
    Emitter { code: Some(Code::glsl("hooks.glsl", glsl)), attributes, ..Emitter::default() }
}

fn modules_of<const N: usize>(emitters: [Emitter; N]) -> [Option<Arc<Module>>; N] {
    let parameters = [("heat".into(), Value::Number(1.0)), ("push".into(), Value::Vec3(Vec3::Y))];
    let effect =
        Effect { emitters: emitters.into(), parameters: parameters.into(), ..Effect::default() };
    modules(&effect).unwrap_or_else(|error| panic!("{error}")).try_into().unwrap()
}

/// Each of Motes' shaders that runs a hook, by its name.
fn hosts() -> Vec<(String, Vec<u32>)> {
    let files = std::fs::read_dir(concat!(env!("OUT_DIR"), "/spirv")).unwrap().flatten();
    let runs_hook = |bytes: &Vec<u8>| bytes.array_windows().any(|w| w == b"motes_run_hook(\0");
    let read = |file: std::fs::DirEntry| {
        let bytes = std::fs::read(file.path()).ok().filter(runs_hook)?;
        Some((
            file.file_name().into_string().ok()?,
            ash::util::read_spv(&mut Cursor::new(bytes)).ok()?,
        ))
    };
    files.filter_map(read).collect()
}

#[test]
fn a_module_tells_what_it_does_and_is_shared() {
    let [all, dim, again, stored, plain] = modules_of([
        emitter(EVERY_HOOK, true),
        emitter(DIM, false),
        emitter(DIM, false),
        emitter(DIM, true),
        Emitter::default(),
    ]);
    assert!(plain.is_none());
    let [all, dim, again, stored] = [all, dim, again, stored].map(Option::unwrap);
    assert_eq!((all.hooks, all.attribute_floats), (Hooks::all(), 3));
    assert_eq!((dim.hooks, dim.attribute_floats), (Hooks::SHADE, 0));
    assert_eq!((stored.hooks, stored.attribute_floats), (Hooks::SHADE | Hooks::BIRTH, 3));
    assert!(Arc::ptr_eq(&dim, &again) && dim.id != stored.id);
    assert_eq!(modules_of([emitter(DIM, false)]).map(|module| module.unwrap().id), [dim.id]);
}

#[test]
fn every_shader_that_runs_hooks_is_valid_with_several_modules() {
    let [all, dim] =
        modules_of([emitter(EVERY_HOOK, true), emitter(DIM, false)]).map(Option::unwrap);
    let hosts = hosts();
    assert!(hosts.len() >= 2);
    for (name, host) in hosts {
        let linked = link(&host, &[&all, &dim]);
        spirv::assert_valid(&name, &linked);

        let text = dr::load_words(&linked).unwrap().disassemble();
        assert_eq!(text.matches(" \"motes_hook\"").count(), 1, "{name}");
        assert!(text.contains("color *= heat;"), "{name} has lost the source");
        assert!(linked == link(&host, &[&dim, &all, &dim]), "{name}");
        assert!(host == link(&host, &[]), "{name}");
    }
}
