// A particle's texturing and its colour by speed, from the rows that src/compile/texturing.rs writes.
#ifndef TEXTURING_ROWS_GLSL
#define TEXTURING_ROWS_GLSL

#include "maps.glsl"
#include "random.glsl"
#include "tables.glsl"
#include "texturing.glsl"

// They and their curves count from the first row of the emitter's tables.
uvec4 texturing_words(Emitter emitter, uint row) {
    return table_words(emitter.parameters + emitter.texturing + row);
}

vec4 texturing_row(Emitter emitter, uint row) {
    return uintBitsToFloat(texturing_words(emitter, row));
}

vec4 texturing_curve(Emitter emitter, uint curve, float share) {
    return curve_at(curve + (emitter.parameters / CURVE_ALIGNMENT << CURVE_GRID_BITS), share);
}

vec4 color_by_speed(Emitter emitter, float speed) {
    uvec4 words = texturing_words(emitter, 0);
    vec2 range = uintBitsToFloat(words.zw);
    return texturing_curve(emitter, words.x, (speed - range.x) / max(range.y - range.x, 1e-20));
}

float distortion_strength(Emitter emitter) {
    return texturing_row(emitter, 1).z;
}

// The `index`th of the four, in the order of `Texturing`.
Laid lay(Emitter emitter, const uint index, uint cell, uint seed, uint clock) {
    uint row = 3 + 3 * index;
    uvec4 words = texturing_words(emitter, row);
    vec4 range = texturing_row(emitter, row + 2);
    vec2 drawn = vec2(random(seed, UV_STREAMS + 2 * index), random(seed, UV_STREAMS + 2 * index + 1));
    vec2 offset = mix(range.xy, range.zw, drawn) + vec2(ivec2(words.zw * clock)) / 4294967296.0;
    bvec2 wraps = notEqual(words.x & uvec2(UV_WRAPS_ACROSS, UV_WRAPS_DOWN), uvec2(0));
    return Laid(
        words.x, cell, texturing_row(emitter, row + 1).xy, mix(offset, fract(offset), wraps),
        uintBitsToFloat(words.y), NOT_LAID.level);
}

// At a `share` of its life. `light` is the particle's, and becomes what its quad must carry.
Erosion erosion_at(Emitter emitter, float share, inout vec3 light) {
    vec2 widths = max(texturing_row(emitter, 1).xy, 1e-4);
    float amount = texturing_curve(emitter, texturing_words(emitter, 0).y, share).w;
    vec4 edge = texturing_row(emitter, 2);
    vec3 body = light;
    light = max(body, edge.rgb);
    vec3 whole = max(light, 1e-30);
    // The threshold starts so far below 0 that no value is in its feather or its edge.
    float threshold = mix(-widths.x - widths.y, 1.0, amount);
    return Erosion(threshold, 1.0 / widths, edge.a, body / whole, edge.rgb / whole, vec2(0.0));
}

vec2 mean_eroded(Erosion erosion, uint cell) {
    uvec4 quantiles = quantiles_of(load_cell(cell));
    vec2 sum = vec2(0.0);
    [[unroll]] for (uint i = 0; i < 16; i++) {
        sum += eroded(erosion, unpackUnorm4x8(quantiles[i / 4])[i % 4]);
    }
    return sum / 16.0;
}

// For a particle that shows `cell`.
Texturing texturing_of(ViewJob job, Emitter emitter, uint cell, uint seed, Erosion erosion) {
    Texturing texturing = NO_TEXTURING;
#define LAY_MAP(index, map) lay(emitter, index, map_cell(job, map, job.first_cell), seed, job.clock)
    if (uses(MOVED_TEXTURE)) {
        texturing.own = lay(emitter, 0, cell, seed, job.clock);
    }
    if (uses(SECOND_TEXTURE)) {
        texturing.second = LAY_MAP(1, SECOND_MAP);
    }
    if (uses(MAPPED_EROSION)) {
        texturing.erosion_map = LAY_MAP(2, EROSION_MAP);
    }
    if (has(DISTORTS)) {
        texturing.distortion_map = LAY_MAP(3, DISTORTION_MAP);
    }
    if (uses(MOTION_MAPPED)) {
        texturing.motion_map.cell = map_cell(job, MOTION_MAP, cell);
        texturing.motion_map.strength = texturing_row(emitter, 1).w;
    }
    if (uses(EROSION)) {
        texturing.erosion = erosion;
        texturing.erosion.means = mean_eroded(erosion, uses(MAPPED_EROSION) ? texturing.erosion_map.cell : cell);
    }
    return texturing;
}

#endif
