#version 460
#extension GL_EXT_samplerless_texture_functions : require
// Lights the G-buffer of examples/host by a sun and a sky. It cannot tell particles from the rest.

layout(push_constant) uniform Sun {
    mat4 to_shadow_map; // from the camera's clip space
    vec3 toward_sun;
};

layout(binding = 0) uniform texture2D images[4];
const int ALBEDOS = 0, NORMALS = 1, DEPTHS = 2, SHADOW_MAP = 3;

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 target;

const vec3 SKY = vec3(0.12, 0.17, 0.28);

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = texelFetch(images[DEPTHS], pixel, 0).x;
    vec4 point = to_shadow_map * vec4(place, depth, 1.0);
    ivec2 size = textureSize(images[SHADOW_MAP], 0);
    ivec2 texel = clamp(ivec2((0.5 * point.xy / point.w + 0.5) * size), ivec2(0), size - 1);
    bool is_sunlit = point.z / point.w <= texelFetch(images[SHADOW_MAP], texel, 0).x;

    vec3 normal = 2.0 * texelFetch(images[NORMALS], pixel, 0).xyz - 1.0;
    vec3 light = SKY + vec3(1.2, 1.1, 0.9) * float(is_sunlit) * max(dot(normal, toward_sun), 0.0);
    target = vec4(depth < 1.0 ? texelFetch(images[ALBEDOS], pixel, 0).rgb * light : SKY, 1.0);
}
