// The host's fog and shadows. Points are in world axes, relative to the eye.
#ifndef HOST_GLSL
#define HOST_GLSL

#include "variant.glsl"

// src/compile/code/shading.rs gives these their bodies.
void host_fog(vec3 point, out vec3 transmittance, out vec3 scattered) {}
float host_shadow(vec3 point, uint light) { return 1.0; }

// Through it, a surface of radiance L shows L * transmittance + scattered.
struct Fog {
    vec3 transmittance;
    vec3 scattered;
};

// Within what a colour can hold. A NaN fails the comparison too.
vec3 within(vec3 value, float most) {
    return mix(vec3(0.0), min(value, most), greaterThan(value, vec3(0.0)));
}

// What lies between the eye and `point`.
Fog fog_at(vec3 point) {
    Fog fog = Fog(vec3(1.0), vec3(0.0));
    if (has(FOGGED)) {
        host_fog(point, fog.transmittance, fog.scattered);
        fog = Fog(within(fog.transmittance, 1.0), within(fog.scattered, 60000.0));
    }
    return fog;
}

// A premultiplied colour as the fog shows it. What only adds light hides none of the fog behind it,
// and so takes none of the scattered light.
vec4 fogged(vec4 color, Fog fog) {
    return vec4(color.rgb * fog.transmittance + fog.scattered * color.a, color.a);
}

// The share of one of the host's lights that reaches `point`, for what is SHADOWED.
float visibility_at(vec3 point, uint light) {
    return within(vec3(host_shadow(point, light)), 1.0).x;
}

#endif
