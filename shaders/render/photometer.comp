#version 460
// Sums the light that living particles give off, wherever the camera is. The "eye" is their instance.
//
// Each workgroup writes a sum of its own, and the CPU adds those up: floats then need no atomics, and
// a frame repeats bit for bit.

#include "beam.glsl"
#include "ribbon.glsl"
#include "trail.glsl"
#include "view.glsl"
#define JOB ViewJob
#include "jobs.glsl"

layout(set = 1, binding = BIND_READINGS, std430) writeonly buffer Readings { Reading readings[]; };

shared Reading of_threads[MAX_GROUP_SIZE];

const float PI = 0.5 * TAU;

// This thread's.
Reading sum = Reading(vec3(0.0), 0.0, vec3(0.0));

// No record is written here.
void keep_blank(uint record) {}

void add_reading(Reading other) {
    sum = Reading(sum.light + other.light, sum.second_moment + other.second_moment, sum.first_moment + other.first_moment);
}

// From a distance d, an area A of radiance L lights a white matt surface to L A / (pi d^2).
// `spread` is the square of its own radius.
void add_source(vec3 radiance, float area, vec3 centre, float spread) {
    vec3 light = radiance * (area / PI);
    float weight = light.r + light.g + light.b;
    float second_moment = weight * (dot(centre, centre) + spread);
    // A NaN fails the comparison too.
    if (second_moment < 1e32) {
        add_reading(Reading(light, second_moment, weight * centre));
    }
}

// The mean of a particle's eroded textures, where its body and its eroded edge have these colours.
vec3 mean_radiance(Appearance seen, vec3 body, vec3 edge) {
    Texturing texturing = seen.details.texturing;
    vec4 texel = mean_color(mean_level(load_cell(seen.pose.paint.cell)), seen.pose.paint.next_cell);
    if (uses(SECOND_TEXTURE) && is_laid(texturing.second)) {
        texel *= texel_color(mean_level(load_cell(texturing.second.cell)).first);
    }
    Erosion erosion = texturing.erosion;
    erosion.body = body;
    erosion.edge *= edge;
    return erode(texel, erosion, 0.0, vec2(1.0)).rgb;
}

// What a lit particle only reflects is left out, or it would light itself.
void add_particle(Appearance seen) {
    Paint paint = seen.pose.paint;
    vec3 body = is_lit() ? seen.emission : seen.details.texturing.erosion.body * paint.color.rgb;
    if (uses(SIX_WAY)) {
        float emissive = load_shape(emitter, load_cell(paint.cell), paint.next_cell).emissive;
        body *= emissive < 0.0 ? 1.0 : emissive;
    }
    float area = seen.pose.size.x * seen.pose.size.y;
    if (has(MESH)) {
        // The mean of its ellipsoid's outlines along the three axes.
        vec3 edges = seen.form.size * load_body(emitter).edges;
        area = dot(edges, edges.yzx) * (PI / 12.0);
    }
    add_source(mean_radiance(seen, body, paint.color.rgb), area, seen.pose.centre, area / PI);
}

// The leg between two knots, the first of which is `seen`'s. With no lights, a lit one has only its emission.
void add_leg(Appearance seen, Knot from, Knot to) {
    if (from.strand != to.strand || from.strand == NO_STRAND) {
        return;
    }
    vec3 color = 0.5 * (from.paint.color.rgb + to.paint.color.rgb);
    color *= (emitter.strip.flags & SOFT_EDGED) != 0 ? soft_edge(0.0, 1.0) : 1.0;
    float width = 0.5 * (from.width + to.width);
    float metres = distance(from.centre, to.centre);
    vec3 radiance = mean_radiance(seen, seen.details.texturing.erosion.body * color, color);
    add_source(radiance, width * metres, 0.5 * (from.centre + to.centre), (metres * metres + width * width) / 12.0);
}

void add_own_strip(uint slot, Appearance seen) {
    Trail trail = begin_trail(slot, seen);
    Beam beam = begin_beam(seen);
    Knot last = NO_KNOT;
    for (uint index = 0; index <= job.parts; index++) {
        Knot next = has(TRAILS) ? trail_knot(trail, seen, index) : beam_knot(beam, seen);
        add_leg(seen, last, next);
        last = next;
    }
}

void add_ribbon() {
    Ribbon ribbon = begin_ribbon();
    Knot last = NO_KNOT;
    for (bool is_past = false; !is_past;) {
        is_past = ribbon.next >= ribbon.end;
        Appearance seen = ribbon.last;
        Knot next = ribbon_knot(ribbon);
        if (last.record != NO_RECORD) {
            add_leg(seen, last, next);
        }
        last = next;
    }
}

void main() {
    uint first, end;
    job = find_job(first, end);
    emitter = emitters[job.span.emitter];
    emitter.near_fade = 0.0;
    emitter.lights = uvec2(0);
    air = air_of(emitter, job.world_rotation);
    view = the_view;

    if (has(RIBBONS) && first == gl_LocalInvocationID.x) {
        add_ribbon();
    }
    for (uint i = first; i < end && !has(RIBBONS); i += gl_WorkGroupSize.x) {
        Appearance seen = appearance(i, job, emitter, air, view);
        if (seen.life == ALIVE && uses(STRIPS)) {
            add_own_strip(job.span.slot + i, seen);
        } else if (seen.life == ALIVE) {
            add_particle(seen);
        }
    }

    of_threads[gl_LocalInvocationID.x] = sum;
    barrier();
    if (gl_LocalInvocationID.x == 0 && first < end) {
        for (uint thread = 1; thread < gl_WorkGroupSize.x; thread++) {
            add_reading(of_threads[thread]);
        }
        readings[job.first_record + group_number() - job.span.first_group] = sum;
    }
}
