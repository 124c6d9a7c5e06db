#version 460
// A host's shading hook: fog that thickens with distance and thins with height, and a roof of blinds.

layout(local_size_x = 7) in;

layout(set = 2, binding = 0) uniform Weather {
    vec4 eye;
    vec4 extinction; // in a metre
    vec4 fog_color;
    uint shadowed; // the light that the blinds keep out
} weather;
// Red is the height of the roof, over 16 m each way from the origin.
layout(set = 2, binding = 1) uniform sampler2D roof;

// Only `main` gives this its value.
vec3 eye = weather.eye.xyz;

void motes_fog(vec3 from_eye, out vec3 transmittance, out vec3 scattered) {
    float thickness = length(from_eye) * exp(-0.1 * (eye + from_eye).y);
    transmittance = exp(-weather.extinction.rgb * thickness);
    scattered = weather.fog_color.rgb * (1.0 - transmittance);
}

float motes_shadow(vec3 from_eye, uint light) {
    vec3 point = eye + from_eye;
    return light == weather.shadowed && point.y < textureLod(roof, 0.5 + point.xz / 32.0, 0.0).r ? 0.25 : 1.0;
}

void main() {
    vec3 point;
    motes_fog(point, point, point);
    motes_shadow(point, 0);
}
