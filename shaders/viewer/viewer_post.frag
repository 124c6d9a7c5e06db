#version 460
// The tools' bloom, exposure and tone mapping, and the overdraw heat map. Alpha spreads with the
// light, so that a transparent picture blooms as it would on its background.

// The values of `Job` in src/bin/motes/post/mod.rs.
const uint HALVE = 0;
const uint ADD_COARSER = 1;
const uint FINISH = 2;
const uint FINISH_WITH_GLOW = 3;
const uint HEAT = 4;
layout(constant_id = 0) const uint JOB = 0;

const uint REINHARD = 1;
const uint ACES = 2;
const int HEAT_STOPS = 6;

layout(set = 0, binding = 0) uniform sampler2D finer;
layout(set = 1, binding = 0) uniform sampler2D coarser;

layout(push_constant) uniform Pass {
    // Of the image that is filtered.
    vec2 texel;
    // Multiplies what is read from the finer image.
    float weight;
    // Blending can overflow a 16-bit target, and a blur would spread the infinity.
    float most_light;
    float gain;
    uint tone_map;
    // sRGB colours for 1, 4, 16 and so on fragments.
    uint heat[HEAT_STOPS];
} pass;

layout(location = 0) out vec4 result;

// Four bilinear taps make the filter 1, 3, 3, 1 along each axis, so that a moving spark's glow does
// not flicker.
vec4 halved() {
    vec2 low = (2.0 * gl_FragCoord.xy - 0.75) * pass.texel;
    vec2 high = (2.0 * gl_FragCoord.xy + 0.75) * pass.texel;
    vec4 sum = textureLod(finer, low, 0.0) + textureLod(finer, vec2(low.x, high.y), 0.0)
        + textureLod(finer, high, 0.0) + textureLod(finer, vec2(high.x, low.y), 0.0);
    return min(0.25 * sum, pass.most_light) * pass.weight;
}

vec4 doubled() {
    return textureLod(coarser, 0.5 * gl_FragCoord.xy * pass.texel, 0.0);
}

vec4 own_pixel() {
    return min(texelFetch(finer, ivec2(gl_FragCoord.xy), 0), pass.most_light) * pass.weight;
}

vec4 finished(vec4 light) {
    // Every curve is white long before this, and its square is still finite.
    vec3 x = min(light.rgb * pass.gain, 1e18);
    if (pass.tone_map == ACES) {
        // Narkowicz's fit of the ACES film curve.
        x = x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
    } else if (pass.tone_map == REINHARD) {
        x /= 1.0 + x;
    }
    return vec4(x, light.a);
}

vec3 heat(float fragments) {
    float place = 0.5 * log2(max(fragments, 1.0));
    vec3 encoded = unpackUnorm4x8(pass.heat[0]).rgb;
    for (int i = 1; i < HEAT_STOPS; i++) {
        encoded = mix(encoded, unpackUnorm4x8(pass.heat[i]).rgb, clamp(place - (i - 1), 0.0, 1.0));
    }
    // The target encodes it again. No stop is dark enough for sRGB's linear toe to show.
    return fragments < 0.5 ? vec3(0.0) : pow((encoded + 0.055) / 1.055, vec3(2.4));
}

void main() {
    if (JOB == HALVE) {
        result = halved();
    } else if (JOB == ADD_COARSER) {
        result = doubled();
    } else if (JOB == FINISH) {
        result = finished(own_pixel());
    } else if (JOB == FINISH_WITH_GLOW) {
        result = finished(own_pixel() + doubled());
    } else {
        result = vec4(heat(own_pixel().r), 1.0);
    }
}
