use proptest::prelude::*;

use super::*;
use crate::effect::{Code, Value, seeded};

#[test]
fn a_mistake_is_shown_at_its_line_and_word_with_a_remedy() {
    let step = |body: &str| format!("void on_step(inout Particle p, float dt) {{\n{body}\n}}");
    let shade = |body: &str| format!("void on_shade(Pixel p, inout vec4 color) {{\n{body}\n}}");
    let beside = |line: &str| format!("{HOOK}{line}");
    let mut misreported = String::new();
    for (glsl, place, phrase) in [
        (step("p.velocity += wind;"), "2:15", "`[parameters]`"),
        (step("p.velocity = vec2(0);"), "2:1", "from 'const vec2' to 'vec3'"),
        (step("p.spin = 1.0;"), "2:3", "`attributes`"),
        (step("p.color = vec4(1);"), "2:3", "on_draw"),
        (step("p.lifetime *= 2.0;"), "2:1", "set `dies`"),
        (step("p.age = 0.0;"), "2:1", "a particle's `age`"),
        (step("p.velocity.x = 1.0"), "3:1", "`;`"),
        (step("if (p.dies) {"), "3:1", "`}`"),
        (step("p.velocity.x = −1.0;"), "2:16", "\\u{2212}"),
        (step("barrier();"), "2:1", "barriers"),
        (step("p.seed += gl_GlobalInvocationID.x;"), "2:11", "built-in"),
        (step("double x = dt; p.velocity.x = float(x * x);"), "2:1", "Float64"),
        (shade("color.rgb = p.position;"), "2:15", "a `Pixel` has"),
        (shade("color.rgb = p.velocity;"), "2:15", "a `Pixel` has"),
        (shade("color.rgb = motes_hook.position;"), "2:13", "reserved"),
        (shade("discard;"), "2:1", "`color.a`"),
        (shade("color.r = dFdx(p.uv.x);"), "2:11", "dFdx"),
        (beside("void onStep(inout Particle p, float dt) {}"), "2:6", "mean `void on_step("),
        (beside("void on_setp(inout Particle p, float dt) {}"), "2:6", "mean `void on_step("),
        (beside("void on_death(inout Particle p) {}"), "2:6", "the hooks are"),
        (beside("void on_step(Particle p, float dt) {}"), "2:6", "(inout Particle p, float dt)"),
        (beside("void on_step(inout Particle p) {}"), "2:6", "signature"),
        (beside("void on_step(inout Particle p, float dt, int n) {}"), "2:6", "signature"),
        (beside("vec4 on_shade(Pixel p) { return vec4(1); }"), "2:6", "inout vec4 color"),
        (beside("void on_draw(inout Particle p, inout Sprite s) {}"), "2:6", "signature"),
        (beside("void main() {}"), "2:6", "supplies `main`"),
        (beside("float heat;"), "2:7", "in scope already"),
        (beside("uniform float time;"), "2:", "`[parameters]`"),
        (beside("layout(binding = 7) uniform sampler2D image;"), "2:21", "resources"),
        (beside("layout(binding = 7) buffer B { float b[]; };"), "2:21", "resources"),
        (beside("layout(push_constant) uniform P { float b; };"), "2:23", "resources"),
        (beside("layout(constant_id = 0) const int N = 1;"), "2:8", "specialisation"),
        (beside("shared float total;"), "2:1", "shared memory"),
        (beside("#error not yet"), "2:1", "not yet"),
        (beside("/* never closed"), "2:1", "comment"),
        (beside("#if 1"), "2:1", "#endif"),
        (format!("void f(int n) {{ f(n); }}\n{}", step("f(1);")), "1:6", "ecursion"),
        (format!("void f();\n{}", step("f();")), "1:6", "definition"),
    ] {
        let error = Folder::new(glsl).refuses("e.toml", &[]);
        let report = error.to_string();
        if !(report.contains(&format!("fx/a.glsl:{place}")) && report.contains(phrase)) {
            misreported += &format!("wanted `{phrase}` at {place}:\n{report}\n");
        }
        assert_eq!(error.line(), Some(5));
    }
    assert!(misreported.is_empty(), "{misreported}");
}

#[test]
fn a_file_with_no_hook_is_told_what_to_write() {
    for glsl in ["", "// void on_birth(inout Particle p) {}", &format!("#if 0\n{HOOK}#endif")] {
        Folder::new(glsl).refuses("e.toml", &["e.toml:5", "defines no hook", "void on_shade("]);
    }
}

#[test]
fn code_is_free_in_its_names_and_its_style() {
    let glsl = "
        #define size 2.0
        #define STEP void on_step(inout highp Particle)
        #undef STEP
        const float TAU = 6.28, SOFT = 1.0, VELOCITY = 2.0;
        float random(vec2 at) { return fract(at.x * TAU); }
        bool on_ground(Particle p) { return p.position.y < 0.0; }
        void on_landing(inout Particle p) { p.dies = true; }
        void on_step(inout Particle self, const in float seconds);
        void on_step(inout Particle self, const in float seconds) {
            Particle later = self;
            later.age += seconds * size * random(vec2(heat));
            if (on_ground(later)) on_landing(self);
        }";
    let compiled = Folder::new(glsl).load("e.toml").compiled_code().unwrap();
    assert_eq!(compiled[0].as_ref().unwrap().hooks, [crate::effect::code::Hook::Step]);
}

#[test]
fn a_name_that_glsl_cannot_have_is_refused_in_the_effect_file() {
    let folder = Folder::new(HOOK);
    for name in ["smooth", "float", "random", "Particle", "on_step", "main", "gl_x", "motes_hook"] {
        folder.write("e.toml", EFFECT.replace("heat = 1", &format!("heat = 1\n{name} = 2")));
        folder.refuses("e.toml", &["e.toml:3", &format!("a parameter called `{name}`")]);
    }
    for name in ["flat", "length", "age", "uv", "two-words"] {
        folder.write("e.toml", format!("{EFFECT}attributes = {{ good = 1, {name} = 2 }}"));
        folder.refuses("e.toml", &["e.toml:6", &format!("an attribute called `{name}`")]);
    }
    folder.write("e.toml", format!("{EFFECT}attributes = {{ a = [1, 2, 3], b = [1, 2, 3, 4] }}"));
    folder.refuses("e.toml", &["e.toml:6", "7 floats, and the limit is 6"]);

    let names = "heat = 1\np = 1\ndt = 1\nsize = 1\nradians = 1\nage = 1";
    let attributes = "attributes = { heat = 1, color = [1, 1, 1, 1], p = 0 }";
    folder.write("e.toml", EFFECT.replace("heat = 1", names) + attributes).load("e.toml");
}

#[test]
fn code_from_rust_is_compiled_for_the_parameters_that_it_has_by_then() {
    let mut effect = Effect::from_toml("[[emitter]]\nrate = 1", "").unwrap();
    effect.emitters[0].code = Some(Code::glsl("mine", HOOK));
    let report = effect.compile_code().unwrap_err().to_string();
    assert!(report.contains("mine:1:50"), "{report}");

    let compiled = |effect: &Effect| effect.compiled_code().unwrap().remove(0).unwrap();
    effect.parameters.insert("heat".into(), Value::Number(1.0));
    effect.compile_code().unwrap();
    let first = compiled(&effect);
    effect.set_parameter("heat", 2.0).unwrap();
    assert!(std::sync::Arc::ptr_eq(&first, &compiled(&effect)));
    effect.parameters.insert("earlier".into(), Value::Number(1.0));
    assert_ne!(first.spirv, compiled(&effect).spirv);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_edit_compiles_or_is_refused_in_the_users_own_file(
        at in any::<prop::sample::Index>(),
        cut in 0..12usize,
        put in "[ -~é\n]{0,3}",
    ) {
        let mut glsl = include_str!("../../../../effects/attractor.glsl").to_owned();
        let start = at.index(glsl.len() - cut);
        glsl.replace_range(start..start + cut, &put);
        let mut effect = Effect::builtin("attractor").unwrap();
        effect.emitters[0].code = Some(Code::glsl("mine.glsl", &glsl));
        if let Err(error) = effect.compile_code() {
            prop_assert!(error.to_string().contains("--> mine.glsl:"), "{error}");
        }
    }
}
