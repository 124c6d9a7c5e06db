#version 460
// The scene of examples/host: a floor and a pillar, each a box of 36 vertices.

layout(push_constant) uniform Camera { mat4 view_projection; };

layout(location = 0) flat out vec3 paint;
layout(location = 1) flat out vec3 normal;

const vec3 CENTRES[] = vec3[](vec3(0.0, -0.1, 0.0), vec3(0.0, 1.0, 3.0));
const vec3 SIZES[] = vec3[](vec3(9.0, 0.2, 9.0), vec3(0.6, 2.0, 0.6));
const vec3 PAINTS[] = vec3[](vec3(0.03, 0.035, 0.045), vec3(0.1, 0.2, 0.4));

void main() {
    int face = gl_VertexIndex / 6;
    int axis = face / 2;
    int which = gl_VertexIndex % 3 + gl_VertexIndex % 6 / 3;
    vec3 corner;
    corner[axis] = face % 2;
    corner[(axis + 1) % 3] = which & 1;
    corner[(axis + 2) % 3] = which >> 1;

    int box = gl_InstanceIndex;
    gl_Position = view_projection * vec4(CENTRES[box] + (corner - 0.5) * SIZES[box], 1.0);
    paint = PAINTS[box];
    normal = mat3(2 * (face % 2) - 1)[axis];
}
