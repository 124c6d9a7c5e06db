// Additive light in fixed point, so that the order of additions cannot show.
//
// A pixel of the light buffer is 64 bits: 21 each for red and green and 22 for blue. What overflows
// a channel is counted in the carry buffer, which most frames never touch.
#ifndef LIGHT_GLSL
#define LIGHT_GLSL

#include "variant.glsl"

// Units in a light of 1. Dimmer particles are dithered, and so add up without bias.
const float LIGHT_SCALE = 16384.0;
// Units in one carry.
const vec3 CARRY_UNITS = vec3(1 << 21, 1 << 21, 1 << 22);

// Rows are interleaved in pairs, so that a point's four pixels span fewer cache lines.
uint light_index(ivec2 pixel, uint stride) {
    return uint((pixel.y & ~1) * int(stride) + 2 * pixel.x + (pixel.y & 1));
}

// Workgroups are shared out among copies of the buffer, which alternate every 512 pixels.
uint in_copy(uint index, uint copy) {
    return ((index >> 9) * LIGHT_COPIES + copy) << 9 | index & 511;
}

uvec2 pack_light(uvec3 units) {
    return uvec2(units.r | units.g << 21, units.g >> 11 | units.b << 10);
}

vec3 unpack_light(uvec2 words) {
    return vec3(ivec3(words.x & 0x1fffff, words.x >> 21 | (words.y & 0x3ff) << 11, words.y >> 10));
}

// Which channels overflowed when `added` took a pixel from `before`. Red's and green's carries also
// leak one unit into the next channel: one part in two million.
uvec3 carries(uvec2 before, uvec2 added) {
    uint low = before.x + added.x;
    uvec2 after = uvec2(low, before.y + added.y + uint(low < added.x));
    uvec2 out_of_bit = before & added | (before | added) & ~after;
    return uvec3(out_of_bit.x >> 20, out_of_bit.y >> 9, out_of_bit.y >> 31) & 1;
}

#endif
