// Each thread of the tile rasteriser holds a square patch of pixels in registers, and walks its
// tile's list.
//
// One list holds every material. Most of its stamps need only the COMMON_FEATURES, and are drawn by
// code that has no others. The rest are rare, and pay for themselves. The common ones are either all
// strips' segments, or all quads.
#ifndef PATCH_GLSL
#define PATCH_GLSL

#include "bins.glsl"
#include "control.glsl"
#include "group.glsl"
#include "segment.glsl"
#include "stamp.glsl"
#include "view.glsl"

layout(set = 1, binding = BIND_LISTS) uniform usamplerBuffer lists;
layout(set = 1, binding = BIND_ENTRIES) uniform usamplerBuffer entries;

layout(push_constant) uniform Walk {
    uint batch; // of a sorted list
    uint part; // this dispatch takes only every `parts`th row of workgroups, from this one
    uint parts;
} walk;

const uint PIXELS = PATCH * PATCH;
const bool HAS_RARE = COMMON_FEATURES != FEATURES;

// The shader that walks says how a pixel takes what a stamp shows there, and when to stop.
void accumulate(uint pixel, vec4 shown, Stamp stamp);
bool is_finished();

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
    uvec2 shape = group_shape();
    uvec2 in_group = uvec2(gl_LocalInvocationID.x % shape.x, gl_LocalInvocationID.x / shape.x);
    ivec2 corner = box.xy + ivec2((gl_WorkGroupID.xy * shape + in_group) * PATCH);
    bool exists = all(lessThan(corner, box.zw)) && gl_WorkGroupID.y % walk.parts == walk.part;

    ivec2 cell = exists ? (corner >> bins.shift) - bins.first_tile : ivec2(0);
    uint tile = uint(cell.y) * bins.columns + uint(cell.x);
    uint first = texelFetch(lists, int(tile)).x;
    uint end = exists ? texelFetch(lists, int(tile + bins.slabs * bins.slab_pitch)).x : first;
    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        scene[i] = raster_scene_depth(view, ivec2(view.bounds.xy) + corner + offset_of(i));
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

// Which of the 32 entries before `end`, and no earlier than `first`, touch a quadrant.
uint hits_before(uint end, uint first, uint quadrant) {
    uint hits = 0;
    for (uint entry = max(end, first + 32) - 32; entry < end; entry++) {
        hits = hits << 1 | entry_at(entry) >> quadrant & 1;
    }
    return hits;
}

// Takes the last entries before `end`, and no earlier than `first`, off the list.
Window open_window(Patch own, uint first, inout uint end, View view) {
    Window window = Window(QUADRANTS ? max(first + 128, end) - 128 : first, end, uvec4(0));
    end = window.first;
    if (QUADRANTS) {
#define HITS(word) hits_before(max(window.end, window.first + 32 * word) - 32 * word, window.first, own.quadrant)
        window.hits = uvec4(HITS(0), HITS(1), HITS(2), HITS(3));
        // Between drawing them, a CPU would wait for each stamp in turn. Here the misses overlap.
        // In larger tiles, another patch has fetched them already.
        uint seen = 0;
        for (uint entry = own.is_quadrant ? window.first + own.quadrant : window.end; entry < window.end; entry += 4) {
            seen |= load_record((entry_at(entry) >> QUADRANT_BITS) * stamp_elements(COMMON_FEATURES)).head.x;
        }
        window.end += seen & view.zero;
    }
    return window;
}

bool has_more(Window window) {
    return QUADRANTS ? window.hits != uvec4(0) : window.end > window.first;
}

uint next_sprite(inout Window window) {
    if (!QUADRANTS) {
        return entry_at(--window.end);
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
    return entry_at(window.end - 1 - back) >> QUADRANT_BITS;
}

vec2 centre_of(Patch own, uint pixel) {
    return own.first_centre + vec2(offset_of(pixel));
}

vec4 shown_at(Stamp stamp, Patch own, uint pixel, View view) {
    return stamp_at(stamp, centre_of(own, pixel), scene[pixel], view);
}

// A CPU overlaps only so much of one pixel's long chain of work with the next. So where stamps show
// masks as they are, a patch's texels are fetched first, and the compiler has shading use those.
const bool FETCHES_AHEAD = QUADRANTS
    && (COMMON_FEATURES & (STRIPS | TEXTURING | MOTION_MAPPED | SHADE_HOOK | COLOR_TEXTURES | SAMPLED_TEXTURES | IMAGES)) == 0;

// Returns 0.
float fetch_ahead(Stamp stamp, Patch own, View view) {
    uint seen = 0;
    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        seen |= touch_mask(stamp.level, point_at(stamp, centre_of(own, i)));
    }
    return uintBitsToFloat(seen & view.zero);
}

// Draws a sprite if it is common. If it is rare, returns the address of its stamp.
uint draw_common(uint sprite, Patch own, View view) {
    features_in_force = COMMON_FEATURES;
    uint elements = stamp_elements(COMMON_FEATURES);
    Element first = load_record(sprite * elements);
    uint rare = HAS_RARE && first.tail.w >= RARE ? first.tail.w - RARE : 0;
    if (rare == 0) {
        Stamp stamp = load_stamp(sprite * elements, first, elements);
        Segment segment = (COMMON_FEATURES & STRIPS) != 0 ? load_segment(sprite * elements, first) : NO_SEGMENT;
        if (uses(DETAILED)) {
            vec2 pixels = (COMMON_FEATURES & STRIPS) != 0 ? texture_pixels(segment) : stamp.pixels;
            stamp.details = load_details(load_link(sprite * elements, elements), pixels);
        }
        if (FETCHES_AHEAD) {
            stamp.color.r += fetch_ahead(stamp, own, view);
        }
        [[unroll]] for (uint i = 0; i < PIXELS; i++) {
            vec4 shown = (COMMON_FEATURES & STRIPS) != 0 ? segment_at(segment, stamp.details, centre_of(own, i), scene[i])
                : shown_at(stamp, own, i, view);
            accumulate(i, shown, stamp);
        }
    }
    features_in_force = FEATURES;
    return rare;
}

// A CPU keeps a patch in memory, and so gains by adding two plain stamps to it at a time. That is
// only where none can hide the rest, so that how they pair off cannot show.
const bool PAIRS = QUADRANTS && FEATURES == 0;

void draw_pair(inout Window window, Patch own, View view) {
    uvec2 sprites = uvec2(next_sprite(window));
    bool has_second = has_more(window);
    if (has_second) {
        sprites.y = next_sprite(window);
    }
    Stamp first = load_stamp(sprites.x, load_record(sprites.x), 1);
    Stamp second = load_stamp(sprites.y, load_record(sprites.y), 1);
    second.color *= float(has_second);
    second.color.r += fetch_ahead(first, own, view) + fetch_ahead(second, own, view);
    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        accumulate(i, shown_at(first, own, i, view), first);
        accumulate(i, shown_at(second, own, i, view), second);
    }
}

// Its code is long, so it is rolled up: that is quicker to compile, and a CPU, which runs a loop
// once even when no lane needs it, then spends little on it. Pixels are shifted in to stay in registers.
void draw_rare(uint address, Patch own, View view) {
    Stamp stamp = load_stamp(address, load_record(address), FULL_ELEMENTS);
    bool is_segment = uses(STRIPS) && links(load_link(address, FULL_ELEMENTS), STRIPS);
    Segment segment = uses(STRIPS) && is_segment ? load_segment(address, load_record(address)) : NO_SEGMENT;
    stamp.details = load_details(load_link(address, FULL_ELEMENTS), is_segment ? texture_pixels(segment) : stamp.pixels);
    vec4 shown[PIXELS];
    uint pixel = 0;
    [[dont_unroll]] do {
        [[unroll]] for (uint i = 1; i < PIXELS; i++) {
            shown[i - 1] = shown[i];
        }
        vec2 centre = centre_of(own, pixel);
        float depth = raster_scene_depth(view, ivec2(centre));
        shown[PIXELS - 1] = uses(STRIPS) && is_segment ? segment_at(segment, stamp.details, centre, depth) : stamp_at(stamp, centre, depth, view);
    } while (++pixel < PIXELS);
    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        accumulate(i, shown[i], stamp);
    }
}

// Draws the entries from `end` back to `first`, which are not none.
//
// Each loop tests at its end: a CPU runs the whole body for the round in which the test fails.
void walk_entries(Patch own, uint first, uint end, View view) {
    Window window = Window(0, 0, uvec4(0));
    uint rare;
    do {
        rare = 0;
        do {
            if (!has_more(window)) {
                window = open_window(own, first, end, view);
            }
            if (has_more(window)) {
                do {
                    if (PAIRS) {
                        draw_pair(window, own, view);
                    } else {
                        rare = draw_common(next_sprite(window), own, view);
                    }
                } while (!(HAS_RARE && subgroupAny(rare != 0)) && has_more(window) && !is_finished());
            }
        } while (!(HAS_RARE && subgroupAny(rare != 0)) && end > first && !is_finished());
        if (HAS_RARE && rare != 0) {
            draw_rare(rare, own, view);
        }
    } while (HAS_RARE && (has_more(window) || end > first) && !is_finished());
}

#endif
