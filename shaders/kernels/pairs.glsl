// Pairs of a key and a value, read from one array and written to another.
#ifndef PAIRS_GLSL
#define PAIRS_GLSL

#include "constants.glsl"

layout(set = 1, binding = BIND_PAIRS_IN) uniform usamplerBuffer pairs_in;
layout(set = 1, binding = BIND_PAIRS_OUT, rg32ui) writeonly uniform uimageBuffer pairs_out;

// A pair with this key is left out by the sort.
const uint NO_KEY = 0xffffffffu;

uvec2 load_pair(uint index) {
    return texelFetch(pairs_in, int(index)).xy;
}

void store_pair(uint index, uvec2 pair) {
    imageStore(pairs_out, int(index), pair.xyxy);
}

// By key, and at equal keys by value.
bool precedes(uvec2 a, uvec2 b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

#endif
