#version 460
// Gives birth to the particles that the CPU has scheduled. Each starts with a negative age, and
// simulate.comp moves it only from the moment at which that reaches 0.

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
        Particle p = newborn(emitter, job.seed, job.first_birth + i, job.turn, mix(job.from, job.to, time), motion);
        // Whole ticks add up exactly, however the steps are later grouped.
        float ticks = clamp(ceil(time * float(TICKS_PER_STEP) - 1e-3), 0.0, float(TICKS_PER_STEP));
        p.age = -job.wait - ticks / float(TICKS_PER_STEP);
        store_particle(job.span.slot + i, p);
    }
}
