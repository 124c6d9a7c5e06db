// What happens to a texture on its quad: it is tiled, scrolled or wrapped around the centre,
// multiplied by a second, and eroded. texturing_rows.glsl works out a particle's.
#ifndef TEXTURING_GLSL
#define TEXTURING_GLSL

#include "quad.glsl"
#include "texture.glsl"

// A texture, and where one quad takes it from.
struct Laid {
    uint flags; // the `UV_` bits
    uint cell;
    vec2 tiling;
    vec2 offset; // from 0 to 1
    float twist;
    Level level; // once it is loaded
};

struct Erosion {
    float threshold; // up to which values are gone
    vec2 slopes; // the inverses of the feather, and of the edge's width
    float edge_alpha;
    // The particle's light and its edge's, as shares of the quad's, which is the greater of the two.
    vec3 body;
    vec3 edge;
    vec2 means; // of `eroded`, over the whole frame
};

// How a flipbook's picture moves from each frame to the next.
struct MotionMap {
    uint cell;
    float strength; // the share of the quad that a full channel stands for; 0 with no map
    Level level; // once it is loaded
};

struct Texturing {
    Laid own;
    Laid second;
    Laid erosion_map;
    Laid distortion_map;
    Erosion erosion;
    MotionMap motion_map;
    vec2 pixels; // across the quad, once it is loaded
    vec4 shifts; // of its two frames, at the pixel that is being shaded
};

const Laid NOT_LAID = Laid(0, 0, vec2(1.0), vec2(0.0), 0.0, Level(0, 0, vec2(1.0)));
const Erosion NO_EROSION = Erosion(-1.0, vec2(1.0), 0.0, vec3(1.0), vec3(0.0), vec2(1.0, 0.0));
const Texturing NO_TEXTURING = Texturing(NOT_LAID, NOT_LAID, NOT_LAID, NOT_LAID, NO_EROSION, MotionMap(0, 0.0, NOT_LAID.level), vec2(1.0), vec4(0.0));

bool is_laid(Laid laid) {
    return laid.flags != 0;
}

// The pixels across one repeat of a texture.
vec2 repeat_pixels(vec2 tiling, vec2 pixels) {
    return pixels / max(abs(tiling), 1e-6);
}

// The tiling lends its last four bits to the flags.
uvec4 pack_laid(Laid laid) {
    uint twist = packSnorm2x16(vec2(0.0, laid.twist / float(MOST_TWIST)));
    return uvec4(
        floatBitsToUint(laid.tiling).x & ~15u | laid.flags, floatBitsToUint(laid.tiling.y),
        packUnorm2x16(laid.offset), laid.cell | twist);
}

Laid unpack_laid(uvec4 words, vec2 pixels) {
    vec2 tiling = uintBitsToFloat(uvec2(words.x & ~15u, words.y));
    uint cell = words.w & 0xffff;
    return Laid(
        words.x & 15, cell, tiling, unpackUnorm2x16(words.z), unpackSnorm2x16(words.w).y * float(MOST_TWIST),
        choose_level(load_cell(cell), repeat_pixels(tiling, pixels)));
}

Element[TEXTURING_ELEMENTS] pack_texturing(Texturing texturing) {
    Erosion erosion = texturing.erosion;
    uvec4 colors = uvec4(pack_color(vec4(erosion.body, erosion.means.x)), pack_color(vec4(erosion.edge, erosion.means.y)));
    MotionMap motion = texturing.motion_map;
    uvec4 last_map = has(DISTORTS) ? pack_laid(texturing.distortion_map) : uvec4(motion.cell, floatBitsToUint(motion.strength), 0, 0);
    return Element[](
        Element(pack_laid(texturing.own), pack_laid(texturing.second)),
        Element(floatBitsToUint(vec4(erosion.threshold, erosion.slopes, erosion.edge_alpha)), colors),
        Element(pack_laid(texturing.erosion_map), last_map));
}

// For a quad `pixels` across. What the pipeline has no use for is never fetched.
Texturing load_texturing(uint address, vec2 pixels) {
    Texturing texturing = NO_TEXTURING;
    texturing.pixels = pixels;
    if (uses(MOVED_TEXTURE)) {
        texturing.own = unpack_laid(load_record(address).head, pixels);
    }
    if (uses(SECOND_TEXTURE)) {
        texturing.second = unpack_laid(load_record(address).tail, pixels);
    }
    if (uses(EROSION)) {
        Element words = load_record(address + 1);
        vec4 shape = uintBitsToFloat(words.head);
        vec4 body = unpack_color(words.tail.xy);
        vec4 edge = unpack_color(words.tail.zw);
        texturing.erosion = Erosion(shape.x, shape.yz, shape.w, body.rgb, edge.rgb, vec2(body.a, edge.a));
    }
    if (uses(MAPPED_EROSION)) {
        texturing.erosion_map = unpack_laid(load_record(address + 2).head, pixels);
    }
    if (takes(DISTORTION)) {
        texturing.distortion_map = unpack_laid(load_record(address + 2).tail, pixels);
    } else if (uses(MOTION_MAPPED)) {
        uvec2 words = load_record(address + 2).tail.xy;
        texturing.motion_map = MotionMap(words.x, uintBitsToFloat(words.y), choose_level(load_cell(words.x), pixels));
    }
    return texturing;
}

// A mean down a polar texture would count its middle for as much as its rim, which has more area.
const float LEAST_RINGS = 8.0;

// The coordinates in a texture of a `point` of the quad. Polar ones choose their own level.
vec2 uv_at(inout Laid laid, vec2 pixels, vec2 point) {
    vec2 uv = vec2(0.5 + point.x, 0.5 - point.y);
    if (uses(POLAR_UVS) && (laid.flags & UV_POLAR) != 0) {
        vec2 p = mirrored(point) + vec2(0.0, 1e-9);
        float radius = length(p);
        uv = vec2(0.5 + atan(p.x, -p.y) / TAU + 2.0 * radius * laid.twist, 2.0 * radius);
        // The gradients are exact, where differences between pixels would jump as the angle does.
        vec2 outward = 2.0 * p / radius;
        vec2 around = vec2(-p.y, p.x) / (TAU * radius * radius) + outward * laid.twist;
        vec2 across = 1.0 / vec2(length(around / pixels), length(outward / pixels));
        laid.level = choose_level(load_cell(laid.cell), repeat_pixels(laid.tiling, max(across, vec2(0.0, LEAST_RINGS))));
    }
    return uv * laid.tiling + laid.offset;
}

// Only an emitter's own texture `has_frames`.
vec4 laid_texel(Laid laid, const bool has_frames, float next_cell, vec2 pixels, vec2 point) {
    vec2 uv = uv_at(laid, pixels, point);
    bvec2 wraps = notEqual(laid.flags & uvec2(UV_WRAPS_ACROSS, UV_WRAPS_DOWN), uvec2(0));
    Level level = laid.level;
    vec4 texel = sample_wrapped(level.first, level.size, uv, wraps);
    if (has_frames && uses(FRAME_BLENDING)) {
        texel = mix(texel, sample_wrapped(level.first + level.to_next, level.size, uv, wraps), next_cell);
    }
    return texel;
}

vec4 map_texel(Laid map, vec2 pixels, vec2 point) {
    return laid_texel(map, false, 0.0, pixels, point);
}

// Takes this frame's picture on along its motion vectors, and the next one's back, until they meet.
void shift_frames(inout Texturing texturing, float next_cell, vec2 point) {
    MotionMap map = texturing.motion_map;
    if (uses(MOTION_MAPPED) && map.strength != 0.0) {
        Level level = map.level;
        vec4 codes = vec4(sample_frame(level.first, level.size, point).rg, sample_frame(level.first + level.to_next, level.size, point).rg);
        texturing.shifts = (2.0 * codes - 1.0) * map.strength * vec2(-next_cell, 1.0 - next_cell).xxyy;
    }
}

// The share that is left where the erosion has this `value`, and the share that is left and glows.
vec2 eroded(Erosion erosion, float value) {
    float above = min(value, 1.0) - erosion.threshold;
    float left = clamp(above * erosion.slopes.x, 0.0, 1.0);
    float cooled = clamp((above - 1.0 / erosion.slopes.x) * erosion.slopes.y, 0.0, 1.0);
    return vec2(left, left * (1.0 - cooled) * erosion.edge_alpha);
}

// A texel is a mean, and the threshold of a mean is all or nothing. So from 16 by 16 pixels down to
// 4 by 4, erosion turns into an even fade that leaves as much. A cut-out cannot fade.
vec4 erode(vec4 texel, Erosion erosion, float value, vec2 across) {
    float evenness = uses(CUTOUT) ? 0.0 : clamp(2.0 - 0.25 * log2(across.x * across.y), 0.0, 1.0);
    vec2 shares = mix(eroded(erosion, value), erosion.means, evenness);
    vec3 light = texel.rgb * erosion.body * max(shares.x - shares.y, 0.0) + erosion.edge * (texel.a * shares.y);
    return vec4(light, texel.a * shares.x);
}

// The premultiplied colour at `point`. `level` is the one that the quad would take with no texturing.
vec4 textured(Texturing texturing, Level level, float next_cell, vec2 point) {
    vec2 pixels = texturing.pixels;
    Laid own = texturing.own;
    vec4 texel;
    if (uses(MOVED_TEXTURE)) {
        own.level = is_laid(own) ? own.level : level;
        texel = laid_texel(own, true, next_cell, pixels, point);
    }
    if (!uses(MOVED_TEXTURE) || (uses(MOTION_MAPPED) && texturing.motion_map.strength != 0.0)) {
        texel = sample_level(level, next_cell, point, texturing.shifts);
    }
    float value = texel.a;
    vec2 across = repeat_pixels(own.tiling, pixels);
    if (uses(SECOND_TEXTURE) && is_laid(texturing.second)) {
        texel *= map_texel(texturing.second, pixels, point);
    }
    if (uses(MAPPED_EROSION) && is_laid(texturing.erosion_map)) {
        value = map_texel(texturing.erosion_map, pixels, point).r;
        across = repeat_pixels(texturing.erosion_map.tiling, pixels);
    }
    return uses(EROSION) ? erode(texel, texturing.erosion, value, across) : texel;
}

#endif
