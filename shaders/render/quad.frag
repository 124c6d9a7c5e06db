#version 460
// Shades a quad, premultiplied.

#include "cutout.glsl"
#include "distortion.glsl"
#include "segment.glsl"
#include "solid_quad.glsl"

// See `Surface` in expansion.glsl.
layout(location = 0) in vec3 point;
layout(location = 1) flat in vec4 color;
layout(location = 2) flat in vec4 sizes;
layout(location = 3) flat in ivec3 sources;
layout(location = 4) flat in vec2 blend;
layout(location = 5) flat in uint address;

void main() {
    vec4 result;
    vec2 dx = dFdx(point.xy);
    vec2 dy = dFdy(point.xy);
    vec2 pixels = inversesqrt(dx * dx + dy * dy + 1e-20);

    float scene = uses(CUTOUT) ? 0.0 : scene_depth(the_view, ivec2(gl_FragCoord.xy));
    bool is_segment = links(uint(sources.z), STRIPS);
    Segment segment = NO_SEGMENT;
    vec2 across = takes(EXACT_CORNERS) ? pixels : sizes.xy;
    if (uses(STRIPS) && is_segment) {
        segment = load_segment(uint(sources.x), load_record(uint(sources.x)));
        across = texture_pixels(segment);
    }
    Details details = load_details(uint(sources.z), across);
    vec3 place = point;

    if (uses(STRIPS) && is_segment) {
        result = color * segment_at(segment, details, gl_FragCoord.xy, scene, place);
    } else if (takes(POINTS_ONLY)) {
        result = color * coverage(point.xy, vec2(1.0));
    } else if (takes(EXACT_CORNERS)) {
        Cell cell = load_cell(uint(sources.x));
        vec4 texel = lit_texel(choose_level(cell, pixels), blend.x, details, pixels, point.xy, 1.0);
        result = color * hazed(texel, details.haze);
        if (uses(CUTOUT)) {
            float dither = cutout_dither(uvec2(gl_FragCoord.xy), uint(sources.y));
            across = repeat_pixels(details.texturing.own.tiling, pixels);
            if (texel.a < cutout_threshold(cell, across, blend.x, color.a, dither)) {
                discard;
            }
            if (takes(WITH_SOLID)) {
                set_solid(address, choose_level(cell, pixels), blend.x, details, pixels, point.xy, result.a);
            }
            result /= result.a;
        }
    } else {
        result = color * shade(Level(sources.x, sources.y, sizes.zw), blend.x, details, sizes.xy, point.xy);
    }

    if (!uses(CUTOUT) && takes(SCENE_DEPTH) && !is_segment) {
        result *= depth_fade(point.z, scene, blend.y);
    }

    if (takes(DISTORTION)) {
        mat2 axes = is_segment ? segment_axes(segment) : quad_axes(dx, dy);
        write_attachments(distortion_at(details.texturing, place, axes, result.a), vec2(0.0));
        return;
    }
    if (takes(MOTION_AS_COLOR)) {
        solid.motion = is_segment ? vec2(0.0) : quad_motion(address, point.xy);
        write_motion(result, place.z);
        return;
    }
    if (takes(OVERDRAW)) {
        result = vec4(1.0, 1.0, 1.0, 0.0);
    }
    if (takes(OUTLINE)) {
        vec2 inside = (0.5 - abs(point.xy)) * pixels;
        result = vec4(0.2, 1.0, 0.4, 1.0) * clamp(1.5 - min(inside.x, inside.y), 0.0, 1.0);
    }
    write_color(result);
}
