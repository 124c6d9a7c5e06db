// The table of counts that a radix sort and its scan share: rows of `columns`, then each row's total.
#ifndef COUNTS_GLSL
#define COUNTS_GLSL

#include "constants.glsl"

layout(set = 1, binding = BIND_COUNTS, r32ui) uniform uimageBuffer counts;

uint load_count(uint index) {
    return imageLoad(counts, int(index)).x;
}

void store_count(uint index, uint count) {
    imageStore(counts, int(index), uvec4(count));
}

#endif
