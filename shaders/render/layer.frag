#version 460
// Shades a background image, or a foreground filter.

#include "target.glsl"
#include "texture.glsl"

layout(location = 0) in vec3 place;
layout(location = 1) flat in vec4 color;
layout(location = 2) flat in vec2 level_size;
layout(location = 3) flat in int level_first;

void main() {
    Level level = Level(level_first, 0, level_size);
    if (LAYER_KIND == LAYER_FILTER) {
        vec4 passed = color * sample_level(level, 0.0, place.xy, vec4(0.0));
        write_color(vec4(passed.rgb + (1.0 - passed.a), 1.0));
    } else {
        vec2 uv = LAYER_KIND == LAYER_PANORAMA ? 0.5 + bearing(place) / vec2(TAU, -0.5 * TAU) : place.xy;
        write_color(color * sample_wrapped(level_first, level_size, uv, bvec2(true, LAYER_KIND != LAYER_PANORAMA)));
    }
}
