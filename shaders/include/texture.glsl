// Textures. Every frame of every texture has its own mips, in one texel buffer or one
// atlas, so any mix of them shares a draw and no frame bleeds into another. src/compile/texture/
// lays them out.
#ifndef TEXTURE_GLSL
#define TEXTURE_GLSL

#include "variant.glsl"

layout(binding = BIND_CELLS) uniform usamplerBuffer cells;
layout(binding = BIND_MIP_TABLES) uniform usamplerBuffer mip_tables;

// A mask, which has one colour throughout, holds in each texel the alpha of four neighbouring
// pixels, so one fetch filters it. Any other texture holds premultiplied colours.
layout(binding = BIND_TEXELS) uniform usamplerBuffer texels;

// Premultiplied colours, where a sampler filters them faster. Its coordinates are in texels.
layout(binding = BIND_ATLAS) uniform sampler2D atlas;

// Four bfloat16s, which are finer than 8-bit sRGB and take one instruction each to unpack.
vec4 texel_at(int index) {
    uvec2 words = texelFetch(texels, index).xy;
    return uintBitsToFloat(uvec4(words << 16, words & 0xffff0000u).xzyw);
}

// One frame of a texture, as one emitter uses it.
struct Cell {
    uint mip_table; // its first row in `mip_tables`
    uint steps; // along each side of that square table
    uint frame; // its column and row among a level's frames, as the high and low halves
    uint next_frame;
    vec4 extent; // the least and greatest corners of what is not clear, in the quad's coordinates
    float point_size; // the edge in pixels up to which a quad is drawn as a point
    float hardness; // the inverse of the soft distance
    vec2 pivot;
    uvec2 thresholds; // for a cut-out, their first rows in `mip_tables` for this frame and the next
    float cutoff; // for a cut-out, the least alpha that is opaque
};

Cell load_cell(uint cell) {
    int row = int(cell * CELL_ROWS);
    uvec4 mips = texelFetch(cells, row);
    vec4 extent = uintBitsToFloat(texelFetch(cells, row + 1));
    vec4 edges = uintBitsToFloat(texelFetch(cells, row + 2));
    uvec4 cutout = texelFetch(cells, row + 3);
    return Cell(
        mips.x, mips.y, mips.z, mips.w, extent, edges.x, edges.y, edges.zw, cutout.xy, uintBitsToFloat(cutout.z));
}

uvec4 mip_row(uint row) {
    return texelFetch(mip_tables, int(row));
}

// One size of a frame.
struct Level {
    int first; // the address of its first texel
    int to_next; // from there to the following frame's
    vec2 size;
};

bool in_atlas(int address) {
    return uses(SAMPLED_TEXTURES) && (uint(address) & ATLAS_ADDRESS) != 0;
}

bool is_mask(int address) {
    return !uses(COLOR_TEXTURES) || (uint(address) & COLOR_ADDRESS) == 0;
}

int buffer_index(int address) {
    return uses(COLOR_TEXTURES) ? address & ~int(COLOR_ADDRESS) : address;
}

ivec2 atlas_texel(int address) {
    return ivec2(address, address >> ATLAS_ROW_BITS) & ((1 << ATLAS_ROW_BITS) - 1);
}

// The address of a texel, counted from the `first` of a level whose frames are `width` across.
int address_of(int first, int width, ivec2 texel) {
    return first + texel.y * (in_atlas(first) ? 1 << ATLAS_ROW_BITS : width) + texel.x;
}

// A cell's frame in the level that starts at `start`.
Level level_of(Cell cell, int start, ivec2 size) {
    ivec2 frames = ivec2(cell.frame, cell.next_frame);
    // In the texel buffer, a level has only one column of frames.
    ivec2 columns = uses(SAMPLED_TEXTURES) ? frames >> 16 : ivec2(0);
    ivec2 rows = uses(SAMPLED_TEXTURES) ? frames & 0xffff : frames;
    int first = address_of(start, size.x, ivec2(columns.x, rows.x) * size);
    int next = address_of(start, size.x, ivec2(columns.y, rows.y) * size);
    return Level(first, next - first, vec2(size));
}

// The level whose texels are nearest in size to pixels, for a quad `pixels` across: its address,
// its width and height, and its index.
uvec4 mip_entry(Cell cell, vec2 pixels) {
    float top = float(int(cell.steps) - 1);
    ivec2 at = ivec2(clamp(log2(pixels) * float(LEVELS_PER_OCTAVE) + 0.5, 0.0, top));
    return mip_row(cell.mip_table + uint(at.y) * cell.steps + uint(at.x));
}

Level choose_level(Cell cell, vec2 pixels) {
    ivec4 entry = ivec4(mip_entry(cell, pixels));
    return level_of(cell, entry.x, entry.yz);
}

// The level of one texel: the frame's mean.
Level mean_level(Cell cell) {
    return level_of(cell, int(mip_row(cell.mip_table).x), ivec2(1));
}

vec4 texel_color(int address) {
    if (in_atlas(address)) {
        return texelFetch(atlas, atlas_texel(address), 0);
    }
    vec4 texel = texel_at(buffer_index(address));
    return is_mask(address) ? texel.xxxx : texel;
}

vec4 mean_color(Level level, float next_cell) {
    vec4 color = texel_color(level.first);
    if (uses(FRAME_BLENDING)) {
        color = mix(color, texel_color(level.first + level.to_next), next_cell);
    }
    return color;
}

// Filters the frame that starts at `first`. `place` is in texels from the centre of that one, and
// goes no further than the centre of the last, where what lies beyond has a weight of exactly 0.
vec4 bilinear(int first, int width, vec2 place) {
    if (in_atlas(first)) {
        // Samplers resolve 1/256 of a texel. Rounding to that first makes the sum exact, so the
        // picture does not depend on where in the atlas a texture lies.
        vec2 origin = vec2(atlas_texel(first)) + 0.5;
        return textureLod(atlas, origin + roundEven(place * 256.0) / 256.0, 0.0);
    }
    ivec2 corner = ivec2(place);
    vec2 weight = place - vec2(corner);
    int index = buffer_index(first) + corner.y * width + corner.x;
    vec4 texel = texel_at(index);
    if (is_mask(first)) {
        vec2 column = texel.xy + (texel.zw - texel.xy) * weight.y;
        return vec4(column.x + (column.y - column.x) * weight.x);
    }
    vec4 top = mix(texel, texel_at(index + 1), weight.x);
    return mix(top, mix(texel_at(index + width), texel_at(index + width + 1), weight.x), weight.y);
}

// The colour at a point of the quad, whose coordinates run from -0.5 to 0.5, right and up.
vec4 sample_level(Level level, float next_cell, vec2 point) {
    vec2 last = level.size - 1.0;
    vec2 place = clamp(point * vec2(level.size.x, -level.size.y) + 0.5 * last, vec2(0.0), last);
    vec4 color = bilinear(level.first, int(level.size.x), place);
    if (uses(FRAME_BLENDING)) {
        color = mix(color, bilinear(level.first + level.to_next, int(level.size.x), place), next_cell);
    }
    return color;
}

#endif
