// The knots of a trail, from the particle back through its history.
#ifndef TRAIL_GLSL
#define TRAIL_GLSL

#include "history.glsl"
#include "strip.glsl"

struct Trail {
    History history;
    float fraction; // of a step, in the ages of its knots
    float head; // the ages at its two ends
    float tail;
    int knot; // the next to read
    vec3 centre; // of the last that was read
    float age;
    float metres;
};

Trail begin_trail(uint slot, Appearance seen) {
    Strip strip = emitter.strip;
    float stepped = load_particle(slot, 0, emitter).age;
    // A host's particle has no past.
    float head = seen.life == ALIVE && job.fed == 0 ? stepped - job.lag : 0.0;
    // The newest that is older than the frame. One that is as old would give a leg with no direction.
    float fraction = fract(stepped);
    int knot = head > fraction ? int(ceil((head - fraction) / float(strip.interval))) : 0;
    knot -= int(knot > 0 && age_at_knot(knot, fraction, strip) >= head);
    History history = history_of(slot, job.to_history, strip);
    return Trail(history, fraction, head, max(head - strip.duration, 0.0), knot, seen.pose.centre, head, 0.0);
}

// Its tail lies between two knots, so that it moves smoothly however far apart they are.
Knot trail_knot(inout Trail trail, Appearance seen, uint index) {
    bool exists = trail.age > trail.tail;
    if (index > 0 && exists) {
        float age = age_at_knot(trail.knot, trail.fraction, emitter.strip);
        vec3 centre = job.from_eye + rotate(job.world_rotation, load_knot(trail.history, trail.knot--));
        vec3 way = (centre - trail.centre) * min((trail.age - trail.tail) / (trail.age - age), 1.0);
        trail.centre += way;
        trail.metres += length(way);
        trail.age = max(age, trail.tail);
    }
    Knot knot = knot_of(seen, trail.centre, (trail.head - trail.age) / max(trail.head - trail.tail, 1e-9), trail.metres);
    knot.strand = exists ? 0 : NO_STRAND;
    return knot;
}

#endif
