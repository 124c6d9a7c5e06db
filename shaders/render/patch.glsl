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

const uint PIXELS = PATCH * PATCH;

struct Patch {
    bool exists;
    ivec2 corner; // from the view's
    vec2 first_centre; // of a pixel, in the target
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
    bool exists = all(lessThan(corner, box.zw));

    ivec2 cell = exists ? (corner >> bins.shift) - bins.first_tile : ivec2(0);
    uint tile = uint(cell.y) * bins.columns + uint(cell.x);
    uint first = texelFetch(lists, int(tile)).x;
    uint end = exists ? texelFetch(lists, int(list_of(tile, bins.slabs - 1, bins.tiles))).x : first;
    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        scene[i] = layer_scene_depth(view, ivec2(view.bounds.xy) + corner + offset_of(i));
    }
    return Patch(exists, corner, view.bounds.xy + vec2(corner) + 0.5, first, end);
}

vec4 stamp_in_patch(Stamp stamp, Patch own, uint pixel, View view) {
    return stamp_at(stamp, own.first_centre + vec2(offset_of(pixel)), scene[pixel], view);
}

#endif
