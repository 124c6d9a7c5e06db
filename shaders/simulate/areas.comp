#version 460
// Fills one level of the trees of areas in vertices.glsl, a node for each item.

#include "vertices.glsl"
#define JOB AreaJob
#include "jobs.glsl"

// Twice the area; none for a triangle that is not finite.
float area_of(VertexLayout mesh, uint triangle) {
    vec3 corners[3];
    [[unroll]] for (uint i = 0; i < 3; i++) {
        corners[i] = load_vector(mesh, vertex_at(mesh, 3 * triangle + i), mesh.position);
    }
    float area = length(cross(corners[1] - corners[0], corners[2] - corners[0]));
    return area < 1e20 ? area : 0.0;
}

void main() {
    uint first, end;
    AreaJob job = find_job(first, end);
    for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
        Element node = Element(uvec4(0), uvec4(0));
        float sum = 0.0;
        for (uint child = 8 * i; child < 8 * i + 8; child++) {
            if (child < job.children) {
                sum += job.below == ABSENT ? area_of(job.mesh, child) : uintBitsToFloat(load_word(job.below + child, 7));
            }
            node = Element(uvec4(node.head.yzw, node.tail.x), uvec4(node.tail.yzw, floatBitsToUint(sum)));
        }
        store_state(job.span.slot + i, node);
    }
}
