#version 460
// Gives birth to the particles that the CPU has scheduled.

#include "birth.glsl"
#define JOB EmitJob
#include "jobs.glsl"

void main() {
    uint first, end;
    EmitJob job = find_job(first, end);
    Emitter emitter = emitters[job.span.emitter];
    vec3 motion = (job.to - job.from) / STEP;

    for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
        float time = job.first_time + job.interval * float(job.run_offset + i);
        vec3 place = job.from + (job.to - job.from) * time;
        Particle p = newborn(emitter, job.seed, job.first_birth + i, job.turn, place, motion, time);
        p.age -= job.wait;
        store_particle(job.span.slot + i, p);
    }
}
