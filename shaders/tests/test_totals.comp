#version 460
// Totals the keys and values of some pairs; and in its WRITING phase, folds those into the first two.

#include "pairs.glsl"
#include "totals.glsl"

layout(push_constant) uniform Pairs { uint count; };

void main() {
    if (PHASE == COUNTING) {
        uint i = gl_GlobalInvocationID.x;
        uvec2 pair = i < count ? load_pair(i) : uvec2(0);
        add_to_sum(0, float(pair.x));
        add_to_sum(SUMS - 1, float(pair.y));
        raise_maximum(0, pair.x);
        raise_maximum(MAXIMA - 1, pair.y);
        return;
    }
    fold_totals();
    if (gl_LocalInvocationID.x == 0) {
        store_pair(0, uvec2(count_of(0), floatBitsToUint(sum_of(SUMS - 1))));
        store_pair(1, uvec2(maximum_of(0), maximum_of(MAXIMA - 1)));
    }
}
