//! With every kind of pass, warm frames allocate and build nothing, and memory stays flat.

use std::collections::VecDeque;

use motes::{
    Output, Shadow, Spawn, ViewId,
    glam::{DVec3, Vec4, dvec3},
};

use super::{
    Rig, effect,
    pass::{BEFORE, Pass, floats},
    rays, rig,
};

/// In view, where a larger particle can hide them.
const SHORT_LIVED: &[&str] = &[
    "position = [0, 0, -1]; rate = 600; lifetime = 0.05; blend = 'cutout'",
    "position = [0, 0, -1]; rate = 600; lifetime = 0.05; mesh = 'cube'",
];

/// A pass with vectors and a mask, and a shadow map.
struct Host {
    rig: Rig,
    passes: [Pass; 2],
    views: [ViewId; 2],
}

impl Host {
    fn new() -> Self {
        let mut rig = rig();
        let passes = [&floats([Output::Reactive, Output::Motion])[..], &[]]
            .map(|colors| Pass::new(&rig.vulkan, colors, false));
        let views = passes.each_ref().map(|pass| pass.add_view(&mut rig.motes));
        Self { rig, passes, views }
    }

    /// Returns how often it allocated.
    fn frame(&mut self) -> u64 {
        let ([pass, map], [viewer, sun]) = (&self.passes, self.views);
        let [camera, light] =
            [DVec3::Z, dvec3(1.0, 0.0, 1.0)].map(|it| rays::camera(9.0 * it, false, false));
        // SAFETY: the calls come in the contract's order, and only the draws are inside a pass.
        self.rig.record_with(1.0 / 60.0, |vulkan, commands, motes, _| unsafe {
            let shadow = Shadow { viewer, camera, constant_bias: 1.0, slope_bias: 1.0 };
            motes.begin_shadow(commands, sun, &light, &shadow).unwrap();
            map.render(vulkan, commands, || motes.draw_opaque(commands, sun).unwrap());
            pass.draw((vulkan, commands), motes, viewer, &camera);
        })
    }
}

#[test]
fn a_loaded_effect_builds_no_pipeline_and_a_warm_frame_allocates_nothing() {
    let mut host = Host::new();
    // Its going has each view trim its buffers, once.
    let (gone, _) = host.rig.play(&effect(&["lifetime = 1"]));
    host.frame();
    host.rig.motes.remove_effect(gone).unwrap();
    let ready = host.rig.motes.loader().load(&effect(SHORT_LIVED)).unwrap();
    let effect = host.rig.motes.add_ready(ready).unwrap();
    let instance = host.rig.motes.spawn(effect, Spawn::default()).unwrap();
    host.rig.motes.set_culling(instance, false).unwrap();
    let counts =
        Vec::from_iter((0..20).map(|_| (host.frame(), host.rig.motes.stats().pipelines_built)));
    assert!(counts[0].0 > 0 && counts[12..] == [(0, 0); 8], "{counts:?}");
    assert!(counts.iter().all(|&(_, built)| built == 0), "{counts:?}");
    assert_eq!(host.rig.motes.stats().view(host.views[0]).unwrap().alive, 60);
    host.rig.close();
}

/// Effects, instances, views and lost frames come and go around a particle that stands still.
fn soak(frames: usize) {
    let (mut host, passing) = (Host::new(), effect(SHORT_LIVED));
    let mut loaded = VecDeque::from([host.rig.play(&passing).0]);
    host.rig.play(&effect(&["size = 2; blend = 'cutout'"]));
    let mut peaks = [0; 2];
    for frame in 0..frames {
        let motes = &mut host.rig.motes;
        loaded.push_back(motes.add_effect(&passing).unwrap());
        let instances =
            [(); 3].map(|()| motes.spawn(loaded[loaded.len() - 1], Spawn::default()).unwrap());
        motes.burst(instances[0], frame % 2, DVec3::NEG_Z, frame as u32 % 5 * 100).unwrap();
        if loaded.len() > 3 {
            motes.remove_effect(loaded.pop_front().unwrap()).unwrap();
        }
        if frame % 10 == 5 {
            let which = frame / 10 % 2;
            motes.remove_view(host.views[which]).unwrap();
            host.views[which] = host.passes[which].add_view(motes);
        }
        if frame % 20 == 8 {
            host.frame();
            host.rig.abandon();
        }
        host.frame();
        let peak = &mut peaks[usize::from(frame >= 30)];
        *peak = host.rig.motes.memory_bytes().max(*peak);
        host.rig.pictures.clear();
    }
    assert!(peaks[1] <= peaks[0] + peaks[0] / 10, "memory rose: {peaks:?}");
    host.rig.finish();
    let vectors = host.passes[0].read::<Vec4>(1);
    assert_eq!(vectors.iter().filter(|&&it| it == Vec4::W).count(), 16 * 16);
    assert!(vectors.iter().all(|it| [Vec4::W, BEFORE].contains(it)));
    host.rig.close();
}

#[test]
fn memory_stays_flat_as_things_come_and_go() {
    soak(60);
}

#[test]
#[ignore = "takes many minutes"]
fn memory_stays_flat_for_twenty_thousand_frames() {
    soak(20_000);
}
