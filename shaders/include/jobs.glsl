// Shares a list of jobs, of the type JOB, among workgroups: any number of emitters in one dispatch.

#include "types.glsl"

layout(local_size_x_id = 5) in;

layout(set = 1, binding = 0, std430) readonly buffer Jobs { JOB jobs[]; };

layout(push_constant) uniform JobList {
    uint job_count;
    uint group_stride; // above 1, a dispatch takes only a sample of the workgroups
    uint group_items;
} list;

// Workgroups come in rows, since a device limits how many lie along one axis.
uint group_number() {
    return (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * list.group_stride;
}

uint thread_number() {
    return group_number() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
}

// This workgroup's job, and this thread's items of it: from `first`, a workgroup apart, to `end`.
JOB find_job(out uint first, out uint end) {
    uint group = group_number();
    uint low = 0;
    for (uint high = list.job_count; high - low > 1;) {
        uint middle = (low + high) / 2;
        if (jobs[middle].span.first_group <= group) {
            low = middle;
        } else {
            high = middle;
        }
    }
    JOB job = jobs[low];
    uint start = (group - job.span.first_group) * list.group_items;
    first = start + gl_LocalInvocationID.x;
    end = min(start + list.group_items, job.span.count);
    return job;
}
