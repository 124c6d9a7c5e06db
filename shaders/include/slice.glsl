// The tile rasteriser takes the records in slices, front to back, so that its scratch space is
// fixed. Within a slice, each sprite has one entry for each tile that its box touches.
#ifndef SLICE_GLSL
#define SLICE_GLSL

#include "control.glsl"
#include "scratch.glsl"

layout(push_constant) uniform Slice {
    uint records; // the blended ones, blanks included
    uint first_record;
    uint start; // records in front of this slice
    uint capacity; // sprites in a slice
    uint max_entries;
    uint order; // where in `pairs` the sorted records are
    uint boxes; // the sprites' boxes
    uint entries; // and the entries
    uint run; // sprites or entries for each thread
    uint group_size;
    uint batch; // which part of each tile's list to draw
    uint batch_entries;
    uint raster;
    uint max_segments;
    uint min_segment;
    uint job_columns; // the workgroups of a dispatch over all the particles
    uint job_rows;
    float pixels_per_point; // the sparsest points that are worth scattering
    float costs[9];
} slice;

uint first_row(uint sprite) {
    return sprite * (uses(LONG_SPRITES) ? LONG_SPRITE_ROWS : SHORT_SPRITE_ROWS);
}

// Tiles are 2^shift pixels across. The finest level's are one thread's patch.
uint shift_of(uint level) {
    return level + findMSB(PATCH);
}

// The first tile of a box of pixels, and how many it spans. Tiles count from pixel `origin`.
ivec4 tiles_of(ivec4 box, ivec2 origin, uint shift) {
    ivec2 first = box.xy - origin >> shift;
    return ivec4(first, (box.zw - 1 - origin >> shift) - first + 1);
}

// A sprite that is not drawn takes one entry too, so that walking the entries never has to skip.
uint entry_count(ivec4 box, ivec2 origin, uint shift) {
    ivec4 tiles = tiles_of(box, origin, shift);
    return box.z == 0 ? 1 : uint(tiles.z * tiles.w);
}

uvec2 pack_box(ivec4 box) {
    return uvec2(box.xz | box.yw << 16);
}

ivec4 unpack_box(uvec2 words) {
    return ivec4(words & 0xffff, words >> 16).xzyw;
}

#endif
