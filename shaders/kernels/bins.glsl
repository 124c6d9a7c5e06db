// Lists of the sprites that touch each tile of the view. Pixels count from the view's corner.
//
// bin.comp counts each list, reserve.comp gives it room, bin.comp fills it in no order, and
// merge.comp sorts it. Where order matters, a tile has a list for each slab of depth, far to near
// and end to end, so that each is short and no sort of all the sprites is needed.
#ifndef BINS_GLSL
#define BINS_GLSL

#include "types.glsl"
#include "variant.glsl"

#ifndef BINS_ACCESS
#define BINS_ACCESS readonly
#endif
layout(set = 1, binding = BIND_BINS, std430) BINS_ACCESS buffer BinsBlock { Bins bins; };

uvec2 pack_box(ivec4 box) {
    return uvec2(box.xz | box.yw << 16);
}

ivec4 unpack_box(uvec2 words) {
    return ivec4(words & 0x7fff, words >> 16 & 0x7fff).xzyw;
}

// A sprite's footprint is an octagon: its box of pixels, less a `chamfer` of so many at each corner.
// That takes the top bit of each coordinate, in 32nds of the shorter edge. A sprite that is not to
// be listed has 0.
uvec2 pack_footprint(ivec4 box, float chamfer) {
    int share = clamp(int(32.0 * chamfer / float(min(box.z - box.x, box.w - box.y))), 0, 15);
    return pack_box(box | (ivec4(share) >> ivec4(0, 1, 2, 3) & 1) << 15);
}

int chamfer_of(uvec2 words, ivec4 box) {
    uint share = words.x >> 15 & 1 | words.x >> 30 & 2 | words.y >> 13 & 4 | words.y >> 28 & 8;
    return int(share) * min(box.z - box.x, box.w - box.y) >> 5;
}

bool is_large(ivec4 box) {
    return max(box.z - box.x, box.w - box.y) > int(LARGE_EDGE);
}

// The most pixels by which a splat's box goes on past its first.
int splat_reach() {
    return max(int(SPLAT_EDGE), 2) - 1;
}

// The first tile of a box, and how many it spans each way.
ivec4 tiles_of(ivec4 box, uint shift) {
    ivec2 first = box.xy >> shift;
    return ivec4(first, (box.zw - 1 >> shift) - first + 1);
}

// The column and row of the `k`th cell of a grid. It is exact for grids that fit a view, and unlike
// an integer division it runs in every lane at once.
ivec2 cell_of(int k, int columns) {
    int row = int((float(k) + 0.5) / float(columns));
    return ivec2(k - row * columns, row);
}

// An entry names its sprite, and with QUADRANTS also has a bit for each that the sprite touches.
const uint QUADRANT_BITS = QUADRANTS ? 4 : 0;

// How far into a box the square of 2^shift pixels at `cell` reaches along each axis, from the nearer
// edge. It is far below 0 where the square lies outside.
ivec2 depth_in(ivec4 box, ivec2 cell, uint shift) {
    ivec2 depth = min((cell + 1 << shift) - box.xy, box.zw - (cell << shift)) - 1;
    return mix(depth, ivec2(-0x10000), lessThan(depth, ivec2(0)));
}

// Which quadrants of `tile` a footprint touches; without QUADRANTS, whether it touches the tile.
uint quadrants_of(ivec4 box, int chamfer, ivec2 tile, uint shift) {
    if (!QUADRANTS) {
        ivec2 depth = depth_in(box, tile, shift);
        return uint(depth.x + depth.y >= chamfer);
    }
    ivec4 depths = ivec4(depth_in(box, 2 * tile, shift - 1), depth_in(box, 2 * tile + 1, shift - 1));
    uvec4 touches = uvec4(greaterThanEqual(depths.xzxz + depths.yyww, ivec4(chamfer)));
    return touches.x | touches.y << 1 | touches.z << 2 | touches.w << 3;
}

// How many large sprites a workgroup bins. Even if each touches every tile, it stays within
// lavapipe's limit on loops.
uint large_per_group(Bins grid) {
    return clamp(MAX_TILES / max(grid.tiles, 1), 1, grid.thread_items);
}

// The table of lists has a column for each tile. A list is named by the cell that holds where it
// starts. Below that, each share of the workgroups has a cursor of its own, so that distant ones do not
// contend. A full list's last cursor is its end, and so the start of the next slab's.
uint cursor_of(uint list, uint share, uint tiles) {
    return list + (share + 1) * tiles;
}

#endif
