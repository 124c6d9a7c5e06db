#version 460
// Clears the pixels to which the last frame's points added light. One workgroup takes two rows.

#include "control.glsl"
#include "light.glsl"

layout(local_size_x_id = 5) in;

layout(binding = BIND_LIGHT, std430) writeonly buffer Light { uvec2 light[]; };
layout(binding = BIND_CARRY, std430) writeonly buffer Carry { uvec4 carry[]; };

layout(push_constant) uniform Rows { uint stride; };

void main() {
    ivec4 box = box_of(control.points);
    int row = (box.y & ~1) + 2 * int(gl_WorkGroupID.x);
    uint first = light_index(ivec2(box.x, row), stride) + gl_LocalInvocationID.x;
    uint end = light_index(ivec2(box.z, row), stride);
    for (uint pixel = first; pixel < end; pixel += gl_WorkGroupSize.x) {
        [[unroll]] for (uint copy = 0; copy < LIGHT_COPIES; copy++) {
            light[in_copy(pixel, copy)] = uvec2(0);
        }
    }
    for (uint pixel = control.carried == 0 ? end : first; pixel < end; pixel += gl_WorkGroupSize.x) {
        carry[pixel] = uvec4(0);
    }
}
