// What a cut-out's fragment tells a G-buffer.
#ifndef SOLID_QUAD_GLSL
#define SOLID_QUAD_GLSL

#include "coat.glsl"
#include "motion.glsl"
#include "sprite.glsl"
#include "target.glsl"

// Along the world's axes, on the side that the eye sees. Only a ball and a normal map are not flat.
vec3 quad_normal(Quad quad, Lighting lit, float next_cell, vec2 pixels, vec2 point, vec4 shifts) {
    vec2 xy = uses(ROUND) && lit.kind == ROUND ? 2.0 * point : vec2(0.0);
    if (uses(NORMAL_MAPPED) && lit.kind == NORMAL_MAPPED) {
        xy = 2.0 * sample_map(lit.maps[0], next_cell, pixels, point, shifts).rg - 1.0;
    }
    vec3 right = normalize(quad.right);
    vec3 up = normalize(quad.up);
    vec3 front = cross(right, up);
    vec3 eye = the_view.perspective > 0.0 ? -quad.centre : vec3(0.0, 0.0, 1.0);
    vec3 normal = mat3(right, up, dot(front, eye) < 0.0 ? -front : front) * vec3(xy, sqrt(max(1.0 - dot(xy, xy), 0.0)));
    return mat3(the_view.inverse_view) * normalize(normal);
}

// `alpha` is the fragment's, by which its colours are divided.
void coat_quad(Coat coat, Level level, float next_cell, Details details, vec2 pixels, vec2 point, float alpha) {
    vec3 edge = vec3(0.0);
    if (uses(EROSION) && details.hooked.code == 0) {
        details.texturing.erosion.body = vec3(0.0);
        details.texturing.erosion.edge = vec3(1.0);
        edge = coat.edge * surface_texel(level, next_cell, details, point).rgb;
        details.texturing.erosion.body = vec3(1.0);
        details.texturing.erosion.edge = vec3(0.0);
    }
    vec3 texel = surface_texel(level, next_cell, details, point).rgb;
    if (uses(SIX_WAY) && details.lit.kind == SIX_WAY && coat.is_mapped) {
        vec4 first = sample_map(details.lit.maps[0], next_cell, pixels, point, details.texturing.shifts);
        coat.emission *= emissive_share(details.lit, first, sample_map(details.lit.maps[1], next_cell, pixels, point, details.texturing.shifts));
    }
    set_coat(coat.body * texel / alpha, coat.emission * texel / alpha, edge / alpha, details.lit.kind != 0);
}

// Of the quad whose record is at `address`.
vec2 quad_motion(uint address, vec2 point) {
    return motion_vector(unpack_motion(load_record(address + 1)) * vec4(point, 0.0, 1.0), gl_FragCoord, the_view);
}

void set_solid(uint address, Level level, float next_cell, Details details, vec2 pixels, vec2 point, float alpha) {
    shift_frames(details.texturing, next_cell, point);
    if (takes(WITH_COAT)) {
        coat_quad(unpack_coat(load_record(address + record_elements() - 1)), level, next_cell, details, pixels, point, alpha);
    }
    if (takes(WITH_NORMALS)) {
        solid.normal = quad_normal(unpack_quad(load_record(address)), details.lit, next_cell, pixels, point, details.texturing.shifts);
    }
    if (takes(WITH_MOTION)) {
        solid.motion = quad_motion(address, point);
    }
}

#endif
