#version 460
// One digit of a stable radix sort of pairs by key. Each team of threads counts the digits in its
// segment; after a scan of the counts, it walks the segment again and moves each pair to its place.
//
// On a GPU a team is a workgroup of 32, which ranks its pairs in shared memory and so assumes no
// subgroup size. On a CPU, where that is dear, a team is one thread.

#include "control.glsl"
#include "scratch.glsl"

layout(local_size_x_id = 5) in;

layout(push_constant) uniform Digit {
    uint from; // where in `pairs`
    uint to;
    uint shift;
} digit;

const uint DIGITS = 1u << DIGIT_BITS;
const bool ALONE = SORT_TEAM == 1;

shared uint cursors[DIGITS];
shared uint peers[DIGITS]; // one bit for each thread that holds the digit

uint segment;
uint segments;
uint member;

// Digits are outermost, so that one scan gives every segment its place for every digit.
uint counter(uint value) {
    return value * segments + segment;
}

// Advances the cursor of `value` for each thread that is `present`, and returns this one's place.
uint take_place(uint value, bool present) {
    if (ALONE) {
        uint place = load_count(counter(value));
        store_count(counter(value), place + uint(present));
        return place;
    }
    if (STAGE == COUNTING) {
        return atomicAdd(cursors[value], uint(present));
    }
    atomicOr(peers[value], uint(present) << member);
    barrier();
    uint same = peers[value];
    uint rank = bitCount(same & (1u << member) - 1);
    uint place = cursors[value] + rank;
    barrier();
    if (present && rank == 0) {
        cursors[value] = place + bitCount(same);
        peers[value] = 0;
    }
    barrier();
    return place;
}

void main() {
    segment = gl_GlobalInvocationID.x / SORT_TEAM;
    member = gl_GlobalInvocationID.x % SORT_TEAM;
    segments = control.sort_segments;
    // The first digit's pass leaves out the pairs that have no key.
    uint count = digit.shift == 0 ? control.dispatches[RUN_SORT].count : control.sort_kept;
    uint share = ceil_div(count, segments);
    uint first = digit.from + segment * share;
    uint end = digit.from + min((segment + 1) * share, count);
    uint to = digit.to;
    uint shift = digit.shift;

    if (STAGE == COUNTING || !ALONE) {
        for (uint value = member; value < DIGITS; value += SORT_TEAM) {
            if (ALONE) {
                store_count(counter(value), 0);
            } else {
                cursors[value] = STAGE == COUNTING ? 0 : load_count(counter(value));
                peers[value] = 0;
            }
        }
    }
    if (!ALONE) {
        barrier();
    }

    for (uint i = first; i < end; i += SORT_TEAM) {
        uvec2 pair = load_pair(min(i + member, end - 1));
        bool present = i + member < end && pair.x != NO_KEY;
        uint place = take_place(pair.x >> shift & DIGITS - 1, present);
        if (STAGE == WRITING && present) {
            store_pair(to + place, pair);
        }
    }

    if (STAGE == COUNTING && !ALONE) {
        barrier();
        for (uint value = member; value < DIGITS; value += SORT_TEAM) {
            store_count(counter(value), cursors[value]);
        }
    }
}
