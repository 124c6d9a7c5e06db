// One fixed step of a particle. Sub-emitters replay their parents' steps with the same code, and so
// find the very path that those took.
#ifndef STEP_GLSL
#define STEP_GLSL

#include "collide.glsl"
#include "forces.glsl"
#include "hooks.glsl"

// Runs a hook of the effect's own code on a particle that is about to move for `steps`, and returns
// whether that ends its life. Only the change comes back, so what is left alone is not rounded.
bool run_hook(uint hook, inout Particle p, float steps) {
    vec3 position = to_effect(p.position) / emitter.scale;
    vec3 velocity = p.velocity * effect_axes / emitter.scale;
    motes_hook.hook = hook;
    motes_hook.code = emitter.code;
    motes_hook.parameters = emitter.parameters;
    motes_hook.seed = p.seed;
    motes_hook.age = (p.age - steps) * STEP;
    motes_hook.lifetime = p.extras.lifetime * STEP;
    motes_hook.attributes = p.extras.attributes;
    motes_hook.position = position;
    motes_hook.velocity = velocity;
    motes_hook.dt = steps * STEP;
    motes_hook.dies = false;
    motes_run_hook();
    p.position += effect_axes * (motes_hook.position - position) * emitter.scale;
    p.velocity += effect_axes * (motes_hook.velocity - velocity) * emitter.scale;
    p.extras.attributes = motes_hook.attributes;
    return motes_hook.dies;
}

// Ends a life with `steps` of this step to go. As after a fatal hit, it flies on for `rewind` to undo.
void expire(inout Particle p, float steps) {
    p.killed = true;
    mark_hit(p, steps);
    p.marks |= EXPIRED;
    fly(p, air, vec3(0.0), runs(REPLAYING) ? 0.0 : since_hit(p));
}

// Where the last step set out from, after any hook at birth.
vec3 step_start;

// Takes step number `clock`, as far as `stop`, and returns the hits from which the particle flew on.
uint take_step(inout Particle p, uint clock, inout Stop stop) {
    bool has_slid = (p.marks & SLID) != 0;
    // The mark is about to go, so the age takes over from it.
    p.age = p.killed && has_hit(p) ? since_hit(p) : p.age;
    bool is_newborn = p.age < 0.0 && p.age >= -1.0;
    float steps = begin_step(p);
    bool dies = runs(BIRTH_HOOK) && is_newborn && run_hook(HOOK_BIRTH, p, steps);
    step_start = p.position;
    if (dies || (runs(STEP_HOOK) && steps > 0.0 && p.age - steps < end_of(p) && run_hook(HOOK_STEP, p, steps))) {
        expire(p, steps);
        return 0;
    }

    vec3 push = vec3(0.0);
    if (runs(FORCES)) {
        // Taken half-way, this is the leapfrog method, whose orbits neither grow nor decay.
        vec3 carry = carry_at(setting.solids, p.position);
        vec3 middle = p.position + (p.velocity * STEP + carry) * (0.5 * steps);
        vec3 world_lead = (carry_at(setting.scene, p.position) - carry) * effect_axes * (0.5 * steps);
        push = effect_axes * total_force(emitter.forces, to_effect(middle), world_lead, clock);
        if (runs(FORCE_CURVES)) {
            push *= curve_at(emitter.force_curve, (p.age - 0.5 * steps) / p.extras.lifetime).x;
        }
    }
    if (runs(COLLIDERS)) {
        return fly_among_colliders(p, push, steps, has_slid, stop);
    }
    fly(p, air, push, max(steps - stop.ago, 0.0));
    return 0;
}

#endif
