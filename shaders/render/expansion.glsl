// From a record to the corners of its polygon, for the vertex and mesh stages.
#ifndef EXPANSION_GLSL
#define EXPANSION_GLSL

#include "coat.glsl"
#include "cutout.glsl"
#include "segment.glsl"
#include "view.glsl"

layout(set = 1, binding = BIND_PAIRS_IN) uniform usamplerBuffer pairs;

layout(push_constant) uniform Showing {
    float shown; // 0 for a probe, which costs what any draw does and changes nothing
};

// What a polygon's fragments share.
struct Surface {
    vec4 color;
    vec4 sizes; // in pixels, then in texels
    // Two words for its texture, and the link to its details. The two are a level's first texel
    // and the step to the next frame, or with exact corners the cell and a seed. For a segment,
    // the first is its address.
    ivec3 sources;
    vec2 blend; // the share of the next frame, and the hardness
};

// A polygon in clip space.
struct Polygon {
    vec4 centre;
    vec4 right;
    vec4 up;
    vec4 extent;
    vec3 depth;
    Surface surface;
};

vec4 to_clip(vec4 pixels, View view) {
    return vec4((pixels.xy - 0.5 * (view.bounds.xy + view.bounds.zw) * pixels.w) * view.pixel, pixels.zw);
}

// A rectangle on the screen, around all that the segment at `address` lights.
Polygon segment_polygon(uint address, Element first, uint link, View view) {
    Segment segment = load_segment(address, first);
    mat3x2 outline = outline_of(segment, 0.01 + view.margin);
    vec2 z = segment.device_depths;
    return Polygon(
        to_clip(vec4(outline[0], 0.5 * (z.x + z.y), 1.0), view), to_clip(vec4(outline[1], z.y - z.x, 0.0), view),
        to_clip(vec4(outline[2], 0.0, 0.0), view), vec4(-0.5, -0.5, 0.5, 0.5), vec3(0.0),
        Surface(segment.color * shown, vec4(0.0), ivec3(address, 0, link), vec2(0.0)));
}

// The record of the `index`th polygon in drawing order.
uint record_of(uint index) {
    if (takes(BY_TILE)) {
        // Each run's records are read at random, so the next run's are brought into the cache in order.
        int ahead = min(int(2 * (index + CLUSTER_RUN) * record_elements()), textureSize(record_texels[0]) - 1);
        return texelFetch(pairs, int(index)).y | texelFetch(record_texels[0], ahead).x & the_view.zero;
    }
    return takes(SORTED) ? texelFetch(pairs, int(index)).y : index;
}

// That polygon.
Polygon polygon(uint index) {
    View view = the_view;
    index = record_of(index);
    uint elements = record_elements();
    Element record = load_record(index * elements);
    uint link = uses(DETAILED) ? load_link(index * elements, elements) : 0;
    if (links(link, STRIPS)) {
        return segment_polygon(index * elements, record, link, view);
    }
    Paint paint = record_paint(record);
    Cell cell = load_cell(paint.cell);
    vec2 blend = vec2(paint.next_cell, cell.hardness);

    if (takes(EXACT_CORNERS)) {
        Pose pose = unpack_pose(record);
        Quad quad = takes(VERTEX_BASIS) ? place(pose, cell.pivot, view) : unpack_quad(record);
        bool in_world = takes(VERTEX_BASIS) && !is_mode(pose.mode, VIEW_SPACE);
        mat4 to_clip = in_world ? view.view_projection : view.projection;
        vec3 back = in_world ? view_row(view, 2) : vec3(0.0, 0.0, 1.0);
        return Polygon(
            to_clip * vec4(quad.centre, 1.0), to_clip * vec4(quad.right, 0.0), to_clip * vec4(quad.up, 0.0),
            vec4(-0.5, -0.5, 0.5, 0.5), -(back * mat3(quad.centre, quad.right, quad.up)),
            Surface(paint.color, vec4(0.0), ivec3(paint.cell, dither_seed(quad.centre + quad.right), link), blend));
    }

    Quad quad = takes(VERTEX_BASIS) ? orient(unpack_pose(record), cell.pivot, view) : unpack_quad(record);
    Sprite sprite = project(quad, links(link, SHADE_HOOK) ? HOOKED_POINT_SIZE : cell.point_size, view);
    Level level = choose_level(cell, sprite.pixels);
    if (takes(POINTS_ONLY)) {
        sprite.color *= hazed(mean_color(mean_level(cell), paint.next_cell), load_details(link, sprite.pixels).haze);
    }
    bool trim = EXPANSION >= EXPAND_TRIMMED && !takes(POINTS_ONLY) && !links(link, SHADE_HOOK);
    vec4 extent = trim ? trimmed_extent(sprite, cell, level) : whole_extent(sprite);
    extent += vec4(-1.0, -1.0, 1.0, 1.0) * view.margin / sprite.pixels.xyxy;
    if (takes(POINTS_ONLY) && view.margin == 0.0) {
        // With one sample to a pixel, only the centres of the four that it lights need covering.
        vec2 first = -fract(sprite.centre.xy / max(sprite.centre.w, 1e-12) - 0.5);
        extent = vec4(first, first + 1.0);
    }
    return Polygon(
        to_clip(sprite.centre, view), to_clip(sprite.right, view), to_clip(sprite.up, view),
        sprite.color == vec4(0.0) ? vec4(0.0) : extent, sprite.depth,
        Surface(sprite.color * shown, vec4(sprite.pixels, level.size), ivec3(level.first, level.to_next, link), blend));
}

// The corner that lies `share` of the way across the polygon's extent: its position, and what
// fragments interpolate, which is the point of the quad and its depth.
vec4 corner(Polygon polygon, vec2 share, out vec3 point) {
    point.xy = mix(polygon.extent.xy, polygon.extent.zw, share);
    point.z = dot(polygon.depth, vec3(1.0, point.xy));
    vec2 offset = point.xy * the_view.spread;
    return polygon.centre + polygon.right * offset.x + polygon.up * offset.y;
}

#endif
