#version 460
// Moves particles through one or more fixed steps, in registers.

#include "colliders.glsl"
#include "forces.glsl"
#include "particle.glsl"
#define JOB StepJob
#include "jobs.glsl"

StepJob job;
Emitter emitter;
Air air;
View view;
mat4x3 effect_to_view;

vec3 to_effect(vec3 position) {
    return unrotate(job.effect_turn, position - job.effect_origin);
}

// The surfaces that a particle has met in this step: the last, and one along which it slid to it.
struct Contacts {
    vec3 last;
    vec3 other; // 0 if there is none
    uvec2 colliders; // the bit of each. Solids are convex, so a path along or away cannot meet them
};

// What is left of `v` once it enters neither surface.
vec3 clip(vec3 v, Contacts contacts) {
    vec3 on_last = v - contacts.last * min(dot(v, contacts.last), 0.0);
    vec3 on_other = v - contacts.other * min(dot(v, contacts.other), 0.0);
    vec3 crease = cross(contacts.last, contacts.other);
    vec3 on_both = crease * (dot(v, crease) / max(dot(crease, crease), 1e-12));
    return dot(on_last, contacts.other) >= -1e-6 * length(v) ? on_last
        : dot(on_other, contacts.last) >= 0.0 ? on_other : on_both;
}

// Flies for `steps`, sweeping the path afresh after each contact. A particle that is wedged so that
// it runs out of sweeps stays at its last contact.
void fly_among_solids(inout Particle p, vec3 push, float steps) {
    const int SWEEPS = 3;
    float end = end_of(p, emitter);
    float friction = random_in(emitter.friction, p.seed, FRICTION_STREAM);
    Contacts contacts = Contacts(vec3(0.0), vec3(0.0), uvec2(0));
    for (int sweep = 0; sweep < SWEEPS && steps > 0.0; sweep++) {
        Particle start = p;
        fly(p, air, p.killed ? vec3(0.0) : push, steps);
        vec3 path = p.position - start.position;
        bool slides = sweep > 0 && !p.killed && (dot(path, contacts.last) <= 0.0 || dot(path, contacts.other) < 0.0);
        if (slides) {
            float kept = has_hit(p) ? 1.0 : 1.0 - friction;
            path = clip(path, contacts) * kept;
            p.position = start.position + path;
            p.velocity = clip(p.velocity, contacts) * kept;
            p.hit_mark |= SLID;
        }
        if (p.killed) {
            break;
        }

        uint collider;
        Hit hit = first_hit(
            emitter.colliders, contacts.colliders.x | contacts.colliders.y, to_effect(start.position),
            unrotate(job.effect_turn, path), view, effect_to_view, collider);
        steps *= 1.0 - hit.time;
        if (hit.time > 1.0 || p.age - steps >= end) {
            break;
        }
        vec3 normal = rotate(job.effect_turn, hit.normal);
        contacts = Contacts(normal, slides ? contacts.last : vec3(0.0), uvec2(collider, slides ? contacts.colliders.x : 0));
        p.position = job.effect_origin + rotate(job.effect_turn, hit.point);
        p.velocity = mix(start.velocity, p.velocity, hit.time);
        p.killed = (emitter.flags & FRAGILE) != 0;

        // A particle at rest presses on its surface in every step. That is no collision.
        float impact = max(-dot(p.velocity, normal), 0.0);
        bool collides = impact > 2.0 * STEP * length(air.gravity + push) + 1e-3 * length(p.velocity);
        if (collides || p.killed) {
            mark_hit(p, steps);
            // It flies for just the time that the mark holds, so that `rewind` finds this very point.
            steps = since_hit(p);
        }
        if (!p.killed) {
            vec3 along = p.velocity - normal * dot(p.velocity, normal);
            p.velocity += normal * impact * (1.0 + random_in(emitter.bounce, p.seed, BOUNCE_STREAM))
                - along * (collides ? friction : 0.0);
        }
    }
}

void take_step(inout Particle p, uint clock) {
    float steps = begin_step(p);
    vec3 push = vec3(0.0);
    if (uses(CURL_NOISE | ATTRACTORS | VORTICES)) {
        // Taken half-way, this is the leapfrog method, whose orbits neither grow nor decay.
        vec3 middle = to_effect(p.position + p.velocity * (0.5 * steps * STEP));
        push = rotate(job.effect_turn, total_force(emitter.forces, middle, clock));
    }
    if (uses(PLANES | SPHERES | BOXES | SCENE_DEPTH)) {
        fly_among_solids(p, push, steps);
    } else {
        fly(p, air, push, steps);
    }
}

vec3 effect_direction_to_view(vec3 v) {
    return mat3(view.view) * rotate(job.world_turn, rotate(job.effect_turn, v));
}

void main() {
    uint first, end;
    job = find_job(first, end);
    emitter = emitters[job.span.emitter];
    air = air_of(emitter, job.world_turn);
    view = the_view;
    effect_to_view = mat4x3(
        effect_direction_to_view(vec3(1, 0, 0)), effect_direction_to_view(vec3(0, 1, 0)),
        effect_direction_to_view(vec3(0, 0, 1)),
        mat3(view.view) * (job.from_eye + rotate(job.world_turn, job.effect_origin)));

    for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
        Particle p = unpack_particle(load_state(job.span.slot + i));
        // The unborn were placed after the origin moved.
        p.position -= p.age >= 0.0 ? job.shift : vec3(0.0);
        uint taken = 0;
        do {
            take_step(p, job.clock + taken);
        } while (++taken < job.steps);
        store_particle(job.span.slot + i, p);
    }
}
