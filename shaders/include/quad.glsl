// A quad before and after it is oriented, and either one's 32 bytes as a draw record.
#ifndef QUAD_GLSL
#define QUAD_GLSL

#include "billboard.glsl"
#include "pool.glsl"

layout(set = 1, binding = BIND_RECORD_TEXELS) uniform usamplerBuffer record_texels[MAX_CHUNKS];

struct Paint {
    vec4 color; // premultiplied; an additive quad's alpha is 0
    uint cell;
    float next_cell; // the share of the following frame
};

// Not yet oriented: the record of the vertex basis.
struct Pose {
    vec3 centre; // in world axes, from the eye
    vec3 axis;
    vec2 size;
    float roll;
    uint mode;
    Paint paint;
};

// In view space, with the lengths of its edges: the record of the compute basis.
struct Quad {
    vec3 centre;
    vec3 right;
    vec3 up;
    Paint paint;
};

// Orients a pose without changing its space, which is view space for VIEW_SPACE alone.
Quad place(Pose pose, vec2 pivot, View view) {
    Basis basis = billboard(pose.mode, view, pose.centre, pose.axis);
    basis = roll_and_scale(Basis(basis.right * view.handedness, basis.up), pose.roll, pose.size);
    vec3 centre = is_mode(pose.mode, VIEW_SPACE) ? mat3(view.view) * pose.centre : pose.centre;
    if (!is_mode(pose.mode, CROSS_CAP)) {
        centre -= basis.right * pivot.x + basis.up * pivot.y;
    }
    return Quad(centre, basis.right, basis.up, pose.paint);
}

Quad orient(Pose pose, vec2 pivot, View view) {
    Quad quad = place(pose, pivot, view);
    if (!is_mode(pose.mode, VIEW_SPACE)) {
        mat3 turn = mat3(view.view);
        quad = Quad(turn * quad.centre, turn * quad.right, turn * quad.up, quad.paint);
    }
    return quad;
}

// Mirrored, the half pixel beyond an edge makes up for the coverage that is lacking within it.
// So every point of a quad counts alike, however small that is.
vec2 mirrored(vec2 point) {
    return sign(point) * (0.5 - abs(0.5 - min(abs(point), 1.0)));
}

// Each channel is a float without its sign and its last 15 bits: good to 0.2% however dim.
uvec2 pack_color(vec4 color) {
    uvec4 bits = floatBitsToUint(abs(color)) + 0x4000 >> 15;
    return bits.rb << 16 | bits.ga;
}

vec4 unpack_color(uvec2 words) {
    return uintBitsToFloat(uvec4(words >> 16, words & 0xffff).xzyw << 15);
}

// Both records share their first three and last two words.
//
// The centre keeps 16 bits of mantissa, good to 1/100 of a pixel, and lends the rest to the cell.
Element pack_record(vec3 centre, uvec3 shape, Paint paint) {
    uint frame = paint.cell << 6 | uint(int(paint.next_cell * 63.0 + 0.5));
    uvec3 head = (floatBitsToUint(centre) + 64 & ~127u) | (uvec3(frame >> 14, frame >> 7, frame) & 127);
    return Element(uvec4(head, shape.x), uvec4(shape.yz, pack_color(paint.color)));
}

vec3 record_centre(Element record) {
    return uintBitsToFloat(record.head.xyz & ~127u);
}

Paint record_paint(Element record) {
    uvec3 low = record.head.xyz & 127;
    uint frame = low.x << 14 | low.y << 7 | low.z;
    return Paint(unpack_color(record.tail.zw), frame >> 6, float(int(frame & 63)) / 63.0);
}

// Edges are half floats in units of 1/4 m, which suits lengths from 15 microns to 16 km.
uint pack_edges(vec2 lengths) {
    return packHalf2x16(clamp(lengths * 4.0, -65504.0, 65504.0));
}

vec2 unpack_edges(uint word) {
    return unpackHalf2x16(word) * 0.25;
}

Element pack_quad(Quad quad) {
    uvec3 shape = uvec3(
        pack_edges(quad.right.xy), pack_edges(quad.up.xy), pack_edges(vec2(quad.right.z, quad.up.z)));
    return pack_record(quad.centre, shape, quad.paint);
}

Quad unpack_quad(Element record) {
    vec2 z = uses(TILTED) ? unpack_edges(record.tail.y) : vec2(0.0);
    return Quad(
        record_centre(record), vec3(unpack_edges(record.head.w), z.x),
        vec3(unpack_edges(record.tail.x), z.y), record_paint(record));
}

Element pack_pose(Pose pose) {
    uint roll = uint(fract(pose.roll / TAU) * 4096.0 + 0.5);
    uint last = packSnorm2x16(vec2(pose.axis.z, 0.0)) | pose.mode << 16 | roll << 20;
    return pack_record(pose.centre, uvec3(pack_edges(pose.size), packSnorm2x16(pose.axis.xy), last), pose.paint);
}

Pose unpack_pose(Element record) {
    uint last = record.tail.y;
    return Pose(
        record_centre(record), vec3(unpackSnorm2x16(record.tail.x), unpackSnorm2x16(last).x),
        unpack_edges(record.head.w), float(int(last >> 20)) * (TAU / 4096.0), last >> 16 & 15,
        record_paint(record));
}

// A record with no area, in the place of a quad that is not to be drawn.
const Element BLANK = Element(uvec4(0), uvec4(0));

Element load_record(uint index) {
    Element element = BLANK;
#define LOAD_RECORD(chunk) LOAD_FROM(record_texels, chunk)
    EACH_CHUNK(LOAD_RECORD)
    return element;
}

#endif
