// What a fragment shader writes to the host's colour attachments.
#ifndef TARGET_GLSL
#define TARGET_GLSL

#include "octahedral.glsl"
#include "view.glsl"

layout(constant_id = ID_MOST_LIGHT) const uint MOST_LIGHT = 0;

// What an opaque particle can tell a G-buffer. A shader sets what its route wants.
struct Solid {
    vec3 albedo;
    vec3 emission;
    vec3 normal;
    vec2 motion;
};

Solid solid = Solid(vec3(0.0), vec3(0.0), vec3(0.0), vec2(0.0));

// Shares out a surface's colours. Where the pass takes emission, what no light falls on goes there: an
// eroded edge, and all of an unlit particle.
void set_coat(vec3 body, vec3 emission, vec3 edge, bool is_lit) {
    solid.albedo = takes(WITH_EMISSION) ? body * float(is_lit) : body + edge;
    solid.emission = emission + edge + body * float(!is_lit);
}

vec4 solid_output(const uint code, const uint fill_bits) {
    const uint kind = code & OUTPUT_KIND;
    vec4 fill = unpackUnorm4x8(fill_bits);
    vec2 range = (code & UNSIGNED_OUTPUT) != 0 ? vec2(0.5) : vec2(1.0, 0.0);
    return kind == OUTPUT_ALBEDO ? vec4(min(solid.albedo, 1.0), fill.a)
        : kind == OUTPUT_EMISSION ? vec4(min(solid.emission, 65000.0), fill.a)
        : kind == OUTPUT_NORMAL ? vec4(solid.normal * range.x + range.y, fill.a)
        : kind == OUTPUT_OCTAHEDRAL_NORMAL ? vec4(octahedral(solid.normal) * range.x + range.y, fill.ba)
        : kind == OUTPUT_MOTION ? vec4(solid.motion, fill.ba)
        : fill;
}

vec4 output_of(const uint code, const uint fill_bits, vec4 color, vec2 reactive) {
    if ((code & OUTPUT_KIND) == OUTPUT_COLOR) {
        return color;
    }
    if ((code & OUTPUT_KIND) == OUTPUT_REACTIVE) {
        return reactive.xxxy;
    }
    return solid_output(code, fill_bits);
}

// Each has a function of its own, so that src/gpu/prune.rs can drop those that are not written.
#define EACH_ATTACHMENT(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)
#define DECLARE_ATTACHMENT(n) \
    layout(constant_id = ID_OUTPUTS + n) const uint OUTPUT_##n = OUTPUT_UNTOUCHED; \
    layout(constant_id = ID_FILLS + n) const uint FILL_##n = 0; \
    layout(location = n) out vec4 attachment_##n; \
    void write_attachment_##n(vec4 color, vec2 reactive) { \
        attachment_##n = output_of(OUTPUT_##n, FILL_##n, color, reactive); \
    }
EACH_ATTACHMENT(DECLARE_ATTACHMENT)

// `color` goes in as it is. `reactive` is a value for the mask, and the alpha by which that blends.
void write_attachments(vec4 color, vec2 reactive) {
#define WRITE_ATTACHMENT(n) if (OUTPUT_##n != OUTPUT_UNTOUCHED) write_attachment_##n(color, reactive);
    EACH_ATTACHMENT(WRITE_ATTACHMENT)
}

// Writes `solid.motion` and a `depth`, weighted by how much a premultiplied `color` shows.
void write_motion(vec4 color, float depth) {
    float weight = min(max(max(color.r, color.g), max(color.b, color.a)), 1.0);
    write_attachments(vec4(solid.motion, depth, 1.0) * weight, vec2(0.0));
}

// Writes a premultiplied colour, as the attachment holds it.
void write_color(vec4 color) {
    // Coverage, and half the luminance. Being linear, it comes out the same however layers are grouped.
    vec2 reactive = vec2(color.a + min(dot(color.rgb, 0.5 * vec3(0.2126, 0.7152, 0.0722)), 1e3), color.a);
    if (takes(ENCODE_SRGB)) {
        // Encode the straight colour. Light beyond what the alpha covers is additive.
        float covered = clamp(max(color.a, max(color.r, max(color.g, color.b))), 1e-6, 1.0);
        vec3 light = color.rgb / covered;
        vec3 curve = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;
        color.rgb = mix(curve, 12.92 * light, lessThan(light, vec3(0.0031308))) * covered;
    }
    write_attachments(vec4(min(color.rgb, uintBitsToFloat(MOST_LIGHT)), color.a), reactive);
}

#endif
