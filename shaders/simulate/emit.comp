#version 460
// Gives birth to the particles that the CPU has scheduled, in the slots that it has chosen.

#include "birth.glsl"
#define JOB EmitJob
#include "jobs.glsl"

void main() {
    uint first, end;
    EmitJob job = find_job(first, end);
    Emitter emitter = emitters[job.span.emitter];
    for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
        store_newborn(job.span.slot + i, job.to_extras, scheduled_birth(emitter, job, i));
    }
}
