//! Where an instance is and has just been, and so how its slots lie in the world.

use glam::{DVec3, Quat};

use super::{
    Transform,
    path::{Path, Travel},
};
use crate::{
    effect::{Emitter, Space},
    layout::{Displacement, Setting},
};

#[derive(Clone, Copy)]
pub struct Placement {
    /// Where the host has put it.
    pub transform: Transform,
    /// An earlier transform and its moment, from which the host's motion is inferred.
    earlier: (Transform, f64),
    /// The transform at the start and the end of the last step.
    stepped: [Transform; 2],
}

/// How a family's slots lie in the world.
pub struct Frame {
    pub origin: DVec3,
    pub world_rotation: Quat,
    /// Turns its quads' `axis` and `normal` into the world.
    pub facing: Quat,
}

/// That of a body that goes from one transform to another, in a space whose origin is `origin`.
fn displacement([from, to]: [Transform; 2], origin: DVec3) -> Displacement {
    if from.rotation == to.rotation {
        return Displacement {
            shift: (to.position - from.position).as_vec3(),
            ..Default::default()
        };
    }
    let rotation = (to.rotation.as_dquat() * from.rotation.as_dquat().conjugate()).normalize();
    let shift = (to.position - origin) - rotation * (from.position - origin);
    Displacement { rotation: rotation.as_quat(), shift: shift.as_vec3(), padding: [0] }
}

pub fn frame(transform: Transform, ancestor: &Emitter, anchor: DVec3, moment: f64) -> Frame {
    match ancestor.space {
        Space::World => {
            Frame { origin: anchor, world_rotation: Quat::IDENTITY, facing: transform.rotation }
        }
        Space::Local => {
            let pose = Path::at(ancestor, moment).pose(moment);
            let world_rotation = transform.rotation * pose.rotation;
            Frame { origin: transform.apply(pose.position), world_rotation, facing: world_rotation }
        }
    }
}

impl Placement {
    /// As if it had been there all along. Moments are in steps.
    pub fn at_rest(transform: Transform, now: f64) -> Self {
        Self { transform, earlier: (transform, now), stepped: [transform; 2] }
    }

    /// Measures the host's motion from here on.
    pub fn mark(&mut self, now: f64) {
        self.earlier = (self.transform, now);
    }

    /// The host's motion in this update.
    pub fn travel(&self, now: f64) -> Travel {
        Travel::between(self.earlier, (self.transform, now))
    }

    /// Whether any step to come in this update may move it.
    pub fn is_moving(&self) -> bool {
        [self.earlier.0, self.stepped[1]] != [self.transform; 2]
    }

    pub fn step_to(&mut self, step: i64, now: f64) {
        self.stepped = [self.stepped[1], self.travel(now).at(step as f64)];
    }

    /// Where an emitter is at the end of the last step, which is `step`.
    pub fn place_of(&self, emitter: &Emitter, step: i64) -> DVec3 {
        self.stepped[1].apply(Path::at(emitter, step as f64).pose(step as f64).position)
    }

    /// A family's frame at the `moment` that is shown.
    pub fn shown_frame(&self, ancestor: &Emitter, anchor: DVec3, moment: f64) -> Frame {
        frame(self.transform, ancestor, anchor, moment)
    }

    /// From a family's slots to the world, at the start and the end of the last step, which is `step`.
    pub fn stepped_frames(&self, ancestor: &Emitter, anchor: DVec3, step: i64) -> [Transform; 2] {
        if ancestor.space == Space::World {
            return [anchor.into(); 2];
        }
        let path = Path::at(ancestor, step as f64);
        [0, 1].map(|end| {
            let (host, pose) = (self.stepped[end], path.pose((step - 1 + end as i64) as f64));
            Transform {
                position: host.apply(pose.position),
                rotation: host.rotation * pose.rotation,
            }
        })
    }

    /// A family's setting in the `steps` steps up to `last`. `eye` is that of the lent depth.
    pub fn setting(
        &self,
        ancestor: &Emitter,
        anchor: DVec3,
        last: i64,
        steps: i64,
        eye: DVec3,
    ) -> Setting {
        let (step, transform) = (last as f64, self.stepped[1]);
        let frame = frame(transform, ancestor, anchor, step);
        let setting = Setting {
            world_rotation: frame.world_rotation,
            steps: steps as u32,
            from_eye: (frame.origin - eye).as_vec3(),
            clock: (last - steps) as u32,
            ..Setting::default()
        };
        if ancestor.space == Space::World {
            return Setting {
                effect_rotation: transform.rotation,
                solids: displacement(self.stepped, anchor),
                effect_origin: (transform.position - anchor).as_vec3(),
                ..setting
            };
        }
        // A cycle's restart is a jump, which takes the particles along and sweeps nothing.
        let path = Path::at(ancestor, step);
        // Where the slots see the effect.
        let effect = [step - 1.0, step].map(|moment| {
            let Transform { position, rotation } = path.pose(moment);
            let rotation = rotation.conjugate();
            Transform { position: rotation.as_dquat() * -position, rotation }
        });
        // Where the slots see a point of the world, which is near so that little is rounded.
        let scene = [0, 1].map(|end| {
            let rotation = self.stepped[end].rotation.conjugate();
            let offset = frame.origin - self.stepped[end].position;
            let position = effect[end].apply(rotation.as_dquat() * offset);
            Transform { position, rotation: effect[end].rotation * rotation }
        });
        Setting {
            effect_rotation: effect[1].rotation,
            solids: displacement(effect, DVec3::ZERO),
            scene: displacement(scene, DVec3::ZERO),
            effect_origin: effect[1].position.as_vec3(),
            ..setting
        }
    }
}
