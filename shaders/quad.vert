#version 460
// Expands records into polygons, with no vertex buffer. STAGE is the expansion.

#include "expansion.glsl"

layout(location = 0) out vec3 point;
layout(location = 1) flat out vec4 color;
layout(location = 2) flat out vec4 sizes;
layout(location = 3) flat out ivec2 frames;
layout(location = 4) flat out vec2 blend;

void main() {
    uint vertex = gl_VertexIndex;
    uint quad = vertex / 4;
    uint which = vertex % 4;
    float span = 1.0;
    if (uses(POINTS_ONLY)) {
        // One triangle with legs twice the square's edge.
        quad = vertex / 3;
        which = vertex % 3;
        span = 2.0;
    } else if (STAGE == EXPAND_SIX_VERTEX) {
        quad = vertex / 6;
        which = vertex % 3 + vertex % 6 / 3;
    } else if (STAGE == EXPAND_INSTANCED) {
        quad = gl_InstanceIndex;
    } else {
        quad += gl_InstanceIndex * QUADS_PER_INSTANCE;
    }

    Polygon polygon = polygon(quad);
    gl_Position = corner(polygon, vec2(which & 1, which >> 1) * span, point);
    color = polygon.surface.color;
    sizes = polygon.surface.sizes;
    frames = polygon.surface.texels;
    blend = polygon.surface.blend;
}
