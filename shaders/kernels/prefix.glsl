// A prefix sum across a workgroup.
#ifndef PREFIX_GLSL
#define PREFIX_GLSL

#include "group.glsl"

shared uint subgroup_sums[MAX_GROUP_SIZE];

// Numbers the workgroup's threads by subgroup and then by lane.
uint thread_rank() {
    return gl_SubgroupID * lane_count() + lane_number();
}

// The sum of `value` over the threads of lower rank, and over all. The whole workgroup calls it.
uint sum_before(uint value, out uint total) {
    uint before = subgroupExclusiveAdd(value);
    uint own = subgroupAdd(value);
    barrier(); // The last call may still be reading the sums.
    if (subgroupElect()) {
        subgroup_sums[gl_SubgroupID] = own;
    }
    barrier();
    total = 0;
    for (uint other = 0; other < gl_NumSubgroups; other++) {
        before += other < gl_SubgroupID ? subgroup_sums[other] : 0;
        total += subgroup_sums[other];
    }
    return before;
}

#endif
