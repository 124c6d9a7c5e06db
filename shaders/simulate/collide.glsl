// A particle's flight through one step among colliders.
//
// It is worked out in the colliders' frame, in which they stand still where the step leaves them.
#ifndef COLLIDE_GLSL
#define COLLIDE_GLSL

#include "colliders.glsl"
#include "contacts.glsl"
#include "rest.glsl"
#include "setting.glsl"

// Where a replay ends: so long before the end of the step, or else at a hit, counting from 1.
struct Stop {
    float ago;
    uint hit;
};

const Stop WHOLE_STEP = Stop(0.0, 0);

// What a particle's flight depends on, besides the particle.
struct Flight {
    vec3 carry; // how far the frame moves through the slots' space in a step
    vec3 push;
    vec3 skin;
    bool is_in_world; // whether that frame is the world's, in which the host's fields stand still
    float grip; // the friction that this step has yet to apply
    Contacts contacts;
};

// Goes over to the frame that `carry` moves, with `steps` to go. The two coincide at the step's end.
void change_frame(inout Particle p, inout Flight flight, vec3 carry, float steps) {
    p.position += (carry - flight.carry) * steps;
    p.velocity -= (carry - flight.carry) / STEP;
    flight.carry = carry;
}

Air air_in(Flight flight) {
    return Air(air.gravity, air.wind - flight.carry / STEP, air.drag);
}

// A twentieth of a millimetre, and eight times the rounding of a position in the effect's space.
vec3 skin_at(vec3 position) {
    vec3 magnitude = abs(position) + abs(setting.effect_origin);
    return 5e-5 + 5e-7 * (magnitude * mat3(abs(effect_axes[0]), abs(effect_axes[1]), abs(effect_axes[2])));
}

// Takes a particle out of any solid that it is in, and finds those on which it lies. One that is
// heading into a surface has yet to hit it, unless it `rides` on it and the surface has sped up.
void settle(inout Particle p, inout Flight flight, bool rides) {
    const int TRIES = 4;
    float slowest = rides ? -1e30 : -1e-4 * (length(p.velocity) + length(flight.carry) / STEP);
    for (int tries = 0; tries < TRIES; tries++) {
        flight.contacts = NO_CONTACTS;
        uint buried_in = emitter.colliders.y;
        for (uint i = 0; i < emitter.colliders.y; i++) {
            Collider collider = load_collider(emitter.colliders, i);
            if (is(collider, HOST_COLLIDERS) && !flight.is_in_world) {
                continue;
            }
            Surface surface = any_surface_under(collider, to_effect(p.position), flight.skin);
            vec3 normal = effect_axes * surface.normal;
            if (surface.height < 0.5) {
                buried_in = i;
            } else if (surface.height < 1.5 && dot(p.velocity, normal) >= slowest) {
                p.position += normal * (surface.skin * (1.0 - surface.height));
                touch(flight.contacts, normal, 1u << i);
            }
        }
        if (buried_in == emitter.colliders.y) {
            break;
        }
        p.position += effect_axes * way_out(emitter.colliders, buried_in, to_effect(p.position), flight.skin);
    }
    p.velocity = clip(p.velocity, flight.contacts);
}

// A stretch of flight that meets nothing new.
struct Glide {
    vec3 path;
    vec3 velocity; // at its end
    vec3 support; // what the contacts added to the path
    Contacts contacts; // those that it does not leave
};

Glide glide(Particle p, Flight flight, float steps) {
    p.position = vec3(0.0);
    fly(p, air_in(flight), flight.push, steps);
    if (!runs(REBOUNDING)) {
        return Glide(p.position, p.velocity, vec3(0.0), NO_CONTACTS);
    }
    vec3 path = clip(p.position, flight.contacts);
    Contacts held = without(flight.contacts, greaterThan(path * flight.contacts.normals, vec3(1e-7 + 1e-5 * length(p.position))));
    float kept = path == p.position ? 1.0 : 1.0 - flight.grip;
    return Glide(path * kept, clip(p.velocity, held) * kept, path - p.position, held);
}

// The first hit of a path, along the slots' axes, among the convex solids that are not touched and,
// if `among_fields`, all fields. `which` is the bit of the one hit, and `kind` its kind. In the world's
// frame, which the scene and the host's fields have, the path starts `world_lead` away.
Hit first_hit(vec3 start, vec3 path, Flight flight, vec3 world_lead, const bool among_fields, out uint which, out uint kind) {
    Hit first = MISS;
    which = 0;
    kind = 0;
    vec3 from = to_effect(start);
    for (uint i = 0; i < emitter.colliders.y; i++) {
        Collider collider = load_collider(emitter.colliders, i);
        bool touches = (touched_colliders(flight.contacts) >> i & 1) != 0;
        Hit hit = hit_solid(collider, from, path * effect_axes, flight.skin);
        hit = Hit(hit.time, effect_axes * hit.offset, effect_axes * hit.normal);
        if (is(collider, DEPTH_COLLIDERS)) {
            mat3 to_view = mat3(slots_to_view);
            hit = hit_scene(view, slots_to_view * vec4(start + world_lead, 1.0), to_view * (path - world_lead), collider.own.x);
            hit = Hit(hit.time, hit.offset * to_view + world_lead, hit.normal * to_view);
        }
        if (among_fields && is(collider, FIELD_COLLIDERS)) {
            vec3 lead = is(collider, HOST_COLLIDERS) ? world_lead : vec3(0.0);
            hit = hit_field(collider, to_effect(start + lead), (path - lead) * effect_axes, flight.skin, touches);
            hit = Hit(hit.time, effect_axes * hit.offset + lead, effect_axes * hit.normal);
            touches = false;
        }
        if (hit.time < first.time && !touches) {
            first = hit;
            which = 1u << i;
            kind = collider.kind;
        }
    }
    return first;
}

// A glide leaves a sphere or a field along its tangent. This brings a particle back down to each that
// bore it by more than it has risen, or up out of a hollow, keeping to any other surface that it touches.
void follow_curves(inout Particle p, Flight flight, vec3 support) {
    for (uint left = touched_colliders(flight.contacts); left != 0; left &= left - 1) {
        uint index = findLSB(left);
        Collider collider = load_collider(emitter.colliders, index);
        Surface surface = any_surface_under(collider, to_effect(p.position), flight.skin);
        vec3 normal = effect_axes * surface.normal;
        vec3 other = flight.contacts.normals * vec3(equal(flight.contacts.colliders >> index & 1, uvec3(0)));
        vec3 up = normal - other * (dot(normal, other) / max(dot(other, other), 1e-12));
        float risen = surface.skin * (surface.height - 1.0);
        bool has_sunk = is(collider, FIELD_COLLIDERS) && risen < 0.0;
        bool is_held = is(collider, SPHERES | FIELD_COLLIDERS) && dot(support, up) > max(risen, 0.0);
        if ((has_sunk || is_held) && dot(up, up) > 1e-4) {
            vec3 down = -up / dot(up, up);
            uint which, kind;
            float share = first_hit(p.position, down * risen, flight, vec3(0.0), false, which, kind).time;
            p.position += down * (risen * min(share, 1.0));
            vec3 turned = p.velocity + down * dot(p.velocity, normal);
            p.velocity = turned * (length(p.velocity) / max(length(turned), 1e-15));
        }
    }
}

// Turns a particle's velocity at a surface, and returns whether that starts a contact.
bool rebound(inout Particle p, inout Flight flight, vec3 normal, uint kind, bool was_sliding) {
    float impact = max(-dot(p.velocity, normal), 0.0);
    vec3 acceleration = acceleration_of(p, air_in(flight), flight.push);
    // The scene has no shape to settle on, so what lies on it sinks into it anew in every step.
    // What slides over a field meets it again wherever that bends up, here by under 20 degrees.
    float sine = is_one_of(kind, FIELD_COLLIDERS) ? 0.35 : 0.1;
    bool may_lie_on_it = was_sliding && is_one_of(kind, DEPTH_COLLIDERS | FIELD_COLLIDERS);
    bool lies_on_it = may_lie_on_it && impact <= 2.0 * STEP * length(acceleration) + sine * length(p.velocity);
    if (lies_on_it || continues(flight.contacts, normal)) {
        p.velocity += normal * impact;
        return false;
    }
    float friction = random_in(emitter.friction, p.seed, FRICTION_STREAM);
    p.velocity = (p.velocity + normal * impact) * (1.0 - friction) + normal * (friction * max(dot(p.velocity, normal), 0.0));
    flight.grip = 0.0;
    // Bounces that grow ever shorter have to end: one that would last under two steps is not made.
    float speed = impact * random_in(emitter.bounce, p.seed, BOUNCE_STREAM);
    float pressure = -dot(acceleration_of(p, air_in(flight), flight.push), normal);
    p.velocity += normal * (speed > pressure * STEP ? speed : 0.0);
    return true;
}

// Tells the host of a hit, in a shader that does. `p` arrives at it in the frame that `carry` moves,
// with `steps` to go.
void announce(Particle p, vec3 carry, vec3 normal, float steps, uint earlier, bool is_fatal) {
#ifdef EVENTS_GLSL
    p.position -= carry * steps + normal * particle_radius;
    p.velocity += carry / STEP;
    report_hit(p, normal, steps, earlier, is_fatal);
#endif
}

// Whether a particle that is at `position` in the world's frame lies on one of the host's fields, or in it.
bool lies_on_world(vec3 position, vec3 skin) {
    bool lies = false;
    for (uint i = 0; i < emitter.colliders.y; i++) {
        Collider collider = load_collider(emitter.colliders, i);
        lies = lies || (is(collider, HOST_COLLIDERS) && any_surface_under(collider, to_effect(position), skin).height < 1.5);
    }
    return lies;
}

// Flies for `steps`, or to `stop`, sweeping the path afresh after each hit, and returns the number
// of hits. A particle that is wedged so that it runs out of sweeps, or of probes, stays at its last contact.
uint fly_among_colliders(inout Particle p, vec3 push, float steps, bool has_slid, inout Stop stop) {
    if (runs(WIDE)) {
        particle_radius = random_in(load_body(emitter).radius, p.seed, SIZE_STREAM);
    }
    float end = end_of(p);
    float whole = steps;
    bool is_fragile = !runs(REBOUNDING) || (emitter.flags & FRAGILE) != 0;
    float friction = random_in(emitter.friction, p.seed, FRICTION_STREAM);
    Flight flight = Flight(vec3(0.0), push, skin_at(p.position), false, friction, NO_CONTACTS);
    probes_left = PROBES;
    vec3 world_carry = carry_at(setting.scene, p.position);
    vec3 carry = carry_at(setting.solids, p.position);
    if (runs(HOST_COLLIDERS)) {
        flight.is_in_world = !runs(COLLIDERS & ~HOST_COLLIDERS & ~DEPTH_COLLIDERS) || carry == world_carry
            || lies_on_world(p.position + world_carry * steps, flight.skin);
    }
    change_frame(p, flight, flight.is_in_world ? world_carry : carry, steps);
    if (!is_fragile && steps > 0.0 && p.age - steps < end) {
        settle(p, flight, has_slid && flight.carry != vec3(0.0));
    }

    uint hits = 0;
    for (uint sweep = 0; sweep < (runs(REBOUNDING) ? SWEEPS : 1) && steps > stop.ago; sweep++) {
        Particle start = p;
        Flight outset = flight;
        Glide free = glide(p, flight, steps);
        uint collider, kind;
        Hit hit = first_hit(p.position, free.path, flight, (world_carry - flight.carry) * steps, true, collider, kind);
        bool arrives = hit.time > 1.0 || p.age - steps * (1.0 - hit.time) >= end;
        float flown = arrives ? steps : steps * hit.time;
        p.position += arrives ? free.path : hit.offset;
        p.velocity = arrives ? free.velocity : mix(p.velocity, free.velocity, hit.time);
        flight.contacts = free.contacts;
        flight.grip = free.support == vec3(0.0) || flown == 0.0 ? flight.grip : 0.0;
        // The hit of a field has put it on that field's surface already.
        if (runs(SPHERES | FIELD_COLLIDERS) && runs(REBOUNDING) && (arrives || !is_one_of(kind, FIELD_COLLIDERS))) {
            follow_curves(p, flight, free.support * (arrives ? 1.0 : hit.time));
        }

        if (runs(REPLAYING) && steps - flown < stop.ago) {
            // Along the curve, which is bent to end where the swept chord does.
            float wanted = steps - stop.ago;
            Glide part = glide(start, outset, wanted);
            vec3 bend = p.position - start.position - glide(start, outset, flown).path;
            p.position = start.position + part.path + bend * (wanted / flown);
            p.velocity = part.velocity;
            break;
        }
        steps -= flown;
        if (arrives) {
            break;
        }

        if (is_one_of(kind, DEPTH_COLLIDERS | HOST_COLLIDERS)) {
            // The hit's point is in the world's frame already.
            change_frame(p, flight, world_carry, 0.0);
        }
        if (runs(FIELD_COLLIDERS) && hit.normal == vec3(0.0)) {
            break;
        }
        Particle arrival = p;
        if (is_fragile) {
            announce(arrival, flight.carry, hit.normal, steps, hits, true);
            p.killed = true;
            mark_hit(p, steps);
            break;
        }
        if (rebound(p, flight, hit.normal, kind, has_slid || (touched_colliders(flight.contacts) & collider) != 0)) {
            announce(arrival, flight.carry, hit.normal, steps, hits, false);
            mark_hit(p, steps);
            if (++hits == stop.hit) {
                stop.ago = steps;
            }
        }
        touch(flight.contacts, hit.normal, collider);
    }

    if (p.killed && has_hit(p) && !runs(REPLAYING)) {
        // It flies on for just the time that the mark holds, so that `rewind` finds this very point.
        fly(p, air_in(flight), vec3(0.0), since_hit(p));
    }
    if (runs(RESTING) && whole > 0.0) {
        come_to_rest(p, flight.contacts, whole);
    }
    p.marks |= touched_colliders(flight.contacts) != 0 ? SLID : 0;
    change_frame(p, flight, vec3(0.0), stop.ago);
    return hits;
}

#endif
