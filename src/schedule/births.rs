//! Lists a round's births at an ordinary emitter, each with its moment and place.

use glam::{DVec3, Quat};

use super::{
    instance::Instance,
    path::{Path, Stretch},
    timetable::{Run, Timetable},
};
use crate::{
    effect::{Emitter, Space},
    layout::{EmitJob, Span, glsl::TICKS_PER_STEP},
};

/// A run of births along one stretch.
pub struct Births {
    pub run: Run,
    /// The number of the first.
    pub first: u64,
    /// The steps of the round that come before theirs.
    pub wait: i64,
    /// In the world, or about the emitter if its space is local.
    stretch: Stretch,
    /// Of a ribbon. Only particles of one are joined.
    strand: u32,
}

impl Births {
    /// Replaces `list` by the births of a family's last `steps` steps, or by the host's bursts if
    /// those are none. Under a stated capacity, each run falls on one tick, and they are in order.
    pub fn list(
        list: &mut Vec<Self>,
        instance: &Instance,
        family: usize,
        root: &Emitter,
        steps: i64,
    ) {
        list.clear();
        let mut first = instance.sources[family].ring.head;
        let mut push = |mut run: Run, wait, stretch| {
            if root.capacity.is_some() {
                run = Run { first_time: end_of_tick(run.first_time), interval: 0.0, ..run };
            }
            let moment = (instance.step - steps.max(1) + wait) as f64 + run.first_time;
            let strand = if root.ribbon { strand(instance, root, moment) } else { 0 };
            list.push(Self { run, first, wait, stretch, strand });
            first += run.count;
        };

        let fired = if steps == 0 { instance.bursts_due() } else { &[] };
        for burst in fired.iter().filter(|burst| burst.family == family && burst.count > 0) {
            let first_time = burst.moment - (instance.step - 1) as f64;
            push(Run { count: burst.count.into(), first_time, interval: 0.0 }, 0, burst.stretch);
        }
        for wait in (0..steps).filter(|_| !instance.is_stopped && instance.feed.is_none()) {
            let step = instance.step - steps + wait + 1;
            let before = (step - 1) as f64;
            Timetable(root).births(step, instance.sources[family].throttle, |mut run| {
                while run.count > 0 {
                    let start = before + run.first_time;
                    let (stretch, end) = match root.space {
                        Space::World => Stretch::of(
                            Path::at(root, start),
                            instance.placement.travel(instance.now),
                            start,
                        ),
                        Space::Local => {
                            (Stretch::still(DVec3::ZERO, Quat::IDENTITY), f64::INFINITY)
                        }
                    };
                    let tick = root.capacity.map(|_| end_of_tick(run.first_time) + TICK_SLACK);
                    push(run.take_before((end - before).min(tick.unwrap_or(2.0))), wait, stretch);
                }
            });
        }
        if root.capacity.is_some() {
            list.sort_unstable_by(|a, b| {
                a.run.first_time.total_cmp(&b.run.first_time).then(a.first.cmp(&b.first))
            });
        }
    }

    /// The job for those from number `from`. `origin` is that of the slots, in the stretch's space.
    pub fn job(&self, span: Span, from: u64, origin: DVec3, seed: u32) -> EmitJob {
        let Stretch { place, powers: [linear, quadratic, cubic], rotation, rotation_change } =
            self.stretch;
        EmitJob {
            span,
            rotation,
            rotation_change,
            place: (place - origin).as_vec3(),
            seed,
            linear,
            first_birth: from as u32,
            quadratic,
            first_time: self.run.first_time as f32,
            cubic,
            interval: self.run.interval as f32,
            wait: self.wait as f32,
            run_offset: (from - self.first) as u32,
            strand: self.strand,
            ..EmitJob::default()
        }
    }
}

/// It changes with each break, and with each cycle of a loop that is not seamless.
fn strand(instance: &Instance, root: &Emitter, moment: f64) -> u32 {
    let cycle = Path::cycle_at(root, moment);
    let is_steady = root.all_bursts().next().is_none() && root.has_steady_rate();
    let is_seamless = is_steady && (root.space == Space::Local || Path::is_closed(root));
    let cycles = if root.looping && !is_seamless { cycle as u64 as u32 } else { 0 };
    instance.breaks.wrapping_add(cycles)
}

/// A birth this little after a tick, as a share of a step, counts as on it. So it does in birth.glsl.
const TICK_SLACK: f64 = 1e-3 / TICKS_PER_STEP as f64;

fn end_of_tick(time: f64) -> f64 {
    let ticks = f64::from(TICKS_PER_STEP);
    ((time - TICK_SLACK) * ticks).ceil().clamp(1.0, ticks) / ticks
}
