// Samples on a grid, and the values between them: an effect's own, in `tables`, or a host's image.
//
// A sampler's weights have only 8 bits, which would make stairs of a slope, so corners are fetched.
// src/compile/fields.rs lays out an effect's so that one fetch gives two neighbours along X.
#ifndef FIELDS_GLSL
#define FIELDS_GLSL
#extension GL_EXT_samplerless_texture_functions : require

#include "setting.glsl"
#include "tables.glsl"

// Along the world's axes, and from the point that `setting.from_eye` is from.
layout(set = 1, binding = BIND_HOST_FIELDS) uniform HostFields { Field host_fields[3]; };
layout(set = 1, binding = BIND_HOST_IMAGES) uniform texture3D host_distances;
layout(set = 1, binding = BIND_HOST_IMAGES + 1) uniform texture2D host_heights;
layout(set = 1, binding = BIND_HOST_IMAGES + 2) uniform texture3D host_vectors;

// That of one item in a list of forces or colliders, whose items have `each` rows.
Field own_field(uvec2 list, uint each, uint index) {
    uint row = list.x + each * list.y + FIELD_ROWS * index;
    vec4 place = table_row(row + 1);
    vec4 cell = table_row(row + 2);
    uvec4 samples = table_words(row + 3);
    return Field(table_row(row), place.xyz, place.w, cell.xyz, cell.w, samples.xyz, emitter.fields + samples.w);
}

// The turn `b`, and then `a` undone.
vec4 unturned(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz - b.w * a.xyz - cross(a.xyz, b.xyz), dot(a, b));
}

// In the effect's space, as the step leaves that.
Field host_field(uint index) {
    Field field = host_fields[index];
    field.rotation = unturned(setting.effect_rotation, unturned(setting.world_rotation, field.rotation));
    field.centre = to_effect(unrotate(setting.world_rotation, field.centre - setting.from_eye));
    return field;
}

// A point along the field's own axes, from its centre.
vec3 within_field(Field field, vec3 p) {
    return unrotate(field.rotation, p - field.centre);
}

// The same in cells, from the first sample.
vec3 grid_place(Field field, vec3 local) {
    return local / field.cell + 0.5 * vec3(field.samples - 1);
}

// A sample, and the next along X.
vec2 own_pair(Field field, ivec3 at) {
    uint row = (at.z * field.samples.y + at.y) * ((field.samples.x + 1) / 3) + uint(at.x) / 3;
    vec4 four = table_row(field.first_row + row);
    uint place = uint(at.x) % 3;
    return place == 0 ? four.xy : place == 1 ? four.yz : four.zw;
}

vec2 host_distance_pair(ivec3 at) {
    return vec2(texelFetch(host_distances, at, 0).x, texelFetch(host_distances, at + ivec3(1, 0, 0), 0).x);
}

vec2 host_height_pair(ivec2 at) {
    return vec2(texelFetch(host_heights, at, 0).x, texelFetch(host_heights, at + ivec2(1, 0), 0).x);
}

vec3 own_vector(Field field, ivec3 at, float along) {
    uvec4 words = table_words(field.first_row + (at.z * field.samples.y + at.y) * field.samples.x + at.x);
    mat3x2 pairs = mat3x2(unpackHalf2x16(words.x), unpackHalf2x16(words.y), unpackHalf2x16(words.z));
    return vec2(1.0 - along, along) * pairs;
}

vec3 host_vector(ivec3 at, int next, float along) {
    return mix(texelFetch(host_vectors, at, 0).xyz, texelFetch(host_vectors, ivec3(next, at.yz), 0).xyz, along);
}

// Beyond its box there is nothing, unless it `tiles`.
vec3 vector_at(Field field, const bool is_hosts, vec3 p, bool tiles) {
    vec3 count = vec3(field.samples);
    vec3 place = grid_place(field, within_field(field, p));
    if (!tiles && any(greaterThan(abs(place + 0.5 - 0.5 * count), 0.5 * count))) {
        return vec3(0.0);
    }
    place = tiles ? mod(place, count) : clamp(place, vec3(0.0), count - 1.0);
    ivec3 low = clamp(ivec3(place), ivec3(0), ivec3(field.samples - 1));
    ivec3 high = (low + 1) * ivec3(lessThan(low + 1, ivec3(field.samples)));
    vec3 along = place - vec3(low);
    vec3 lines[4];
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec3 at = ivec3(low.x, (i & 1) == 0 ? low.y : high.y, i < 2 ? low.z : high.z);
        if (runs(HOST_VECTORS) && is_hosts) {
            lines[i] = host_vector(at, high.x, along.x);
        } else {
            lines[i] = own_vector(field, at, along.x);
        }
    }
    vec3 value = mix(mix(lines[0], lines[1], along.y), mix(lines[2], lines[3], along.y), along.z);
    return rotate(field.rotation, value * field.gain + field.bias);
}

#endif
