// A texture's frames as an emitter uses them, and the level that suits a quad.
// src/compile/texture/cells.rs writes them.
#ifndef CELL_GLSL
#define CELL_GLSL

#include "address.glsl"

layout(binding = BIND_CELLS) uniform usamplerBuffer cells;
layout(binding = BIND_MIP_TABLES) uniform usamplerBuffer mip_tables;

// One frame of a texture, as one emitter uses it.
struct Cell {
    uint mip_table; // its first row in `mip_tables`
    uint steps; // along each side of that square table
    ivec4 origins; // of the texture's parts: in the half atlas, the byte atlas, an image and the buffer
    ivec2 frames; // this one and the next
    int columns; // of frames in a level, outside the buffer
    vec4 extent; // the least and greatest corners of what is not clear, in the quad's coordinates
    float radius; // of the disc about its centre that holds the same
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
    ivec4 images = ivec4(texelFetch(cells, row + 4));
    return Cell(
        mips.x >> MIP_STEP_BITS, mips.x & (1 << MIP_STEP_BITS) - 1, ivec4(images.xyz, mips.y), ivec2(mips.zw), images.w,
        extent, uintBitsToFloat(cutout.w), edges.x, edges.y, edges.zw, cutout.xy, uintBitsToFloat(cutout.z));
}

uvec4 mip_row(uint row) {
    return texelFetch(mip_tables, int(row));
}

// Sixteen bytes that say how its frame's alphas are spread. See src/compile/texture/quantiles.rs.
uvec4 quantiles_of(Cell cell) {
    return mip_row(cell.mip_table + cell.steps * cell.steps + uint(cell.frames.x));
}

// One size of a frame.
struct Level {
    int first; // the address of its first texel
    int to_next; // from there to the following frame's
    vec2 size;
};

// A cell's frame in the level that lies at `start` within its part of the texture.
Level level_of(Cell cell, int start, ivec2 size) {
    ivec2 offsets = cell.frames * size.x * size.y;
    int origin = is_8_bit(start) ? 2 * cell.origins.w : cell.origins.w;
    if (!in_buffer(start)) {
        ivec2 rows = ivec2((vec2(cell.frames) + 0.5) / float(cell.columns));
        offsets = (rows * size.y << COLUMN_BITS) + (cell.frames - rows * cell.columns) * size.x;
        origin = in_image(start) ? cell.origins.z : is_8_bit(start) ? cell.origins.y : cell.origins.x;
    }
    return Level(start + origin + offsets.x, offsets.y - offsets.x, vec2(size));
}

// The level whose texels are nearest in size to pixels, for a quad `pixels` across: where it starts,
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

#endif
