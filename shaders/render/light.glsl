// Additive light in fixed point, so that the order of additions cannot show.
//
// A pixel of the light buffer is 64 bits, with 21 for each of red, green and blue. What overflows
// a channel is counted in the carry buffer, which is alike, and which most frames never touch.
#ifndef LIGHT_GLSL
#define LIGHT_GLSL

#include "interleave.glsl"
#include "variant.glsl"

const uint CHANNEL_BITS = 21;
const uint CHANNEL_MASK = (1 << CHANNEL_BITS) - 1;

// A second copy is staggered by a row, so that in one or the other any point's four pixels are
// adjacent. That serves lanes which share a point. A CPU has none, and gains more by half the memory.
const uint LIGHT_COPIES = SPLAT_EDGE > 0 ? 2 : 1;
const uint LIGHT_BAND = 4 / LIGHT_COPIES; // the rows that are interleaved

// Where a pixel, from the view's corner, is in one of the copies. The carry buffer is like the first.
uint light_index(ivec2 pixel, uint copy, View view) {
    return copy * view.light_pixels + uint(interleaved(pixel + ivec2(0, copy), int(LIGHT_BAND), view));
}

uvec2 pack_light(uvec3 units) {
    return uvec2(units.r | units.g << 21, units.g >> 11 | units.b << 10);
}

uvec3 unpack_light(uvec2 words) {
    return uvec3(words.x, words.x >> 21 | words.y << 11, words.y >> 10) & CHANNEL_MASK;
}

#endif
