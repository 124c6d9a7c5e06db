#version 460
// Moves particles, and logs their events. A job that reports any takes one step.

// First, since the rest report only if it is there.
#include "events.glsl"

#include "advance.glsl"
#define JOB ReportingJob
#define SPAN step.span
#include "jobs.glsl"

void main() {
    uint first, end;
    ReportingJob job = find_job(first, end);
    reporter = job.reporter;
    reported_kinds = job.kinds;
    advance(job.step, first, end);
}
