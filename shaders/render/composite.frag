#version 460
// Lays what the compute rasteriser drew over the host's picture, premultiplied.

#include "accumulator.glsl"
#include "light.glsl"
#include "target.glsl"

layout(set = 1, binding = BIND_LIGHT) uniform usamplerBuffer light;
layout(set = 1, binding = BIND_CARRY) uniform usamplerBuffer carry;
layout(set = 1, binding = BIND_ACCUMULATOR) uniform usamplerBuffer accumulator;

layout(location = 0) flat in ivec4 box;
layout(location = 1) flat in uint carried;
layout(location = 2) flat in vec3 corner_and_scale;
layout(location = 3) flat in uvec2 pitches;

// The accumulator keeps what shows through, where the blend takes what is covered.
vec4 accumulated_at(ivec2 pixel, View view) {
    int index = accumulator_index(pixel, view);
    vec4 held = LOAD_ACCUMULATED(texelFetch, index);
    return vec4(held.rgb, 1.0 - held.a);
}

vec4 light_at(ivec2 pixel, View view) {
    // With nothing carried, every pixel reads the same 0.
    uvec3 carries = unpack_light(texelFetch(carry, int(light_index(pixel, 0, view) * carried)).xy);
    uvec3 units = uvec3(0);
    [[unroll]] for (uint copy = 0; copy < LIGHT_COPIES; copy++) {
        units += unpack_light(texelFetch(light, int(light_index(pixel, copy, view))).xy);
    }
    // Whole numbers to the last, so that it cannot show which copy took what.
    vec3 high = vec3(ivec3(carries + (units >> CHANNEL_BITS)));
    return vec4((high * float(1 << CHANNEL_BITS) + vec3(ivec3(units & CHANNEL_MASK))) / view.light_scale, 0.0);
}

// Bilinear, but a neighbour counts for less the farther its scene depth is from this pixel's, so
// that nothing smears across a silhouette.
vec4 upsample(ivec2 pixel, View view) {
    float depth = scene_depth(view, pixel);
    vec2 place = 0.5 * vec2(pixel) - 0.25;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec2 near = ivec2(floor(place)) + ivec2(i & 1, i >> 1);
        vec2 tent = 1.0 - abs(vec2(near) - place);
        near = clamp(near, ivec2(view.bounds.xy), ivec2(view.bounds.zw) - 1);
        float gap = abs(raster_scene_depth(view, near) - depth) / max(min(abs(depth), view.far), 1e-6);
        float weight = tent.x * tent.y / (1.0 + 1e3 * min(gap, 1e3));
        near -= ivec2(view.bounds.xy);
        ivec2 drawn = clamp(near, box.xy, box.zw - 1);
        sum += drawn == near ? accumulated_at(drawn, view) * weight : vec4(0.0);
        total += weight;
    }
    return sum / total;
}

void main() {
    View view = the_view;
    view.bounds.xy = corner_and_scale.xy;
    view.light_scale = corner_and_scale.z;
    view.stride = pitches.x;
    view.light_pixels = pitches.y;
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (takes(HALF_RESOLUTION)) {
        write_color(upsample(pixel, view));
    } else {
        pixel -= ivec2(view.bounds.xy);
        write_color(SOURCE == FROM_LIGHT ? light_at(pixel, view) : accumulated_at(pixel, view));
    }
}
