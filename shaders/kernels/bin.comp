#version 460
// Visits every tile that each sprite touches. A thread takes a small sprite alone, and the last
// workgroups take the large ones together.
//
// COUNTING counts the entries of each list. WRITING fills the lists, and clears the small footprints
// for the next frame; a large one is found only through `large`, so it may stay. MARKING keeps just
// the nearest key that a splat which starts in each tile could meet.

#include "bins.glsl"
#include "group.glsl"
#include "pairs.glsl"

layout(set = 1, binding = BIND_FOOTPRINTS, rg32ui) uniform uimageBuffer footprints;
layout(set = 1, binding = BIND_LARGE) uniform usamplerBuffer large;
layout(set = 1, binding = BIND_LISTS, r32ui) uniform uimageBuffer lists;
layout(set = 1, binding = BIND_ENTRIES, r32ui) writeonly uniform uimageBuffer entries;

// It never falls as pairs rise. The value's share spreads sprites that all lie at one depth.
uint slab_of(uvec2 pair, Bins grid) {
    float key = float(pair.x - grid.first_key) + min(float(int(pair.y)) * grid.keys_per_sprite, 0.5);
    return uint(int(min(key * grid.slabs_per_key, float(int(grid.slabs) - 1))));
}

// A sorted entry is a pair, and the list that holds it. Any other is just its sprite.
void enter(uint list, uint share, uvec2 pair, Bins grid) {
    uint cursor = cursor_of(list, share, grid.tiles);
    // A CPU takes atomics one at a time, cache miss and all. Plain reads miss together.
    cursor += QUADRANTS && takes(SORTED) ? imageLoad(lists, int(cursor)).x & grid.zero : 0;
    uint place = imageAtomicAdd(lists, int(cursor), 1);
    if (PHASE == WRITING) {
        imageStore(entries, int(place), uvec4(takes(SORTED) ? list : pair.y));
        if (takes(SORTED)) {
            store_pair(place, pair);
        }
    }
}

void main() {
    Bins grid = bins;
    uint group_sprites = grid.thread_items * gl_WorkGroupSize.x;
    uint small_groups = ceil_div(grid.end_sprite - grid.first_sprite, group_sprites);
    uint share = gl_WorkGroupID.x * grid.shares / gl_NumWorkGroups.x;
    bool together = group_number() >= small_groups;
    uint first = together ? (group_number() - small_groups) * large_per_group(grid)
        : grid.first_sprite + group_number() * group_sprites + gl_LocalInvocationID.x;
    uint end = together ? min(first + large_per_group(grid), grid.large) : min(first + group_sprites, grid.end_sprite);

    for (uint i = first; i < end; i += together ? 1 : gl_WorkGroupSize.x) {
        uint sprite = together ? texelFetch(large, int(i)).x : i;
        uvec2 footprint = imageLoad(footprints, int(sprite)).xy;
        ivec4 box = unpack_box(footprint);
        int chamfer = chamfer_of(footprint, box);
        bool is_mine = box.z != 0 && is_large(box) == together;
        if (PHASE == WRITING && is_mine && !together) {
            imageStore(footprints, int(sprite), uvec4(0));
        }
        if (PHASE == MARKING) {
            box.xy = max(box.xy - splat_reach(), 0);
        }
        uvec2 pair = takes(SORTED) ? load_pair(sprite) : uvec2(0, sprite);
        uint slab = takes(SORTED) ? slab_of(pair, grid) : 0;
        ivec4 tiles = tiles_of(box, grid.shift);

        int touched = is_mine ? tiles.z * tiles.w : 0;
        int stride = together ? int(gl_WorkGroupSize.x) : 1;
        for (int k = together ? int(gl_LocalInvocationID.x) : 0; k < touched; k += stride) {
            ivec2 cell = tiles.xy + cell_of(k, tiles.z);
            uint tile = uint(cell.y - grid.first_tile.y) * grid.columns + uint(cell.x - grid.first_tile.x);
            uint quadrants = quadrants_of(box, chamfer, cell, grid.shift);
            if (PHASE == MARKING) {
                imageAtomicMax(lists, int(tile), pair.x);
            } else if (quadrants != 0) {
                uint value = QUADRANTS ? pair.y << QUADRANT_BITS | quadrants : pair.y;
                enter(tile + slab * grid.slab_pitch, share, uvec2(pair.x, value), grid);
            }
        }
    }
}
