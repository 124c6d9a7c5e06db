//! The checks that concern one emitter alone.

use glam::Vec3;

use super::bounds::*;
use crate::effect::{
    Burst, Collider, Emitter, Force, Keyframe, Motion, Shape, Trigger, field::FieldKeys, limits,
    timing::NUDGE,
};

const COUNT: Bounds = 0.0..=limits::PARTICLES as f64;
/// Of a force or a spin, which it may reverse.
const FACTOR: Bounds = -1e3..=1e3;

pub fn check(emitter: &Emitter) -> Check {
    placement(emitter)?;
    emitter.spawn_on.as_ref().map_or(Ok(()), |trigger| sub_emitter(emitter, trigger))?;
    timing(emitter)?;
    physics(emitter)?;
    size(emitter)?;
    super::body::check(emitter)?;
    super::strip::check(emitter)?;
    super::texturing::check(emitter)?;
    shading(emitter)?;
    super::lighting::emitter(emitter)?;
    orientation(emitter)
}

fn placement(e: &Emitter) -> Check {
    within("position", e.position, POSITION)?;
    direction("direction", e.direction)?;
    shape(&e.shape).map_err(|fault| fault.under("shape"))?;
    sites(e)?;
    e.bounds.map_or(Ok(()), |bounds| range("bounds", bounds, POSITION))?;
    let has_room = e.bounds.is_none_or(|it| it.min != it.max);
    require("bounds", has_room, "holds nothing", "give two corners: `{ min = […], max = […] }`")?;
    e.motion.as_ref().map_or(Ok(()), motion).map_err(|fault| fault.under("motion"))
}

fn shape(shape: &Shape) -> Check {
    match *shape {
        Shape::Point | Shape::Cloud(_) | Shape::Mesh(_) | Shape::Vertices { .. } => Ok(()),
        Shape::Image { size, .. } => within("size", size, UNSIGNED),
        Shape::Ball { radius } | Shape::Sphere { radius } | Shape::Disc { radius } => {
            within("radius", radius, UNSIGNED)
        }
        Shape::Box { size } => within("size", size, UNSIGNED),
        Shape::Ring { radius, width } => {
            within("radius", radius, UNSIGNED)?;
            within("width", width, 0.0..=2.0 * f64::from(radius))
        }
        Shape::Cone { radius, angle } => {
            within("radius", radius, UNSIGNED)?;
            within("angle", angle, 0.0..=180.0)
        }
        Shape::Line { from, to } => within("from", from, SIGNED).and(within("to", to, SIGNED)),
        Shape::Points(ref points) => {
            require("points", !points.is_empty(), "is empty", "list at least one `[x, y, z]`")?;
            list("points", points, limits::POINTS, |&point| within("point", point, SIGNED))
        }
    }
}

fn sites(e: &Emitter) -> Check {
    within("shape_scale", e.shape_scale, UNSIGNED)?;
    let is_hosts = matches!(e.shape, Shape::Vertices { .. });
    let problem = "cannot be `vertices` in a sub-emitter";
    require("shape", !is_hosts || e.spawn_on.is_none(), problem, "set it on the parent instead")?;
    let floats = e.attribute_floats();
    let all = if e.rests() { limits::RESTING_ATTRIBUTE_FLOATS } else { limits::ATTRIBUTE_FLOATS };
    let has_room = floats != all || !e.shape.has_sites();
    require("attributes", has_room, "leave no room for the shape's colour", "use one float fewer")?;

    let Some(sweep) = e.sweep else { return Ok(()) };
    let problem = "needs a mesh, an image or a file of points";
    require("sweep", e.shape.has_sites() && !is_hosts, problem, "make one of those the `shape`")?;
    let is_endless = e.rate > 0.0 || e.is_bound("rate") || !e.bursts.is_empty();
    let remedy = "add the seconds that the front takes to cross";
    require("sweep", e.duration.is_some() || !is_endless, "needs a `duration`", remedy)?;
    let own =
        direction("direction", sweep.direction).and(within("roughness", sweep.roughness, SHARE));
    own.map_err(|fault| fault.under("sweep"))
}

fn motion(motion: &Motion) -> Check {
    match *motion {
        Motion::Linear { velocity } => within("velocity", velocity, SIGNED),
        Motion::Orbit { radius, period, axis } => {
            within("radius", radius, UNSIGNED)?;
            within("period", period, INTERVAL)?;
            direction("axis", axis)
        }
        Motion::Keyframes { ref keys, .. } => keyframes(keys),
    }
}

fn keyframes(keys: &[Keyframe]) -> Check {
    require(
        "keys",
        !keys.is_empty(),
        "is empty",
        "list at least one `{ time = …, position = … }`",
    )?;
    list("keys", keys, limits::CURVE_KEYS, |key| {
        within("time", key.time, MOMENT)?;
        within("position", key.position, SIGNED)?;
        within("rotation", key.rotation, SIGNED)
    })?;
    keys.array_windows().zip(1..).try_for_each(|([from, to], index)| {
        let seconds = to.time - from.time + NUDGE;
        let degrees = f64::from((to.rotation - from.rotation).abs().max_element());
        let remedy = "list the keys by rising `time`, at least 1 ms apart";
        require("time", seconds >= limits::SMALLEST, "is not after that of the key before", remedy)
            .map_err(|fault| fault.under_item("keys", index))?;
        let is_followed = degrees <= limits::MAGNITUDE * seconds;
        require("rotation", is_followed, "changes by over 1e6° a second", "allow it more time")
            .map_err(|fault| fault.under_item("keys", index))
    })
}

fn sub_emitter(e: &Emitter, trigger: &Trigger) -> Check {
    let (unused, remedy) = match trigger {
        Trigger::Path(_) => (("burst", e.burst != 0), "along a path, only `rate` gives births"),
        _ => (("rate", e.rate != 0.0), "at a death or collision, only `burst` gives births"),
    };
    let is_unused = !unused.1 && !e.is_bound(unused.0);
    require(unused.0, is_unused, "does not apply to this sub-emitter", remedy)?;
    let stated = [
        ("bursts", !e.bursts.is_empty()),
        ("rate_over_time", !e.has_steady_rate()),
        ("delay", e.delay != 0.0),
        ("duration", e.duration.is_some()),
        ("loop", e.looping),
        ("prewarm", e.prewarm != 0.0),
        ("capacity", e.capacity.is_some()),
        ("motion", e.motion.is_some()),
        ("scenery", e.scenery),
    ];
    stated.into_iter().try_for_each(|(key, stated)| {
        let is_absent = !stated && !e.is_bound(key);
        require(key, is_absent, "does not apply to a sub-emitter", "set it on the parent instead")
    })
}

fn timing(e: &Emitter) -> Check {
    within("burst", e.burst, COUNT)?;
    within("rate", e.rate, 0.0..=limits::RATE)?;
    within("delay", e.delay, MOMENT)?;
    within("duration", e.duration, INTERVAL)?;
    let has_cycle = !e.looping || e.duration.is_some();
    require("loop", has_cycle, "needs a `duration`", "add `duration`, the seconds in a cycle")?;
    curve("rate_over_time", &e.rate_over_time, |key, factor| within(key, factor, UNSIGNED))?;
    let has_span = e.has_steady_rate() || e.duration.is_some();
    require("rate_over_time", has_span, "needs a `duration`", "add the seconds that it spans")?;
    let fastest = (e.rate * f64::from(e.rate_over_time.peak(|factor| factor))) as f32;
    product("rate_over_time", "`rate` × `rate_over_time`", fastest, limits::RATE)?;
    within("prewarm", e.prewarm, 0.0..=limits::PREWARM)?;
    within("capacity", e.capacity, 1.0..=*COUNT.end())?;
    range("lifetime", e.lifetime, INTERVAL)?;
    list("bursts", &e.bursts, limits::BURSTS, |b| burst(b, e.duration))
}

fn burst(b: &Burst, duration: Option<f64>) -> Check {
    within("time", b.time, MOMENT)?;
    let fires = duration.is_none_or(|duration| b.time < duration);
    require("time", fires, "is not before the end of `duration`", "lengthen `duration`")?;
    within("count", b.count, COUNT)?;
    within("every", b.every, INTERVAL)?;
    within("times", b.times, 1.0..=u32::MAX.into())?;
    let spaced = b.every.is_some() || b.times.is_none_or(|times| times == 1);
    require("times", spaced, "needs an interval", "add `every`, the seconds between repeats")
}

fn physics(e: &Emitter) -> Check {
    range("velocity", e.velocity, SIGNED)?;
    range("speed", e.speed, UNSIGNED)?;
    range("outward_speed", e.outward_speed, SIGNED)?;
    range("inherit_velocity", e.inherit_velocity, -10.0..=10.0)?;
    within("gravity", e.gravity, SIGNED)?;
    range("drag", e.drag, UNSIGNED)?;
    within("wind", e.wind, SIGNED)?;
    let felt =
        e.drag.max > 0.0 || e.is_bound("drag") || e.wind == Vec3::ZERO && !e.is_bound("wind");
    require("wind", felt, "does nothing without `drag`", "add some, such as `drag = 1`")?;
    list("forces", &e.forces, limits::FORCES, force)?;
    curve("forces_over_life", &e.forces_over_life, |key, factor| within(key, factor, FACTOR))?;
    list("colliders", &e.colliders, limits::COLLIDERS, collider)?;
    range("bounce", e.bounce, SHARE)?;
    range("friction", e.friction, SHARE)
}

fn force(force: &Force) -> Check {
    const STRENGTH: Bounds = -limits::STRENGTH..=limits::STRENGTH;
    match *force {
        Force::CurlNoise { strength, scale, frequency } => {
            within("strength", strength, SIGNED)?;
            within("scale", scale, DIVISOR)?;
            within("frequency", frequency, UNSIGNED)
        }
        Force::Attractor { position, strength, radius } => {
            within("position", position, POSITION)?;
            within("strength", strength, STRENGTH)?;
            within("radius", radius, DIVISOR)
        }
        Force::Vortex { position, axis, strength, pull, radius } => {
            within("position", position, POSITION)?;
            direction("axis", axis)?;
            within("strength", strength, STRENGTH)?;
            within("pull", pull, STRENGTH)?;
            within("radius", radius, DIVISOR)
        }
        Force::VectorField { strength, .. } => {
            within("strength", strength, SIGNED).and(force.field().map_or(Ok(()), field))
        }
    }
}

fn field(FieldKeys { file, position, rotation, size, .. }: FieldKeys) -> Check {
    within("position", position, POSITION)?;
    within("rotation", rotation, SIGNED)?;
    within("size", size, DIVISOR)?;
    let remedy = "name a `file`, or leave it to the host to place its own field";
    let is_stated = [position != Vec3::ZERO, rotation != Vec3::ZERO, size.is_some()];
    ["position", "rotation", "size"].into_iter().zip(is_stated).try_for_each(|(key, is_stated)| {
        require(key, file.is_some() || !is_stated, "does not apply to the host's field", remedy)
    })
}

fn collider(collider: &Collider) -> Check {
    match *collider {
        Collider::Plane { position, normal } => {
            within("position", position, POSITION).and(direction("normal", normal))
        }
        Collider::Sphere { position, radius } => {
            within("position", position, POSITION).and(within("radius", radius, DIVISOR))
        }
        Collider::Box { position, size } => {
            within("position", position, POSITION).and(within("size", size, DIVISOR))
        }
        Collider::Depth { thickness } => within("thickness", thickness, DIVISOR),
        Collider::DistanceField { .. } | Collider::HeightField { .. } => {
            collider.field().map_or(Ok(()), field)
        }
    }
}

fn size(e: &Emitter) -> Check {
    const SIZE: Bounds = 0.0..=limits::SIZE;
    let (min, max) = (e.size.min, e.size.max);
    within("size", min, SIZE).and(within("size", max, SIZE))?;
    // One draw sets both edges, so a range may well run from wide to tall.
    ordered("size", !min.cmpgt(max).all())?;
    curve("size_over_life", &e.size_over_life, |key, factor| within(key, factor, UNSIGNED))?;
    let longest = e.size_over_life.peak(|factor| (factor * min.max(max)).max_element());
    product("size_over_life", "`size` × `size_over_life`", longest, limits::SIZE)
}

fn shading(e: &Emitter) -> Check {
    color("color", e.color.min).and(color("color", e.color.max))?;
    curve("color_over_life", &e.color_over_life, color)?;
    curve("alpha_over_life", &e.alpha_over_life, |key, alpha| within(key, alpha, SHARE))?;
    range("intensity", e.intensity, LIGHT)?;
    let brightest = e.color.min.max(e.color.max).truncate().max_element()
        * e.color_over_life.peak(|factor| factor.truncate().max_element())
        * e.strip.color.peak(|factor| factor.truncate().max_element());
    product("color_over_life", "`color` × `color_over_life`", brightest, limits::LIGHT)?;
    let by_speed = e.color_by_speed.iter().map(|it| it.colors.peak(|c| c.truncate().max_element()));
    let brightest = brightest * by_speed.product::<f32>();
    product("color_by_speed", "the colour × `color_by_speed`", brightest, limits::LIGHT)?;
    product("intensity", "the colour × `intensity`", brightest * e.intensity.max, limits::LIGHT)?;
    flipbook(e).map_err(|fault| fault.under("flipbook"))?;
    within("cutoff", e.cutoff, SHARE)?;
    within("soft", e.soft, UNSIGNED)?;
    within("near_fade", e.near_fade, UNSIGNED)
}

fn flipbook(e: &Emitter) -> Check {
    let f = &e.flipbook;
    within("columns", f.columns, 1.0..=limits::FLIPBOOK_CELLS.into())?;
    within("rows", f.rows, 1.0..=limits::FLIPBOOK_CELLS.into())?;
    let cells = e.grid().element_product();
    product("rows", "`columns` × `rows`", cells as f32, limits::FLIPBOOK_CELLS.into())?;
    within("frames", f.frames, 1.0..=cells.into())?;
    within("fps", f.fps, UNSIGNED)
}

fn orientation(e: &Emitter) -> Check {
    direction("axis", e.axis)?;
    direction("normal", e.normal)?;
    within("cap", e.cap, -0.5..=0.5)?;
    range("roll", e.roll, SIGNED)?;
    range("spin", e.spin, SIGNED)?;
    curve("spin_over_life", &e.spin_over_life, |key, factor| within(key, factor, FACTOR))?;
    within("pivot", e.pivot, -100.0..=100.0)?;
    within("stretch", e.stretch, 0.0..=100.0)
}
