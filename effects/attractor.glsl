// Thomas's cyclically symmetric attractor: each coordinate is driven by the sine of the next.
vec3 flow(vec3 at) {
    return sin(at.yzx) - damping * at;
}

// The mean of the flow over `time`, by the midpoint rule.
vec3 drift(vec3 at, float time) {
    return flow(at + 0.5 * time * flow(at));
}

// Each particle runs ahead for a while of its own, so that the shape is whole in the first frame.
void on_birth(inout Particle p) {
    p.position = 2.0 * random_direction(p.seed, 0);
    float time = mix(0.4, 0.8, random(p.seed, 1));
    for (int i = 0; i < 40; i++) {
        p.position += time * drift(p.position, time);
    }
}

// Motes then moves the particle at this velocity.
void on_step(inout Particle p, float dt) {
    p.velocity = pace * drift(p.position, pace * dt);
}

// A few bright sparks show which way the veils run.
void on_draw(Particle p, inout Sprite s) {
    s.color.rgb *= mix(slow, fast, smoothstep(0.3, 1.3, length(flow(p.position))));
    if (random(p.seed, 2) < 0.0005) {
        s.size *= 3.0;
        s.color.rgb *= 25.0;
    }
}
