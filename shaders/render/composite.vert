#version 460
// Covers the pixels that the compute rasteriser drew, and no others.

#include "control.glsl"
#include "view.glsl"

layout(location = 0) flat out ivec4 box;
layout(location = 1) flat out uint carried;
// All that most fragments need of the view. lavapipe reads an input far faster than a uniform.
layout(location = 2) flat out vec3 corner_and_scale;
layout(location = 3) flat out uvec2 pitches;

void main() {
    box = control.boxes[SOURCE];
    carried = control.carried;
    corner_and_scale = vec3(the_view.bounds.xy, the_view.light_scale);
    pitches = uvec2(the_view.stride, the_view.light_pixels);
    uint which = gl_VertexIndex % 3 + gl_VertexIndex / 3;
    ivec4 covered = box + ivec4(the_view.bounds.xyxy);
    covered = takes(HALF_RESOLUTION) ? 2 * covered + ivec4(-1, -1, 1, 1) : covered;
    vec2 corner = mix(vec2(covered.xy), vec2(covered.zw), vec2(which & 1, which >> 1));
    vec2 middle = 0.5 * (the_view.host_bounds.xy + the_view.host_bounds.zw);
    gl_Position = vec4((corner - middle) * the_view.pixel, 0.5, 1.0);
}
