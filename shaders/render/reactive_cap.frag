#version 460
// The least of this and the reactive mask is kept. At 1, an upscaler would drop all its history.

#include "target.glsl"

void main() {
    write_attachments(vec4(0.0), vec2(0.9));
}
