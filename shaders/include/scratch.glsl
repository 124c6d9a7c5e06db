// A view's scratch arrays, and where the passes that sort and bin find their parts of them.
#ifndef SCRATCH_GLSL
#define SCRATCH_GLSL

#include "variant.glsl"

// No dispatch reads a pair that it wrote.
layout(binding = BIND_PAIRS, rg32ui) writeonly uniform uimageBuffer pairs;
layout(binding = BIND_PAIR_TEXELS) uniform usamplerBuffer pair_texels;
layout(binding = BIND_COUNTS, r32ui) uniform uimageBuffer counts;

// A pair with this key is left out by the sort.
const uint NO_KEY = 0xffffffffu;

uvec2 load_pair(uint index) {
    return texelFetch(pair_texels, int(index)).xy;
}

void store_pair(uint index, uvec2 pair) {
    imageStore(pairs, int(index), pair.xyxy);
}

uint load_count(uint index) {
    return imageLoad(counts, int(index)).x;
}

void store_count(uint index, uint count) {
    imageStore(counts, int(index), uvec4(count));
}

#endif
