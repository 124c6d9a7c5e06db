#version 460
// One triangle over the whole view.

layout(push_constant) uniform Layer {
    vec4 color;
    uint cell;
    float device_depth;
} layer;

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    gl_Position = vec4(corner, layer.device_depth, 1.0);
}
