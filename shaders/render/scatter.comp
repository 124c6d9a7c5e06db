#version 460
// Adds each additive point straight to the four pixels around it, with no record and no triangle.
// Larger quads are only counted, and left to orient.comp.
//
// The COUNTING stage draws nothing: each thread looks at its first particle, to stand for all its own.

#ifdef INT64_ATOMICS
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#endif

#include "light.glsl"
#include "scratch.glsl"
#include "survey.glsl"
#include "view.glsl"
#define JOB ViewJob
#include "jobs.glsl"

layout(binding = BIND_CARRY, std430) buffer Carry { uint carry[]; };

#ifdef INT64_ATOMICS
layout(binding = BIND_LIGHT, std430) buffer Light { uint64_t light[]; };

uvec2 add_light(uint pixel, uvec2 words) {
    return unpack32(atomicAdd(light[pixel], pack64(words)));
}
#else
layout(binding = BIND_LIGHT, std430) buffer Light { uint light[]; };

// Each word's carries are right for the value that this thread found in it, so all are counted once.
uvec2 add_light(uint pixel, uvec2 words) {
    uint low = atomicAdd(light[2 * pixel], words.x);
    return uvec2(low, atomicAdd(light[2 * pixel + 1], words.y + uint(low > ~words.x)));
}
#endif

bool carried = false;
uint copy = gl_WorkGroupID.x * LIGHT_COPIES / gl_NumWorkGroups.x;

void splat(vec2 place, ivec4 box, vec3 color, float depth, float hardness, float dither, View view) {
    ivec2 corner = ivec2(floor(place - 0.5));
    uint pixels[4];
    vec3 overflow[4];
    bool overflowed = false;
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec2 pixel = corner + ivec2(i & 1, i >> 1);
        float weight = coverage(vec2(pixel) + 0.5 - place, vec2(1.0));
        if (uses(SCENE_DEPTH)) {
            weight *= depth_fade(depth, scene_depth(view, pixel), hardness);
        }
        pixels[i] = light_index(pixel, view.stride);
        overflow[i] = vec3(0.0);
        if (all(greaterThanEqual(pixel, box.xy)) && all(lessThan(pixel, box.zw))) {
            vec3 units = color * (weight * LIGHT_SCALE) + dither;
            overflow[i] = floor(units / CARRY_UNITS);
            uvec2 words = pack_light(uvec3(ivec3(units - overflow[i] * CARRY_UNITS)));
            overflow[i] += vec3(ivec3(carries(add_light(in_copy(pixels[i], copy), words), words)));
            overflowed = overflowed || overflow[i] != vec3(0.0);
        }
    }
    // A loop, since lavapipe pays for the body of a branch that is not taken.
    for (int i = overflowed ? 0 : 12; i < 12; i++) {
        uint pixel = i < 6 ? (i < 3 ? pixels[0] : pixels[1]) : (i < 9 ? pixels[2] : pixels[3]);
        vec3 amounts = i < 6 ? (i < 3 ? overflow[0] : overflow[1]) : (i < 9 ? overflow[2] : overflow[3]);
        int channel = i % 3;
        if (amounts[channel] > 0.0) {
            atomicAdd(carry[4 * pixel + channel], uint(amounts[channel]));
        }
        carried = true;
    }
}

void main() {
    uint first, end;
    ViewJob job = find_job(first, end);
    Emitter emitter = emitters[job.span.emitter];
    Air air = air_of(emitter, job.world_turn);
    View view = the_view;
    uint parts = part_count(job);
    bool scatters = STAGE == COUNTING || control.scattered != 0;
    uint items = first < end ? ceil_div(end - first, gl_WorkGroupSize.x) : 0;
    end = STAGE == COUNTING ? min(first + 1, end) : end;

    for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
        Appearance seen = appearance(job.span.slot + i, job, emitter, air, view);
        Cell cell = load_cell(view, seen.pose.paint.cell);
        vec3 mean = mean_color(mean_level(cell), seen.pose.paint.next_cell).rgb;
        bool visible = false;
        for (uint part = 0; part < parts; part++) {
            Quad quad = orient(part_of(seen.pose, part, emitter), emitter.pivot, view);
            Sprite sprite = project(quad, cell.point_size, view);
            ivec4 box = visible_box(sprite, view);
            bool drawn = seen.life == ALIVE && !is_empty(box);
            visible = visible || drawn;
            bool scattered = drawn && sprite.point && scatters;
            tally.large += uint(drawn && !scattered);
            if (scattered) {
                tally_quad(box, true);
            }
            if (STAGE == WRITING && scattered) {
                splat(
                    sprite.centre.xy / sprite.centre.w, box, sprite.color.rgb * mean, sprite.depth.x,
                    cell.hardness, random(seen.seed, DITHER_STREAM), view);
            }
        }
        tally_particle(seen.life, visible);
    }

    if (STAGE == COUNTING) {
        tally.quads *= items * list.group_stride;
        tally.large *= items * list.group_stride;
        REPORT_QUADS(control.sampled)
        return;
    }
    store_count(thread_number(), tally.large);
    REPORT_QUADS(control.points)
    report_particles();
    if (carried) {
        atomicOr(control.carried, 1);
    }
}
