// The past positions of a particle with a trail, in a ring of knots.
//
// Knot 0 is where it was born. The next is where the step of its birth left it, and so is every
// `interval`th step's after that. A knot's number thus follows from the particle's own age, and
// nothing that an earlier particle left in the slot is ever read.
#ifndef HISTORY_GLSL
#define HISTORY_GLSL

#include "particle.glsl"

struct History {
    uint slot; // of its first two knots
    uint stride; // from there to the next two
    uint knots;
};

History history_of(uint slot, uvec2 to_history, Strip strip) {
    return History(slot + to_history.x, to_history.y, strip.knots);
}

// For a particle whose age ends in `fraction` of a step.
float age_at_knot(int knot, float fraction, Strip strip) {
    return knot == 0 ? 0.0 : fraction + float((knot - 1) * int(strip.interval));
}

// A whole number's quotient. Unlike an integer division, it runs in every lane of a CPU at once.
int quotient(int dividend, uint divisor) {
    return int((float(dividend) + 0.5) / float(int(divisor)));
}

uint place_in(History history, int knot) {
    // Beyond 2^23, which is a day and a half of steps, the quotient may be one out.
    return min(uint(knot - quotient(knot, history.knots) * int(history.knots)), history.knots - 1);
}

vec3 load_knot(History history, int knot) {
    uint place = place_in(history, knot);
    uint index = history.slot + place / 2 * history.stride;
    uvec4 words = uvec4(0);
#define LOAD_KNOT(chunk) if (in_chunk(index, chunk)) words = texelFetch(state_texels[chunk], int(within_chunk(index) * 2 + place % 2));
    EACH_CHUNK(LOAD_KNOT)
    return uintBitsToFloat(words.xyz);
}

void store_knot(History history, int knot, vec3 position) {
    uint place = place_in(history, knot);
    uint index = history.slot + place / 2 * history.stride;
    uvec4 words = floatBitsToUint(position.xyzz);
#define STORE_KNOT(chunk) \
    if (in_chunk(index, chunk) && place % 2 == 0) states[chunk].elements[within_chunk(index)].head = words; \
    if (in_chunk(index, chunk) && place % 2 == 1) states[chunk].elements[within_chunk(index)].tail = words;
    EACH_CHUNK(STORE_KNOT)
}

// After a step that took the particle from `start`.
void extend_history(History history, Strip strip, Particle p, vec3 start) {
    int steps = int(floor(p.age));
    if (steps == 0) {
        store_knot(history, 0, start);
    }
    int intervals = quotient(steps, strip.interval);
    if (steps >= 0 && steps == intervals * int(strip.interval)) {
        store_knot(history, intervals + 1, p.position);
    }
}

// Follows the slots' origin, which has moved by `shift`.
void shift_history(History history, vec3 shift) {
    for (int knot = 0; knot < int(history.knots); knot++) {
        store_knot(history, knot, load_knot(history, knot) - shift);
    }
}

#endif
