// The lights on a particle, and the cube that stands for them all.
// Positions are in world axes, relative to the eye. src/compile/lights.rs writes the rows.
#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL

#include "cube.glsl"
#include "host.glsl"
#include "particle.glsl"
#include "tables.glsl"

// An instance's own, and then the host's.
struct Lights {
    uvec2 own; // the first row and the count
    vec4 rotation; // from their space to the world's
    vec3 origin;
};

Lights lights_of(ViewJob job, Emitter emitter) {
    return Lights(emitter.lights, job.effect_rotation, job.effect_from_eye);
}

uint light_count(Lights lights, View view) {
    return lights.own.y + view.lights;
}

// One light, of any kind.
struct Lamp {
    vec3 color;
    vec3 place; // of a point light; for any other, the direction to it, or 0 if it is ambient
    float radius_squared; // 0 but for a point light
    float per_range_squared;
};

bool is_point(Lamp lamp) {
    return lamp.radius_squared > 0.0;
}

// Loads the lamp at `next`, less what the host's shadows keep from `point`, and returns whether it
// lights anything within `radius` of there. Moves `next` on, and past its descendants if none does.
bool next_lamp(inout uint next, Lights lights, vec3 point, float radius, View view, out Lamp lamp) {
    bool is_own = next < lights.own.y;
    uint row = is_own ? lights.own.x + LIGHT_ROWS * next : view.first_light + LIGHT_ROWS * (next - lights.own.y);
    vec4 color = table_row(row);
    vec4 coarse = table_row(row + 1);
    uvec4 fine = table_words(row + 2);
    vec3 place = is_own ? rotate(lights.rotation, coarse.xyz) : coarse.xyz;
    // The large parts must cancel before the small ones are added.
    precise vec3 from_eye = (place - view.eye_coarse) + (uintBitsToFloat(fine.xyz) - view.eye_fine);
    lamp = Lamp(color.rgb, color.w == 0.0 ? place : is_own ? lights.origin + place : from_eye, color.w, coarse.w);

    const uint MASK = (1 << LIGHT_INDEX_BITS) - 1;
    float reach = uintBitsToFloat(fine.w >> 2 * LIGHT_INDEX_BITS << 2 * LIGHT_INDEX_BITS - 1);
    float gap = is_point(lamp) ? max(distance(lamp.place, point) - radius, 0.0) : 0.0;
    next += 1 + (gap > reach ? fine.w >> LIGHT_INDEX_BITS & MASK : 0);
    bool is_near = gap * gap * lamp.per_range_squared < 1.0;
    if (has(SHADOWED) && is_near && !is_own) {
        lamp.color *= visibility_at(point, fine.w & MASK);
    }
    return is_near;
}

// The share of its colour that a light has at a distance. The window is Karis's, from "Real Shading
// in Unreal Engine 4" (2013).
float falloff(Lamp lamp, float distance_squared) {
    float reach = distance_squared * lamp.per_range_squared;
    float window = max(1.0 - reach * reach, 0.0);
    return is_point(lamp) ? window * window * lamp.radius_squared / max(distance_squared, lamp.radius_squared) : 1.0;
}

// The unit vector along `offset`; or 0, as for light that comes from all sides, if it has no length.
vec3 direction_of(vec3 offset) {
    float length_squared = dot(offset, offset);
    return length_squared > 1e-20 ? offset * inversesqrt(length_squared) : vec3(0.0);
}

// All the light at `point`, on a cube whose unit axes are the columns of `axes`.
Cube light_at(Lights lights, vec3 point, mat3 axes, View view) {
    Cube cube = DARK;
    vec2 strongest = vec2(0.0);
    for (uint next = 0; next < light_count(lights, view);) {
        Lamp lamp;
        if (!next_lamp(next, lights, point, 0.0, view, lamp)) {
            continue;
        }
        vec3 offset = is_point(lamp) ? lamp.place - point : lamp.place;
        add_to_cube(cube, strongest, lamp.color, direction_of(offset * axes), vec3(falloff(lamp, dot(offset, offset))));
    }
    finish_cube(cube, strongest);
    return cube;
}

// What a particle gives off at a `share` of its life, before its texture, its alpha and any tint.
vec3 emission_at(Emitter emitter, float share) {
    vec4 emission = curve_at(emitter.emission_curve, share);
    return emission.rgb * emission.a;
}

#endif
