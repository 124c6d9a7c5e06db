// Sampling textures. Every frame of every texture has its own mips, and an address says where each
// is stored, so any mix of them shares a draw and no frame bleeds into another.
// src/compile/texture/ encodes them.
#ifndef TEXTURE_GLSL
#define TEXTURE_GLSL

#include "cell.glsl"
#include "images.glsl"

// A mask, which has one colour throughout, holds in each texel the alpha of four neighbouring
// pixels, which wrap around, so one fetch filters it. Any other texture holds premultiplied colours.
layout(binding = BIND_TEXELS) uniform usamplerBuffer texels;

// Premultiplied colours, where a sampler filters them faster. Their coordinates are in texels.
layout(binding = BIND_HALF_ATLAS) uniform sampler2D half_atlas;
layout(binding = BIND_BYTE_ATLAS) uniform sampler2D byte_atlas;

// The curve's upper part is a quartic that is within 0.16% of it, and far cheaper than a power.
vec3 decode_srgb_texel(vec3 x) {
    vec3 curve = (((-0.13336865 * x + 0.5562464) * x + 0.54565972) * x + 0.0304854) * x + 0.0009771;
    return mix(curve, x / 12.92, lessThan(x, vec3(0.04045)));
}

uvec2 buffer_words(int index, bool in_bytes) {
    return texelFetch(texels, in_bytes ? index >> 1 : index).xy;
}

vec4 buffer_texel(int index, bool in_bytes, bool in_color) {
    uvec2 words = buffer_words(index, in_bytes);
    if (in_bytes) {
        vec4 codes = unpackUnorm4x8((index & 1) == 0 ? words.x : words.y);
        return in_color ? vec4(decode_srgb_texel(codes.rgb), codes.a) : codes;
    }
    // Four bfloat16s, which are finer than 8-bit sRGB and take one instruction each to unpack.
    return uintBitsToFloat(uvec4(words << 16, words & 0xffff0000u).xzyw);
}

vec4 texel_color(int address) {
    if (in_image(address)) {
        return image_texel(address);
    }
    if (in_atlas(address)) {
        ivec2 texel = column_and_row(address);
        return is_8_bit(address) ? texelFetch(byte_atlas, texel, 0) : texelFetch(half_atlas, texel, 0);
    }
    bool in_color = !is_mask(address);
    vec4 texel = buffer_texel(buffer_index(address), is_8_bit(address), in_color);
    return in_color ? texel : texel.xxxx;
}

vec4 mean_color(Level level, float next_cell) {
    vec4 color = texel_color(level.first);
    if (uses(FRAME_BLENDING)) {
        color = mix(color, texel_color(level.first + level.to_next), next_cell);
    }
    return color;
}

// The texel at or before `place`, of the frame in the buffer that starts at `first`.
int index_at(int first, int width, vec2 place) {
    return buffer_index(first) + int(place.y) * width + int(place.x);
}

// Filters the frame that starts at `first`. `place` is in texels from the centre of that one. In the
// buffer, the texels to its right and below it are `steps` further on.
vec4 bilinear(int first, int width, vec2 place, ivec2 steps) {
    // Samplers resolve 1/256 of a texel. Rounding to that first makes the sum exact, so the picture
    // does not depend on where in an atlas a texture lies.
    vec2 rounded = roundEven(place * 256.0) / 256.0;
    if (in_image(first)) {
        return image_bilinear(first, rounded);
    }
    if (in_atlas(first)) {
        vec2 texel = vec2(column_and_row(first)) + 0.5 + rounded;
        return is_8_bit(first) ? textureLod(byte_atlas, texel, 0.0) : textureLod(half_atlas, texel, 0.0);
    }
    vec2 weight = place - vec2(ivec2(place));
    int index = index_at(first, width, place);
    bool in_bytes = is_8_bit(first);
    bool in_color = !is_mask(first);
    vec4 texel = buffer_texel(index, in_bytes, in_color);
    if (!in_color) {
        vec2 column = texel.xy + (texel.zw - texel.xy) * weight.y;
        return vec4(column.x + (column.y - column.x) * weight.x);
    }
    vec4 top = mix(texel, buffer_texel(index + steps.x, in_bytes, true), weight.x);
    index += steps.y;
    vec4 bottom = mix(buffer_texel(index, in_bytes, true), buffer_texel(index + steps.x, in_bytes, true), weight.x);
    return mix(top, bottom, weight.y);
}

// For a `place` no further than the centre of the last texel, where what lies beyond has a weight of 0.
vec4 bilinear(int first, int width, vec2 place) {
    return bilinear(first, width, place, ivec2(1, width));
}

// The colour at `uv`, which runs from 0 to 1, right and down. Along an axis that `wraps` it repeats.
vec4 sample_wrapped(int first, vec2 size, vec2 uv, bvec2 wraps) {
    vec2 last = size - 1.0;
    // Rounding can bring a fraction up to 1.
    vec2 place = mix(clamp(uv * size - 0.5, vec2(0.0), last), min(fract(uv - 0.5 / size), 0.9999999) * size, wraps);
    bvec2 on_seam = greaterThan(place, last);
    ivec2 steps = mix(ivec2(1), -ivec2(last), on_seam);
    int width = int(size.x);
    if (in_buffer(first) || !any(on_seam)) {
        return bilinear(first, width, place, steps * ivec2(1, width));
    }
    // A sampler cannot wrap within an atlas, so it leaves the seams to be filtered by hand.
    ivec2 low = ivec2(place);
    ivec2 high = min(low + steps, ivec2(last));
    vec2 weight = fract(place);
#define TEXEL(x, y) texel_color(address_of(first, width, ivec2(x, y)))
    vec4 top = mix(TEXEL(low.x, low.y), TEXEL(high.x, low.y), weight.x);
    return mix(top, mix(TEXEL(low.x, high.y), TEXEL(high.x, high.y), weight.x), weight.y);
}

// Where a point of the quad, whose coordinates run from -0.5 to 0.5, right and up, lies in its frame.
vec2 place_of(vec2 point, vec2 size) {
    vec2 last = size - 1.0;
    return clamp(point * vec2(size.x, -size.y) + 0.5 * last, vec2(0.0), last);
}

// The colour there.
vec4 sample_frame(int first, vec2 size, vec2 point) {
    return bilinear(first, int(size.x), place_of(point, size));
}

// The same, blended with the next frame. Motion vectors give each of the two `shifts` from the point.
vec4 sample_level(Level level, float next_cell, vec2 point, vec4 shifts) {
    vec4 points = uses(MOTION_MAPPED) ? point.xyxy + shifts : point.xyxy;
    vec4 color = sample_frame(level.first, level.size, points.xy);
    if (uses(FRAME_BLENDING)) {
        color = mix(color, sample_frame(level.first + level.to_next, level.size, points.zw), next_cell);
    }
    return color;
}

// Makes the fetches that sampling a mask would, for a shader that wants them made sooner.
uint touch_mask(Level level, vec2 point) {
#define TOUCH(first) buffer_words(index_at(first, int(level.size.x), place_of(point, level.size)), is_8_bit(first)).x
    return TOUCH(level.first) | (uses(FRAME_BLENDING) ? TOUCH(level.first + level.to_next) : 0);
}

#endif
