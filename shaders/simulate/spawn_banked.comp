#version 460
// Sub-emitters at the hits of parents that bounce, of which there may be any number. Births take
// the bank's vacant slots in the order of parents and then of hits. Those left over are dropped.

#include "bank.glsl"
#include "offspring.glsl"
#define JOB BankedSpawnJob
#define SPAN births.span
#include "jobs.glsl"

void main() {
    uint first, end;
    BankedSpawnJob job = find_job(first, end);
    Emitter own = emitters[job.births.span.emitter];
    enter(job.births.setting, job.births.parent_emitter);

    uint each = job.births.children_each;
    uvec2 asked;
    umulExtended(bits_set(job.hits), each, asked.y, asked.x);
    uint born = min(asked.y > 0 ? ~0u : asked.x, bits_set(job.vacant));
    if (first == 0) {
        count_born(born);
        count_dropped(uvec2(asked.x - born, asked.y - uint(asked.x < born)));
    }

    for (uint i = first; i < min(end, born); i += gl_WorkGroupSize.x) {
        uint hit = select_bit(job.hits, i / each);
        Stop stop = Stop(0.0, hit % SWEEPS + 1);
        Particle parent = replay(job.births, slot_of(job.hits, hit / SWEEPS), stop);
        uint birth = (uint(parent.age) * SWEEPS + hit % SWEEPS) * each + i % each;
        Particle child = child_of(parent, job.births, own, birth, stop.ago);
        store_newborn(slot_of(job.vacant, select_bit(job.vacant, i)), job.births.to_own_extras, child);
    }
}
