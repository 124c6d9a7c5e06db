// A newborn particle: its place in the emitter's shape, and its velocity.
#ifndef BIRTH_GLSL
#define BIRTH_GLSL

#include "particle.glsl"
#include "tables.glsl"
#include "vertices.glsl"

// Of the job, if its program reads a host's vertices.
uint host_vertices = ABSENT;

// Takes streams 1 to 5.
vec3 point_in_shape(Emitter emitter, uint seed, uint birth, out vec3 outward, out vec3 color) {
    vec3 size = emitter.shape_size;
    vec3 u = vec3(random(seed, 1), random(seed, 2), random(seed, 3));
    outward = random_direction(emitter.shape == SHAPE_CONE ? size.z : 2.0, seed, 4);
    color = vec3(1.0);

    vec3 point = vec3(0.0);
    if (runs(SITES)) {
        Site site = runs(HOST_VERTICES) ? host_site(host_vertices, seed, birth) : table_site(emitter, seed, birth);
        color = site.color;
        vec3 away = dot(site.normal, site.normal) > 1e-20 ? site.normal : site.position;
        outward = dot(away, away) > 1e-20 ? normalize(away) : outward;
        return site.position;
    }
    switch (emitter.shape) {
    case SHAPE_BALL:
        return outward * size.x * pow(1.0 - u.x, 1.0 / 3.0);
    case SHAPE_SPHERE:
        return outward * size.x;
    case SHAPE_RING:
    case SHAPE_CONE: {
        // The size holds the inner and outer radii. Even in their squares is even in area.
        float radius = sqrt(mix(size.x * size.x, size.y * size.y, u.x));
        vec3 spoke = vec3(cos(TAU * u.y), 0.0, sin(TAU * u.y));
        outward = emitter.shape == SHAPE_RING ? spoke : outward;
        return spoke * radius;
    }
    case SHAPE_BOX:
        point = (u - 0.5) * size;
        break;
    case SHAPE_LINE:
        point = mix(table_row(emitter.points.x), table_row(emitter.points.x + 1), u.x).xyz;
        break;
    case SHAPE_POINTS:
        point = table_row(emitter.points.x + birth % max(emitter.points.y, 1)).xyz;
        break;
    }
    outward = dot(point, point) > 1e-20 ? normalize(point) : outward;
    return point;
}

// The particle that a source at `place`, moving at `motion` and turning at `spin`, gives as its
// `birth`th, `time` into the coming step. `rotation` takes the emitter's axes to the slots'.
//
// Its age is negative, and simulate.comp moves it only from the moment at which that reaches 0.
Particle newborn(Emitter emitter, uint source_seed, uint birth, vec4 rotation, vec3 place, vec3 motion, vec3 spin, float time) {
    uint seed = hash(hash(birth) ^ source_seed);
    vec3 outward, color;
    vec3 point = rotate(emitter.shape_rotation, point_in_shape(emitter, seed, birth, outward, color) * emitter.shape_scale);

    vec3 u = vec3(random(seed, 6), random(seed, 7), random(seed, 8));
    vec3 velocity = emitter.velocity_min + (emitter.velocity_max - emitter.velocity_min) * u
        + random_direction(2.0, seed, 9) * random_in(emitter.speed, seed, 11)
        + rotate(emitter.shape_rotation, outward) * random_in(emitter.outward_speed, seed, 12);
    vec3 offset = rotate(rotation, emitter.shape_offset + point);
    vec3 inherited = (motion + cross(spin, offset)) * random_in(emitter.inherit_velocity, seed, 13);

    // Whole ticks add up exactly, however the steps are later grouped.
    float ticks = clamp(ceil(time * float(TICKS_PER_STEP) - 1e-3), 1.0, float(TICKS_PER_STEP));

    uint own_seed = hash(seed) >> 10;
    Extras extras = drawn_extras(emitter, own_seed);
    keep_site_color(extras, emitter, color);
    return Particle(
        place + offset, -ticks / float(TICKS_PER_STEP),
        rotate(rotation, velocity) + inherited, own_seed, 0, false, extras);
}

// Only a site's colour cannot wait for the first step to store the extras.
void store_newborn(uint slot, uint to_extras, Particle p) {
    store_particle(slot, runs(SITES) ? to_extras : 0, p);
}

// Birth `i` of a job, at the place and velocity that the emitter has at that very moment.
Particle scheduled_birth(Emitter emitter, EmitJob job, uint i) {
    host_vertices = job.vertices;
    float t = job.interval * float(job.run_offset + i);
    vec3 place = job.place + t * (job.linear + t * (job.quadratic + t * job.cubic));
    vec3 motion = (job.linear + t * (2.0 * job.quadratic + t * 3.0 * job.cubic)) / STEP;
    // One step of Newton's method makes it a unit quaternion again, since an arc turns so little.
    vec4 rotation = job.rotation + t * job.rotation_change;
    rotation *= 1.5 - 0.5 * dot(rotation, rotation);
    // The angular velocity is 2 q' q*.
    vec4 change = job.rotation_change * (2.0 / STEP);
    vec3 spin = rotation.w * change.xyz - change.w * rotation.xyz + cross(rotation.xyz, change.xyz);
    Particle p = newborn(emitter, job.seed, job.first_birth + i, rotation, place, motion, spin, job.first_time + t);
    p.age -= job.wait;
    uint strand_bits = (emitter.flags & STRANDED) != 0 ? (1 << STRAND_BITS) - 1 : 0;
    p.seed = p.seed & ~strand_bits | job.strand & strand_bits;
    return p;
}

#endif
