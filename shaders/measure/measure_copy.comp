#version 460
// Copies one buffer to another, with neighbouring threads on neighbouring bytes.

layout(local_size_x_id = 0) in;

layout(binding = 0, std430) readonly restrict buffer From { uvec4 from[]; };
layout(binding = 1, std430) writeonly restrict buffer To { uvec4 to[]; };

void main() {
    to[gl_GlobalInvocationID.x] = from[gl_GlobalInvocationID.x];
}
