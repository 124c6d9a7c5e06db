// Randomness as a pure function of a seed, so that nothing random needs storing.
#ifndef RANDOM_GLSL
#define RANDOM_GLSL

#include "variant.glsl"

// Wellons's lowbias32.
uint hash(uint x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

// Each `stream` is independent of the others.
uint random_bits(uint seed, uint stream) {
    return hash(seed + stream * 0x9e3779b9u);
}

// Uniform in [0, 1).
float random(uint seed, uint stream) {
    return float(int(random_bits(seed, stream) >> 8)) / 16777216.0;
}

float random_in(vec2 range, uint seed, uint stream) {
    return range.x + (range.y - range.x) * random(seed, stream);
}

// Uniform over a cap of the unit sphere about +Y, which is 2 deep if it is the whole sphere. A
// narrow cap's depth keeps the digits that its cosine would round away. Takes two streams.
vec3 random_direction(float cap_depth, uint seed, uint stream) {
    float depth = cap_depth * (1.0 - random(seed, stream));
    float angle = TAU * random(seed, stream + 1);
    float radius = sqrt(max(depth * (2.0 - depth), 0.0));
    return vec3(radius * cos(angle), 1.0 - depth, radius * sin(angle));
}

// The streams of what a particle keeps for life.
const uint LIFETIME_STREAM = 1;
const uint DRAG_STREAM = 2;
const uint BOUNCE_STREAM = 3;
const uint FRICTION_STREAM = 4;
const uint SIZE_STREAM = 5;
const uint COLOR_STREAM = 6;
const uint INTENSITY_STREAM = 7;
const uint ROLL_STREAM = 8;
const uint SPIN_STREAM = 9;
const uint FRAME_STREAM = 10;
const uint DITHER_STREAM = 11;
const uint ROTATION_STREAM = 40; // and the next two
const uint TUMBLE_STREAM = 43; // likewise
const uint BEAM_STREAM = 29; // and the next two
const uint UV_STREAMS = 64; // two for each of four textures

#endif
