// Adds to the light buffer. Shaders that include this come in two modules: with INT64_ATOMICS and without.
#ifndef ADD_LIGHT_GLSL
#define ADD_LIGHT_GLSL

#ifdef INT64_ATOMICS
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#endif

#define CONTROL_ACCESS
#include "control.glsl"
#include "light.glsl"

layout(set = 1, binding = BIND_CARRY, std430) buffer Carry { uint carry[]; };

// Each word's carries are right for the value that this thread found in it, so all are counted once.
#define ADD_BY_HALVES(array, index, words, before) \
    before.x = atomicAdd(array[2 * index], words.x); \
    before.y = atomicAdd(array[2 * index + 1], words.y + uint(before.x > ~words.x));

#ifdef INT64_ATOMICS
layout(set = 1, binding = BIND_LIGHT, std430) buffer Light { uint64_t light[]; };
#define ADD_TO_LIGHT(index, words, before) before = unpack32(atomicAdd(light[index], pack64(words)));
#else
layout(set = 1, binding = BIND_LIGHT, std430) buffer Light { uint light[]; };
#define ADD_TO_LIGHT(index, words, before) ADD_BY_HALVES(light, index, words, before)
#endif

// The most units that one particle can put on one pixel.
const float MOST_UNITS = 2e9;

// Of a colour in the buffer's units, of which a pixel shows so much. A particle's dither is the same
// at all its pixels; with it, the dimmest add up without bias.
uvec3 light_units(vec3 scaled, vec3 shown, float dither) {
    // A mask never shows more than 1, so its colour need be limited only once.
    vec3 units = uses(COLOR_TEXTURES | SAMPLED_TEXTURES | SHADE_HOOK) ? min(scaled * shown, MOST_UNITS) : min(scaled, MOST_UNITS) * shown;
    return uvec3(ivec3(units + dither));
}

// Which channels overflowed when `added` took a pixel from `before`. Red's and green's carries also
// leak one unit into the next channel: one part in two million.
uvec3 overflows(uvec2 before, uvec2 added) {
    uint low = before.x + added.x;
    uvec2 after = uvec2(low, before.y + added.y + uint(low < added.x));
    uvec2 out_of_bit = before & added | (before | added) & ~after;
    return uvec3(out_of_bit.x >> 20, out_of_bit.y >> 9, out_of_bit.y >> 30) & 1;
}

// Returns what the pixel held, for `carries_of`.
uvec2 add_light(uint index, uvec3 units) {
    uvec2 words = pack_light(units & CHANNEL_MASK);
    uvec2 before = uvec2(0);
    if (words != uvec2(0)) {
        ADD_TO_LIGHT(index, words, before)
    }
    return before;
}

// What did not fit when `units` were added to `before`, packed for `add_carries`.
uvec2 carries_of(uvec2 before, uvec3 units) {
    return pack_light((units >> CHANNEL_BITS) + overflows(before, pack_light(units & CHANNEL_MASK)));
}

// A channel that overflows even here stays full.
void add_carries(ivec2 pixel, uvec2 words, View view) {
    if (words != uvec2(0)) {
        uint index = light_index(pixel, 0, view);
        uvec2 before;
        ADD_BY_HALVES(carry, index, words, before)
        uvec2 full = pack_light(overflows(before, words) * CHANNEL_MASK);
        if (full != uvec2(0)) {
            atomicOr(carry[2 * index], full.x);
            atomicOr(carry[2 * index + 1], full.y);
        }
        control.carried = 1;
    }
}

void add_to_pixel(ivec2 pixel, uint copy, uvec3 units, View view) {
    add_carries(pixel, carries_of(add_light(light_index(pixel, copy, view), units), units), view);
}

#endif
