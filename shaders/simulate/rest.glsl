// How a particle that turns comes to rest. Its turning is a function of a clock, so slowing that
// clock can never make it jump.
#ifndef REST_GLSL
#define REST_GLSL

#include "body.glsl"
#include "colliders.glsl"
#include "contacts.glsl"
#include "setting.glsl"

// The normal of the surface that bears a particle most, or 0. One that it is leaving does not.
vec3 ground_under(Particle p, Contacts contacts) {
    vec3 ground = vec3(0.0);
    float most = -1e30;
    [[unroll]] for (int i = 0; i < 3; i++) {
        vec3 normal = contacts.normals[i];
        float load = -dot(normal, air.gravity);
        if (contacts.colliders[i] != 0 && load > most && dot(normal, p.velocity) <= 1e-4 + 0.1 * length(p.velocity)) {
            ground = normal;
            most = load;
        }
    }
    return ground;
}

// It rises from one surface before it lies on another, and turns only once it has risen. So the
// side on which it lies never changes while that shows.
void lie_down(inout Rest rest, vec3 ground) {
    int level = rest.lying > 0 ? min(rest.lying, int(STEPS_TO_LIE_FLAT)) : max(-rest.lying - 1, 0);
    if (level == 0 && ground != vec3(0.0)) {
        rest.direction = pack_direction(ground);
    }
    rest.lying = dot(ground, unpack_direction(rest.direction)) > 0.999 ? level + 1 : -level;
    rest.stillness = float(rest.lying != 0);
}

// After a step in which it moved for `steps`. Its velocity is relative to what it touches.
void come_to_rest(inout Particle p, Contacts contacts, float steps) {
    Body body = load_body(emitter);
    Rest rest = rest_of(p);
    vec3 ground = ground_under(p, contacts);
    float speed = length(p.velocity);
    if ((body.flags & LIES_FLAT) != 0) {
        lie_down(rest, ground);
    } else {
        // On the ground it turns no faster than it would roll.
        vec2 size = mix(emitter.size_min, emitter.size_max, random(p.seed, SIZE_STREAM));
        float radius = particle_radius > 0.0 ? particle_radius : 0.5 * size.x;
        float rim_speed = radius * (abs(random_in(body.tumble, p.seed, TUMBLE_STREAM)) + abs(p.extras.spin));
        rest.stillness = ground == vec3(0.0) ? 0.0 : max(1.0 - speed / max(rim_speed, 1e-9), 0.0);
    }
    if ((body.flags & HOLDS_HEADING) != 0 && speed > LEAST_HEADWAY) {
        rest.direction = pack_direction(p.velocity);
    }
    rest.lost += rest.stillness * steps;
    keep_rest(p, rest);
}

#endif
