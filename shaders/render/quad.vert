#version 460
// Expands records into polygons, with no vertex buffer.

#include "expansion.glsl"

layout(location = 0) out vec3 point;
layout(location = 1) flat out vec4 color;
layout(location = 2) flat out vec4 sizes;
layout(location = 3) flat out ivec3 sources;
layout(location = 4) flat out vec2 blend;
layout(location = 5) flat out uint address; // of its record, for a G-buffer or for its motion

void main() {
    uint vertex = gl_VertexIndex;
    uint quad = vertex / 4;
    uint which = vertex % 4;
    if (takes(POINTS_ONLY)) {
        quad = vertex / 3;
        which = vertex % 3;
    } else if (EXPANSION == EXPAND_SIX_VERTEX) {
        quad = vertex / 6;
        which = vertex % 3 + vertex % 6 / 3;
    } else if (EXPANSION == EXPAND_INSTANCED) {
        quad = gl_InstanceIndex;
    } else {
        quad += gl_InstanceIndex * QUADS_PER_INSTANCE;
    }

    Polygon polygon = polygon(quad);
    // A point's triangle holds the corners of the unit square, and no other whole coordinates.
    // Its own are eighths of a pixel, which snapping to any device's grid leaves where they are.
    vec2 on_triangle = which == 2 ? vec2(0.5, 1.875) : vec2(which == 0 ? -0.875 : 1.875, -0.125);
    gl_Position = corner(polygon, takes(POINTS_ONLY) ? on_triangle : vec2(which & 1, which >> 1), point);
    color = polygon.surface.color;
    // An output that is never written takes no room in a vertex.
    if (!takes(POINTS_ONLY)) {
        sizes = polygon.surface.sizes;
    }
    if (!takes(POINTS_ONLY) || uses(DETAILED)) {
        sources = polygon.surface.sources;
    }
    if (!takes(POINTS_ONLY) || takes(SCENE_DEPTH)) {
        blend = polygon.surface.blend;
    }
    if (takes(WITH_SOLID)) {
        address = record_of(quad) * record_elements();
    }
}
