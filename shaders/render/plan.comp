#version 460
// One thread turns what the passes so far have found into the arguments of those to come. So the
// choice of rasteriser depends on this frame alone, and the CPU reads nothing back to make it.

#include "slice.glsl"

layout(local_size_x = 1) in;

// MODES holds the expansion here.
const uint EXPANSION = MODES;

// Indices of slice.costs, which are in nanoseconds.
const uint QUAD = 0;
const uint QUAD_PIXEL = 1;
const uint TILES_AT_ALL = 2;
const uint SPRITE = 3;
const uint ENTRY = 4;
const uint PATCH_OF_SPRITE = 5;
const uint LAYER_PIXEL = 6;
const uint TRIANGLE = 7;
const uint QUAD_EDGE = 8;

void set_draw(uint draw, uint count, uint instances, uint vertex_offset) {
    control.draws[draw].words = uint[](count, instances, 0, vertex_offset, 0);
}

void plan_quads(uint draw, uint quads) {
    uint whole = quads / QUADS_PER_INSTANCE;
    if (EXPANSION == EXPAND_INSTANCED) {
        set_draw(draw, 6, quads, 0);
    } else if (EXPANSION == EXPAND_SIX_VERTEX) {
        set_draw(draw, 6 * quads, 1, 0);
    } else if (EXPANSION == EXPAND_MESH) {
        uint meshes = ceil_div(quads, QUADS_PER_MESH);
        control.draws[draw].words = uint[](min(meshes, 32768), ceil_div(meshes, 32768), 1, quads, 0);
    } else {
        set_draw(draw, 6 * QUADS_PER_INSTANCE, whole, 0);
        set_draw(draw + 1, 6 * (quads % QUADS_PER_INSTANCE), 1, 4 * whole * QUADS_PER_INSTANCE);
    }
}

void set_dispatch(uint dispatch, uint count, uint per_group) {
    control.dispatches[dispatch] = Dispatch(uvec3(ceil_div(count, per_group), 1, 1), count);
}

void plan_sort(uint count, uint kept) {
    uint teams = SORT_TEAM == 1 ? slice.group_size : 1;
    uint groups = min(ceil_div(count, slice.min_segment * teams), slice.max_segments / teams);
    control.sort_segments = groups * teams;
    control.sort_kept = kept;
    control.dispatches[RUN_SORT] = Dispatch(uvec3(groups, 1, 1), count);
    set_dispatch(RUN_SORT_SCAN, groups * teams << DIGIT_BITS, SCAN_RUN * SCAN_RUN);
}

float pixels_in(ivec4 box) {
    return float((box.z - box.x) * (box.w - box.y));
}

// A guess at the share of sorted sprites that are drawn before their pixels are hidden.
float share_drawn() {
    const float LAYERS_TO_HIDE = 48.0;
    float layers = float(control.records.area) * AREA_UNIT / max(pixels_in(box_of(control.records)), 1.0);
    return uses(OCCLUDING) ? clamp(LAYERS_TO_HIDE / (layers + 1.0), 0.25, 1.0) : 1.0;
}

// What one entry costs to bin, and then to draw in every patch of its tile.
float entry_cost(uint level) {
    return slice.costs[ENTRY] + slice.costs[PATCH_OF_SPRITE] * exp2(2.0 * float(level)) * share_drawn();
}

bool tiles_are_faster(Survey seen) {
    float quads = float(seen.quads);
    float edges = float(seen.edges) * EDGE_UNIT;
    float area = float(seen.area) * AREA_UNIT;
    float drawing = 1e38;
    for (uint level = 0; level < TILE_LEVELS; level++) {
        // A box of w x h pixels touches (1 + (w - 1) / t) (1 + (h - 1) / t) tiles on average.
        float t = exp2(float(shift_of(level)));
        float entries = quads + (edges - 2.0 * quads) / t + max(area - edges + quads, 0.0) / (t * t);
        drawing = min(drawing, entries * entry_cost(level));
    }
    float tiles = slice.costs[TILES_AT_ALL] + quads * slice.costs[SPRITE] + drawing
        + pixels_in(box_of(seen)) * slice.costs[LAYER_PIXEL];
    float large = float(seen.large);
    float polygons = (quads - large) * slice.costs[TRIANGLE] + large * slice.costs[QUAD];
    return tiles < polygons + edges * slice.costs[QUAD_EDGE] + area * slice.costs[QUAD_PIXEL];
}

// The records to draw: sorting leaves out the blanks.
uint drawn_records() {
    uint quads = control.records.quads;
    return uses(OCCLUDING) || quads == 0 ? quads : control.compacted != 0 ? control.points.large : slice.records;
}

void plan_particles(bool needed) {
    control.dispatches[RUN_PARTICLES].groups = uvec3(slice.job_columns, slice.job_rows, uint(needed));
}

void plan_scatter() {
    float points = float(control.sampled.quads);
    bool scatters = points > 0.0 && points * slice.pixels_per_point >= pixels_in(box_of(control.sampled));
    control.scattered = uint(scatters);
    // Even with no points, its count pays where most of the records would be blank.
    bool compacts = scatters || 2.0 * (points + float(control.sampled.large)) < float(slice.records);
    control.compacted = uint(compacts);
    plan_particles(compacts);
}

// One more count than there are threads, so that the scan gives the last thread its end.
void plan_orient() {
    uint threads = slice.job_columns * slice.job_rows * slice.group_size;
    set_dispatch(RUN_SPRITE_SCAN, control.points.large > 0 ? threads + 1 : 0, SCAN_RUN * SCAN_RUN);
    plan_particles(control.compacted == 0 || control.points.large > 0);
}

void plan_frame() {
    Survey seen = control.records;
    bool tiles = slice.raster == RASTER_COMPUTE || (slice.raster == RASTER_AUTO && tiles_are_faster(seen));
    ivec4 points = box_of(control.points);
    control.raster = tiles || control.points.quads > 0 ? RASTER_COMPUTE : RASTER_QUADS;

    plan_sort(uses(OCCLUDING) && seen.quads > 0 ? slice.records : 0, seen.quads);
    set_dispatch(RUN_WIPE, uint(points.w - (points.y & ~1)), 2);
    set_draw(DRAW_COMPOSITE + FROM_POINTS, control.points.quads > 0 ? 6 : 0, 1, 0);
    set_draw(DRAW_COMPOSITE + FROM_TILES, tiles && seen.quads > 0 ? 6 : 0, 1, 0);
    bool triangles = uses(POINTS_ONLY) && seen.large == 0;
    set_draw(DRAW_TRIANGLES, !tiles && triangles ? 3 * drawn_records() : 0, 1, 0);
    plan_quads(DRAW_QUADS, tiles || triangles ? 0 : drawn_records());
}

void plan_slice() {
    uint total = control.draws[DRAW_COMPOSITE + FROM_TILES].words[0] > 0 ? drawn_records() : 0;
    uint sprites = min(total - min(slice.start, total), slice.capacity);
    set_dispatch(RUN_SPRITES, sprites, slice.run * slice.group_size);
    set_dispatch(RUN_SPRITE_SCAN, sprites, SCAN_RUN * SCAN_RUN);
    control.too_fine = 0;
    control.blank_sprites = 0;
    for (uint level = 0; level < TILE_LEVELS; level++) {
        control.level_entries[level] = 0;
    }
}

// Picks the cheapest size of tile whose entries fit. The coarsest has one entry for each sprite,
// so it always does, and no particle is ever dropped.
void plan_entries() {
    ivec4 box = box_of(control.records);
    uint best = TILE_LEVELS - 1;
    float least = 1e38;
    for (uint level = 0; level < TILE_LEVELS; level++) {
        ivec4 tiles = tiles_of(box, box.xy, shift_of(level));
        bool fits = (control.too_fine & 1u << level) == 0 && tiles.z * tiles.w <= 1 << 2 * DIGIT_BITS;
        float cost = float(control.level_entries[level] - control.blank_sprites) * entry_cost(level);
        if (fits && cost < least) {
            best = level;
            least = cost;
        }
    }
    uint entries = control.level_entries[best];
    control.tile_shift = shift_of(best);
    set_dispatch(RUN_ENTRIES, entries, slice.run * slice.group_size);
    plan_sort(entries, entries - control.blank_sprites);

    // The first slice clears the layer, even if it draws nothing.
    bool draws = entries > (slice.start == 0 ? 0 : control.blank_sprites);
    uint group_pixels = PATCH * uint(sqrt(float(slice.group_size)) + 0.5);
    uvec2 groups = (uvec2(box.zw - box.xy) + group_pixels - 1) / group_pixels;
    for (uint batch = 0; batch < MAX_BATCHES; batch++) {
        control.dispatches[RUN_TILES + batch].groups = uvec3(groups, uint(draws && batch == 0));
    }
}

void main() {
    if (STAGE == PLAN_CUTOUTS) {
        plan_quads(DRAW_CUTOUTS, control.cutouts.quads > 0 ? slice.records : 0);
    } else if (STAGE == PLAN_SCATTER) {
        plan_scatter();
    } else if (STAGE == PLAN_ORIENT) {
        plan_orient();
    } else if (STAGE == PLAN_FRAME) {
        plan_frame();
    } else if (STAGE == PLAN_SLICE) {
        plan_slice();
    } else {
        plan_entries();
    }
}
