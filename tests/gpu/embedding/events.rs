//! Events while frames are in flight.

use motes::{InstanceId, Raster, Spawn};

use super::{rig::Rig, surface::Setup};
use crate::support::effect;

/// Whose they are, and their times in half steps.
fn poll(rig: &mut Rig) -> Vec<(InstanceId, u32)> {
    let events = std::iter::from_fn(|| rig.motes.poll_event());
    events.map(|event| (event.instance, (event.time * 120.0).round() as u32)).collect()
}

#[test]
fn they_come_as_late_as_the_frames_in_flight_whatever_has_gone_since() {
    let mut rig = Rig::new(3);
    let (surface, _) = rig.stage(Setup::default(), Raster::Quads);
    // One dies in the middle of every step.
    let (id, first) = rig
        .play(&effect("[[emitter]]\nrate = 60\nprewarm = 1\nlifetime = 0.025\nevents = ['death']"));
    for frame in 0..6_u32 {
        rig.record(&surface, &[]);
        let due = frame.checked_sub(3).map(|frame| (first, 2 * frame + 1));
        assert_eq!(poll(&mut rig), Vec::from_iter(due));
    }

    // This frame's event never happens, and the instance starts again.
    rig.record(&surface, &[]);
    rig.abandon();
    rig.record(&surface, &[]);
    // Another takes its place, and then their effect goes too.
    rig.motes.remove(first).unwrap();
    let second = rig.motes.spawn(id, Spawn::default()).unwrap();
    rig.record(&surface, &[]);
    rig.motes.remove_effect(id).unwrap();
    rig.record(&surface, &[]);
    rig.finish();
    assert_eq!(poll(&mut rig), [(first, 7), (first, 9), (first, 11), (first, 1), (second, 1)]);
    assert_eq!(rig.motes.stats().events_dropped, 0);
    rig.close();
}
