#version 460
// Clears the pixels to which the last frame added light. A workgroup takes a pair of rows of each copy.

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
    // Each element is a column of two pixels.
    uint row = (uint(box.y) / 2 + gl_WorkGroupID.x) * lit.stride;
    uint first = row + box.x + gl_LocalInvocationID.x;
    uint end = row + box.z;
    uint copy_columns = lit.light_pixels / 2;
    for (uint column = first; column < end; column += gl_WorkGroupSize.x) {
        [[unroll]] for (uint copy = 0; copy < LIGHT_COPIES; copy++) {
            light[copy * copy_columns + column] = uvec4(0);
        }
    }
    for (uint column = control.carried == 0 ? end : first; column < end; column += gl_WorkGroupSize.x) {
        carry[column] = uvec4(0);
    }
}
