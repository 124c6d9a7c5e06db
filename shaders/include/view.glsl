// The camera, and the scene's depth as it sees it.
#ifndef VIEW_GLSL
#define VIEW_GLSL
#extension GL_EXT_samplerless_texture_functions : require

#include "types.glsl"
#include "variant.glsl"

// A shader that loops copies this first: lavapipe would load it afresh in every iteration.
layout(binding = BIND_VIEW, std140) uniform ViewBlock { View the_view; };
layout(binding = BIND_DEPTH) uniform texture2D depth_buffer;

// A direction's turn to the right of -Z, and up from level, in radians.
vec2 bearing(vec3 direction) {
    return vec2(atan(direction.x, 1e-20 - direction.z), atan(direction.y, length(direction.xz)));
}

// The view-space point of the scene at one of the host's pixels, in homogeneous coordinates.
vec4 scene_point(View view, ivec2 pixel) {
    pixel = clamp(pixel, ivec2(view.host_bounds.xy), ivec2(view.host_bounds.zw) - 1);
    float stored = texelFetch(depth_buffer, pixel, 0).x;
    return view.from_pixels * vec4(vec2(pixel) + 0.5, stored, 1.0);
}

// How far in front of the eye's plane the scene is. An infinite far plane has a w of 0.
float scene_depth(View view, ivec2 pixel) {
    if (!takes(SCENE_DEPTH)) {
        return 1e30;
    }
    vec4 point = scene_point(view, pixel);
    return -point.z / max(point.w, 1e-20);
}

// The same at a pixel of the accumulator, which at half resolution stands for four of the host's.
float raster_scene_depth(View view, ivec2 pixel) {
    return scene_depth(view, takes(HALF_RESOLUTION) ? 2 * pixel : pixel);
}

#endif
