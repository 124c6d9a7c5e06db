// Shares a list of jobs, of the type JOB, among workgroups: any number of emitters in one dispatch.

#include "group.glsl"

// A job that starts with another job names the way to its span.
#ifndef SPAN
#define SPAN span
#endif

layout(set = 1, binding = BIND_JOBS, std430) readonly buffer Jobs { JOB jobs[]; };

layout(push_constant) uniform JobList {
    uint job_count;
    uint group_items;
} list;

// This workgroup's job, and this thread's items of it: from `first`, a workgroup apart, to `end`.
JOB find_job(out uint first, out uint end) {
    uint group = group_number();
    uint low = 0;
    for (uint high = list.job_count; high - low > 1;) {
        uint middle = (low + high) / 2;
        if (jobs[middle].SPAN.first_group <= group) {
            low = middle;
        } else {
            high = middle;
        }
    }
    JOB job = jobs[low];
    uint start = (group - job.SPAN.first_group) * list.group_items;
    first = start + gl_LocalInvocationID.x;
    end = min(start + list.group_items, job.SPAN.count);
    return job;
}
