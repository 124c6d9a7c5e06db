#version 460
// Lays what the compute rasteriser drew over the host's picture, premultiplied.

#include "light.glsl"
#include "target.glsl"

layout(binding = BIND_LIGHT_TEXELS) uniform usamplerBuffer light;
layout(binding = BIND_CARRY_TEXELS) uniform usamplerBuffer carry;
layout(binding = BIND_LAYER, rgba32f) readonly uniform image2D layer;

layout(location = 0) flat in ivec4 box;
layout(location = 1) flat in uint carried;

// The layer keeps what shows through, where the blend takes what is covered.
vec4 layer_at(ivec2 pixel) {
    vec4 held = imageLoad(layer, pixel);
    return vec4(held.rgb, 1.0 - held.a);
}

// Bilinear, but a neighbour counts for less the farther its scene depth is from this pixel's, so
// that nothing smears across a silhouette.
vec4 upsample(ivec2 pixel) {
    View view = the_view;
    float depth = scene_depth(view, pixel);
    vec2 place = 0.5 * vec2(pixel) - 0.25;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec2 near = ivec2(floor(place)) + ivec2(i & 1, i >> 1);
        vec2 tent = 1.0 - abs(vec2(near) - place);
        near = clamp(near, ivec2(view.bounds.xy), ivec2(view.bounds.zw) - 1);
        float gap = abs(layer_scene_depth(view, near) - depth) / max(min(abs(depth), view.far), 1e-6);
        float weight = tent.x * tent.y / (1.0 + 1e3 * min(gap, 1e3));
        ivec2 drawn = clamp(near, box.xy, box.zw - 1);
        sum += drawn == near ? layer_at(drawn) * weight : vec4(0.0);
        total += weight;
    }
    return sum / total;
}

void main() {
    vec4 result;
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (STAGE == FROM_POINTS) {
        int index = int(light_index(pixel, the_view.stride));
        vec3 units = vec3(ivec3(texelFetch(carry, index * int(carried)).rgb)) * CARRY_UNITS;
        [[unroll]] for (uint copy = 0; copy < LIGHT_COPIES; copy++) {
            units += unpack_light(texelFetch(light, int(in_copy(uint(index), copy))).xy);
        }
        result = vec4(units / LIGHT_SCALE, 0.0);
    } else {
        result = uses(HALF_RESOLUTION) ? upsample(pixel) : layer_at(pixel);
    }
    write_color(result);
}
