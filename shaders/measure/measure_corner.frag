#version 460
// Never runs, but a driver may skip a draw that could write nothing.

layout(location = 0) out vec4 color;

void main() {
    color = vec4(1.0);
}
