#version 460
// Places a vertex of a mesh particle. An index is the copy of the mesh, above the vertex's number.

#include "body.glsl"
#include "cutout.glsl"
#include "details.glsl"
#include "mesh_record.glsl"
#include "mesh_surface.glsl"
#include "motion.glsl"
#include "view.glsl"

layout(set = 1, binding = BIND_GEOMETRY) uniform usamplerBuffer geometry;
layout(set = 1, binding = BIND_LENT_VERTICES, std430) readonly buffer LentVertices { float lent[]; };

// Each is written only where the fragments read it.
layout(location = 0) flat out vec4 paint;
layout(location = 1) flat out uvec4 sources; // the cell, the share of the next, a seed, and the link
layout(location = 2) out vec2 uv;
layout(location = 3) out vec4 tone;
layout(location = 4) out vec3 back_tone;
layout(location = 5) out float depth;
layout(location = 6) out vec3 transmittance;
layout(location = 7) out vec3 scattered;
layout(location = 8) out vec3 albedo;
layout(location = 9) out vec3 emission;
layout(location = 10) out vec3 relief; // its normal; or with none, its offset from the centre
layout(location = 11) out vec3 change; // see motion.glsl

struct Vertex {
    vec3 position;
    vec3 normal;
    vec2 uv;
    vec4 color;
};

vec3 lent_vector(uint at) {
    return vec3(lent[at], lent[at + 1], lent[at + 2]);
}

// src/compile/mesh.rs writes the rows.
Vertex load_vertex(uint index) {
    if (shows(LENT_VERTICES)) {
        uvec4 at = part.lent_offsets + index * part.vertex_stride;
        return Vertex(
            lent_vector(at.x), shows(HAS_NORMALS) ? lent_vector(at.y) : vec3(0.0),
            shows(HAS_UVS) ? vec2(lent[at.z], lent[at.z + 1]) : vec2(0.0),
            shows(HAS_COLORS) ? vec4(lent_vector(at.w), lent[at.w + 3]) : vec4(1.0));
    }
    int row = int(part.first_vertex + index * part.vertex_stride);
    uvec4 shape = texelFetch(geometry, row);
    uvec4 look = shows(HAS_UVS | HAS_COLORS) ? texelFetch(geometry, row + 1) : uvec4(0);
    return Vertex(
        uintBitsToFloat(shape.xyz), unpack_direction(shape.w), uintBitsToFloat(look.xy),
        shows(HAS_COLORS) ? unpack_color(look.zw) : vec4(1.0));
}

// What the front and the back of a white matt surface show, by Lambert's law.
mat2x3 light_on(Lights lights, vec3 position, vec3 normal) {
    View view = the_view;
    mat2x3 light = mat2x3(0.0);
    for (uint next = 0; next < light_count(lights, view);) {
        Lamp lamp;
        if (!next_lamp(next, lights, position, 0.0, view, lamp)) {
            continue;
        }
        vec3 offset = is_point(lamp) ? lamp.place - position : lamp.place;
        vec3 direction = direction_of(offset);
        vec2 shares = direction == vec3(0.0) ? vec2(1.0) : max(vec2(1.0, -1.0) * dot(direction, normal), 0.0);
        light += outerProduct(lamp.color * falloff(lamp, dot(offset, offset)), shares);
    }
    return light;
}

void main() {
    uint index = gl_VertexIndex;
    uint particle = gl_InstanceIndex * part.copies + (index >> part.vertex_bits);
    uint address = part.first_record + particle * part.elements;
    Stance stance = unpack_stance(load_record(address));
    Vertex vertex = load_vertex(index & (1u << part.vertex_bits) - 1);

    vec3 offset = rotate(stance.turn, vertex.position * stance.size * the_view.spread);
    vec3 position = stance.centre + offset;
    gl_Position = the_view.view_projection * vec4(position, 1.0);

    paint = stance.paint.color * vec4(part.tint, 1.0);
    if (shows(HAS_TEXTURE | FADING)) {
        sources = uvec4(
            part.cell == PARTICLES_CELL ? stance.paint.cell : part.cell, floatBitsToUint(stance.paint.next_cell),
            point_seed(stance.centre), uses(DETAILED) ? load_link(address, part.elements) : 0);
    }
    if (shows(HAS_UVS)) {
        uv = vertex.uv;
    }
    vec3 normal = vec3(0.0);
    Glow glow;
    if (shows(HAS_NORMALS)) {
        // Normals scale by the cofactors, which unlike the inverse exist when an edge is 0.
        vec3 size = stance.size / max(stance.size.x, max(stance.size.y, stance.size.z)) + 1e-4;
        normal = rotate(stance.turn, direction_of(vertex.normal * size.yzx * size.zxy));
        glow = unpack_glow(load_record(address + 1));
        mat2x3 light = light_on(glow.lights, position, normal);
        paint.rgb = part.tint;
        tone = vertex.color * vec4(stance.paint.color.rgb * light[0] + glow.emission, 1.0);
        if (shows(TWO_SIDED)) {
            back_tone = vertex.color.rgb * (stance.paint.color.rgb * light[1] + glow.emission);
        }
    } else if (shows(HAS_COLORS)) {
        tone = vertex.color;
    }
    if (has(FOGGED)) {
        Fog fog = fog_at(position);
        transmittance = fog.transmittance;
        scattered = fog.scattered;
    }
    if (takes(WITH_COAT)) {
        albedo = stance.paint.color.rgb * part.tint * vertex.color.rgb;
        emission = shows(HAS_NORMALS) ? glow.emission * part.tint * vertex.color.rgb : vec3(0.0);
    }
    if (takes(WITH_NORMALS)) {
        relief = shows(HAS_NORMALS) ? normal : offset;
    }
    if (takes(WITH_MOTION)) {
        // The record's last element says where that is.
        change = unpack_motion(load_record(load_record(address + part.elements - 1).head.x)) * vec4(vertex.position, 1.0);
    }
    if (takes(SCENE_DEPTH | MOTION_AS_COLOR)) {
        depth = -dot(view_row(the_view, 2), position);
    }
}
