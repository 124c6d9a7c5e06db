#version 460
// Draws a slice into the layer. Each thread holds a patch of pixels in registers, and walks its
// tile's sprites from front to back until nothing more can show through.

#include "slice.glsl"
#include "sprite.glsl"
#include "view.glsl"

layout(local_size_x_id = 5) in;

layout(binding = BIND_SPRITE_TEXELS) uniform usamplerBuffer sprites;
layout(binding = BIND_LAYER, rgba32f) uniform image2D layer;

const uint PIXELS = PATCH * PATCH;

// A patch is finished when the brightest sprite could add no more than this through what is left.
const float HIDDEN = 1.0 / 1024.0;

vec3 light[PIXELS];
float clear[PIXELS]; // the share of what lies behind that still shows
float scene[PIXELS];

ivec2 offset_of(uint pixel) {
    return ivec2(pixel % PATCH, pixel / PATCH);
}

uvec4 sprite_row(uint sprite, uint row) {
    return texelFetch(sprites, int(first_row(sprite) + row));
}

// The first of the sorted entries whose tile is not before `tile`.
uint first_entry(uint tile, uint first, uint end) {
    while (first < end) {
        uint middle = (first + end) / 2;
        if (load_pair(middle).x < tile) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

// Lays a sprite, as setup.comp stored it, under what the patch at `corner` already holds.
void draw(uint sprite, vec2 corner, vec2 depth_range) {
    vec4 s = uintBitsToFloat(sprite_row(sprite, 0));
    vec4 t = uintBitsToFloat(sprite_row(sprite, 1));
    vec4 color = uintBitsToFloat(sprite_row(sprite, 2));
    uvec4 frame = sprite_row(sprite, 3);
    uvec4 extra = uses(LONG_SPRITES) ? sprite_row(sprite, 4) : uvec4(0);
    vec4 q = uses(TILTED) ? uintBitsToFloat(sprite_row(sprite, 5)) : vec4(0.0);
    Level level = Level(int(frame.x), int(extra.x), uintBitsToFloat(frame.yz));
    float next_cell = uintBitsToFloat(extra.y);
    float hardness = uintBitsToFloat(extra.z);
    vec3 depths = vec3(uintBitsToFloat(uvec2(frame.w, extra.w)), q.w);

    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        vec3 pixel = vec3(corner + vec2(offset_of(i)), 1.0);
        // Where edges run along the screen's, the work for each column and row is done once.
        vec2 point = uses(SLANTED) ? pixel * mat2x3(s.xyz, t.xyz) : vec2(s.x, t.y) * pixel.xy + vec2(s.z, t.z);
        float depth = depths.x;
        float weight = uses(OCCLUDING) ? clear[i] : 1.0;
        if (uses(TILTED)) {
            float divisor = dot(q.xyz, pixel);
            point = divisor == 0.0 ? vec2(2.0) : clamp(point / divisor, -2.0, 2.0);
            depth += dot(depths.yz, point);
            weight *= float(depth >= depth_range.x && depth <= depth_range.y);
        }
        if (uses(SCENE_DEPTH)) {
            weight *= depth_fade(depth, scene[i], hardness);
        }
        vec4 added = shade(level, next_cell, vec2(s.w, t.w), point) * weight * color;
        light[i] += added.rgb;
        clear[i] -= uses(OCCLUDING) ? added.a : 0.0;
    }
}

bool is_hidden(float limit) {
    float most = 0.0;
    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        most = max(most, clear[i]);
    }
    return uses(OCCLUDING) && most < limit;
}

void main() {
    View view = the_view;
    ivec4 box = box_of(control.records);
    uint side = uint(sqrt(float(gl_WorkGroupSize.x)) + 0.5);
    uvec2 in_group = uvec2(gl_LocalInvocationID.x % side, gl_LocalInvocationID.x / side);
    ivec2 from_box = ivec2((gl_WorkGroupID.xy * side + in_group) * PATCH);
    ivec2 corner = box.xy + from_box;
    if (any(greaterThanEqual(corner, box.zw))) {
        return;
    }

    uint shift = control.tile_shift;
    uint tile = uint((from_box.y >> shift) * tiles_of(box, box.xy, shift).z + (from_box.x >> shift));
    uint entries_end = slice.entries + control.sort_kept;
    uint entry = first_entry(tile, slice.entries, entries_end) + slice.batch * slice.batch_entries;
    uint batch_end = entry + slice.batch_entries;
    uvec2 next = entry < entries_end ? load_pair(entry) : uvec2(NO_KEY);
    bool fresh = slice.start == 0 && slice.batch == 0;
    if (!fresh && next.x != tile) {
        return;
    }

    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        ivec2 pixel = corner + offset_of(i);
        vec4 held = fresh ? vec4(0.0, 0.0, 0.0, 1.0) : imageLoad(layer, pixel);
        light[i] = held.rgb;
        clear[i] = held.a;
        scene[i] = layer_scene_depth(view, pixel);
    }

    float limit = HIDDEN / max(uintBitsToFloat(control.brightest), 1.0);
    bool more = next.x == tile && !is_hidden(limit);
    while (more && entry < batch_end) {
        draw(next.y, vec2(corner) + 0.5, vec2(view.near, view.far));
        next = load_pair(min(++entry, entries_end - 1));
        more = entry < entries_end && next.x == tile && !is_hidden(limit);
    }
    if (more) {
        atomicOr(control.dispatches[RUN_TILES + slice.batch + 1].groups.z, 1);
    }

    // What is hidden hides the host's scene too, however bright that is.
    bool hidden = is_hidden(limit);
    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        imageStore(layer, corner + offset_of(i), vec4(light[i], hidden ? 0.0 : clear[i]));
    }
}
