// Sums and maxima over a whole dispatch.
//
// Atomics at one address are taken one at a time, so each subgroup first reduces its own, and
// workgroups take turns among many copies. A later dispatch folds the copies.
#ifndef TOTALS_GLSL
#define TOTALS_GLSL

#include "group.glsl"

// In each copy, a sum takes two words, and the maxima follow. They start at 0.
layout(set = 1, binding = BIND_TOTALS, std430) buffer Totals { uint totals[]; };

uint own_copy() {
    return group_number() % TOTAL_COPIES * TOTAL_WORDS;
}

// A sum is exact while each subgroup's part is below 2^24.
void add_to_sum(uint sum, float amount) {
    uint part = uint(min(subgroupAdd(amount), 4e9));
    // Each word takes 16 bits at a time, so neither overflows and no atomic need return anything.
    if (subgroupElect() && part != 0) {
        atomicAdd(totals[own_copy() + 2 * sum], part & 0xffff);
        if (part > 0xffff) {
            atomicAdd(totals[own_copy() + 2 * sum + 1], part >> 16);
        }
    }
}

void raise_maximum(uint maximum, uint value) {
    uint most = subgroupMax(value);
    if (subgroupElect() && most != 0) {
        atomicMax(totals[own_copy() + 2 * SUMS + maximum], most);
    }
}

shared uvec2 folded_sums[SUMS];
shared uint folded_maxima[MAXIMA];

// A whole workgroup calls this, before any of the three below.
void fold_totals() {
    for (uint sum = gl_LocalInvocationID.x; sum < SUMS; sum += gl_WorkGroupSize.x) {
        uvec2 halves = uvec2(0);
        for (uint copy = 0; copy < TOTAL_COPIES; copy++) {
            uint low = totals[copy * TOTAL_WORDS + 2 * sum];
            halves += uvec2(low & 0xffff, (low >> 16) + totals[copy * TOTAL_WORDS + 2 * sum + 1]);
        }
        folded_sums[sum] = halves;
    }
    for (uint maximum = gl_LocalInvocationID.x; maximum < MAXIMA; maximum += gl_WorkGroupSize.x) {
        uint most = 0;
        for (uint copy = 0; copy < TOTAL_COPIES; copy++) {
            most = max(most, totals[copy * TOTAL_WORDS + 2 * SUMS + maximum]);
        }
        folded_maxima[maximum] = most;
    }
    barrier();
}

float sum_of(uint sum) {
    return dot(vec2(folded_sums[sum]), vec2(1.0, 65536.0));
}

// The same for a sum that is known to be below 2^32.
uint count_of(uint sum) {
    return folded_sums[sum].x + (folded_sums[sum].y << 16);
}

uint maximum_of(uint maximum) {
    return folded_maxima[maximum];
}

#endif
