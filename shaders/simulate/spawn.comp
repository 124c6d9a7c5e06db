#version 460
// Sub-emitters whose births to each parent are bounded. The parent owns a fixed number of slots, and
// each of those looks at it, once it has taken this step, to see whether it is born in it.

#include "offspring.glsl"
#define JOB SpawnJob
#include "jobs.glsl"

// Whether the `child`th of a parent's slots is born in this step; if so, how long before the step's
// end and as which of that parent's births.
bool is_born(Emitter own, Particle parent, float end, uint child, uint children_each, out float ago, out uint birth) {
    birth = child;
    if (own.trigger == ON_DEATH) {
        ago = parent.age - end;
        return end >= 0.0 && ago >= 0.0 && (parent.killed || parent.age - 1.0 < end);
    }
    if (own.trigger == ON_COLLISION) {
        ago = since_hit(parent);
        return has_hit(parent) && (parent.marks & EXPIRED) == 0;
    }
    // Along a path, they are a ring in which birth n, counting from 1, takes slot n - 1.
    float so_far = floor(min(parent.age, end) * own.births_per_step + 1e-4);
    float before = floor((parent.age - 1.0) * own.births_per_step + 1e-4);
    float n = so_far - float((uint(max(so_far, 0.0)) + children_each - 1 - child) % children_each);
    ago = clamp(parent.age - n / own.births_per_step, 0.0, 1.0);
    birth = uint(max(n - 1.0, 0.0));
    return n > max(before, 0.0);
}

void main() {
    uint first, end;
    SpawnJob job = find_job(first, end);
    Emitter own = emitters[job.span.emitter];
    enter(job.setting, job.parent_emitter);

    uint born = 0;
    for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
        uint parent_slot = job.parent_slot + i / job.children_each;
        Particle parent = load_particle(parent_slot, kept(job.to_extras), emitter);
        float ago;
        uint birth;
        if (is_born(own, parent, end_of(parent), i % job.children_each, job.children_each, ago, birth) && !has_sat_out(parent)) {
            if (runs(REPLAYING)) {
                Stop stop = Stop(ago, 0);
                parent = replay(job, parent_slot, stop);
            } else {
                rewind(parent, air, ago);
            }
            store_newborn(job.span.slot + i, job.to_own_extras, child_of(parent, job, own, birth, ago));
            born++;
        } else if (i >= job.first_fresh) {
            store_particle(job.span.slot + i, 0, NO_PARTICLE);
        }
    }
    count_born(born);
}
