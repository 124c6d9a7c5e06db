// One fixed step of a particle. Sub-emitters replay their parents' steps with the same code, and so
// find the very path that those took.
#ifndef STEP_GLSL
#define STEP_GLSL

#include "collide.glsl"
#include "forces.glsl"

// Takes step number `clock`, as far as `stop`, and returns the hits from which the particle flew on.
uint take_step(inout Particle p, uint clock, inout Stop stop) {
    bool has_slid = (p.marks & SLID) != 0;
    // The mark is about to go, so the age takes over from it.
    p.age = p.killed && has_hit(p) ? since_hit(p) : p.age;
    float steps = begin_step(p);
    vec3 push = vec3(0.0);
    if (uses(CURL_NOISE | ATTRACTORS | VORTICES)) {
        // Taken half-way, this is the leapfrog method, whose orbits neither grow nor decay.
        vec3 middle = p.position + (p.velocity * STEP + carry_at(setting.solids, p.position)) * (0.5 * steps);
        push = effect_axes * total_force(emitter.forces, to_effect(middle), clock);
    }
    if (uses(PLANES | SPHERES | BOXES | SCENE_DEPTH)) {
        return fly_among_colliders(p, push, steps, has_slid, stop);
    }
    fly(p, air, push, max(steps - stop.ago, 0.0));
    return 0;
}

#endif
