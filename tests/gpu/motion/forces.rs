//! Forces, against closed forms and Runge and Kutta's method.

use motes::glam::{DMat3, DVec3, dvec3};

use super::stage::{STEP, Stage, flight};

#[test]
fn gravity_drag_and_wind_are_exact_at_and_between_steps() {
    let (start, velocity) = (dvec3(-3.0, -1.0, 1.0), dvec3(5.0, 6.0, -2.0));
    let (gravity, wind) = (dvec3(0.0, -9.8, 0.0), dvec3(1.0, 0.0, 2.0));
    let mut stage = Stage::new(8.0, 256);
    for drag in [0.0, 0.001, 2.0, 14.0, 50.0, 1e6] {
        let wind = if drag > 0.0 { wind } else { DVec3::ZERO };
        stage.play(&format!(
            "burst = 1; position = {start}; velocity = {velocity}; gravity = {gravity}
             drag = {drag}; wind = {wind}; lifetime = 2"
        ));
        for time in [0.0, 0.004, 0.3, 0.305, 0.31, 1.0] {
            println!("drag {drag}");
            let place = start + wind * time + flight(velocity - wind, gravity, drag, time);
            stage.at(time).shows([place]);
        }
    }
}

pub fn integrate(start: [DVec3; 2], time: f64, force: impl Fn(DVec3) -> DVec3) -> DVec3 {
    let h = time / 2000.0;
    let slope = |[place, velocity]: [DVec3; 2]| [velocity, force(place)];
    let plus = |[p, v]: [DVec3; 2], [dp, dv]: [DVec3; 2], h: f64| [p + dp * h, v + dv * h];
    let step = |state, _| {
        let a = slope(state);
        let b = slope(plus(state, a, h / 2.0));
        let c = slope(plus(state, b, h / 2.0));
        let d = slope(plus(state, c, h));
        plus(state, plus(plus(a, d, 1.0), plus(b, c, 1.0), 2.0), h / 6.0)
    };
    (0..2000).fold(start, step)[0]
}

#[test]
fn attractors_and_vortices_follow_their_formulas() {
    let attractor = |place: DVec3, strength: f64| {
        let toward = dvec3(0.5, 0.0, -0.5) - place;
        strength * toward / (toward.length_squared() + 0.7 * 0.7).powf(1.5)
    };
    let vortex = |place: DVec3| {
        let axis = dvec3(0.0, 0.6, 0.8);
        let spoke = (place - DVec3::Y).reject_from(axis);
        (1.5 * axis.cross(spoke) - 4.0 * spoke) / (spoke.length_squared() + 0.5 * 0.5)
    };
    let attracts = |strength| {
        format!(
            "{{ attractor = {{ position = [0.5, 0, -0.5], strength = {strength}, radius = 0.7 }} }}"
        )
    };
    let whirls = "{ vortex = { position = [0, 1, 0], axis = [0, 3, 4], strength = 1.5, pull = 4, radius = 0.5 } }";
    let cases: [(String, &dyn Fn(DVec3) -> DVec3); 4] = [
        (attracts(6), &|place| attractor(place, 6.0)),
        (attracts(-1), &|place| attractor(place, -1.0)),
        (whirls.into(), &vortex),
        (format!("{}, {whirls}", attracts(3)), &|place| attractor(place, 3.0) + vortex(place)),
    ];
    let start = [dvec3(2.0, 0.0, 0.0), dvec3(0.0, 1.2, 0.3)];
    let mut stage = Stage::new(8.0, 128);
    for (forces, force) in cases {
        for space in ["world", "local"] {
            println!("{forces} in {space} space");
            stage.play(&format!(
                r#"burst = 1; position = {}; velocity = {}; forces = [{forces}]; lifetime = 3
                   space = "{space}""#,
                start[0], start[1]
            ));
            stage.at(1.51).shows_within(2e-3, [integrate(start, 1.51, force)]);
        }
    }
}

#[test]
fn an_orbit_neither_grows_nor_decays() {
    let mut stage = Stage::new(8.0, 128);
    stage.play(
        "burst = 1; position = [2, 0, 0]; velocity = [0, 0, 4]; lifetime = 100
         forces = [{ attractor = { strength = 32, radius = 0.001 } }]",
    );
    let radius = stage.at(60.0).centroid().length();
    assert!((radius - 2.0).abs() < 2e-3, "after 19 turns its radius is {radius}");
}

/// Curl noise whose stated strength moves a particle 1 m in its first step.
fn noise(keys: &str) -> String {
    format!("forces = [{{ curl_noise = {{ strength = {}, {keys} }} }}]", 2.0 / (STEP * STEP))
}

/// The noise at a place and time, in units of its strength.
fn noise_at(stage: &mut Stage, keys: &str, place: DVec3, time: f64) -> DVec3 {
    let keys = format!("burst = 1; position = {place}; delay = {time}; {}", noise(keys));
    stage.play(&keys).look_at(place).at(time + STEP).centroid() - place
}

#[test]
fn curl_noise_has_its_strength_and_no_drift() {
    let mut stage = Stage::new(8.0, 256);
    let cloud = "burst = 20_000; shape = { ball = { radius = 0.05 } }";
    stage.play(&format!("{cloud}; {}", noise("scale = 0.001"))).at(STEP);
    let (mean, squares) = (stage.centroid(), stage.moment(2.0));
    assert!(mean.length() < 0.03, "it drifts by {mean}");
    assert!((squares.element_sum().sqrt() - 1.0).abs() < 0.02, "its squares are {squares}");
    assert!(squares.max_element() < 1.5 * squares.min_element(), "it favours an axis: {squares}");
}

#[test]
fn curl_noise_has_no_divergence_and_eddies_of_its_scale() {
    let mut stage = Stage::new(8.0, 256);
    for place in [DVec3::ZERO, dvec3(1.3, -4.0, 2.2), dvec3(-30.0, 7.0, 11.0)] {
        let mut at = |place| noise_at(&mut stage, "scale = 2", place, 0.0);
        let [x, y, z] = DVec3::AXES.map(|axis| at(place + 0.05 * axis) - at(place - 0.05 * axis));
        let slopes = DMat3::from_cols(x, y, z) * 10.0;
        let size = slopes.to_cols_array().iter().map(|slope| slope * slope).sum::<f64>().sqrt();
        assert!((x.x + y.y + z.z).abs() * 10.0 < 0.01 * size, "it would clump: {slopes}");
        // A wave of unit strength that reverses every 2 m has slopes of about π / 2.
        assert!((0.7..4.0).contains(&size), "its slopes are {slopes}");
    }
}

#[test]
fn curl_noise_changes_at_its_frequency() {
    let mut stage = Stage::new(8.0, 256);
    let mut change = |keys: &str, time| {
        let at = |stage: &mut _, x, time| noise_at(stage, keys, DVec3::X * x, time);
        let each =
            [0.0, 3.0, 7.0].map(|x| at(&mut stage, x, time).distance(at(&mut stage, x, 0.0)));
        each.iter().sum::<f64>() / 3.0
    };
    assert!(change("frequency = 0", 0.5) < 1e-3);
    assert!(change("frequency = 1", 0.5) > 0.6);
    assert!(change("frequency = 1", STEP) < 0.25);
    assert!((change("frequency = 2", 0.25) - change("frequency = 1", 0.5)).abs() < 1e-2);
}

#[test]
fn changing_curl_noise_carries_a_cloud_nowhere() {
    let mut stage = Stage::new(128.0, 128);
    for (strength, frequency, drag) in [(10, 3.0, 2), (10, 0.5, 2), (30, 1.0, 8)] {
        stage.play(&format!(
            "burst = 4000; shape = {{ ball = {{ radius = 10 }} }}; lifetime = 99; drag = {drag}
             forces = [{{ curl_noise = {{ strength = {strength}, frequency = {frequency} }} }}]"
        ));
        let drift = stage.at(15.0).centroid();
        let standard_error = (stage.moment(2.0).element_sum() / 4000.0).sqrt();
        assert!(drift.length() < 3.0 * standard_error, "it drifts by {drift} at {frequency} Hz");
    }
}
