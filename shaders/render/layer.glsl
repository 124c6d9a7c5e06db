// The layer holds the sorted sprites' light, and their transmittance: the share of what lies behind
// that still shows. It is as precise as the target: half floats in one texel, or floats in two.
#ifndef LAYER_GLSL
#define LAYER_GLSL

#include "types.glsl"
#include "variant.glsl"

const int LAYER_TEXELS = (ROUTE & WIDE_LAYER) != 0 ? 2 : 1;

// The first texel of a pixel, which counts from the view's corner.
int layer_index(ivec2 pixel, View view) {
    return (pixel.y * int(view.stride) + pixel.x) * LAYER_TEXELS;
}

uvec4 pack_layer(vec4 value) {
    vec4 held = min(value, 65504.0);
    return takes(WIDE_LAYER) ? floatBitsToUint(value) : uvec4(packHalf2x16(held.rg), packHalf2x16(held.ba), 0, 0);
}

vec4 unpack_layer(uvec4 words) {
    return takes(WIDE_LAYER) ? uintBitsToFloat(words) : vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
}

#define LOAD_LAYER(fetch, index) \
    unpack_layer(uvec4(fetch(layer, index).xy, takes(WIDE_LAYER) ? fetch(layer, index + 1).xy : uvec2(0)))

#endif
