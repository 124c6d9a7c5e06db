// A particle as a solid body: how it turns, how wide it is, and how far it has come to rest.
#ifndef BODY_GLSL
#define BODY_GLSL

#include "octahedral.glsl"
#include "particle.glsl"
#include "tables.glsl"

// What an emitter says of that. src/compile/body.rs writes the rows.
struct Body {
    vec3 rotation_min;
    vec3 rotation_max;
    vec2 tumble;
    vec2 thickness;
    vec2 radius;
    vec3 axis; // a mesh rolls about it
    uint flags;
    vec3 edges; // of the box around its mesh
    vec3 reach; // from the mesh's origin to the farthest side of that box, along each axis
};

Body load_body(Emitter emitter) {
    vec4 low = table_row(emitter.body);
    vec4 high = table_row(emitter.body + 1);
    vec4 lengths = table_row(emitter.body + 2);
    uvec4 axis = table_words(emitter.body + 3);
    return Body(
        low.xyz, high.xyz, vec2(low.w, high.w), lengths.xy, lengths.zw, uintBitsToFloat(axis.xyz), axis.w,
        table_row(emitter.body + 4).xyz, table_row(emitter.body + 5).xyz);
}

// In 12 bits each way. It holds the axes exactly.
uint pack_direction(vec3 v) {
    ivec2 codes = ivec2(round(octahedral(v) * 2047.0)) + 2048;
    return uint(codes.x << 12 | codes.y);
}

vec3 unpack_direction(uint bits) {
    vec2 flat_on = vec2(ivec2(bits >> 12 & 4095, bits & 4095) - 2048) / 2047.0;
    float z = 1.0 - abs(flat_on.x) - abs(flat_on.y);
    return normalize(vec3(flat_on - sign(flat_on) * max(-z, 0.0), z));
}

// Below this speed a mesh that points along its path keeps the heading that it had.
const float LEAST_HEADWAY = 0.01;

// All zero at birth.
struct Rest {
    float lost; // steps of turning
    float stillness; // the share of its turning that the last step lost
    int lying; // the steps for which it has been lying down; or, negated, those until it has risen
    uint direction; // packed, along the slots' axes: the normal that it lies on, or its last heading
};

const uint FIRST_REST = ATTRIBUTE_FLOATS - REST_FLOATS;

Rest rest_of(Particle p) {
    uint bits = floatBitsToUint(p.extras.attributes[FIRST_REST + 2]);
    return Rest(
        p.extras.attributes[FIRST_REST], p.extras.attributes[FIRST_REST + 1], int(bits << 3) >> 27, bits & 0xffffff);
}

void keep_rest(inout Particle p, Rest rest) {
    p.extras.attributes[FIRST_REST] = rest.lost;
    p.extras.attributes[FIRST_REST + 1] = rest.stillness;
    // With these top bits it is a normal float, which no device changes.
    p.extras.attributes[FIRST_REST + 2] = uintBitsToFloat(1u << 29 | (uint(rest.lying) & 31) << 24 | rest.direction);
}

#endif
