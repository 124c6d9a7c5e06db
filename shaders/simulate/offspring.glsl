// What the two kinds of sub-emitter share.
#ifndef OFFSPRING_GLSL
#define OFFSPRING_GLSL

#include "birth.glsl"
#include "ledger.glsl"
#include "step.glsl"

// The particle in a parent's slot, as it was at `stop` in the step that it has just taken.
Particle replay(SpawnJob job, uint slot, inout Stop stop) {
    uint hits;
    Particle parent = load_departure(slot + job.to_departure, kept(job.to_extras), emitter, hits);
    take_step(parent, setting.clock, stop);
    return parent;
}

// The `birth`th child of a parent, which is as it was `ago` steps before the end of this one.
Particle child_of(Particle parent, SpawnJob job, Emitter own, uint birth, float ago) {
    uint seed = hash(job.seed ^ parent.seed);
    return newborn(own, seed, birth, setting.effect_rotation, parent.position, parent.velocity, vec3(0.0), 1.0 - ago);
}

#endif
