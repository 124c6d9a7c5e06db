#version 460
// A digit's pass for a GPU: a workgroup takes a segment, a part at a time. It ranks the part's pairs
// by ballots, and orders them in shared memory, so that neighbouring lanes write neighbouring pairs.

#include "digit.glsl"
#include "prefix.glsl"

shared uint seen[SORT_SUBGROUPS * DIGITS]; // how often each subgroup has met each digit in this part
shared uint cursors[DIGITS]; // where each digit's next pair goes
shared uint moves[DIGITS]; // from a place in `ordered` to one in the output
shared uvec2 ordered[MAX_GROUP_SIZE * SORT_ITEMS];

uint digit_of(uvec2 pair) {
    return pair.x >> digit.shift & DIGITS - 1;
}

void count(uint segment, uint first, uint end) {
    for (uint value = gl_LocalInvocationID.x; value < DIGITS; value += gl_WorkGroupSize.x) {
        cursors[value] = 0;
    }
    barrier();
    for (uint i = first + gl_LocalInvocationID.x; i < end; i += gl_WorkGroupSize.x) {
        uvec2 pair = load_pair(i);
        atomicAdd(cursors[digit_of(pair)], uint(pair.x != NO_KEY));
    }
    barrier();
    for (uint value = gl_LocalInvocationID.x; value < DIGITS; value += gl_WorkGroupSize.x) {
        store_count(counter(value, segment), cursors[value]);
    }
}

// How many pairs with this one's digit the subgroup has met before it.
uint rank_in_subgroup(uvec2 pair) {
    uint value = digit_of(pair);
    uvec4 peers = subgroupBallot(pair.x != NO_KEY);
    [[unroll]] for (uint bit = 0; bit < DIGIT_BITS; bit++) {
        bool set = (value >> bit & 1) != 0;
        peers &= subgroupBallot(set) ^ (set ? 0 : ~0u);
    }
    uint rank = subgroupBallotExclusiveBitCount(peers);
    uint earlier = 0;
    if (pair.x != NO_KEY && rank == 0) {
        earlier = atomicAdd(seen[gl_SubgroupID * DIGITS + value], subgroupBallotBitCount(peers));
    }
    subgroupBarrier(); // The next call's atomics come after this one's.
    return subgroupShuffle(earlier, pair.x != NO_KEY ? subgroupBallotFindLSB(peers) : 0) + rank;
}

// Turns `seen` into places in `ordered`, advances the cursors, and returns the part's length.
uint place_digits(uint rank, uint subgroups) {
    uint length = 0;
    for (uint value = rank; value < DIGITS; value += gl_WorkGroupSize.x) {
        uint met = 0;
        for (uint subgroup = 0; subgroup < subgroups; subgroup++) {
            met += seen[subgroup * DIGITS + value];
        }
        uint total;
        uint place = length + sum_before(met, total);
        length += total;
        moves[value] = cursors[value] - place;
        cursors[value] += met;
        for (uint subgroup = 0; subgroup < subgroups; subgroup++) {
            uint here = seen[subgroup * DIGITS + value];
            seen[subgroup * DIGITS + value] = place;
            place += here;
        }
    }
    return length;
}

void write(uint segment, uint first, uint end) {
    uint rank = thread_rank();
    uint kept = 0;
    for (uint value = rank; value < DIGITS; value += gl_WorkGroupSize.x) {
        uint total;
        uint start = kept + sum_before(load_count(total_counter(value)), total);
        cursors[value] = start + load_count(counter(value, segment));
        kept += total;
    }
    if (digit.shift == 0 && segment == 0 && rank == 0) {
        store_count(kept_counter(), kept);
    }

    // Each subgroup holds a run of the part, so the order of subgroups, items and lanes is the input's.
    // Any for which `seen` has no row stand by.
    uint subgroups = min(gl_NumSubgroups, SORT_SUBGROUPS);
    uint lanes = lane_count();
    uint own = gl_SubgroupID * SORT_ITEMS * lanes + lane_number();
    for (uint part = first; part < end; part += subgroups * SORT_ITEMS * lanes) {
        for (uint i = rank; i < subgroups * DIGITS; i += gl_WorkGroupSize.x) {
            seen[i] = 0;
        }
        barrier();
        uvec2 pairs[SORT_ITEMS];
        uint ranks[SORT_ITEMS];
        [[unroll]] for (uint item = 0; item < SORT_ITEMS; item++) {
            uint i = part + own + item * lanes;
            pairs[item] = i < end && gl_SubgroupID < subgroups ? load_pair(i) : uvec2(NO_KEY);
        }
        [[unroll]] for (uint item = 0; item < SORT_ITEMS; item++) {
            ranks[item] = rank_in_subgroup(pairs[item]);
        }
        barrier();
        uint length = place_digits(rank, subgroups);
        barrier();
        [[unroll]] for (uint item = 0; item < SORT_ITEMS; item++) {
            if (pairs[item].x != NO_KEY) {
                ordered[seen[gl_SubgroupID * DIGITS + digit_of(pairs[item])] + ranks[item]] = pairs[item];
            }
        }
        barrier();
        for (uint i = rank; i < length; i += gl_WorkGroupSize.x) {
            store_pair(moves[digit_of(ordered[i])] + i, ordered[i]);
        }
    }
}

void main() {
    uint first, end;
    find_segment(gl_WorkGroupID.x, first, end);
    if (PHASE == COUNTING) {
        count(gl_WorkGroupID.x, first, end);
    } else {
        write(gl_WorkGroupID.x, first, end);
    }
}
