#version 460
// Gives birth to the scheduled particles that a stated capacity has admitted, in vacant slots.

#include "bank.glsl"
#include "birth.glsl"
#define JOB BankedEmitJob
#define SPAN births.span
#include "jobs.glsl"

void main() {
    uint first, end;
    BankedEmitJob job = find_job(first, end);
    Emitter emitter = emitters[job.births.span.emitter];
    Gate gate = gates[job.gate];
    for (uint i = first; i < min(end, gate.admitted); i += gl_WorkGroupSize.x) {
        uint slot = slot_of(job.vacant, select_bit(job.vacant, gate.first + i));
        store_newborn(slot, job.births.to_extras, scheduled_birth(emitter, job.births, i));
    }
}
