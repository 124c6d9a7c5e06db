// The knots of a beam, and then of each of its forks.
#ifndef BEAM_GLSL
#define BEAM_GLSL

#include "strip.glsl"

// One of a particle's beams. Its ends are in world axes, from the eye.
struct Bolt {
    vec3 start;
    vec3 end;
    float noise;
    uint seed;
};

struct Beam {
    Bolt trunk;
    Bolt bolt; // the one that is being drawn
    uint shape;
    float next_shape; // the share of the one after it
    vec2 shares; // of the trunk's length, at the bolt's two ends
    int strand;
    int knot;
};

// Within the unit ball, for each corner of a lattice.
vec3 random_offset(uint seed) {
    vec3 cube = vec3(ivec3(uvec3(hash(seed)) >> uvec3(0, 10, 20) & 1023)) / 511.5 - 1.0;
    return cube / max(length(cube), 1.0);
}

// Octaves of value noise, each pinned at both ends, down to the size of a segment.
vec3 bend_at(Beam beam, Bolt bolt, float share) {
    Strip strip = emitter.strip;
    bool is_smooth = (strip.flags & SMOOTH_BEAM) != 0;
    uvec2 seeds = uvec2(hash(bolt.seed + hash(beam.shape)), hash(bolt.seed + hash(beam.shape + 1)));
    vec3 sum = vec3(0.0);
    float height = bolt.noise;
    for (int cells = 2; cells <= int(strip.segments) && height > 0.0; cells *= 2) {
        float place = share * float(cells);
        int cell = min(int(place), cells - 1);
        float weight = is_smooth ? smoothstep(0.0, 1.0, place - float(cell)) : place - float(cell);
        [[unroll]] for (int side = 0; side < 2; side++) {
            uvec2 corner = seeds + uint(cells + cell + side);
            vec3 offset = mix(random_offset(corner.x), random_offset(corner.y), beam.next_shape);
            sum += (cell + side & cells - 1) == 0 ? vec3(0.0) : offset * height * (side == 0 ? 1.0 - weight : weight);
        }
        height *= strip.roughness;
    }
    return rotate(job.effect_rotation, sum);
}

vec3 point_on(Beam beam, Bolt bolt, float share) {
    vec3 way = bolt.end - bolt.start;
    vec3 bend = bend_at(beam, bolt, share);
    return bolt.start + way * (share - dot(bend, way) / max(dot(way, way), 1e-30)) + bend;
}

Beam begin_beam(Appearance seen) {
    Strip strip = emitter.strip;
    float radius = strip.spread * pow(1.0 - random(seen.seed, BEAM_STREAM), 1.0 / 3.0);
    vec3 to = strip.to + random_direction(2.0, seen.seed, BEAM_STREAM + 1) * radius;
    Bolt trunk = Bolt(seen.pose.centre, job.effect_from_eye + rotate(job.effect_rotation, to), strip.noise, hash(seen.seed));
    float shapes = max(seen.age, 0.0) * strip.shapes_per_step;
    float next_shape = (strip.flags & SMOOTH_BEAM) != 0 ? smoothstep(0.0, 1.0, fract(shapes)) : 0.0;
    return Beam(trunk, trunk, uint(shapes), next_shape, vec2(0.0, 1.0), 0, 0);
}

// It leaves one of the trunk's knots at about 35 degrees, for up to half of the way that is left.
void begin_fork(inout Beam beam) {
    uint seed = hash(beam.trunk.seed + uint(beam.strand));
    float segments = float(emitter.strip.segments);
    float share = floor(mix(0.1, 0.8, random(seed, 1)) * segments) / segments;
    float reach = (1.0 - share) * mix(0.2, 0.55, random(seed, 2));
    vec3 way = beam.trunk.end - beam.trunk.start;
    vec3 aside = cross(way, rotate(job.effect_rotation, random_direction(2.0, seed, 3)));
    vec3 start = point_on(beam, beam.trunk, share);
    vec3 end = start + (0.8 * way + 0.6 * aside * inversesqrt(dot(aside, aside) / dot(way, way) + 1e-30)) * reach;
    beam.bolt = Bolt(start, end, beam.trunk.noise * sqrt(reach) * 0.7, seed);
    beam.shares = vec2(share, share + reach);
}

Knot beam_knot(inout Beam beam, Appearance seen) {
    int segments = int(emitter.strip.segments);
    if (beam.knot > segments) {
        beam.knot = 0;
        beam.strand++;
        begin_fork(beam);
    }
    float own_share = float(beam.knot++) / float(segments);
    float share = mix(beam.shares.x, beam.shares.y, own_share);
    Knot knot = knot_of(seen, point_on(beam, beam.bolt, own_share), share, share * distance(beam.trunk.start, beam.trunk.end));
    knot.width *= beam.strand == 0 ? 1.0 : 0.5 * (1.0 - own_share);
    knot.strand = seen.life == ALIVE ? uint(beam.strand) : NO_STRAND;
    return knot;
}

#endif
