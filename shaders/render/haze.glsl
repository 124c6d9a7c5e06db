// The light that fog scatters in front of a quad whose pixels have colours of their own.
//
// A pixel is its quad's colour c times a texel t, and fog adds S * c.a * t.a to that. Where t is a
// white mask, S * c.a just joins c. Otherwise the texel takes `haze` * t.a, with haze = S * c.a / c.rgb,
// and so the fog still follows all else that scales c.
#ifndef HAZE_GLSL
#define HAZE_GLSL

#include "host.glsl"
#include "quad.glsl"

// Puts fog in front of a quad's colour, and returns its haze.
vec3 add_fog(inout vec4 color, vec3 point) {
    Fog fog = fog_at(point);
    if (!uses(HAZED)) {
        color = fogged(color, fog);
        return vec3(0.0);
    }
    vec3 scattered = fog.scattered * color.a;
    // A black channel could carry no haze.
    color.rgb = max(color.rgb * fog.transmittance, 1e-6 * scattered);
    return scattered / max(color.rgb, 1e-30);
}

Element[HAZE_ELEMENTS] pack_haze(vec3 haze) {
    return Element[](Element(floatBitsToUint(haze.rgbb), uvec4(0)));
}

vec3 load_haze(uint address) {
    return uintBitsToFloat(load_record(address).head.xyz);
}

vec4 hazed(vec4 texel, vec3 haze) {
    return uses(HAZED) ? vec4(texel.rgb + haze * texel.a, texel.a) : texel;
}

#endif
