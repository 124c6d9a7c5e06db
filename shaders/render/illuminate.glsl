// Reduces all the lights on a quad to a few colours, so that its pixels cost the same under any number.
#ifndef ILLUMINATE_GLSL
#define ILLUMINATE_GLSL

#include "coat.glsl"
#include "lights.glsl"
#include "tally.glsl"

// How much each of the SPOTS counts toward the quad's mean.
const float SPOT_WEIGHTS[SPOTS] = float[](0.0625, 0.0625, 0.0625, 0.0625, 0.75);

// A quad narrower than the first, in pixels, cannot show a shape and is lit evenly by the mean. One
// wider than the second shows all of it.
const vec2 SHAPE_PIXELS = vec2(2.0, 8.0);

// A frame's shape, averaged over what its texture shows. src/compile/mean_shapes.rs writes it.
struct MeanShape {
    // The normal's mean and variance; or the six-way maps for the positive and the negative faces.
    vec3 first;
    vec3 second;
    float emissive; // negative if there is no such channel
    uint channels; // for each of the eight, four bits: its place in the Rust enum
};

const uint EMISSIVE_CHANNEL = 6;

MeanShape load_shape(Emitter emitter, Cell cell, float next_cell) {
    uvec2 rows = emitter.mean_shapes + 2 * uvec2(cell.frames);
    vec4 first = table_row(rows.x);
    uvec4 words = table_words(rows.x + 1);
    vec3 second = uintBitsToFloat(words.xyz);
    if (uses(FRAME_BLENDING)) {
        first = mix(first, table_row(rows.y), next_cell);
        second = mix(second, table_row(rows.y + 1).xyz, next_cell);
    }
    return MeanShape(first.xyz, second, first.w, words.w);
}

// The weights of the six-way maps for the positive faces, under a light from `direction`.
vec3 six_way_weights(vec3 direction) {
    vec3 cosines = max(direction, 0.0);
    return direction == vec3(0.0) ? vec3(1.0 / 6.0) : cosines * cosines;
}

// The mean of max(n . v, 0), were n . v spread evenly with the mean and the variance that it has.
float mean_cosine(MeanShape shape, vec3 v) {
    float mean = dot(shape.first, v);
    float reach = sqrt(3.0 * dot(shape.second, v * v) + 1e-12);
    float lit = clamp(mean, -reach, reach) + reach;
    return lit * lit / (4.0 * reach) + max(mean - reach, 0.0);
}

vec3 mean_light(MeanShape shape, Cube cube) {
    if (uses(SIX_WAY)) {
        return cube.positive * shape.first + cube.negative * shape.second;
    }
    // The means of n^2 and, roughly, of n |n|.
    vec3 even = shape.first * shape.first + shape.second;
    vec3 odd = shape.first * sqrt(even);
    return 0.5 * (cube.positive * (even + odd) + cube.negative * (even - odd)) + cube.key * mean_cosine(shape, cube.toward_key);
}

// The same for one light of 1, and a little more, so that no ratio of two is huge.
float response(MeanShape shape, vec3 direction) {
    float mean = uses(SIX_WAY) ? dot(six_way_weights(direction), shape.first) + dot(six_way_weights(-direction), shape.second)
        : direction == vec3(0.0) ? 1.0 : mean_cosine(shape, direction);
    return mean + 1.0 / 64.0;
}

vec3 most_light(Cube cube) {
    if (uses(SIX_WAY)) {
        return (cube.positive + cube.negative) * vec3(1.0);
    }
    vec3 sides = max(max(cube.positive[0], cube.negative[0]), max(cube.positive[1], cube.negative[1]));
    return max(sides, cube.positive[2]) + cube.key * length(cube.toward_key);
}

// The cube of light on a quad, in its `axes`. Its `spots` are in those too, from its centre.
//
// A ball shows each side face at that very edge, so that face takes the lamps as they are there. A map
// can show any face anywhere: it gets their mean, and `gains` that give each spot its due.
Cube gather(Lights lights, MeanShape shape, vec3 centre, mat3 axes, vec3 spots[SPOTS], View view, out vec3 gains[SPOTS]) {
    Cube cube = DARK;
    vec2 strongest = vec2(0.0);
    vec3 whole = vec3(1e-30);
    gains = vec3[](whole, whole, whole, whole, whole);
    float radius = max(length(spots[0]), length(spots[1]));
    for (uint next = 0; next < light_count(lights, view);) {
        Lamp lamp;
        if (!next_lamp(next, lights, centre, radius, view, lamp)) {
            continue;
        }
        vec3 offset = (is_point(lamp) ? lamp.place - centre : lamp.place) * axes;
        float at[SPOTS];
        float mean = 0.0;
        [[unroll]] for (uint spot = 0; spot < SPOTS; spot++) {
            vec3 from_spot = is_point(lamp) ? offset - spots[spot] : offset;
            at[spot] = falloff(lamp, dot(from_spot, from_spot));
            mean += at[spot] * SPOT_WEIGHTS[spot];
            if (uses(MAPPED)) {
                gains[spot] += lamp.color * at[spot] * response(shape, direction_of(from_spot));
            }
        }
        vec3 direction = direction_of(offset);
        if (uses(SIX_WAY)) {
            add_to_faces(cube, lamp.color * mean, six_way_weights(direction), six_way_weights(-direction));
        } else {
            vec3 at_faces = vec3(direction.x > 0.0 ? at[0] : at[2], direction.y > 0.0 ? at[1] : at[3], at[4]);
            add_to_cube(cube, strongest, lamp.color, direction, uses(MAPPED) ? vec3(mean) : at_faces);
        }
        if (uses(MAPPED)) {
            whole += lamp.color * mean * response(shape, direction);
        }
    }
    finish_cube(cube, strongest);
    [[unroll]] for (uint spot = 0; spot < SPOTS; spot++) {
        gains[spot] = uses(MAPPED) ? gains[spot] / whole : vec3(1.0);
    }
    return cube;
}

// Gives each channel of the six-way maps the colour of its face.
void assign_channels(inout Lighting lit, uint channels) {
    Cube faces = lit.cube;
    mat4x3 colors[2];
    [[unroll]] for (uint channel = 0; channel < 8; channel++) {
        uvec3 holds = uvec3(channels >> 4 * channel & 15);
        colors[channel / 4][channel % 4] =
            faces.positive * vec3(equal(holds, uvec3(0, 2, 4))) + faces.negative * vec3(equal(holds, uvec3(1, 3, 5)));
        lit.emissive = holds.x == EMISSIVE_CHANNEL ? channel : lit.emissive;
    }
    lit.cube.positive = mat3(colors[0]);
    lit.cube.negative = mat3(colors[1]);
    lit.alphas = mat2x3(colors[0][3], colors[1][3]);
}

Level map_level(ViewJob job, const uint map, uint own_cell, vec2 pixels) {
    uint cell = map_cell(job, map, own_cell);
    return takes(EXACT_CORNERS) ? Level(int(cell), 0, vec2(1.0)) : choose_level(load_cell(cell), pixels);
}

// One of the quads of a particle, with its light in its paint and in `seen.details`.
Pose illuminate(inout Appearance seen, Pose pose, ViewJob job, Emitter emitter, View view) {
    if (!uses(LIT) || takes(DEPTH_ONLY)) {
        return pose;
    }
    Cell cell = load_cell(pose.paint.cell);
    Quad quad = orient(pose, emitter.pivot, view);
    quad.paint.color.rgb = vec3(1.0);
    Sprite sprite = project(quad, cell.point_size, view);
    if (seen.life != ALIVE || is_empty(visible_box(sprite, view))) {
        return pose;
    }
    Lighting lit = UNLIT;
    lit.kind = FEATURES & (ROUND | MAPPED);
    lit.roll = uses(ROLLED_LIGHT) ? vec2(cos(pose.roll), sin(pose.roll)) : vec2(1.0, 0.0);
    mat2 unroll = mat2(lit.roll.x, -lit.roll.y, lit.roll.yx);

    mat3 to_world = mat3(view.inverse_view);
    vec3 centre = to_world * quad.centre;
    mat2x3 edges = to_world * mat2x3(quad.right, quad.up);
    mat2x3 plane = mat2x3(direction_of(edges[0]), direction_of(edges[1]));
    plane = uses(SIX_WAY) ? plane : plane * unroll;
    vec3 front = cross(plane[0], plane[1]);
    mat3 axes = mat3(plane[0], plane[1], dot(front, toward_eye(view, centre)) < 0.0 ? -front : front);
    mat2x3 reach = transpose(axes) * edges * unroll * 0.5;

    MeanShape shape = load_shape(emitter, cell, pose.paint.next_cell);
    vec3[] spots = vec3[](reach[0], reach[1], -reach[0], -reach[1], vec3(0.0));
    Cube cube = gather(lights_of(job, emitter), shape, centre, axes, spots, view, lit.gains);
    vec3 most_gain = vec3(1e-30);
    vec3 mean_gain = vec3(0.0);
    [[unroll]] for (uint spot = 0; spot < SPOTS; spot++) {
        most_gain = max(most_gain, lit.gains[spot]);
        mean_gain += lit.gains[spot] * SPOT_WEIGHTS[spot];
    }

    float shown = smoothstep(SHAPE_PIXELS.x, SHAPE_PIXELS.y, min(sprite.pixels.x, sprite.pixels.y));
    bool has_emissive = uses(SIX_WAY) && shape.emissive >= 0.0;
    bool spares_edge = uses(EROSION) && !uses(SHADE_HOOK);
    vec3 albedo = pose.paint.color.rgb * (spares_edge ? seen.erosion.body : vec3(1.0));
    vec3 edge = pose.paint.color.rgb * seen.erosion.edge;
    vec3 shaped = albedo * most_gain * shown;
    vec3 emission = has_emissive ? seen.emission * shown : vec3(0.0);
    vec3 even = albedo * mean_gain * mean_light(shape, cube) * (1.0 - shown)
        + seen.emission * (has_emissive ? shape.emissive * (1.0 - shown) : 1.0);
    pose.paint.color.rgb = shaped * most_light(cube) + even + emission;

    vec3 per_paint = 1.0 / max(pose.paint.color.rgb, 1e-30);
    lit.even = even * per_paint;
    lit.emission = emission * per_paint;
    shaped *= per_paint;
    lit.cube = Cube(
        matrixCompMult(cube.positive, mat3(shaped, shaped, shaped)), matrixCompMult(cube.negative, mat3(shaped, shaped, shaped)),
        cube.key * length(cube.toward_key) * shaped, direction_of(cube.toward_key));
    if (!uses(MAPPED)) {
        // To a ball, even light is ambient light.
        add_to_faces(lit.cube, lit.even, vec3(1.0), vec3(1.0));
    }
    [[unroll]] for (uint spot = 0; spot < SPOTS; spot++) {
        lit.gains[spot] /= most_gain;
    }
    if (uses(MAPPED)) {
        lit.maps[0] = map_level(job, uses(SIX_WAY) ? SIX_WAY_FIRST_MAP : NORMAL_MAP, pose.paint.cell, sprite.pixels);
    }
    if (uses(SIX_WAY)) {
        lit.maps[1] = map_level(job, SIX_WAY_SECOND_MAP, pose.paint.cell, sprite.pixels);
        assign_channels(lit, shape.channels);
    }
    if (spares_edge) {
        vec3 body = pose.paint.color.rgb;
        pose.paint.color.rgb = max(body, edge);
        seen.details.texturing.erosion.body = body / max(pose.paint.color.rgb, 1e-30);
        seen.details.texturing.erosion.edge = edge / max(pose.paint.color.rgb, 1e-30);
    }
    seen.details.lit = lit;
    return pose;
}

// What a host needs in order to light it instead.
Coat coat_of(Appearance seen, Emitter emitter) {
    Paint paint = seen.pose.paint;
    Erosion erosion = uses(SHADE_HOOK) ? NO_EROSION : seen.erosion;
    bool is_mapped = uses(SIX_WAY) && load_shape(emitter, load_cell(paint.cell), 0.0).emissive >= 0.0;
    return Coat(paint.color.rgb * erosion.body, paint.color.rgb * erosion.edge, seen.emission, is_mapped);
}

// The mean light on a small ball, which is how the knot of a strip takes it.
vec3 light_on_ball(Lights lights, vec3 centre, View view) {
    const MeanShape BALL = MeanShape(vec3(0.0, 0.0, 2.0 / 3.0), vec3(0.25, 0.25, 1.0 / 18.0), 0.0, 0);
    return mean_light(BALL, light_at(lights, centre, mat3(view.inverse_view), view));
}

#endif
