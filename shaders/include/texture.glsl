// Textures. Every frame of every texture has its own ladder of sizes in one texel buffer, so any
// mix of them shares a draw and no frame bleeds into another. src/catalog/ladder.rs builds them.
#ifndef TEXTURE_GLSL
#define TEXTURE_GLSL

#include "tables.glsl"
#include "types.glsl"
#include "variant.glsl"

// A mask, which has one colour throughout, holds in each texel the alpha of four neighbouring
// pixels, so one fetch filters it. Any other texture holds premultiplied colours.
layout(binding = BIND_TEXELS) uniform usamplerBuffer texels;

// Four bfloat16s, which are finer than 8-bit sRGB and take one instruction each to unpack.
vec4 texel_at(int index) {
    uvec2 words = texelFetch(texels, index).xy;
    return uintBitsToFloat(uvec4(words << 16, words & 0xffff0000u).xzyw);
}

// One frame of a texture, as one emitter uses it.
struct Cell {
    uint ladder; // its first row in `tables`
    uint rungs; // along each side of that square table
    uint frame;
    uint next_frame;
    vec4 extent; // the least and greatest corners of what is not clear, in the quad's coordinates
    float point_size; // the edge in pixels up to which a quad is drawn as a point
    float hardness; // the inverse of the soft distance; for a cut-out, the least alpha
    vec2 pivot;
};

Cell load_cell(View view, uint cell) {
    uint row = view.first_cell + cell * CELL_ROWS;
    uvec4 words = table_words(row);
    vec4 last = table_row(row + 2);
    return Cell(words.x, words.y, words.z, words.w, table_row(row + 1), last.x, last.y, last.zw);
}

// One size of a frame.
struct Level {
    int first; // its first texel; complemented for a texture that is not a mask
    int to_next; // from there to the following frame's
    vec2 size;
};

// The level whose texels are nearest in size to pixels, for a quad `pixels` across.
Level choose_level(Cell cell, vec2 pixels) {
    float top = float(int(cell.rungs) - 1);
    ivec2 rung = ivec2(clamp(log2(pixels) * float(LEVELS_PER_OCTAVE) + 0.5, 0.0, top));
    ivec4 entry = ivec4(table_words(cell.ladder + uint(rung.y) * cell.rungs + uint(rung.x)));
    int frame_texels = entry.y * entry.z;
    int first = entry.x + int(cell.frame) * frame_texels;
    return Level(first ^ -entry.w, int(cell.next_frame - cell.frame) * frame_texels, vec2(entry.yz));
}

// The level of one texel: the frame's mean.
Level mean_level(Cell cell) {
    ivec4 entry = ivec4(table_words(cell.ladder));
    return Level(entry.x + int(cell.frame) ^ -entry.w, int(cell.next_frame - cell.frame), vec2(1.0));
}

bool is_mask(Level level) {
    return !uses(COLOR_TEXTURES) || level.first >= 0;
}

int first_texel(Level level) {
    return is_mask(level) ? level.first : ~level.first;
}

vec4 texel_color(Level level, int index) {
    vec4 texel = texel_at(index);
    return is_mask(level) ? texel.xxxx : texel;
}

vec4 mean_color(Level level, float next_cell) {
    vec4 color = texel_color(level, first_texel(level));
    if (uses(FRAME_BLENDING)) {
        color = mix(color, texel_color(level, first_texel(level) + level.to_next), next_cell);
    }
    return color;
}

vec4 bilinear(Level level, int index, vec2 weight) {
    vec4 texel = texel_at(index);
    if (is_mask(level)) {
        vec2 column = texel.xy + (texel.zw - texel.xy) * weight.y;
        return vec4(column.x + (column.y - column.x) * weight.x);
    }
    // At the last column or row, what lies beyond has a weight of exactly 0.
    int below = index + int(level.size.x);
    vec4 top = mix(texel, texel_at(index + 1), weight.x);
    return mix(top, mix(texel_at(below), texel_at(below + 1), weight.x), weight.y);
}

// The colour at a point of the quad, whose coordinates run from -0.5 to 0.5, right and up.
vec4 sample_level(Level level, float next_cell, vec2 point) {
    vec2 last = level.size - 1.0;
    vec2 place = clamp(point * vec2(level.size.x, -level.size.y) + 0.5 * last, vec2(0.0), last);
    ivec2 corner = ivec2(place);
    int index = first_texel(level) + corner.y * int(level.size.x) + corner.x;
    vec4 color = bilinear(level, index, place - vec2(corner));
    if (uses(FRAME_BLENDING)) {
        color = mix(color, bilinear(level, index + level.to_next, place - vec2(corner)), next_cell);
    }
    return color;
}

#endif
