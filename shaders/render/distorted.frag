#version 460
// Draws the host's scene as it looks through the image of offsets.

#include "target.glsl"

layout(set = 1, binding = BIND_SCENE_COLOR) uniform texture2D scene;
layout(set = 1, binding = BIND_OFFSETS) uniform texture2D offsets;

// A half float may have rounded the particles' depth up by a thousandth.
const float DEPTH_ROOM = 0.999;

void main() {
    View view = the_view;
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 own = texelFetch(scene, pixel, 0);
    vec4 bent = texelFetch(offsets, pixel, 0);
    vec4 seen = own;
    if (bent.xy != vec2(0.0)) {
        vec2 place = clamp(vec2(pixel) + bent.xy, view.host_bounds.xy, view.host_bounds.zw - 1.0);
        ivec4 box = ivec4(place, ceil(place));
        vec4 weights = vec4(1.0 - fract(place), fract(place));
        seen = vec4(0.0);
        // Bilinear, but what stands in front of the particles is not seen through them.
        [[unroll]] for (int i = 0; i < 4; i++) {
            ivec2 corner = ivec2(i & 1, i >> 1) * 2 + ivec2(0, 1);
            ivec2 tap = ivec2(box[corner.x], box[corner.y]);
            bool is_behind = scene_depth(view, tap) >= bent.w * DEPTH_ROOM;
            seen += (is_behind ? texelFetch(scene, tap, 0) : own) * (weights[corner.x] * weights[corner.y]);
        }
    }
    write_attachments(seen, vec2(0.0));
}
