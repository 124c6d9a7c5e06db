//! Conservative bounds on all that an effect draws, derived from its description.

mod aabb;
mod flight;
mod ranges;
mod size;

use self::flight::{Flight, Growing};
pub use self::{
    aabb::Aabb,
    ranges::{Ranges, around_data},
};
use super::{Compiled, Look, Physics};
use crate::effect::{Curve, Effect, Space};

/// Stands for a quantity with no bound. Unlike infinity, it vanishes when it is multiplied by 0.
const UNKNOWN: f64 = 1e60;

/// [`Curve::peak`], in the precision of bounds.
fn peak<T: Copy>(curve: &Curve<T>, of: impl Fn(T) -> f32) -> f64 {
    curve.peak(of).into()
}

/// An instance draws nothing but at one of its recent positions, plus a point of `turned`, plus
/// one of `upright`.
#[derive(Clone, Debug, Default)]
pub struct Envelope {
    /// Along the effect's axes.
    pub turned: Aabb,
    /// Along the world's. It grows by `per_speed` for each m/s at which the host moves its births.
    pub upright: Aabb,
    pub per_speed: f64,
    /// From its origin to the farthest birth at an ordinary emitter.
    pub arm: f64,
    /// Whether it holds only for an instance that stands still.
    pub is_fixed: bool,
    /// Whether all particles go with the instance.
    pub is_local: bool,
    /// About the most square metres that its particles cover together, each weighted by its alpha,
    /// and by its brightness where that is above white.
    pub cover: f64,
    /// How far what is drawn for each emitter reaches from a particle.
    pub radii: Vec<f64>,
}

impl Envelope {
    /// `effect` has an instance's values. `order` gives each emitter after its parent, with that
    /// parent, its ordinary emitter, and the particles that it has room for.
    pub fn of(
        effect: &Effect,
        compiled: &Compiled,
        ranges: &[Ranges],
        order: impl Iterator<Item = (usize, Option<usize>, usize, u64)>,
    ) -> Self {
        let count = effect.emitters.len();
        let mut flights = vec![Flight::default(); count];
        let mut all = Self { is_local: true, radii: vec![0.0; count], ..Self::default() };
        let mut whole: Option<[Aabb; 2]> = None;
        for (index, parent, ancestor, room) in order {
            let (e, r, root) =
                (&effect.emitters[index], &ranges[index], &effect.emitters[ancestor]);
            let (physics, look) =
                (compiled.programs[index].step.physics, compiled.materials[index].look);
            let is_local = root.space == Space::Local;

            let source = parent.map_or(Flight::of_origin(), |parent| flights[parent]);
            let mut flight = source.followed_by(e, r);
            let is_swept = is_local && root.motion.is_some() && !e.colliders.is_empty();
            if is_swept || physics.intersects(Physics::BIRTH_HOOK | Physics::STEP_HOOK) {
                (flight.radius.still, flight.speed.still) = (UNKNOWN, UNKNOWN);
            }
            if let Some(turned) = r.stated {
                let radius = Growing { still: 0.0, ..flight.radius };
                flight = Flight { turned, upright: Aabb::default(), radius, ..flight };
            }
            flights[index] = flight;
            if is_local && r.stated.is_none() {
                let path = Flight { turned: ranges[ancestor].birth, ..Flight::default() };
                flight = flight.carried(root.swivels(), &path);
            }

            let [still, per_speed] = size::radius(e);
            let mut drawn = Growing { still, per_speed: 0.0 };
            drawn.add(per_speed, flight.speed);
            if look.contains(Look::DRAW_HOOK) {
                drawn.still = UNKNOWN;
            }
            all.radii[index] = drawn.still;
            let ends = e.beam.map(|beam| Aabb::point(beam.to).grown(beam.spread.into()));
            let turned = ends.map_or(flight.turned, |ends| ends.union(flight.turned));
            let span = 2.0 * turned.half().length() + flight.upright.reach() + flight.radius.still;
            if r.stated.is_none() {
                flight.turned = turned;
                flight.radius.add(1.0, drawn);
                flight.radius.still += size::beam_stray(e, span);
                all.is_fixed |= !e.colliders.is_empty() || e.beam.is_some_and(|it| it.forks > 0);
            }
            all.is_local &= is_local;
            all.per_speed = all.per_speed.max(flight.radius.per_speed);
            if parent.is_none() {
                all.arm = all.arm.max(r.stated.unwrap_or(r.birth).reach());
            }
            let own = [flight.turned, flight.upright.grown(flight.radius.still)];
            whole = Some(whole.map_or(own, |it| [0, 1].map(|part| it[part].union(own[part]))));

            // Particles that are born at a steady rate are spread over their life.
            let [mean, most] = size::cover(e, flight.speed.still, span);
            let is_steady = parent.is_none() && e.all_bursts().next().is_none();
            let each = if is_steady { mean } else { most };
            let is_coded = look.intersects(Look::DRAW_HOOK | Look::SHADE_HOOK);
            let gain = f64::from(compiled.texture_peaks[index].max(1.0));
            all.cover += room as f64 * if is_coded { UNKNOWN } else { each * gain };
        }
        [all.turned, all.upright] = whole.unwrap_or_default();
        // For the rounding of many steps in single precision, and for the solids' skins.
        all.upright = all.upright.grown(1e-3 * (1.0 + all.turned.reach() + all.upright.reach()));
        all
    }

    pub fn is_known(&self) -> bool {
        self.turned.reach() + self.upright.reach() < 1e30
    }
}
