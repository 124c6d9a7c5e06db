//! Scenery is in the tools' pictures, and in nothing else.

use motes::{
    Effect, Spawn,
    glam::{DVec3, UVec2},
    headless::{Gpu, Renderer, Settings},
};

use crate::support::{FLAT_CAMERA, Folder};

/// Two red squares of scenery 4 m wide, and then the effect: three green ones, 2 m wide.
const EMITTERS: &str = "
    [[emitter]]\nscenery = true\nburst = 2\nlifetime = 1e6\nposition = [0, -4, 0]\nsize = 4
    texture = 'square'\ncolor = [1, 0, 0]\nblend = 'add'
    [[emitter]]\nburst = 3\nposition = [0, 4, 0]\nsize = 2
    texture = 'square'\ncolor = [0, 1, 0]\nblend = 'add'";

fn staged() -> Folder {
    Folder::with_effect(&format!("{FLAT_CAMERA}{EMITTERS}"))
}

/// The red and the green in `a.exr`, in square metres at this many pixels each.
fn areas(folder: &Folder, pixels: f32) -> [f32; 2] {
    let picture = folder.exr("a.exr");
    [0, 1].map(|channel| (picture.pixels().map(|it| it[channel]).sum::<f32>() / pixels).round())
}

#[test]
fn scenery_is_neither_changed_nor_counted() {
    let folder = staged();
    for count in [1, 30] {
        let stats = folder.stats(&format!("e.toml --count {count} --size 1"));
        assert_eq!(["alive", "visible", "spawned"].map(|name| &stats[name]), [count; 3]);
        assert_eq!(areas(&folder, 4.0), [2.0 * 16.0, count as f32]);
    }
    folder.ok("bench e.toml --raster quads --resolution 16x16 --frames 1 --json r --image a.exr");
    let run = &folder.json("r")["runs"][0];
    assert_eq!(["count", "particles", "visible"].map(|name| &run[name]), [3; 3]);
    assert_eq!(areas(&folder, 1.0), [2.0 * 16.0, 3.0 * 4.0]);
}

#[test]
fn a_sheet_has_no_scenery() {
    let folder = staged();
    folder.render("--sheet 2x1 --keep-camera --fps 30 --out a.exr");
    assert_eq!(areas(&folder, 1.0), [0.0, 2.0 * 3.0 * 4.0]);
}

#[test]
fn a_host_gets_no_scenery_and_the_same_numbers_for_its_emitters() {
    let settings = Settings { size: UVec2::ONE, ..Settings::default() };
    let gpu = Gpu::new(&Default::default()).unwrap();
    let mut host = Renderer::new(&gpu, &Effect::default(), &settings).unwrap();
    let effect = host.motes.add_effect(&Effect::from_toml(EMITTERS, "").unwrap()).unwrap();
    let instance = host.motes.spawn(effect, Spawn::default()).unwrap();
    host.motes.burst(instance, 1, DVec3::ZERO, 10).unwrap();
    host.frame(0.5).unwrap();
    assert_eq!(host.seen().alive, 3 + 10);
    host.frame(1.0).unwrap();
    assert!(host.motes.is_finished(instance).unwrap());
}

#[test]
fn the_gallery_marks_its_ground() {
    for name in ["smoke", "fire", "explosion", "forest", "night-vision"] {
        let emitters = Effect::builtin(name).unwrap().emitters;
        let ground = emitters.iter().find(|emitter| emitter.name.as_deref() == Some("ground"));
        assert!(ground.unwrap().scenery, "{name}");
    }
}
