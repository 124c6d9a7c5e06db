// The colour of the place where a particle was born, in one word.
//
// It holds ten bits of each channel's square root. With the bias it is an ordinary float, which no
// driver flushes or quiets on its way through the extras. 0 is white.
#ifndef SITE_COLOR_GLSL
#define SITE_COLOR_GLSL

#include "particle.glsl"

uint pack_site_color(vec3 color) {
    uvec3 codes = uvec3(sqrt(clamp(color, 0.0, 1.0)) * 1023.0 + 0.5);
    return COLOR_BIAS + (codes.r | codes.g << 10 | codes.b << 20);
}

vec3 unpack_site_color(uint word) {
    vec3 root = vec3(ivec3(word - COLOR_BIAS) >> ivec3(0, 10, 20) & 1023) / 1023.0;
    return word == 0 ? vec3(1.0) : root * root;
}

// It takes the last attribute that is not needed for coming to rest.
const uint LAST_ATTRIBUTE = ATTRIBUTE_FLOATS - 1;

void keep_site_color(inout Extras extras, Emitter emitter, vec3 color) {
    float word = uintBitsToFloat(pack_site_color(color));
    bool rests = (emitter.flags & KEEPS_REST) != 0;
    extras.attributes[LAST_ATTRIBUTE - REST_FLOATS] = rests ? word : 0.0;
    extras.attributes[LAST_ATTRIBUTE] = rests ? 0.0 : word;
}

vec3 site_color_of(Extras extras, Emitter emitter) {
    bool rests = (emitter.flags & KEEPS_REST) != 0;
    float word = rests ? extras.attributes[LAST_ATTRIBUTE - REST_FLOATS] : extras.attributes[LAST_ATTRIBUTE];
    return unpack_site_color(floatBitsToUint(word));
}

#endif
