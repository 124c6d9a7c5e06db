#version 460
// Gives each tile's lists their room, with one atomic for a subgroup and no scan, and asks for as
// many merges and walks as the longest needs.

#define BINS_ACCESS
#include "bins.glsl"
#include "group.glsl"

layout(set = 1, binding = BIND_LISTS, r32ui) uniform uimageBuffer lists;

void main() {
    uint tiles = bins.tiles;
    uint tile = group_number() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    uint shares = bins.shares;
    uint rows = tile < tiles ? bins.slabs * shares : 0;
    uint length = 0;
    uint longest = 0;
    for (uint row = 0; row < rows; row += shares) {
        uint count = 0;
        for (uint share = 0; share < shares; share++) {
            count += imageLoad(lists, int(cursor_of(tile, row + share, tiles))).x;
        }
        length += count;
        longest = max(longest, count);
    }

    uint together = subgroupAdd(length);
    uint fullest = subgroupMax(length);
    longest = subgroupMax(longest);
    uint start = 0;
    if (subgroupElect() && together > 0) {
        start = atomicAdd(bins.entries, together);
        // Rare, and so free of contention: the first merge and the first walk always run.
        if (takes(SORTED) && longest > ONE_MERGE) {
            atomicMax(bins.longest, longest);
            atomicMax(bins.merges[1].z, 1);
            atomicMax(bins.merges[2].z, uint(longest > THREE_MERGES));
        }
        // Batches of sorted entries must follow each other. Any others run side by side.
        if (fullest > bins.batch) {
            atomicMax(bins.walks[uint(takes(SORTED))].z, takes(SORTED) ? 1 : ceil_div(fullest, bins.batch));
        }
    }
    start = subgroupBroadcastFirst(start) + subgroupExclusiveAdd(length);

    if (tile < tiles) {
        imageStore(lists, int(tile), uvec4(start));
    }
    // Filling takes each cursor to where the next began.
    for (uint row = 0; row < rows; row++) {
        int cursor = int(cursor_of(tile, row, tiles));
        uint count = imageLoad(lists, cursor).x;
        imageStore(lists, cursor, uvec4(start));
        start += count;
    }
}
