// What a distorting quad or segment adds to the image of offsets. distorted.frag applies that.
#ifndef DISTORTION_GLSL
#define DISTORTION_GLSL

#include "segment.glsl"

// Eight bits have no half, so the codes on either side of it count as one.
const float NEUTRAL_BAND = 1.0 / 128.0;

// A quad's right and up on the screen, each as long as its lesser width. They lie along the columns
// of the inverse of (dx dy), which is how its point changes from pixel to pixel.
mat2 quad_axes(vec2 dx, vec2 dy) {
    vec2 widths = inversesqrt(dx * dx + dy * dy + 1e-20);
    float reach = sign(dx.x * dy.y - dx.y * dy.x) * min(widths.x, widths.y);
    return mat2(vec2(dy.y, -dx.y) * widths.y, vec2(-dy.x, dx.x) * widths.x) * reach;
}

mat2 segment_axes(Segment segment) {
    float width = 0.5 * (segment.widths.x + segment.widths.y);
    return mat2(forward_of(segment) * abs(width), segment.across * width);
}

// The pixels by which to look aside at a `point` and its depth, then 0, and that depth if it bends anything.
vec4 distortion_at(Texturing texturing, vec3 point, mat2 axes, float strength) {
    vec2 bend = 2.0 * map_texel(texturing.distortion_map, texturing.pixels, point.xy).rg - 1.0;
    bend = sign(bend) * max(abs(bend) - NEUTRAL_BAND, 0.0) / (1.0 - NEUTRAL_BAND);
    vec2 offset = clamp(axes * bend * strength, -16384.0, 16384.0);
    return vec4(offset, 0.0, strength > 0.0 ? min(point.z, 65504.0) : 0.0);
}

#endif
