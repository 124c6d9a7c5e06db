#version 460
// Brings like keys together, for a CPU's caches: a thread sorts a run of pairs by their lowest digit.

#include "counts.glsl"
#include "group.glsl"
#include "pairs.glsl"

layout(push_constant) uniform Pairs { uint count; };

// Steps this thread's counter of a digit, and returns what that held.
uint advance(uint key) {
    uint counter = gl_GlobalInvocationID.x * DIGITS + key % DIGITS;
    uint before = load_count(counter);
    store_count(counter, before + 1);
    return before;
}

void main() {
    uint first = gl_GlobalInvocationID.x * CLUSTER_RUN;
    uint end = min(first + CLUSTER_RUN, count);
    uint counters = gl_GlobalInvocationID.x * DIGITS;
    for (uint digit = 0; digit < DIGITS; digit++) {
        store_count(counters + digit, 0);
    }
    for (uint i = first; i < end; i++) {
        advance(load_pair(i).x);
    }
    for (uint digit = 0, start = first; digit < DIGITS; digit++) {
        uint length = load_count(counters + digit);
        store_count(counters + digit, start);
        start += length;
    }
    for (uint i = first; i < end; i++) {
        uvec2 pair = load_pair(i);
        store_pair(advance(pair.x), pair);
    }
}
