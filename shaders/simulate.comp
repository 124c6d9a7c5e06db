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

// Bounces a particle that has flown for `steps` from `start`, if it met something on the way.
void collide(inout Particle p, Particle start, vec3 push, float steps) {
    vec3 path = unrotate(job.effect_turn, p.position - start.position);
    Hit hit = first_hit(emitter.colliders, to_effect(start.position), path, view, effect_to_view);
    float left = (1.0 - hit.time) * steps;
    if (hit.time > 1.0 || steps == 0.0 || p.age - left >= end_of(p, emitter)) {
        return;
    }
    vec3 contact = job.effect_origin + rotate(job.effect_turn, hit.point);
    vec3 normal = rotate(job.effect_turn, hit.normal);
    vec3 velocity = mix(start.velocity, p.velocity, hit.time);
    float impact = max(-dot(velocity, normal), 0.0);
    vec3 along = velocity - normal * dot(velocity, normal);

    p.position = contact;
    p.velocity = velocity - along * random_in(emitter.friction, p.seed, FRICTION_STREAM)
        + normal * impact * (1.0 + random_in(emitter.bounce, p.seed, BOUNCE_STREAM));
    p.killed = (emitter.flags & FRAGILE) != 0;
    // A particle at rest presses on its surface in every step. That is no collision.
    if (p.killed || impact > 2.0 * STEP * length(air.gravity + push)) {
        p.hit_mark = mark_hit(left);
        p.hits = (p.hits + 1) % REMEMBERED_HITS;
    }

    // For the rest of the step it flies on, or slides if that would take it back under.
    fly(p, air, push, left);
    float height = dot(p.position - contact, normal);
    if (height < 0.0) {
        p.position -= normal * height;
        p.velocity -= normal * min(dot(p.velocity, normal), 0.0);
    }
}

void take_step(inout Particle p, uint clock) {
    p.age += 1.0;
    p.hit_mark = 0;
    float steps = p.killed ? 0.0 : clamp(p.age, 0.0, 1.0);

    vec3 push = vec3(0.0);
    if (uses(CURL_NOISE | ATTRACTORS | VORTICES)) {
        // Taken half-way, this is the leapfrog method, whose orbits neither grow nor decay.
        vec3 middle = to_effect(p.position + p.velocity * (0.5 * steps * STEP));
        push = rotate(job.effect_turn, total_force(emitter.forces, middle, clock));
    }
    Particle start = p;
    fly(p, air, push, steps);
    if (uses(PLANES | SPHERES | BOXES | SCENE_DEPTH)) {
        collide(p, start, push, steps);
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
        p.position -= i < job.first_fresh ? job.shift : vec3(0.0);
        uint taken = 0;
        do {
            take_step(p, job.clock + taken);
        } while (++taken < job.steps);
        store_particle(job.span.slot + i, p);
    }
}
