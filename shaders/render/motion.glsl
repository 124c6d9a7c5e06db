// How far each point of an opaque particle has moved on the screen since its view's last frame.
//
// A place on the screen is (x, y, w), homogeneous, in viewports from the middle. That is linear in a
// particle's own axes, so one matrix gives the change for its every point. motion.comp works it out.
#ifndef MOTION_GLSL
#define MOTION_GLSL

#include "quad.glsl"

Element pack_motion(mat4x3 motion) {
    return Element(
        uvec4(floatBitsToUint(motion[3]), pack_edges(motion[0].xy)),
        uvec4(
            pack_edges(motion[1].xy), pack_edges(motion[2].xy), pack_edges(vec2(motion[0].z, motion[1].z)),
            pack_edges(motion[2].zz)));
}

mat4x3 unpack_motion(Element element) {
    vec2 w = unpack_edges(element.tail.z);
    return mat4x3(
        unpack_edges(element.head.w), w.x, unpack_edges(element.tail.x), w.y,
        unpack_edges(element.tail.y), unpack_edges(element.tail.w).x, uintBitsToFloat(element.head.xyz));
}

// The vector of the fragment at `coordinates`, whose place has changed by `change`. What was behind
// the eye comes from off the screen.
vec2 motion_vector(vec3 change, vec4 coordinates, View view) {
    vec2 place = (coordinates.xy - 0.5 * (view.bounds.xy + view.bounds.zw)) / (view.bounds.zw - view.bounds.xy);
    float last_w = 1.0 / coordinates.w + change.z;
    return last_w > 0.0 ? clamp((change.xy - place * change.z) / last_w, -1e3, 1e3) : vec2(1e3);
}

#endif
