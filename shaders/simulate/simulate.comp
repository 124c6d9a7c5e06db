#version 460
// Moves particles.

#include "advance.glsl"
#define JOB StepJob
#include "jobs.glsl"

void main() {
    uint first, end;
    StepJob job = find_job(first, end);
    advance(job, first, end);
}
