// Each thread of the tile rasteriser holds a square patch of pixels in registers.
#ifndef PATCH_GLSL
#define PATCH_GLSL

#include "bins.glsl"
#include "control.glsl"
#include "stamp.glsl"
#include "view.glsl"

layout(local_size_x_id = 5) in;

layout(set = 1, binding = BIND_LISTS) uniform usamplerBuffer lists;
layout(set = 1, binding = BIND_ENTRIES) uniform usamplerBuffer entries;

layout(push_constant) uniform Walk {
    uint batch; // of a sorted list
    uint part; // this dispatch takes only every `parts`th row of workgroups, from this one
    uint parts;
} walk;

const uint PIXELS = PATCH * PATCH;

struct Patch {
    bool exists;
    ivec2 corner; // from the view's
    vec2 first_centre; // of a pixel, in the target
    uint quadrant; // of its tile
    bool is_quadrant; // whether it is the whole of that
    uint first; // its tile's entries
    uint end;
};

float scene[PIXELS];

ivec2 offset_of(uint pixel) {
    return ivec2(pixel % PATCH, pixel / PATCH);
}

Patch own_patch(View view) {
    ivec4 box = control.listed;
    uint side = uint(sqrt(float(gl_WorkGroupSize.x)) + 0.5);
    uvec2 in_group = uvec2(gl_LocalInvocationID.x % side, gl_LocalInvocationID.x / side);
    ivec2 corner = box.xy + ivec2((gl_WorkGroupID.xy * side + in_group) * PATCH);
    bool exists = all(lessThan(corner, box.zw)) && gl_WorkGroupID.y % walk.parts == walk.part;

    ivec2 cell = exists ? (corner >> bins.shift) - bins.first_tile : ivec2(0);
    uint tile = uint(cell.y) * bins.columns + uint(cell.x);
    uint first = texelFetch(lists, int(tile)).x;
    uint end = exists ? texelFetch(lists, int(list_of(tile, bins.slabs - 1, bins.tiles))).x : first;
    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        scene[i] = layer_scene_depth(view, ivec2(view.bounds.xy) + corner + offset_of(i));
    }
    ivec2 halves = corner >> bins.shift - 1 & 1;
    return Patch(
        exists, corner, view.bounds.xy + vec2(corner) + 0.5, uint(halves.x + 2 * halves.y),
        1 << bins.shift == 2 * PATCH, first, end);
}

uint entry_at(uint index) {
    uvec2 entry = texelFetch(entries, int(index)).xy;
    return takes(SORTED) ? entry.y : entry.x;
}

// A run of a tile's entries, which is walked from its end, where the nearest are.
struct Window {
    uint first;
    uint end;
    uvec4 hits; // with QUADRANTS, a bit for each entry from the end that is left for this patch
};

// Takes the last entries before `end`, and no earlier than `first`, off the list.
Window open_window(Patch own, uint first, inout uint end, View view) {
    Window window = Window(QUADRANTS ? max(first + 128, end) - 128 : first, end, uvec4(0));
    end = window.first;
    if (QUADRANTS) {
        [[unroll]] for (uint word = 0; word < 4; word++) {
            uint top = max(window.end, window.first + 32 * word) - 32 * word;
            for (uint entry = max(top, window.first + 32) - 32; entry < top; entry++) {
                window.hits[word] = window.hits[word] << 1 | entry_at(entry) >> own.quadrant & 1;
            }
        }
        // Between drawing them, a CPU would wait for each stamp in turn. Here the misses overlap.
        // In larger tiles, another patch has fetched them already.
        uint seen = 0;
        for (uint entry = own.is_quadrant ? window.first + own.quadrant : window.end; entry < window.end; entry += 4) {
            seen |= load_record((entry_at(entry) >> QUADRANT_BITS) * STAMP_ELEMENTS).head.x;
        }
        window.end += seen & view.zero;
    }
    return window;
}

bool has_more(Window window) {
    return QUADRANTS ? window.hits != uvec4(0) : window.end > window.first;
}

Stamp next_stamp(inout Window window) {
    if (!QUADRANTS) {
        return load_stamp(entry_at(--window.end));
    }
    [[unroll]] for (uint word = 1; word < 4; word++) {
        bool is_spent = window.hits.x == 0;
        window.hits = is_spent ? uvec4(window.hits.yzw, 0) : window.hits;
        window.end -= is_spent ? 32 : 0;
    }
    // The lowest bit's number, from its exponent as a float: findLSB would go lane by lane.
    uint lowest = window.hits.x & -window.hits.x;
    uint back = (floatBitsToUint(float(int(lowest))) >> 23 & 255) - 127;
    window.hits.x ^= lowest;
    return load_stamp(entry_at(window.end - 1 - back) >> QUADRANT_BITS);
}

vec4 stamp_in_patch(Stamp stamp, Patch own, uint pixel, View view) {
    return stamp_at(stamp, own.first_centre + vec2(offset_of(pixel)), scene[pixel], view);
}

#endif
