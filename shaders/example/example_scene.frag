#version 460
// One shade for each side of a box, for the scene of examples/host.

layout(location = 0) flat in vec3 paint;
layout(location = 1) flat in vec3 normal;
layout(location = 0) out vec4 target;

void main() {
    target = vec4(paint * dot(abs(normal), vec3(0.5, 1.5, 1.0)), 1.0);
}
