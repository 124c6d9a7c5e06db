#version 460
// The scene of examples/host, for its deferred renderer. Neither it nor the camera moves.

layout(location = 0) flat in vec3 paint;
layout(location = 1) flat in vec3 normal;
layout(location = 0) out vec4 albedos;
layout(location = 1) out vec4 normals;
layout(location = 2) out vec2 motions;

void main() {
    albedos = vec4(sqrt(paint), 1.0);
    normals = vec4(0.5 * normal + 0.5, 1.0);
    motions = vec2(0.0);
}
