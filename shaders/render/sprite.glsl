// A quad on the screen, and its light at a pixel. Both rasterisers draw by this file alone.
#ifndef SPRITE_GLSL
#define SPRITE_GLSL

#include "details.glsl"
#include "quad.glsl"
#include "texture.glsl"

// A quad at its true size, in homogeneous framebuffer coordinates.
struct Projection {
    vec4 centre;
    vec4 right;
    vec4 up;
    float w; // at which it is measured
    mat2 edges; // in pixels
    vec2 squares; // of their lengths
    float area;
    bool is_point;
};

// The same after the rule for small quads.
struct Sprite {
    vec4 centre;
    vec4 right;
    vec4 up;
    vec4 color;
    vec2 pixels; // across it, between each pair of opposite edges; at least 1
    vec3 depth; // in front of the eye at its centre, and how that changes along each edge
    bool point;
};

// The square of the size up to which a quad is a point. At its cell's `point_size` a texture covers
// at most three pixels in all, and a point may hide only one.
float point_square(Quad quad, float point_size) {
    return point_size * point_size / max(3.0 * quad.paint.color.a, 1.0);
}

Projection measure(Quad quad, float point_size, View view) {
    vec4 centre = view.to_pixels * vec4(quad.centre, 1.0);
    vec4 right = view.to_pixels * vec4(quad.right, 0.0);
    vec4 up = view.to_pixels * vec4(quad.up, 0.0);
    if (!uses(TILTED)) {
        right.w = up.w = 0.0;
    }

    // A tilted quad can reach into view from a centre that is beside or behind the eye.
    float w = max(centre.w, max(0.5 * (abs(right.w) + abs(up.w)), 1e-12));
    vec2 place = clamp(centre.xy * (1.0 / w), view.bounds.xy, view.bounds.zw);
    mat2 edges = mat2(right.xy - place * right.w, up.xy - place * up.w) * (1.0 / w);
    vec2 squares = vec2(dot(edges[0], edges[0]), dot(edges[1], edges[1]));
    bool is_point = takes(POINTS_ONLY) || max(squares.x, squares.y) <= point_square(quad, point_size);
    return Projection(centre, right, up, w, edges, squares, abs(determinant(edges)), is_point);
}

// Seen edge on, a quad would light in full any pixel whose centre happened to lie on its line.
bool is_edge_on(Projection seen) {
    return seen.area <= (uses(TILTED) ? 2e-3 * sqrt(seen.squares.x) * sqrt(seen.squares.y) : 0.0);
}

Sprite as_point(Quad quad, Projection seen) {
    vec4 color = is_edge_on(seen) ? vec4(0.0) : quad.paint.color * seen.area;
    return Sprite(
        seen.centre, vec4(seen.w, 0.0, 0.0, 0.0), vec4(0.0, seen.w, 0.0, 0.0), color, vec2(1.0),
        vec3(-quad.centre.z, 0.0, 0.0), true);
}

// The rule for small quads, which keeps their light whatever their size:
//
// - Up to the cell's `point_size`, a quad is a point: a square of one pixel.
// - Up to 1.5 times that, it grows from one pixel to its true size, so that nothing pops.
// - A quad thinner than a pixel is widened to one.
//
// Its colour is scaled by its true area over the area drawn.
Sprite project(Quad quad, float point_size, View view) {
    Projection seen = measure(quad, point_size, view);
    vec2 lengths = sqrt(seen.squares + 1e-24);
    float longest = max(lengths.x, lengths.y);
    vec2 widths = seen.area / lengths.yx + 1e-12;
    point_size = sqrt(point_square(quad, point_size));
    float band = 2.0 * (longest / point_size - 1.0);
    float shrink = band < 1.0 ? mix(1.0, 1.5 * point_size, band) / longest : 1.0;
    // A sliver whose two edges are nearly parallel cannot be widened without growing far longer.
    vec2 scale = max(min(1.0 / widths, 2.0 / lengths), vec2(shrink));

    Sprite sprite = Sprite(
        seen.centre, seen.right, seen.up, is_edge_on(seen) ? vec4(0.0) : quad.paint.color / (scale.x * scale.y),
        max(widths * scale, 1.0), -vec3(quad.centre.z, quad.right.z, quad.up.z), false);
    // An edge that changes is laid flat on the screen, or widening would drive it into the scene.
    if (scale.x != 1.0) {
        sprite.right = vec4(seen.edges[0] * scale.x * seen.w, 0.0, 0.0);
        sprite.depth.y = 0.0;
    }
    if (scale.y != 1.0) {
        sprite.up = vec4(seen.edges[1] * scale.y * seen.w, 0.0, 0.0);
        sprite.depth.z = 0.0;
    }
    return seen.is_point ? as_point(quad, seen) : sprite;
}

// False only if that rule cannot bring it into view. It leaves no edge longer than two pixels or its
// true length, and a sprite lights nothing beyond a whole edge from its centre.
bool is_near_view(Projection seen, View view) {
    vec4 reach = abs(seen.right) + abs(seen.up);
    vec2 middle = 0.5 * (view.bounds.xy + view.bounds.zw);
    vec2 room = (view.bounds.zw - middle + 4.0) * (seen.centre.w + reach.w) + middle * reach.w + reach.xy;
    return all(lessThanEqual(abs(seen.centre.xy - middle * seen.centre.w), room));
}

// The corners of the part of a sprite that can light a pixel: half a pixel beyond its edges.
vec4 whole_extent(Sprite sprite) {
    vec2 reach = 0.5 + 0.5 / sprite.pixels;
    return vec4(-reach, reach);
}

// The most texels by which filtering spreads a texture. A level is never coarser than the sprite's
// narrower width calls for.
const float FILTER_SPREAD = 1.5;

// The whole extent, less what its texture leaves clear.
vec4 trimmed_extent(Sprite sprite, Cell cell, Level level) {
    vec4 whole = whole_extent(sprite);
    vec4 spread = cell.extent + vec4(-1.0, -1.0, 1.0, 1.0) * FILTER_SPREAD / level.size.xyxy;
    return mix(whole, spread, lessThan(abs(spread), vec4(0.5)));
}

// The least pixel whose centre that extent can cover, and one past the greatest. Empty for a
// sprite that is clear or out of view.
ivec4 pixel_box(Sprite sprite, vec4 extent, View view) {
    vec2 middle = 0.5 * (extent.xy + extent.zw);
    vec2 reach = 0.5 * (extent.zw - extent.xy);
    vec4 centre = sprite.centre + sprite.right * middle.x + sprite.up * middle.y;
    vec4 right = sprite.right * reach.x;
    vec4 up = sprite.up * reach.y;

    vec2 least = (centre.xy - abs(right.xy) - abs(up.xy)) / centre.w;
    vec2 greatest = (centre.xy + abs(right.xy) + abs(up.xy)) / centre.w;
    if (uses(TILTED)) {
        least = vec2(1e30);
        greatest = vec2(-1e30);
        vec4 corners[4] = vec4[](centre - right - up, centre + right - up, centre + right + up, centre - right + up);
        vec4 inside = vec4(-1.0);
        [[unroll]] for (int i = 0; i < 4; i++) {
            vec4 corner = corners[i];
            vec4 next = corners[(i + 1) % 4];
            if (corner.w > 0.0) {
                least = min(least, corner.xy / corner.w);
                greatest = max(greatest, corner.xy / corner.w);
            }
            // An edge that passes behind the eye runs off the screen in the direction of its crossing.
            if (corner.w > 0.0 != next.w > 0.0) {
                vec2 direction = corner.xy * abs(next.w) + next.xy * abs(corner.w);
                least = mix(least, vec2(-1e30), lessThanEqual(direction, vec2(0.0)));
                greatest = mix(greatest, vec2(1e30), greaterThanEqual(direction, vec2(0.0)));
            }
            inside = max(inside, (corner.xyxy - view.bounds * corner.w) * vec4(1.0, 1.0, -1.0, -1.0));
        }
        // All the corners are beyond one side of the view.
        greatest = any(lessThan(inside, vec4(0.0))) ? least : greatest;
    }
    // Device depth lies between the near and far planes where z and w - z are both positive.
    bool in_depth = centre.z + abs(right.z) + abs(up.z) >= 0.0
        && centre.w - centre.z + abs(right.w - right.z) + abs(up.w - up.z) >= 0.0;
    vec4 box = clamp(vec4(least, greatest), view.bounds.xyxy, view.bounds.zwzw);
    return in_depth && dot(sprite.color, vec4(1.0)) > 0.0 ? ivec4(box + 0.5) : ivec4(0);
}

bool is_empty(ivec4 box) {
    return box.x >= box.z || box.y >= box.w;
}

// The share of a pixel at `point` that lies within the quad's edges. For a quad of one pixel this
// is a tent, which sums to 1 over the pixels wherever the quad is.
float coverage(vec2 point, vec2 pixels) {
    vec2 inside = clamp((0.5 - abs(point)) * pixels + 0.5, 0.0, 1.0);
    return inside.x * inside.y;
}

// What is left of a quad at `depth` in front of a surface at `scene`.
float depth_fade(float depth, float scene, float hardness) {
    return uses(SOFT) ? clamp((scene - depth) * hardness, 0.0, 1.0) : float(depth <= scene);
}

// The premultiplied colour of a surface at `point`, which is what its own is multiplied by.
vec4 surface_texel(Level level, float next_cell, Details details, vec2 point) {
    return hooked_texel(details.hooked, textured(details.texturing, level, next_cell, point), point);
}

// A `share` of the same under its lights, on a quad `pixels` across. An eroded edge glows without them.
vec4 lit_texel(Level level, float next_cell, Details details, vec2 pixels, vec2 point, float share) {
    shift_frames(details.texturing, next_cell, point);
    vec4 light = uses(LIT) ? light_on(details.lit, next_cell, pixels, point, details.texturing.shifts) : vec4(1.0);
    if (uses(EROSION) && details.hooked.code == 0) {
        details.texturing.erosion.body *= light.rgb * light.w;
        light = vec4(1.0);
    }
    // The plain numbers come first, while a mask's channels are still one.
    vec4 texel = surface_texel(level, next_cell, details, point) * share;
    return vec4(texel.rgb * light.w * light.rgb, texel.a);
}

// The same within a sprite's edges.
vec4 shade(Level level, float next_cell, Details details, vec2 pixels, vec2 point) {
    return hazed(lit_texel(level, next_cell, details, pixels, point, coverage(point, pixels)), details.haze);
}

#endif
