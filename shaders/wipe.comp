#version 460
// Clears the pixels to which the last frame's points added light. One workgroup takes one row.

#include "control.glsl"

layout(local_size_x_id = 5) in;

layout(binding = BIND_LIGHT, std430) writeonly buffer Light { uvec2 light[]; };
layout(binding = BIND_CARRY, std430) writeonly buffer Carry { uvec4 carry[]; };

layout(push_constant) uniform Rows { uint stride; };

void main() {
    uvec4 box = uvec4(box_of(control.points));
    uint row = (box.y + gl_WorkGroupID.x) * stride;
    uint first = row + box.x + gl_LocalInvocationID.x;
    for (uint pixel = first; pixel < row + box.z; pixel += gl_WorkGroupSize.x) {
        light[pixel] = uvec2(0);
    }
    uint carry_end = control.carried == 0 ? 0 : row + box.z;
    for (uint pixel = first; pixel < carry_end; pixel += gl_WorkGroupSize.x) {
        carry[pixel] = uvec4(0);
    }
}
