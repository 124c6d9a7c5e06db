//! Doubts about trails, ribbons and beams.

use glam::Vec2;

use super::Doubts;
use crate::effect::{Beam, Emitter, Lighting, Strip, billboard::Billboard};

impl Doubts {
    pub(super) fn strip(&mut self, e: &Emitter) {
        if !e.draws_strips() {
            let remedy = "add `trail`, `ribbon` or `beam`";
            return self.idle("strip", e.strip != Strip::default(), "to quads", remedy);
        }
        let is_turned = matches!(e.billboard, Billboard::Cross | Billboard::Velocity);
        let remedy = r#"use "fixed" or "axial" for one that lies flat"#;
        self.idle("billboard", is_turned, "to a strip, which faces the eye", remedy);
        for (key, is_set) in [
            ("roll", e.roll != 0.0.into()),
            ("spin", e.spin != 0.0.into()),
            ("pivot", e.pivot != Vec2::ZERO),
            ("stretch", e.stretch > 0.0),
        ] {
            self.idle(key, is_set, "to a strip", "draw quads");
        }
        let has_maps = e.lighting.as_ref().is_some_and(|it| *it != Lighting::Round);
        let problem = "has maps, but a strip is lit evenly at each knot";
        self.add("lighting", has_maps, problem, r#"use `lighting = "round"`"#);

        let is_divided = e.strip.segments != Strip::default().segments;
        let problem = "has `segments`, but a ribbon has one for each particle";
        self.add("strip", e.ribbon && is_divided, problem, "remove that, and set `rate`");
        let is_straight = |beam: Beam| beam.noise == 0.0 && (beam.frequency > 0.0 || beam.smooth);
        let is_idle = e.beam.is_some_and(|beam| is_straight(beam) && beam.forks == 0);
        let problem = "is straight, so its `frequency` and `smooth` do nothing";
        self.add("beam", is_idle && !e.is_bound("beam"), problem, "give it `noise`");
    }
}
