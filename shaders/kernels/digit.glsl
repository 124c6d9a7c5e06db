// One digit of a stable radix sort. The pairs are cut into segments. COUNTING counts each one's
// digits, scan.comp sums those counts, and WRITING moves every pair to its place.
#ifndef DIGIT_GLSL
#define DIGIT_GLSL

#include "counts.glsl"
#include "pairs.glsl"
#include "variant.glsl"

layout(push_constant) uniform Digit {
    uint pairs;
    uint segments;
    uint shift;
} digit;

// Where in `counts` these are: a segment's count of a digit, the digit's total, and how many pairs
// have a key. The first digit's pass leaves out those that have none.
uint counter(uint value, uint segment) {
    return value * digit.segments + segment;
}

uint total_counter(uint value) {
    return counter(DIGITS, value);
}

uint kept_counter() {
    return total_counter(DIGITS);
}

void find_segment(uint segment, out uint first, out uint end) {
    uint pairs = digit.shift == 0 ? digit.pairs : load_count(kept_counter());
    uint share = ceil_div(pairs, digit.segments);
    first = min(segment * share, pairs);
    end = min(first + share, pairs);
}

#endif
