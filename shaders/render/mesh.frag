#version 460
// Shades a mesh particle: opaque or absent at each pixel, unless it adds its light.

#include "cutout.glsl"
#include "mesh_surface.glsl"
#include "motion.glsl"
#include "sprite.glsl"
#include "target.glsl"

// See mesh.vert.
layout(location = 0) flat in vec4 paint;
layout(location = 1) flat in uvec4 sources;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 tone;
layout(location = 4) in vec3 back_tone;
layout(location = 5) in float depth;
layout(location = 6) in vec3 transmittance;
layout(location = 7) in vec3 scattered;
layout(location = 8) in vec3 albedo;
layout(location = 9) in vec3 emission;
layout(location = 10) in vec3 relief;
layout(location = 11) in vec3 change;

// The coordinates within the texture that `uv` stands for.
vec2 wrapped(vec2 uv) {
    vec2 within = mix(fract(uv), 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0), equal(part.wrap, uvec2(WRAP_MIRROR)));
    return mix(within, clamp(uv, 0.0, 1.0), equal(part.wrap, uvec2(WRAP_CLAMP)));
}

// Premultiplied. `pixels` is across one repeat of the texture, before and after any tiling.
vec4 texel_at(vec2 uv, Cell cell, float next_cell, const bool with_edge, inout vec2 pixels) {
    Level level = choose_level(cell, pixels);
    if (uses(DETAILED)) {
        Details details = load_details(sources.w, pixels);
        pixels = repeat_pixels(details.texturing.own.tiling, pixels);
        details.texturing.own.cell = sources.x;
        details.texturing.own.level = choose_level(cell, pixels);
        details.texturing.erosion.edge *= float(with_edge);
        return surface_texel(level, next_cell, details, vec2(uv.x - 0.5, 0.5 - uv.y));
    }
    bvec2 repeats = equal(part.wrap, uvec2(WRAP_REPEAT));
    vec4 texel = sample_wrapped(level.first, level.size, uv, repeats);
    return uses(FRAME_BLENDING) ? mix(texel, sample_wrapped(level.first + level.to_next, level.size, uv, repeats), next_cell) : texel;
}

// Along the world's axes, on the side that the eye sees. A mesh that keeps none shows its faces'.
vec3 normal_here() {
    if (shows(HAS_NORMALS)) {
        return normalize(shows(TWO_SIDED) && !gl_FrontFacing ? -relief : relief);
    }
    return normalize(cross(normalize(dFdx(relief)), normalize(dFdy(relief)))) * sign(determinant(mat2(the_view.to_pixels)));
}

void main() {
    if (takes(WITH_NORMALS)) {
        solid.normal = normal_here();
    }
    if (takes(WITH_MOTION)) {
        solid.motion = motion_vector(change, gl_FragCoord, the_view);
    }
    vec4 color = shows(HAS_COLORS | HAS_NORMALS) ? tone : vec4(1.0);
    if (shows(HAS_NORMALS) && shows(TWO_SIDED) && !gl_FrontFacing) {
        color.rgb = back_tone;
    }
    // With multisampling, a pixel's centre may lie outside its triangle.
    color = max(color, 0.0);
    vec4 texel = vec4(1.0);
    vec3 body = vec3(1.0);
    Cell cell;
    vec2 pixels;
    float next_cell;
    if (shows(HAS_TEXTURE)) {
        vec2 dx = shows(HAS_UVS) ? dFdx(uv) : vec2(0.0);
        vec2 dy = shows(HAS_UVS) ? dFdy(uv) : vec2(0.0);
        pixels = inversesqrt(dx * dx + dy * dy + 1e-20);
        cell = load_cell(sources.x);
        next_cell = uintBitsToFloat(sources.y);
        vec2 place = shows(HAS_UVS) ? wrapped(uv) : vec2(0.5);
        vec2 untiled = pixels;
        texel = texel_at(place, cell, next_cell, true, pixels);
        body = takes(WITH_COAT) && uses(EROSION) ? texel_at(place, cell, next_cell, false, untiled).rgb : texel.rgb;
    }

    vec4 result;
    if (uses(OCCLUDING | CUTOUT)) {
        float alpha = paint.a * color.a * (shows(STENCILLED) ? 1.0 : texel.a);
        uvec2 pixel = uvec2(gl_FragCoord.xy);
        // The two dither differently, or a fade would take only what the stencil has left.
        if (shows(STENCILLED)
            && texel.a < cutout_threshold(cell, pixels, next_cell, uses(CUTOUT) ? alpha : 1.0, cutout_dither(pixel.yx, sources.z))) {
            discard;
        }
        if (shows(FADING) && (uses(CUTOUT) ? alpha < part.cutoff : alpha <= cutout_dither(pixel, sources.z))) {
            discard;
        }
        result = vec4(paint.rgb * color.rgb * texel.rgb / max(texel.a, 1e-9), 1.0);
        if (takes(WITH_COAT)) {
            mat2x3 colors = mat2x3(max(albedo, 0.0), max(emission, 0.0)) / max(texel.a, 1e-9);
            set_coat(colors[0] * body, colors[1] * texel.rgb, colors[0] * max(texel.rgb - body, 0.0), shows(HAS_NORMALS));
        }
    } else {
        result = vec4(paint.rgb * color.rgb * color.a * texel.rgb, 0.0);
        if (takes(SCENE_DEPTH)) {
            result *= depth_fade(depth, scene_depth(the_view, ivec2(gl_FragCoord.xy)), part.hardness);
        }
    }
    if (has(FOGGED)) {
        result = fogged(result, Fog(max(transmittance, 0.0), max(scattered, 0.0)));
    }
    if (takes(MOTION_AS_COLOR)) {
        write_motion(result, depth);
        return;
    }
    write_color(takes(OVERDRAW) ? vec4(1.0, 1.0, 1.0, 0.0) : result);
}
