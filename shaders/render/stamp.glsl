// A sprite made ready for the compute rasteriser: what it takes to shade any pixel of it.
#ifndef STAMP_GLSL
#define STAMP_GLSL

#include "sprite.glsl"

// The point of the quad at pixel p is (s*p, t*p) / q*p, and unless it is tilted q*p is 1.
struct Stamp {
    vec3 s;
    vec3 t;
    vec3 q;
    vec2 pixels;
    vec3 depth;
    vec4 color;
    Level level;
    float next_cell;
    float hardness;
    Details details;
};

// Inverts the sprite's projection.
Stamp stamp_of(Sprite sprite, Level level, float next_cell, float hardness) {
    vec3 s = cross(sprite.up.xyw, sprite.centre.xyw);
    vec3 t = cross(sprite.centre.xyw, sprite.right.xyw);
    vec3 q = cross(sprite.right.xyw, sprite.up.xyw);
    if (!uses(TILTED)) {
        s /= q.z;
        t /= q.z;
        q = vec3(0.0, 0.0, 1.0);
    }
    return Stamp(s, t, q, sprite.pixels, sprite.depth, sprite.color, level, next_cell, hardness, NO_DETAILS);
}

// The point of a stamp's quad at a pixel's centre.
vec2 point_at(Stamp stamp, vec2 centre) {
    vec3 pixel = vec3(centre, 1.0);
    // Where edges run along the screen's, a patch does the work for each column and row once.
    vec2 point = uses(SLANTED) ? pixel * mat2x3(stamp.s, stamp.t)
        : vec2(stamp.s.x, stamp.t.y) * centre + vec2(stamp.s.z, stamp.t.z);
    float divisor = dot(stamp.q, pixel);
    return !uses(TILTED) ? point : divisor == 0.0 ? vec2(2.0) : clamp(point / divisor, -2.0, 2.0);
}

// What a stamp's colour is multiplied by there, in front of a scene at depth `scene`.
vec4 stamp_at(Stamp stamp, vec2 centre, float scene, View view) {
    vec2 point = point_at(stamp, centre);
    float depth = stamp.depth.x;
    float weight = 1.0;
    if (uses(TILTED)) {
        depth += dot(stamp.depth.yz, point);
        weight = float(depth >= view.near && depth <= view.far);
    }
    if (takes(SCENE_DEPTH)) {
        weight *= depth_fade(depth, scene, stamp.hardness);
    }
    return shade(stamp.level, stamp.next_cell, stamp.details, stamp.pixels, point) * weight;
}

// The elements in which a stamp with these features is stored. One with fewer may take as many.
uint stamp_elements(uint features) {
    return (features & FULL_STAMPS) != 0 ? FULL_ELEMENTS : (features & LONG_STAMPS) != 0 ? 2 : 1;
}

// A rare stamp is stored in full, elsewhere. Its address and this bit take the place of its size.
const uint RARE = 0x80000000u;

// The shortest keeps its edges as half floats, in these units of pixels.
const float EDGE_UNIT = 256.0;

// For storing in so many `elements`, with the link to its details.
Element[FULL_ELEMENTS] pack_stamp(Stamp stamp, uint elements, uint link) {
    uvec2 size = uvec2(ivec2(stamp.level.size));
    uvec4 paint = uvec4(pack_color(stamp.color), stamp.level.first, size.x | size.y << 16);
    uvec4 shape = floatBitsToUint(vec4(stamp.pixels, stamp.depth.x, stamp.hardness));
    if (stamp_elements(features_in_force) == 1 && elements == 1) {
        vec2 edges = 1.0 / vec2(stamp.s.x, stamp.t.y);
        shape.xy = floatBitsToUint(-edges * vec2(stamp.s.z, stamp.t.z));
        // The nudge centres the error where a driver's conversion rounds toward zero.
        shape.w = packHalf2x16(clamp(edges * (1.0002 / EDGE_UNIT), -65504.0, 65504.0));
    }
    return Element[](
        Element(shape, paint),
        // Only slanted edges and blended frames need this one's tail fetched.
        Element(floatBitsToUint(vec4(stamp.s.xz, stamp.t.yz)), uvec4(floatBitsToUint(vec3(stamp.s.y, stamp.t.x, stamp.next_cell)), stamp.level.to_next)),
        Element(floatBitsToUint(stamp.q.xyzz), uvec4(floatBitsToUint(stamp.depth.yzz), link)));
}

// The stamp at `address`, which starts with `first` and is stored in so many `elements`, less its details.
Stamp load_stamp(uint address, Element first, uint elements) {
    Element second = elements > 1 ? load_record(address + 1) : BLANK;
    Element third = elements > 2 ? load_record(address + 2) : BLANK;
    vec4 shape = uintBitsToFloat(first.head);
    vec4 upright = uintBitsToFloat(second.head);
    vec3 rest = uintBitsToFloat(second.tail.xyz);
    Level level = Level(int(first.tail.z), int(second.tail.w), vec2(ivec2(first.tail.w & 0xffff, first.tail.w >> 16)));
    Stamp stamp = Stamp(
        vec3(upright.x, rest.x, upright.y), vec3(rest.y, upright.zw), uintBitsToFloat(third.head.xyz), shape.xy,
        vec3(shape.z, uintBitsToFloat(third.tail.xy)), unpack_color(first.tail.xy), level,
        rest.z, shape.w, NO_DETAILS);
    if (elements == 1) {
        vec2 edges = unpackHalf2x16(first.head.w) * EDGE_UNIT;
        vec2 slope = 1.0 / edges;
        stamp.s = vec3(slope.x, 0.0, -shape.x * slope.x);
        stamp.t = vec3(0.0, slope.y, -shape.y * slope.y);
        stamp.pixels = max(abs(edges), 1.0);
    }
    return stamp;
}

#endif
