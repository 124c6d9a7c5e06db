#version 460
// One triangle over the whole viewport.

void main() {
    gl_Position = vec4(ivec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0.0, 1.0);
}
