#version 460
// Visits every tile that each sprite touches. A thread takes a small sprite alone, and the last
// workgroups take a large one each.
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
void enter(uint list, uvec2 pair) {
    uint place = imageAtomicAdd(lists, int(list), 1);
    if (STAGE == WRITING) {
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
    uint first = grid.first_sprite + group_number() * group_sprites + gl_LocalInvocationID.x;
    uint end = min(first + group_sprites, grid.end_sprite);
    bool together = group_number() >= small_groups;
    if (together) {
        uint which = group_number() - small_groups;
        first = which < grid.large ? texelFetch(large, int(which)).x : 0;
        end = which < grid.large ? first + 1 : 0;
    }

    for (uint sprite = first; sprite < end; sprite += gl_WorkGroupSize.x) {
        ivec4 box = unpack_box(imageLoad(footprints, int(sprite)).xy);
        bool is_mine = box.z != 0 && is_large(box) == together;
        if (STAGE == WRITING && is_mine && !together) {
            imageStore(footprints, int(sprite), uvec4(0));
        }
        if (STAGE == MARKING) {
            box.xy = max(box.xy - splat_reach(), 0);
        }
        uvec2 pair = takes(SORTED) ? load_pair(sprite) : uvec2(0, sprite);
        uint slab = takes(SORTED) ? slab_of(pair, grid) : 0;
        ivec4 tiles = tiles_of(box, grid.shift) - ivec4(grid.first_tile, 0, 0);

        int touched = is_mine ? tiles.z * tiles.w : 0;
        int stride = together ? int(gl_WorkGroupSize.x) : 1;
        for (int k = together ? int(gl_LocalInvocationID.x) : 0; k < touched; k += stride) {
            ivec2 cell = tiles.xy + cell_of(k, tiles.z);
            uint tile = uint(cell.y) * grid.columns + uint(cell.x);
            if (STAGE == MARKING) {
                imageAtomicMax(lists, int(tile), pair.x);
            } else {
                enter(list_of(tile, slab, grid.tiles), pair);
            }
        }
    }
}
