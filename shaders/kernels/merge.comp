#version 460
// One pass of a merge sort of every list at once. Each entry finds its own place among its list's
// neighbouring runs, by counting what precedes it in each, so a long list is shared among as many
// threads as it has entries. In the first pass a run is one entry; for short
// lists, that is all.

#include "bins.glsl"
#include "group.glsl"
#include "pairs.glsl"

layout(set = 1, binding = BIND_LISTS) uniform usamplerBuffer lists;
layout(set = 1, binding = BIND_ENTRIES) uniform usamplerBuffer entries;

layout(push_constant) uniform Merge {
    uint pass;
    uint passes; // the most that will run
} merge;

// How many runs become one in each pass: the least that sorts the longest list.
uint fan_in() {
    uint passes = min(bins.longest > THREE_MERGES ? 5 : bins.longest > ONE_MERGE ? 3 : 1, merge.passes);
    float root = pow(float(max(bins.longest, ONE_MERGE)), 1.0 / float(passes));
    return uint(ceil(root * 1.001));
}

// How many pairs of the sorted run from `first` to `end` precede `pair`.
uint count_before(uvec2 pair, uint first, uint end) {
    if (!RESUMES) {
        return uint(precedes(load_pair(first), pair));
    }
    uint low = first;
    while (low < end) {
        uint middle = (low + end) / 2;
        if (precedes(load_pair(middle), pair)) {
            low = middle + 1;
        } else {
            end = middle;
        }
    }
    return low - first;
}

void main() {
    uint slab_pitch = bins.slab_pitch;
    uint ways = fan_in();
    uint run = 1;
    for (uint pass = 0; RESUMES && pass < merge.pass; pass++) {
        run *= ways;
    }
    uint merged = run * ways;
    uint group_entries = bins.thread_items * gl_WorkGroupSize.x;
    uint own = group_number() * group_entries + gl_LocalInvocationID.x;

    for (uint i = own, last = min(own + group_entries, bins.entries); i < last; i += gl_WorkGroupSize.x) {
        uint list = texelFetch(entries, int(i)).x;
        uint first = texelFetch(lists, int(list)).x;
        uint end = texelFetch(lists, int(list + slab_pitch)).x;
        // A float's quotient runs in every lane at once, and is near enough to be put right.
        int runs = int(float(int(i - first)) / float(int(merged)));
        runs += int(first + (runs + 1) * merged <= i) - int(first + runs * merged > i);
        first += runs * merged;
        end = min(first + merged, end);

        uvec2 pair = load_pair(i);
        uint place = first;
        for (; first < end; first += run) {
            place += count_before(pair, first, min(first + run, end));
        }
        store_pair(place, pair);
    }
}
