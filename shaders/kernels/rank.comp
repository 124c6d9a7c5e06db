#version 460
// A whole stable sort of a few pairs in one dispatch: a subgroup counts those that precede each.

#include "group.glsl"
#include "pairs.glsl"

layout(push_constant) uniform Pairs { uint count; };

void main() {
    uint lanes = lane_count();
    uint lane = lane_number();
    uint first = gl_WorkGroupID.x * RANKS_PER_GROUP;
    for (uint i = first + gl_SubgroupID; i < min(first + RANKS_PER_GROUP, count); i += gl_NumSubgroups) {
        uvec2 pair = load_pair(i);
        uint before = 0;
        for (uint other = lane; other < count; other += lanes) {
            before += uint(precedes(uvec2(load_pair(other).x, other), uvec2(pair.x, i)));
        }
        before = subgroupAdd(before);
        if (lane == 0) {
            store_pair(before, pair);
        }
    }
}
