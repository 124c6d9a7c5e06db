// One straight part of a strip on the screen, and its light at a pixel. Both rasterisers draw by
// this file alone.
//
// In a segment's own frame, x runs across it and y from its start to its end, both in pixels. It
// shares a joint line with each neighbour, and a pixel on that line is split between the two.
#ifndef SEGMENT_GLSL
#define SEGMENT_GLSL

#include "sprite.glsl"

// Bits of Segment.flags, beside SOFT_EDGED.
const uint ROUNDED = 0x2; // the outside of a joint is an arc, and not a mitre
const uint FIRST = 0x4; // nothing is joined to its start
const uint TILED = 0x8;

// Each pair is for its start and its end.
struct Segment {
    vec2 across; // a unit vector
    vec2 origin; // the x and y of pixel 0
    float pixels; // along it
    vec2 widths; // negative where the top of the texture is toward -x
    vec2 slants; // the tangent of half the angle from its axis to the joint line's normal
    vec2 neighbours; // their lengths, beyond which they cannot stand in for it inside a joint
    vec4 color; // the greater of its two in each channel
    vec4 tints[2]; // the share of that at each end
    float foreshortening; // w at its start over w at its end
    vec2 depths;
    vec2 device_depths;
    vec2 along; // the texture's coordinate at its start, and its change
    uint flags;
    Level level;
    float next_cell;
    float hardness;
};

const Segment NO_SEGMENT = Segment(
    vec2(0.0), vec2(0.0), 0.0, vec2(0.0), vec2(0.0), vec2(0.0), vec4(0.0), vec4[](vec4(0.0), vec4(0.0)), 0.0, vec2(0.0),
    vec2(0.0), vec2(0.0), 0, Level(0, 0, vec2(0.0)), 0.0, 0.0);

// The sines and the cosines of the slants.
mat2 joint_normals(Segment segment) {
    vec2 squares = segment.slants * segment.slants;
    vec2 scale = 1.0 / (1.0 + squares);
    return mat2(2.0 * segment.slants * scale, (1.0 - squares) * scale);
}

vec2 forward_of(Segment segment) {
    return vec2(-segment.across.y, segment.across.x);
}

// The rectangle that holds every pixel centre that it lights: its centre and its two edges.
mat3x2 outline_of(Segment segment, float margin) {
    float reach = 0.5 * max(max(abs(segment.widths.x), abs(segment.widths.y)), 1.0) + 0.5 + margin;
    mat2 normals = joint_normals(segment);
    vec2 beyond = (reach * abs(normals[0]) + 0.5 + margin) / max(normals[1], 1e-3);
    beyond = (segment.flags & ROUNDED) != 0 ? min(beyond, reach + 0.5) : beyond;
    vec2 middle = vec2(0.0, 0.5 * (segment.pixels + beyond.y - beyond.x)) - segment.origin;
    vec2 forward = forward_of(segment);
    return mat3x2(
        segment.across * middle.x + forward * middle.y, forward * (segment.pixels + beyond.x + beyond.y),
        segment.across * (2.0 * reach));
}

// The soft disc across its middle. Over too few pixels to sample that, it gives way to its mean.
float soft_edge(float offset, float width) {
    float inside = max(1.0 - 4.0 * offset * offset, 0.0);
    return mix(8.0 / 15.0, inside * inside, clamp(width * 0.5 - 1.0, 0.0, 1.0));
}

// The pixels that its texture would take, along it and across it.
vec2 texture_pixels(Segment segment) {
    return max(vec2(segment.pixels / max(segment.along.y, 1e-9), dot(abs(segment.widths), vec2(0.5))), 1.0);
}

// What a segment's colour is multiplied by at a pixel's centre, in front of a scene at depth `scene`.
// `point` is where that is in its texture, as on a quad, and then its depth.
vec4 segment_at(Segment segment, Details details, vec2 centre, float scene, out vec3 point) {
    vec2 own = centre * mat2(segment.across, forward_of(segment)) + segment.origin;
    mat2 normals = joint_normals(segment);
    vec2 from_ends = vec2(own.y, segment.pixels - own.y);
    vec2 inside = max(from_ends * normals[1] + vec2(own.x, -own.x) * normals[0], from_ends - segment.neighbours);

    vec2 weights = max(inside, 1e-6);
    float signed_width = mix(segment.widths.x, segment.widths.y, weights.x / (weights.x + weights.y));
    weights.x *= segment.foreshortening;
    float share = weights.x / (weights.x + weights.y);

    // One that is thinner than a pixel is widened to one, and dimmed to keep its light.
    float width = max(abs(signed_width), 1.0);
    // Its ends are then square, for the half pixel over which they fade.
    float square = max(1.0 - 0.5 * width, 0.0);
    float overshoot = (segment.flags & ROUNDED) != 0 ? min(min(from_ends.x, from_ends.y) + square, 0.0) : 0.0;
    float distance = sqrt(own.x * own.x + overshoot * overshoot);
    float weight = clamp(0.5 * width + 0.5 - distance, 0.0, 1.0) * min(abs(signed_width), 1.0);
    float offset = distance / width;
    weight *= (segment.flags & SOFT_EDGED) != 0 ? soft_edge(offset, width) : 1.0;
    point = vec3(0.0, 0.0, mix(segment.depths.x, segment.depths.y, share));
    if (takes(SCENE_DEPTH)) {
        weight *= depth_fade(point.z, scene, segment.hardness);
    }

    vec4 shown = mix(segment.tints[0], segment.tints[1], share) * weight;
    if (uses(TEXTURED_STRIPS)) {
        float along = segment.along.x + segment.along.y * share;
        point.xy = vec2(((segment.flags & TILED) != 0 ? fract(along) : along) - 0.5, own.x * signed_width < 0.0 ? -offset : offset);
        shown *= surface_texel(segment.level, segment.next_cell, details, point.xy);
    }

    // It has the part of the pixel from `before` to `until`. Under alpha a, taking that out of what
    // the earlier parts leave makes the product of all their transmittances exactly 1 - a.
    float before = clamp(0.5 - inside.x, 0.0, 1.0);
    float covered = max(min(inside.y + 0.5, 1.0) - before, 0.0);
    if (uses(OCCLUDING) && (segment.flags & FIRST) == 0) {
        covered /= max(1.0 - shown.a * segment.color.a * before, max(covered, 1e-6));
    }
    return shown * covered;
}

vec4 segment_at(Segment segment, Details details, vec2 centre, float scene) {
    vec3 point;
    return segment_at(segment, details, centre, scene, point);
}

// A plain segment needs only the first two. Its colour and its link lie where a stamp has them.
Element[FULL_ELEMENTS] pack_segment(Segment segment, uint link) {
    uvec2 size = uvec2(ivec2(segment.level.size));
    uint small = segment.flags << 6 | uint(int(segment.next_cell * 63.0 + 0.5));
    return Element[](
        Element(
            floatBitsToUint(vec4(segment.across, segment.origin)),
            uvec4(pack_color(segment.color), segment.level.first, size.x | size.y << 16)),
        Element(
            uvec4(floatBitsToUint(vec3(segment.widths, segment.pixels)), packSnorm2x16(segment.slants)),
            uvec4(
                packUnorm4x8(segment.tints[0]), packUnorm4x8(segment.tints[1]), pack_color(segment.neighbours.xyxy).x,
                floatBitsToUint(segment.foreshortening) + 512 & ~1023u | small)),
        Element(
            floatBitsToUint(vec4(segment.depths, segment.device_depths)),
            uvec4(
                floatBitsToUint(segment.hardness),
                packUnorm2x16(vec2(segment.along.x, 0.0)) | pack_color(segment.along.yyyy).x << 16,
                segment.level.to_next, link)));
}

Segment load_segment(uint address, Element first) {
    Element second = load_record(address + 1);
    Element third = load_record(address + 2);
    vec4 frame = uintBitsToFloat(first.head);
    vec3 lengths = uintBitsToFloat(second.head.xyz);
    vec4 depths = uintBitsToFloat(third.head);
    uint last = second.tail.w;
    return Segment(
        frame.xy, frame.zw, lengths.z, lengths.xy, unpackSnorm2x16(second.head.w), unpack_color(second.tail.zz).xy,
        unpack_color(first.tail.xy), vec4[](unpackUnorm4x8(second.tail.x), unpackUnorm4x8(second.tail.y)),
        uintBitsToFloat(last & ~1023u), depths.xy, depths.zw,
        vec2(unpackUnorm2x16(third.tail.y).x, unpack_color(third.tail.yy).x), last >> 6 & 15,
        Level(int(first.tail.z), int(third.tail.z), vec2(ivec2(first.tail.w & 0xffff, first.tail.w >> 16))),
        float(int(last & 63)) / 63.0, uintBitsToFloat(third.tail.x));
}

#endif
