#version 460
// Makes a disc, a box or a ball from the vertex index alone.

#include "viewer_solid.glsl"

layout(location = 0) out vec3 point;
layout(location = 1) out vec3 normal;

void main() {
    uint triangle = gl_VertexIndex / 3, corner = gl_VertexIndex % 3, n = solid.divisions;
    if (solid.shape == DISC) {
        float angle = radians(360.0) * float((triangle + corner) % n) / float(n);
        point = corner == 0 ? vec3(0.0) : vec3(sin(angle), 0.0, cos(angle));
        normal = vec3(0.0, 1.0, 0.0);
    } else {
        uint square = triangle / 2, face = square / (n * n);
        uvec2 offset = uvec2(corner & 1, corner >> 1) ^ (triangle & 1);
        vec2 across = vec2(uvec2(square % n, square / n % n) + offset) / float(n) * 2.0 - 1.0;
        // Mirroring the far faces keeps every triangle anticlockwise from outside.
        float side = face < 3 ? 1.0 : -1.0;
        mat3 rotation = face % 3 == 0 ? mat3(1.0)
            : face % 3 == 1       ? mat3(0, 1, 0, 0, 0, 1, 1, 0, 0)
                                  : mat3(0, 0, 1, 1, 0, 0, 0, 1, 0);
        point = rotation * vec3(across.x * side, across.y, side);
        normal = rotation[2] * side;
        if (solid.shape == BALL) {
            point = normal = normalize(point);
        }
    }
    gl_Position = solid.to_clip * vec4(point, 1.0);
}
