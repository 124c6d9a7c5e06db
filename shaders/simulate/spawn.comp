#version 460
// Sub-emitters. Each parent particle owns a fixed brood of slots, and each of those looks at its
// parent, which has taken this step already, to see whether it is born in it. Nothing depends on
// the order of threads.

#include "birth.glsl"
#define JOB SpawnJob
#include "jobs.glsl"

layout(set = 1, binding = BIND_BIRTHS, std430) buffer Births { uint births; };

// Whether slot `child` of a parent's brood is born in this step; if so, how long before the step's
// end and as which of that parent's births.
bool is_born(Emitter emitter, Particle parent, float end, uint child, uint brood, out float ago, out uint birth) {
    birth = child;
    if (emitter.trigger == ON_DEATH) {
        ago = parent.age - end;
        return end >= 0.0 && ago >= 0.0 && (parent.killed || parent.age - 1.0 < end);
    }
    if (emitter.trigger == ON_COLLISION) {
        ago = since_hit(parent);
        uint turn = (parent.hits + REMEMBERED_HITS - 1) % (brood / emitter.births_per_event);
        birth += brood * uint(parent.age);
        return has_hit(parent) && child / emitter.births_per_event == turn;
    }
    // Along a path, the brood is a ring in which birth n, counting from 1, takes slot n - 1.
    float so_far = floor(min(parent.age, end) * emitter.births_per_step + 1e-4);
    float before = floor((parent.age - 1.0) * emitter.births_per_step + 1e-4);
    float n = so_far - float((uint(max(so_far, 0.0)) + brood - 1 - child) % brood);
    ago = clamp(parent.age - n / emitter.births_per_step, 0.0, 1.0);
    birth = uint(max(n - 1.0, 0.0));
    return n > max(before, 0.0);
}

void main() {
    uint first, end;
    SpawnJob job = find_job(first, end);
    Emitter emitter = emitters[job.span.emitter];
    Emitter parent_emitter = emitters[job.parent_emitter];
    Air parent_air = air_of(parent_emitter, job.world_turn);

    uint born = 0;
    for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
        Particle parent = unpack_particle(load_state(job.parent_slot + i / job.brood));
        float ago;
        uint birth;
        if (is_born(emitter, parent, end_of(parent, parent_emitter), i % job.brood, job.brood, ago, birth)) {
            rewind(parent, parent_air, ago);
            uint seed = hash(job.seed ^ parent.seed);
            Particle p = newborn(emitter, seed, birth, job.effect_turn, parent.position, parent.velocity, 1.0 - ago);
            store_particle(job.span.slot + i, p);
            born++;
        } else if (i >= job.first_fresh) {
            store_particle(job.span.slot + i, NO_PARTICLE);
        }
    }
    if (born > 0) {
        atomicAdd(births, born);
    }
}
