// The accumulator holds the sorted sprites' light, and their transmittance: the share of what lies behind
// that still shows. It is as precise as the target: half floats in one texel, or floats in two.
#ifndef ACCUMULATOR_GLSL
#define ACCUMULATOR_GLSL

#include "interleave.glsl"
#include "variant.glsl"

const int ACCUMULATOR_TEXELS = (ROUTE & WIDE_ACCUMULATOR) != 0 ? 2 : 1;

// The first texel of a pixel, which counts from the view's corner.
int accumulator_index(ivec2 pixel, View view) {
    return interleaved(pixel, 1 << FINEST_TILE, view) * ACCUMULATOR_TEXELS;
}

uvec4 pack_accumulated(vec4 value) {
    vec4 held = min(value, 65504.0);
    return takes(WIDE_ACCUMULATOR) ? floatBitsToUint(value) : uvec4(packHalf2x16(held.rg), packHalf2x16(held.ba), 0, 0);
}

vec4 unpack_accumulated(uvec4 words) {
    return takes(WIDE_ACCUMULATOR) ? uintBitsToFloat(words) : vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
}

#define LOAD_ACCUMULATED(fetch, index) \
    unpack_accumulated(uvec4(fetch(accumulator, index).xy, takes(WIDE_ACCUMULATOR) ? fetch(accumulator, index + 1).xy : uvec2(0)))

#endif
