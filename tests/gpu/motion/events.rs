//! Collisions and deaths as the host hears of them, against paths in double precision.

use std::collections::HashMap;

use motes::{
    Effect, Event,
    EventKind::{self, Collision, Death},
    Motes, Spawn, Transform,
    glam::{DQuat, DVec3, dvec3},
};

use super::{
    collisions::{on_a_table, rebound},
    stage::{Dice, STEP, Stage, effect, flight},
};

const BOTH: &str = r#"events = ["collision", "death"]"#;

fn poll(motes: &mut Motes) -> Vec<Event> {
    std::iter::from_fn(|| motes.poll_event()).collect()
}

/// Those of the next `seconds`, in frames of `each` that draw nothing.
fn hear(stage: &mut Stage, seconds: f64, each: f64) -> Vec<Event> {
    let frame = |_| {
        stage.renderer.advance(each).unwrap();
        poll(stage.motes())
    };
    (0..(seconds / each).round() as u32).flat_map(frame).collect()
}

/// All but the handles.
fn facts(events: &[Event]) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    let of = |e: &Event| (e.kind, e.emitter, e.seed, e.time, e.position, e.normal, e.velocity);
    events.iter().map(of).collect()
}

/// The vectors are the position, the normal and the velocity.
#[track_caller]
fn assert_is(event: &Event, kind: EventKind, time: f64, vectors: [DVec3; 3], within: f64) {
    let found = [event.position, event.normal.as_dvec3(), event.velocity.as_dvec3()];
    let are_near = found.iter().zip(vectors).all(|(a, b)| a.distance(b) < within);
    assert!(
        event.kind == kind && (event.time - time).abs() < within && are_near,
        "{event:?} is not a {kind} at {time} s with {vectors:?}"
    );
}

#[test]
fn a_hit_and_a_death_are_where_and_when_they_happen_in_the_world() {
    let (mut stage, mut dice) = (Stage::new(8.0, 16), Dice(14));
    for case in 0..24 {
        let normal = dice.direction();
        let (height, radius) = (dice.between(0.5, 2.0), dice.between(0.01, 0.3));
        let sideways = dice.direction().reject_from(normal) * 3.0;
        let velocity = sideways - normal * dice.between(3.0, 30.0);
        let (start, life) = (normal * height, dice.between(0.8, 1.0));
        let (is_fatal, space) = (case % 3 == 0, ["world", "local"][case % 2]);
        let ball = effect(&format!(
            "burst = 0 | burst = 1; position = {start}; velocity = {velocity}; radius = {radius}
             lifetime = {life}; space = '{space}'; colliders = [{{ plane = {{ normal = {normal} }} }}]
             bounce = 0.5; friction = 0.25; die_on_collision = {is_fatal}; {BOTH}"
        ));
        let turn = DQuat::from_scaled_axis(dice.direction() * dice.between(0.0, 3.0));
        let (origin, scale) = (dice.direction() * 1e8, dice.between(0.2, 3.0));
        let transform = Transform { position: origin, rotation: turn.as_quat() };
        let instance = stage.play_as(&ball, Spawn { transform, ..Spawn::default() }).instance;
        stage.motes().set_scale(instance, scale as f32).unwrap();
        let in_world = |place: DVec3, normal: DVec3, velocity: DVec3| {
            [origin + turn * place * scale, turn * normal, turn * velocity * scale]
        };

        let events = hear(&mut stage, 1.25, [STEP, 0.25, 0.0125][case / 2 % 3]);
        let [hit, death] = &events[..] else { panic!("{events:?}") };
        let time = (height - radius) / -velocity.dot(normal);
        let (centre, after) = (start + velocity * time, rebound(velocity, normal));
        let contact = in_world(centre - normal * radius, normal, velocity);
        assert_is(hit, Collision, time, contact, 2e-3);
        let end = in_world(centre + after * (life - time), DVec3::ZERO, after);
        let (time, end) = if is_fatal { (time, contact) } else { (life, end) };
        assert_is(death, Death, time, end, 2e-3);
        let whose = |it: &Event| (it.instance, it.effect, it.emitter, it.seed);
        assert_eq!([hit, death].map(whose), [(instance, stage.renderer.effect, 1, hit.seed); 2]);
    }
}

#[test]
fn a_moving_instance_carries_its_floor_and_its_local_particles() {
    let (mut stage, drift) = (Stage::new(8.0, 16), dvec3(30.0, 1.0, 0.0));
    for space in ["world", "local"] {
        stage.play(&format!(
            "burst = 1; position = [0, 1, 0]; velocity = [0, -3.1, 0]; space = '{space}'
             colliders = ['plane']; events = ['collision']"
        ));
        let frame = |index| {
            let instance = stage.instance;
            stage.motes().move_to(instance, drift * STEP * f64::from(index)).unwrap();
            hear(&mut stage, STEP, STEP)
        };
        let events = Vec::from_iter((1..70).flat_map(frame));
        let velocity = DVec3::Y * -3.1 + if space == "local" { drift } else { DVec3::ZERO };
        let time = 1.0 / (drift.y - velocity.y);
        assert_eq!(events.len(), 1, "{events:?}");
        assert_is(
            &events[0],
            Collision,
            time,
            [DVec3::Y + velocity * time, DVec3::Y, velocity],
            2e-3,
        );
    }
}

#[test]
fn each_hit_and_each_death_comes_once_and_in_order_at_any_frame_rate() {
    let mut stage = Stage::new(8.0, 16);
    // Shorter lives than a frame, a bank, and children that mark each hit.
    let keys = format!(
        "name = 'a'; rate = 200; duration = 1; lifetime = {{ min = 0.001, max = 1.5 }}; speed = 2
         position = [0, 0.3, 0]; gravity = [0, -10, 0]; colliders = ['plane']; bounce = 0.5; {BOTH}
       | spawn_on.collision = 'a'; burst = 1; lifetime = 0.1; events = ['death']
       | rate = 900; duration = 1; capacity = 20; lifetime = 0.05; events = ['death']"
    );
    let mut first = None;
    for each in [STEP, 0.25, 0.005] {
        let (born, instance) = (stage.spawned(), stage.play(&keys).instance);
        stage.motes().burst(instance, 0, DVec3::Y, 7).unwrap();
        // So that no first frame puts that burst off.
        stage.motes().advance(instance, 0.0).unwrap();
        let events = hear(&mut stage, 3.0, each);
        assert!(events.is_sorted_by(|a, b| a.time <= b.time));
        let of = |emitter, kind| {
            events.iter().filter(move |it| (it.emitter, it.kind) == (emitter, kind))
        };
        let deaths = [0, 1, 2].map(|emitter| of(emitter, Death).count() as u64);
        assert!(deaths[0] == 207 && deaths[1] > 300 && deaths[2] > 300, "{deaths:?}");
        assert_eq!(deaths.iter().sum::<u64>(), stage.spawned() - born);
        assert_eq!(of(0, Collision).count() as u64, deaths[1]);
        for hit in of(0, Collision) {
            let marks = |it: &Event| {
                it.position.distance(hit.position) < 1e-3 && (it.time - hit.time - 0.1).abs() < 1e-3
            };
            assert!(of(1, Death).any(marks), "{hit:?}");
        }
        assert!(*first.get_or_insert(facts(&events)) == facts(&events), "in frames of {each} s");
    }
    assert_eq!(stage.motes().stats().events_dropped, 0);
}

#[test]
fn a_hit_on_the_scenes_depth_has_its_normal_and_resting_there_is_none() {
    let mut stage = on_a_table(
        "burst = 1; position = [-1, 1, 0]; velocity = [2, -7, 1]; gravity = [0, -1, 0]
         colliders = ['depth']; friction = 1; events = ['collision']",
    );
    let events = hear(&mut stage, 0.75, 0.25);
    let (start, velocity, time) =
        (dvec3(-1.0, 1.0, 0.0), dvec3(2.0, -7.0, 1.0), 53_f64.sqrt() - 7.0);
    let place = start + flight(velocity, -DVec3::Y, 0.0, time);
    assert_eq!(events.len(), 1, "{events:?}");
    assert_is(&events[0], Collision, time, [place, DVec3::Y, velocity - DVec3::Y * time], 5e-3);
}

#[test]
fn time_that_is_skipped_has_no_events() {
    let mut stage = Stage::new(8.0, 16);
    // Ten die in each step.
    let drizzle = stage.dots("rate = 600; lifetime = 0.1025; prewarm = 5; events = ['death']");
    let next_step = |stage: &mut Stage, from: f64| {
        let events = hear(stage, STEP, STEP);
        let is_fresh = |it: &Event| (from..from + STEP).contains(&it.time);
        assert!(events.len() == 10 && events.iter().all(is_fresh), "from {from} s: {events:?}");
    };
    let instance = stage.play_as(&drizzle, Spawn::default()).instance;
    next_step(&mut stage, 0.0);
    stage.motes().advance(instance, 20.0).unwrap();
    next_step(&mut stage, 20.0 + STEP);
    assert!(stage.motes().stats().dispatches < 99, "a seek takes many steps at once");

    stage.motes().set_reporting(instance, false).unwrap();
    assert_eq!(hear(&mut stage, 1.0, 0.25), []);
    stage.motes().set_reporting(instance, true).unwrap();
    next_step(&mut stage, 21.0 + 2.0 * STEP);

    stage.play_as(&drizzle, Spawn { time: 7.0, unseen_until: 8.0, ..Spawn::default() });
    assert_eq!(hear(&mut stage, 1.0, 0.25), []);
    next_step(&mut stage, 8.0);
}

#[test]
fn an_instance_that_no_view_sees_is_heard_and_sleeps_only_while_it_is_not_listened_to() {
    let mut stage = Stage::new(8.0, 16);
    let far = Spawn { transform: (DVec3::X * 900.0).into(), ..Spawn::default() };
    let drizzle = stage.dots("rate = 60; prewarm = 1; lifetime = 0.025; events = ['death']");
    let instance = stage.play_as(&drizzle, far).instance;
    stage.motes().set_culling(instance, true).unwrap();
    for is_on in [true, false, true] {
        stage.motes().set_reporting(instance, is_on).unwrap();
        let start = stage.now;
        (1..=30).for_each(|frame| _ = stage.at(start + f64::from(frame) * STEP));
        let events = poll(stage.motes());
        assert_eq!(events.len(), if is_on { 30 } else { 0 });
        assert!(events.iter().all(|it| it.time > start));
        assert_eq!(stage.motes().stats().usage.asleep, u32::from(!is_on));
    }
}

#[test]
fn a_flood_leaves_an_even_sample_that_repeats_and_the_rest_is_counted() {
    let mut stage = Stage::new(8.0, 16);
    // The events kept and dropped when so many die at once, in two emitters.
    let mut flood = |capacity, count: u32| {
        stage.motes().set_event_capacity(capacity).unwrap();
        let half = format!("burst = {}; lifetime = 0.03; speed = 1; events = ['death']", count / 2);
        let before = stage.play(&format!("{half} | {half}")).motes().stats().events_dropped;
        let events = hear(&mut stage, 0.05, 0.025);
        let dropped = stage.motes().stats().events_dropped - before;
        assert_eq!(events.len() as u64 + dropped, u64::from(count));
        events
    };
    assert_eq!(flood(5000, 5000).len(), 5000);
    assert_eq!(flood(10, 400).len(), 10);
    for (count, share) in [(8000, 8), (80_000, 64)] {
        let events = flood(5000, count);
        for emitter in [0, 1] {
            let kept = events.iter().filter(|it| it.emitter == emitter).count() as f64;
            assert!((kept / f64::from(count / 2 / share) - 1.0).abs() < 0.2, "{kept} of {count}");
        }
        assert!(facts(&events) == facts(&flood(5000, count)));
    }

    // A host that does not poll keeps the newest.
    stage.motes().set_event_capacity(25).unwrap();
    stage.play("rate = 600; lifetime = 0.1; events = ['death']").renderer.advance(2.0).unwrap();
    let events = poll(stage.motes());
    assert!(events.len() == 25 && events[0].time > 1.95, "{events:?}");
    assert!(
        [0, Motes::MAX_EVENT_CAPACITY + 1].map(|it| stage.motes().set_event_capacity(it).is_err())
            == [true; 2]
    );
}

#[test]
fn a_thousand_instances_take_the_dispatches_of_one_and_each_is_heard() {
    let mut stage = Stage::new(8.0, 16);
    let drop =
        effect("burst = 3; position = [0, 1, 0]; velocity = [0, -9, 0]; colliders = ['plane']");
    let [one, many] = [1, 1000].map(|count| {
        let first =
            stage.play_as(&drop.clone().with_events(&[Collision]), Spawn::default()).instance;
        let (id, mut places) = (stage.renderer.effect, HashMap::from([(first, DVec3::ZERO)]));
        for place in (1..count).map(|index| DVec3::X * f64::from(index)) {
            let spawn = Spawn { transform: place.into(), ..Spawn::default() };
            places.insert(stage.motes().spawn(id, spawn).unwrap(), place);
        }
        let events = hear(&mut stage, 0.125, 0.125);
        assert_eq!(events.len(), 3 * places.len());
        assert!(events.iter().all(|it| it.position.distance(places[&it.instance]) < 1e-3));
        stage.motes().stats().dispatches
    });
    assert_eq!(one, many);

    // Their memory goes with the last effect that has events.
    let held = stage.motes().memory_bytes();
    assert_eq!(hear(stage.play_as(&drop, Spawn::default()), 0.25, 0.125), []);
    assert!(stage.motes().memory_bytes() + (6 << 20) <= held);
}

#[test]
fn three_hundred_scaled_impacts_all_report_their_collisions() {
    let (mut stage, mut dice) = (Stage::new(8.0, 16), Dice(300));
    let impact = Effect::builtin("impact").unwrap().with_events(&[Collision]);
    let first = stage.play_as(&impact, Spawn::default()).instance;
    let (id, motes) = (stage.renderer.effect, &mut stage.renderer.motes);
    motes.remove(first).unwrap();
    let spawn = |seed| {
        let place = dice.direction() * 500.0;
        let instance =
            motes.spawn(id, Spawn { transform: place.into(), seed, ..Spawn::default() }).unwrap();
        motes.set_scale(instance, dice.between(0.5, 2.0) as f32).unwrap();
        (instance, place)
    };
    let places: HashMap<_, _> = (0..300).map(spawn).collect();
    let mut unheard = places.clone();
    for event in hear(&mut stage, 0.75, 0.25) {
        let from_origin = event.position - places[&event.instance];
        assert!(from_origin.y.abs() < 1e-3 && event.normal.y > 0.999, "{event:?}");
        unheard.remove(&event.instance);
    }
    assert!(unheard.is_empty() && stage.motes().stats().events_dropped == 0);
}
