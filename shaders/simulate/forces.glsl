// Accelerations that depend on position, in the effect's space.
//
// A force is three rows of `tables`: (kind, two words of its own), (position, strength), and one more.
#ifndef FORCES_GLSL
#define FORCES_GLSL

#include "fields.glsl"
#include "tables.glsl"
#include "variant.glsl"

vec2 complex_product(vec2 a, vec2 b) {
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// The curl of a sum of plane waves. Each term pushes across its own axis, so the field has no
// divergence. Golden-ratio steps spread the axes and keep the sum from repeating in space. Its mean
// square is 1.
//
// The waves stand still, since travelling ones would sweep particles along. Their polarisations
// turn instead, at odd multiples of `phase`, which is in turns of 2^32 and so never loses precision.
vec3 curl_noise(vec3 p, uint phase) {
    const int WAVES = 12;
    float radians = TAU * float(int(phase)) / 4294967296.0;
    vec2 turns[WAVES / 2];
    turns[0] = vec2(cos(radians), sin(radians));
    [[unroll]] for (int i = 1; i < WAVES / 2; i++) {
        turns[i] = complex_product(turns[i - 1], complex_product(turns[0], turns[0]));
    }

    vec3 sum = vec3(0.0);
    [[unroll]] for (int i = 0; i < WAVES; i++) {
        float y = 1.0 - (float(i) + 0.5) / float(WAVES);
        float angle = float(i) * 2.39996323;
        vec3 along = vec3(sqrt(1.0 - y * y) * vec2(cos(angle), sin(angle)), y).xzy;
        vec3 level = normalize(cross(along, vec3(0.0, 1.0, 0.0)));
        vec3 across = level * cos(float(i) * 1.7) + cross(along, level) * sin(float(i) * 1.7);
        float wavenumber = 0.5 * TAU * exp2(1.5 * fract(float(i) * 0.618034) - 0.5);
        int multiple = 2 * i - WAVES + 1;
        vec2 push = turns[abs(multiple) / 2] * sin(wavenumber * dot(along, p) + float(i * i));
        sum += across * push.x + cross(along, across) * float(sign(multiple)) * push.y;
    }
    return sum * sqrt(2.0 / float(WAVES));
}

// Plummer's softened inverse square.
vec3 attractor(vec3 offset, float radius) {
    float inverse = inversesqrt(dot(offset, offset) + radius * radius + 1e-12);
    return -offset * (inverse * inverse * inverse);
}

// Scully's vortex, with an inward pull of the same profile.
vec3 vortex(vec3 offset, vec3 axis, float radius, float strength, float pull) {
    vec3 spoke = offset - axis * dot(offset, axis);
    return (strength * cross(axis, spoke) - pull * spoke) / (dot(spoke, spoke) + radius * radius + 1e-12);
}

// The host's field stands still in the world, and meets the particle `world_lead` away from `p`.
vec3 total_force(uvec2 forces, vec3 p, vec3 world_lead, uint clock) {
    vec3 sum = vec3(0.0);
    for (uint i = 0; i < forces.y; i++) {
        uint row = forces.x + 3 * i;
        uvec4 words = table_words(row);
        vec4 place = table_row(row + 1);
        vec4 own = table_row(row + 2);
        if (runs(CURL_NOISE) && words.x == CURL_NOISE) {
            sum += place.w * curl_noise(p / own.w, clock * words.y);
        }
        if (runs(ATTRACTORS) && words.x == ATTRACTORS) {
            sum += place.w * attractor(p - place.xyz, own.w);
        }
        if (runs(VORTICES) && words.x == VORTICES) {
            sum += vortex(p - place.xyz, own.xyz, own.w, place.w, uintBitsToFloat(words.z));
        }
        if (runs(VECTOR_FIELDS) && words.x == VECTOR_FIELDS) {
            sum += place.w * vector_at(own_field(forces, 3, i), false, p, words.y != 0);
        }
        if (runs(HOST_VECTORS) && words.x == HOST_VECTORS) {
            sum += place.w * vector_at(host_field(2), true, p + world_lead, words.y != 0);
        }
    }
    return sum;
}

#endif
