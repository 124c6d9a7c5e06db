// A particle's state, and its free flight.
#ifndef PARTICLE_GLSL
#define PARTICLE_GLSL

#include "pool.glsl"
#include "random.glsl"
#include "types.glsl"

layout(binding = BIND_EMITTERS, std430) readonly buffer Emitters { Emitter emitters[]; };
layout(binding = BIND_STATES, std430) writeonly buffer States { Element elements[]; } states[MAX_CHUNKS];
layout(binding = BIND_STATE_TEXELS) uniform usamplerBuffer state_texels[MAX_CHUNKS];

// What a particle keeps in a second slot, if its program needs any of it. Otherwise the first two
// follow from its seed, and so would jump if a parameter changed their range.
struct Extras {
    float lifetime;
    float spin;
    float attributes[ATTRIBUTE_FLOATS];
};

const Extras NO_EXTRAS = Extras(0.0, 0.0, float[](0.0, 0.0, 0.0, 0.0, 0.0, 0.0));

struct Particle {
    vec3 position; // from a nearby origin, which the jobs give
    float age; // in steps, which add up exactly; negative until it is born
    vec3 velocity;
    uint seed; // 22 bits
    uint marks; // of the last step
    bool killed;
    Extras extras;
};

// The marks. Within HIT_TIME, 0 is no hit, and 1 to 63 run from the end of the step to its start.
const uint HIT_TIME = 63;
const uint SLID = 64;
const uint SAT_OUT = 128; // a later round had others catch up, so its step is old news
const uint EXPIRED = 256; // the hit was none: its own code ended it then

const Particle NO_PARTICLE = Particle(vec3(0.0), 1e30, vec3(0.0), 0, 0, true, NO_EXTRAS);

Element load_state(uint index) {
    Element element = Element(uvec4(0), uvec4(0));
#define LOAD_STATE(chunk) LOAD_FROM(state_texels, chunk)
    EACH_CHUNK(LOAD_STATE)
    return element;
}

void store_state(uint index, Element element) {
#define STORE_STATE(chunk) STORE_TO(states, chunk)
    EACH_CHUNK(STORE_STATE)
}

Extras drawn_extras(Emitter emitter, uint seed) {
    float lifetime = random_in(emitter.lifetime, seed, LIFETIME_STREAM);
    return Extras(lifetime, random_in(emitter.spin, seed, SPIN_STREAM), NO_EXTRAS.attributes);
}

Particle unpack_particle(Element state, Emitter emitter) {
    vec4 head = uintBitsToFloat(state.head);
    uint bits = state.tail.w;
    return Particle(
        head.xyz, head.w, uintBitsToFloat(state.tail.xyz), bits >> 10, bits >> 1 & 511, (bits & 1) != 0,
        drawn_extras(emitter, bits >> 10));
}

// Its extras lie `to_extras` slots on, unless that is 0. They are first stored by the step of its
// birth, unless they hold the colour of its site.
Particle load_particle(uint slot, uint to_extras, Emitter emitter) {
    Particle p = unpack_particle(load_state(slot), emitter);
    if (to_extras != 0 && (p.age >= 0.0 || runs(SITES))) {
        Element extras = load_state(slot + to_extras);
        vec4 a = uintBitsToFloat(extras.head);
        vec4 b = uintBitsToFloat(extras.tail);
        p.extras = Extras(a.x, a.y, float[](a.z, a.w, b.x, b.y, b.z, b.w));
    }
    return p;
}

Element pack_particle(Particle p) {
    uint bits = p.seed << 10 | p.marks << 1 | uint(p.killed);
    return Element(floatBitsToUint(vec4(p.position, p.age)), uvec4(floatBitsToUint(p.velocity), bits));
}

void store_particle(uint slot, uint to_extras, Particle p) {
    store_state(slot, pack_particle(p));
    if (to_extras != 0) {
        float[] own = p.extras.attributes;
        vec4 head = vec4(p.extras.lifetime, p.extras.spin, own[0], own[1]);
        store_state(slot + to_extras, Element(floatBitsToUint(head), floatBitsToUint(vec4(own[2], own[3], own[4], own[5]))));
    }
}

// A parent whose step its children replay keeps its departure in a slot of its own: its state before
// the step, with the number of the step's hits in place of the time of an older one.
void store_departure(uint slot, uint to_extras, Particle p, uint hits) {
    p.marks = p.marks & SLID | hits;
    store_particle(slot, to_extras, p);
}

Particle load_departure(uint slot, uint to_extras, Emitter emitter, out uint hits) {
    Particle p = load_particle(slot, to_extras, emitter);
    hits = p.marks & HIT_TIME;
    p.marks &= SLID;
    return p;
}

bool has_sat_out(Particle p) {
    return (p.marks & SAT_OUT) != 0;
}

bool has_hit(Particle p) {
    return (p.marks & HIT_TIME) != 0;
}

// Notes the time of the step's latest hit, to a 62nd of a step.
void mark_hit(inout Particle p, float steps_ago) {
    p.marks = 1 + uint(steps_ago * 62.0);
}

// Steps since a collision in the last step; a whole step if there was none.
float since_hit(Particle p) {
    return has_hit(p) ? float(int(p.marks & HIT_TIME) - 1) / 62.0 : 1.0;
}

// The age at which it dies, or died.
float end_of(Particle p) {
    float killed_at = has_hit(p) ? p.age - since_hit(p) : -1.0;
    return p.killed ? killed_at : p.extras.lifetime;
}

// The steps since it died; negative while it lives. After the step that kills it, its age counts them.
float since_death(Particle p) {
    return p.age - max(end_of(p), 0.0);
}

vec3 rotate(vec4 quaternion, vec3 v) {
    return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v);
}

vec3 unrotate(vec4 quaternion, vec3 v) {
    return rotate(vec4(-quaternion.xyz, quaternion.w), v);
}

// What acts on an emitter's particles everywhere, along the axes of their slots.
struct Air {
    vec3 gravity;
    vec3 wind;
    vec2 drag;
};

Air air_of(Emitter emitter, vec4 world_rotation) {
    return Air(unrotate(world_rotation, emitter.gravity), unrotate(world_rotation, emitter.wind), emitter.drag);
}

float drag_of(Particle p, Air air) {
    precise float drag = air.drag.x + (air.drag.y - air.drag.x) * random(p.seed, DRAG_STREAM);
    return drag;
}

vec3 acceleration_of(Particle p, Air air, vec3 push) {
    precise vec3 acceleration = air.gravity + push + drag_of(p, air) * (air.wind - p.velocity);
    return acceleration;
}

// Solves dv/dt = gravity + push + drag (wind - v) exactly, over `steps`, forwards or backwards.
// It is `precise`, so that a step gives the same bits whichever shader takes it.
void fly(inout Particle p, Air air, vec3 push, float steps) {
    float drag = drag_of(p, air);
    precise float t = steps * STEP;
    // Going back through strong drag magnifies rounding by exp(-x), so it is felt for only so long.
    float felt = has(MILD_DRAG) ? t : max(t, -4.0 / max(drag, 1.0));
    float x = drag * felt;
    // (exp(-x) - 1 + x) / x^2, by its series where that difference would cancel.
    float series = 0.5 + x * (-1.0 / 6.0 + x * (1.0 / 24.0 + x * (-1.0 / 120.0 + x * (1.0 / 720.0))));
    float phi = has(MILD_DRAG) || abs(x) < 0.25 ? series : (exp(-x) - 1.0 + x) / (x * x);
    vec3 acceleration = acceleration_of(p, air, push);
    precise vec3 position = p.position + (p.velocity * t + acceleration * (phi * felt * felt));
    precise vec3 velocity = p.velocity + acceleration * ((1.0 - x * phi) * felt);
    p.position = position;
    p.velocity = velocity;
}

// Ages a particle by a step, and returns the share of that step in which it moves.
float begin_step(inout Particle p) {
    p.age += 1.0;
    p.marks = 0;
    return p.killed ? 0.0 : clamp(p.age, 0.0, 1.0);
}

// Takes a particle back by less than a step, but never through a surface: one that bounced stops
// where it did, and one that slid goes straight back. One that was killed has flown on regardless.
void rewind(inout Particle p, Air air, float steps) {
    if ((p.marks & SLID) != 0) {
        air = Air(vec3(0.0), vec3(0.0), vec2(0.0));
    }
    fly(p, air, vec3(0.0), -(p.killed ? steps : min(steps, since_hit(p))));
    p.age -= steps;
}

#endif
