#version 460
// Dim, matt scenery that leaves the light to the particles. Premultiplied.

#include "viewer_solid.glsl"

layout(location = 0) in vec3 point;
layout(location = 1) in vec3 normal;

layout(location = 0) out vec4 result;

void main() {
    vec2 place = point.xz * solid.cells;
    vec2 cells_per_pixel = fwidth(place) + 1e-9;
    float light, alpha;
    if (solid.shape == DISC) {
        // Lines a pixel wide, which fade before they are dense enough to shimmer.
        vec2 lines = clamp(1.0 - abs(place - round(place)) / cells_per_pixel, 0.0, 1.0)
            * clamp(1.0 - 3.0 * cells_per_pixel, 0.0, 1.0);
        light = 0.016 + 0.03 * max(lines.x, lines.y);
        float rest = max(1.0 - dot(point, point), 0.0);
        alpha = rest * rest * rest;
    } else {
        float facing = 0.5 + 0.5 * dot(normalize(normal), vec3(-0.48, 0.8, 0.36));
        light = 0.008 + 0.085 * facing * facing;
        alpha = 1.0;
    }
    result = vec4(vec3(0.85, 0.95, 1.2) * light * solid.brightness, 1.0) * alpha;
}
