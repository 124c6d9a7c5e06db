#version 460
// Fills the bitmaps of bank.glsl, a word for each item.

#include "bank.glsl"
#include "particle.glsl"
#include "prefix.glsl"
#define JOB CensusJob
#include "jobs.glsl"

// Takes a particle off the living from the first gate at or after `time`, if there is one.
void note_death(uvec2 range, float time) {
    uint low = 0;
    for (uint high = range.y; low < high;) {
        uint middle = (low + high) / 2;
        if (gates[range.x + middle].time < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low < range.y) {
        atomicAdd(gates[range.x + low].change, -1);
    }
}

// A bit for each slot that no frame of this step can show, and that no descendant needs.
// The gates are told of the living.
uint vacancies(CensusJob job, Emitter emitter, uint word) {
    uint bits = 0;
    int living = 0;
    for (uint index = 32 * word; index < min(32 * word + 32, job.slots); index++) {
        uint slot = job.bitmap.slot + index;
        Particle p = load_particle(slot, job.to_extras, emitter);
        if (index >= job.first_fresh) {
            p = NO_PARTICLE;
            store_particle(slot, 0, p);
        }
        float dead_for = since_death(p);
        bits |= uint(dead_for >= 1.0 + job.hold) << index % 32;
        living += int(dead_for < 1.0);
        if (dead_for >= 0.0 && dead_for < 1.0) {
            note_death(job.gates, 1.0 - dead_for);
        }
    }
    if (living > 0 && job.gates.y > 0) {
        atomicAdd(gates[job.gates.x].change, living);
    }
    return bits;
}

// SWEEPS bits for each parent, of which one is set for each of its hits in this round.
uint hits(CensusJob job, Emitter emitter, uint word) {
    const uint PARENTS = 32 / SWEEPS;
    uint bits = 0;
    for (uint index = PARENTS * word; index < min(PARENTS * word + PARENTS, job.slots); index++) {
        uint slot = slot_of(job.bitmap, index);
        uint count;
        load_departure(slot + job.to_departure, 0, emitter, count);
        count = has_sat_out(load_particle(slot, 0, emitter)) ? 0 : count;
        bits |= (1u << count) - 1 << index % PARENTS * SWEEPS;
    }
    return bits;
}

void main() {
    uint first, end;
    CensusJob job = find_job(first, end);
    Emitter emitter = emitters[job.span.emitter];
    uint rank = thread_rank();

    for (uint block = first - gl_LocalInvocationID.x; block < end; block += gl_WorkGroupSize.x) {
        uint word = block + rank;
        uint bits = job.to_departure != 0 ? hits(job, emitter, word) : vacancies(job, emitter, word);
        uint total;
        uint before = sum_before(bitCount(bits), total);
        bitmap_words[job.bitmap.first_word + word] = uvec2(bits, before);
        if (rank == 0) {
            store_count((job.bitmap.first_word + block) / gl_WorkGroupSize.x, total);
        }
    }
}
