#version 460
// Shades a background image, or a foreground filter.

#include "target.glsl"
#include "texture.glsl"

layout(location = 0) in vec3 place;
layout(location = 1) flat in vec4 color;
layout(location = 2) flat in vec2 level_size;
layout(location = 3) flat in int level_first;

vec4 texel_of(Level level, int column, int row) {
    return texel_color(address_of(level.first, int(level.size.x), ivec2(column, row)));
}

// Bilinear, repeating across; and down too, unless the image is a panorama.
vec4 sample_wrapped(Level level, vec2 uv) {
    vec2 texel = vec2(fract(uv.x), LAYER_KIND == LAYER_PANORAMA ? uv.y : fract(uv.y)) * level.size - 0.5;
    // The sampler cannot wrap within an atlas, so it leaves the seams to be filtered by hand.
    if (!in_buffer(level.first) && texel == clamp(texel, vec2(0.0), level.size - 1.0)) {
        return bilinear(level.first, int(level.size.x), texel);
    }
    vec2 weight = fract(texel);
    ivec2 last = ivec2(level.size) - 1;
    ivec2 low = ivec2(floor(texel));
    ivec2 high = mix(low + 1, ivec2(0, LAYER_KIND == LAYER_PANORAMA ? last.y : 0), greaterThanEqual(low, last));
    low = mix(min(low, last), ivec2(last.x, LAYER_KIND == LAYER_PANORAMA ? 0 : last.y), lessThan(low, ivec2(0)));

    vec4 top = mix(texel_of(level, low.x, low.y), texel_of(level, high.x, low.y), weight.x);
    vec4 bottom = mix(texel_of(level, low.x, high.y), texel_of(level, high.x, high.y), weight.x);
    return mix(top, bottom, weight.y);
}

void main() {
    Level level = Level(level_first, 0, level_size);
    if (LAYER_KIND == LAYER_FILTER) {
        vec4 passed = color * sample_level(level, 0.0, place.xy);
        write_color(vec4(passed.rgb + (1.0 - passed.a), 1.0));
    } else {
        vec2 uv = LAYER_KIND == LAYER_PANORAMA ? 0.5 + bearing(place) / vec2(TAU, -0.5 * TAU) : place.xy;
        write_color(color * sample_wrapped(level, uv));
    }
}
