#version 460
// A digit's pass for a CPU, where barriers and shared memory are dear: a thread takes a segment.

#include "digit.glsl"
#include "group.glsl"

void main() {
    uint segment = gl_GlobalInvocationID.x;
    uint segments = digit.segments;
    uint shift = digit.shift;
    uint first, end;
    find_segment(segment, first, end);

    uint start = 0;
    for (uint value = 0; value < DIGITS; value++) {
        uint own = counter(value, segment);
        store_count(own, PHASE == COUNTING ? 0 : start + load_count(own));
        start += load_count(total_counter(value));
    }
    if (PHASE == WRITING && shift == 0 && segment == 0) {
        store_count(kept_counter(), start);
    }

    for (uint i = first; i < end; i++) {
        uvec2 pair = load_pair(i);
        uint own = (pair.x >> shift & DIGITS - 1) * segments + segment;
        uint place = load_count(own);
        store_count(own, place + uint(pair.x != NO_KEY));
        if (PHASE == WRITING && pair.x != NO_KEY) {
            store_pair(place, pair);
        }
    }
}
