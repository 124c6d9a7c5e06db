#version 460
// Clears the pixels to which the last frame added light. A workgroup takes a band of each copy.

#include "control.glsl"
#include "light.glsl"

layout(local_size_x_id = ID_GROUP_SIZE) in;

layout(set = 1, binding = BIND_LIGHT, std430) writeonly buffer Light { uvec4 light[]; };
layout(set = 1, binding = BIND_CARRY, std430) writeonly buffer Carry { uvec4 carry[]; };

// Those of that frame's view.
layout(push_constant) uniform Lit {
    uint stride;
    uint light_pixels;
} lit;

void main() {
    ivec4 box = control.boxes[FROM_LIGHT];
    // Each element is two pixels.
    uint band = (uint(box.y) / LIGHT_BAND + gl_WorkGroupID.x) * lit.stride;
    uint first = (band + box.x) * LIGHT_BAND / 2 + gl_LocalInvocationID.x;
    uint end = (band + box.z) * LIGHT_BAND / 2;
    uint copy_elements = lit.light_pixels / 2;
    for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
        [[unroll]] for (uint copy = 0; copy < LIGHT_COPIES; copy++) {
            light[copy * copy_elements + i] = uvec4(0);
        }
    }
    for (uint i = control.carried == 0 ? end : first; i < end; i += gl_WorkGroupSize.x) {
        carry[i] = uvec4(0);
    }
}
