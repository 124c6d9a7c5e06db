#version 460
// Replaces counts by the sum of those before them, as a reduction and then a scan. No workgroup
// waits for another, which would hang some devices.
//
// The counts start at 0 in `counts`; the sums of each thread and of each group follow them.

#include "control.glsl"
#include "scratch.glsl"

layout(local_size_x = SCAN_RUN) in;

layout(push_constant) uniform Scan { uint dispatch; };

shared uint group_sum;

uint sum_of(uint first, uint end) {
    uint sum = 0;
    for (uint i = first; i < end; i++) {
        sum += load_count(i);
    }
    return sum;
}

void main() {
    uint count = control.dispatches[dispatch].count;
    uint thread_sums = count;
    uint group_sums = thread_sums + gl_NumWorkGroups.x * SCAN_RUN;
    uint thread = gl_GlobalInvocationID.x;
    uint first = thread * SCAN_RUN;
    uint end = min(first + SCAN_RUN, count);

    if (STAGE == COUNTING) {
        if (gl_LocalInvocationID.x == 0) {
            group_sum = 0;
        }
        barrier();
        uint sum = sum_of(first, end);
        store_count(thread_sums + thread, sum);
        atomicAdd(group_sum, sum);
        barrier();
        if (gl_LocalInvocationID.x == 0) {
            store_count(group_sums + gl_WorkGroupID.x, group_sum);
        }
        return;
    }

    uint sum = sum_of(group_sums, group_sums + gl_WorkGroupID.x)
        + sum_of(thread_sums + gl_WorkGroupID.x * SCAN_RUN, thread_sums + thread);
    for (uint i = first; i < end; i++) {
        uint here = load_count(i);
        store_count(i, sum);
        sum += here;
    }
}
