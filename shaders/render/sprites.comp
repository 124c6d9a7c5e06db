#version 460
// Orients and culls each particle's quads for the compute rasteriser, and lists them for the tiles:
// a stamp, a footprint and perhaps a sort key each, at an index that follows from its order of birth.
//
// When SPLATTING, they are all additive, and a small one is drawn here and now. If the tiles' lists
// are SORTED, that is only where no blended sprite lies in front of it.

#define BINS_ACCESS
#include "splat.glsl"

#include "illuminate.glsl"
#include "listing.glsl"
#define JOB ViewJob
#include "jobs.glsl"

layout(set = 1, binding = BIND_OCCLUDERS) uniform usamplerBuffer occluders;

// How far a sprite that is parallel to the screen has light from its centre along `direction`, times
// the length of that. The light lies within both a rectangle and a disc of its own plane.
float reach_along(vec2 direction, Sprite sprite, vec2 half_edges, float radius) {
    vec2 edges = abs(direction * mat2(sprite.right.xy, sprite.up.xy));
    return min(dot(edges, half_edges), radius * length(edges)) / sprite.centre.w;
}

// A box of pixels, and the `chamfer` that each of its corners can lose. A stored stamp is rounded,
// but lights no pixel outside that octagon. So the size of tiles cannot show.
ivec4 footprint_of(Sprite sprite, Cell cell, Level level, View view, out float chamfer) {
    vec2 room = 0.001 + 0.002 / sprite.pixels;
    vec4 whole = whole_extent(sprite);
    vec4 extent = uses(SHADE_HOOK) ? whole : trimmed_extent(sprite, cell, level);
    ivec4 box = pixel_box(sprite, extent + vec4(-room, room), view);
    chamfer = 0.0;
    if (uses(TILTED)) {
        return box;
    }
    vec2 centre = sprite.centre.xy / sprite.centre.w;
    vec2 half_edges = whole.zw + room;
    float radius = uses(SHADE_HOOK) ? 2.0 : cell.radius + length(FILTER_SPREAD / level.size + half_edges - 0.5);
#define REACH(x, y) reach_along(vec2(x, y), sprite, half_edges, radius)
    if (uses(SLANTED)) {
        vec2 reach = vec2(REACH(1, 0), REACH(0, 1));
        box = clamp(ivec4(clamp(vec4(centre - reach, centre + reach) + 0.5, 0.0, 32768.0)), box.xyxy, box.zwzw);
    }
    // From the centre to the centres of the box's outermost pixels.
    vec4 gaps = vec4(centre - vec2(box.xy), vec2(box.zw) - centre) - 0.5;
    chamfer = min(min(gaps.x + gaps.y, gaps.z + gaps.w) - REACH(1, 1), min(gaps.x + gaps.w, gaps.z + gaps.y) - REACH(1, -1));
    return box;
}

void store_stamp(ViewJob job, uint index, Stamp stamp, Details details) {
    uint count;
    uint address = claim_stamp(job, index, count);
    Element[] elements = pack_stamp(stamp, count, store_details(job, index, details));
    [[unroll]] for (uint i = 0; i < FULL_ELEMENTS; i++) {
        if (i < stamp_elements(features_in_force) || i < count) {
            store_record(address + i, elements[i]);
        }
    }
}

bool splats() {
    return takes(SPLATTING) && !uses(SHADE_HOOK | TEXTURING);
}

bool is_occluded(ivec4 box, uint key, View view) {
    ivec2 cell = max(box.xy - ivec2(view.bounds.xy), 0) >> OCCLUDER_CELL;
    int columns = (int(view.bounds.z - view.bounds.x) - 1 >> OCCLUDER_CELL) + 1;
    return takes(SORTED) && texelFetch(occluders, cell.y * columns + cell.x).x >= key;
}

// Around all that this thread has splatted.
ivec4 splatted_box = NO_BOX;
// Whether any quad of its latest particle is in view.
bool is_visible = false;

void note_drawn(Sprite sprite, ivec4 box, float alpha, bool is_splat) {
    tally_quad(box, sprite.point, alpha);
    is_visible = true;
    // A pixel more, since a point on the very edge of its box may round the other way.
    widen(splatted_box, is_splat ? box + ivec4(-1, -1, 1, 1) : NO_BOX);
}

// The whole subgroup calls this. A quad that `is_left` to draw is so no longer if it is splatted as a
// point, or is far out of view. Returns whether this thread must then call `settle_carries`.
bool take_point(inout bool is_left, Quad quad, Cell cell, vec3 mean, uint key, float dither, View view) {
    Projection projected = measure(quad, cell.point_size, view);
    bool is_point = is_left && projected.is_point;
    vec2 place = is_point ? projected.centre.xy / projected.centre.w : vec2(0.0);
    // First, so that what follows is done while they come.
    uint fetched = SPLAT_EDGE == 0 ? prefetch_pixels(place, view) : 0;

    Sprite sprite = as_point(quad, projected);
    ivec4 box = visible_box(sprite, view);
    bool is_splat = is_point && !is_empty(box) && !is_occluded(box, key, view);
    is_left = is_left && !is_splat && is_near_view(projected, view);
    if (is_splat) {
        note_drawn(sprite, box, 0.0, true);
    }
    vec3 scaled = sprite.color.rgb * mean * view.light_scale;
    Point point = Point(is_splat ? place : vec2(0.0), is_splat ? scaled : vec3(0.0), sprite.depth.x, cell.hardness, dither);
    return (SPLAT_EDGE == 0 || subgroupAny(is_splat)) && splat_point(point, fetched, view);
}

void main() {
    uint first, end;
    ViewJob job = find_job(first, end);
    narrow_to(job);
    Emitter emitter = emitters[job.span.emitter];
    Air air = air_of(emitter, job.world_rotation);
    View view = the_view;
    uint parts = part_count(job);

    // Lanes work together, so all take as many turns as the workgroup's first.
    end += gl_LocalInvocationID.x;
    uint i = first;
    uint part = 0;
    Appearance seen;
    seen.life = DEAD;
    Cell cell = load_cell(job.first_cell);
    vec3 mean = mean_color(mean_level(cell), 0.0).rgb;
    while (i < end) {
        uint index, key;
        Quad quad;
        float dither;
        bool is_left, owes;
        // Points stay within this loop, so that they never pay for what follows it.
        do {
            if (part == 0) {
                tally_particle(seen.life, is_visible);
                seen = appearance(i, job, emitter, air, view);
                is_visible = false;
            }
            index = job.first_record + i * parts + part;
            key = sort_key(seen.pose.centre, view);
            dither = random(seen.seed, DITHER_STREAM);
            if (has(FLIPBOOKS | IMPOSTORS)) {
                cell = load_cell(seen.pose.paint.cell);
                mean = mean_color(mean_level(cell), seen.pose.paint.next_cell).rgb;
            }
            Pose pose = through_fog(illuminate(seen, part_of(seen.pose, part, emitter), job, emitter, view), seen);
            quad = orient(pose, emitter.pivot, view);
            is_left = seen.life == ALIVE;
            owes = splats() && take_point(is_left, quad, cell, mean, key, dither, view);
            if (++part == parts) {
                part = 0;
                i += gl_WorkGroupSize.x;
            }
        } while (takes(SPLATTING) && !subgroupAny(is_left || owes) && i < end);

        if (owes) {
            settle_carries(view);
        }
        Sprite sprite = project(quad, uses(SHADE_HOOK) ? HOOKED_POINT_SIZE : cell.point_size, view);
        ivec4 measured = visible_box(sprite, view);
        is_left = is_left && !is_empty(measured);
        bool is_small = SPLAT_EDGE > 0 && max(measured.z - measured.x, measured.w - measured.y) <= int(SPLAT_EDGE);
        bool is_splat = splats() && is_left && is_small && !is_occluded(measured, key, view);
        if (is_left) {
            note_drawn(sprite, measured, seen.pose.paint.color.a, is_splat);
        }

        Level level = choose_level(cell, sprite.pixels);
        Stamp stamp = stamp_of(sprite, level, seen.pose.paint.next_cell, cell.hardness);
        float chamfer;
        ivec4 box = footprint_of(sprite, cell, level, view, chamfer);
        if (splats() && SPLAT_EDGE > 0) {
            // Within the box that was found clear of occluders.
            ivec4 swept = clamp(box, measured.xyxy, measured.zwzw);
            stamp.details.lit = seen.details.lit;
            splat_sprites(is_splat, stamp, swept, dither, view);
        }
        if (is_left && !is_splat && !is_empty(box)) {
            store_stamp(job, index, stamp, seen.details);
            list_sprite(index, stamp.color.rgb, box, chamfer, key, view);
        }
    }

    tally_particle(seen.life, is_visible);
    report_tally();
    if (takes(SPLATTING)) {
        ivec4 bounds = ivec4(view.bounds);
        report_box(SPLATTED_BOX, ivec4(max(splatted_box.xy, bounds.xy), min(splatted_box.zw, bounds.zw)));
    }
    report_listing();
}
