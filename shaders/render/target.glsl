// What a fragment shader writes to the host's colour attachment.
#ifndef TARGET_GLSL
#define TARGET_GLSL

#include "view.glsl"

layout(location = 0) out vec4 target;

// Writes a premultiplied colour, as the attachment holds it.
void write_color(vec4 color) {
    if (takes(ENCODE_SRGB)) {
        // Encode the straight colour. Light beyond what the alpha covers is additive.
        float covered = clamp(max(color.a, max(color.r, max(color.g, color.b))), 1e-6, 1.0);
        vec3 light = color.rgb / covered;
        vec3 curve = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;
        color.rgb = mix(curve, 12.92 * light, lessThan(light, vec3(0.0031308))) * covered;
    }
    target = vec4(min(color.rgb, the_view.most_light), color.a);
}

#endif
