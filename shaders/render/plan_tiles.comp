#version 460
// Turns a batch's totals into the size of its tiles and the arguments of the passes that draw them.
// None of that changes the picture. In the MARKING phase it readies only the grid of occluders.

#define BINS_ACCESS
#define CONTROL_ACCESS
#include "bins.glsl"
#include "control.glsl"
#include "light.glsl"
#include "survey.glsl"
#include "view.glsl"

layout(push_constant) uniform Room {
    uint entries;
    uint lists;
    uint shares;
    uint sprites;
    uint thread_items;
    uint batch;
    float texture_peak;
    float pixel_cost; // as a multiple of a plain mask's
} room;

// Binning an entry and fetching its sprite costs about what shading this many pixels does; a sorted
// one is three times as wide, and is moved again. The best size of tile goes only by the cube root.
const float ENTRY_PIXELS = 20.0;
const float SORTED_ENTRY_PIXELS = 50.0;

// In the mean tile.
const uint ENTRIES_PER_SLAB = 4;

// The level past the last has one tile, and so one entry for each sprite.
uint shift_of(uint level) {
    return level < TILE_LEVELS ? FINEST_TILE + level : 15;
}

float entries_at(uint level) {
    return sum_of(level < TILE_LEVELS ? ENTRY_SUMS + level : LISTED_SUM);
}

// What a pixel of a tile costs, given that hidden pixels cost nothing.
float pixel_cost(Survey seen) {
    const float LAYERS_TO_HIDE = 24.0;
    return room.pixel_cost * clamp(LAYERS_TO_HIDE * seen.pixels / (seen.opacity + 1.0), 0.25, 1.0);
}

// The cheapest level whose entries are at most `most`. The last always is, so nothing is dropped.
uint best_level(ivec4 box, float pixel, float most) {
    float entry = takes(SORTED) ? SORTED_ENTRY_PIXELS : ENTRY_PIXELS;
    uint best = TILE_LEVELS;
    float least = 3e38;
    for (uint level = uint(QUADRANTS); level < TILE_LEVELS; level++) {
        uint shaded = level - uint(QUADRANTS);
        ivec4 tiles = tiles_of(box, shift_of(level));
        bool fits = entries_at(level) <= most && tiles.z * tiles.w <= min(room.lists / 2, MAX_TILES);
        float cost = entries_at(level) * entry + entries_at(shaded) * pixel * exp2(2.0 * float(shift_of(shaded)));
        if (fits && cost < least) {
            best = level;
            least = cost;
        }
    }
    return best;
}

void lay_grid(ivec4 box, uint shift) {
    ivec4 tiles = box.z == 0 ? ivec4(0) : tiles_of(box, shift);
    bins.first_tile = tiles.xy;
    bins.columns = tiles.z;
    bins.tiles = tiles.z * tiles.w;
    bins.shift = shift;

    bins.end_sprite = maximum_of(SMALL_RANGE + 1);
    bins.first_sprite = min(~maximum_of(SMALL_RANGE), bins.end_sprite);
    bins.thread_items = room.thread_items;
    uint small_groups = ceil_div(bins.end_sprite - bins.first_sprite, room.thread_items * gl_WorkGroupSize.x);
    bins.each_sprite = rows_of(small_groups + ceil_div(bins.large, large_per_group(bins)));
    bins.each_tile = rows_of(ceil_div(bins.tiles, gl_WorkGroupSize.x));
}

// Slabs are spread over the keys that there are.
void cut_slabs(uint entries) {
    uint tiles = max(bins.tiles, 1);
    uint rows = room.lists / tiles - 1;
    uint wanted = entries / tiles / ENTRIES_PER_SLAB;
    bins.shares = clamp(wanted, 1, min(rows, room.shares));
    bins.slabs = clamp(wanted, 1, takes(SORTED) ? min(rows / bins.shares, MAX_SLABS) : 1);
    bins.slab_pitch = bins.shares * bins.tiles;
    bins.first_key = ~maximum_of(KEY_RANGE);
    bins.slabs_per_key = float(bins.slabs) / (float(maximum_of(KEY_RANGE + 1) - bins.first_key) + 0.5);
    bins.keys_per_sprite = 0.5 / float(room.sprites);
    Dispatch each_entry = rows_of(ceil_div(entries, room.thread_items * gl_WorkGroupSize.x));
    bins.merges[0] = each_entry;
    bins.merges[1] = bins.merges[2] = Dispatch(each_entry.x, each_entry.y, 0);
}

void plan_composite(uint source, ivec4 box) {
    control.boxes[source] = box;
    control.draws[DRAW_COMPOSITE + source].words = uint[](box.z == 0 ? 0 : 6, 1, 0, 0, 0);
}

// From the view's corner, and out to whole tiles of the finest size; at its start, of twice that.
ivec4 aligned(ivec4 box) {
    const int EDGE = 1 << FINEST_TILE;
    ivec4 within = box - ivec4(the_view.bounds.xyxy);
    return box.z == 0 ? box : ivec4(within.xy & -2 * EDGE, within.zw + EDGE - 1 & -EDGE);
}

void plan() {
    ivec4 listed = aligned(box_of(DRAWN_BOX));
    Survey seen = survey();
    float pixel = pixel_cost(seen);
    // A sum past 2^24 may have been rounded down.
    uint level = best_level(listed, pixel, 0.9999 * float(room.entries));
    seen.entries = uint(min(entries_at(best_level(listed, pixel, 3e38)), 4e9));
    control.survey = seen;
    control.brightest = uintBitsToFloat(maximum_of(BRIGHTEST)) * room.texture_peak;

    lay_grid(listed, shift_of(level));
    cut_slabs(uint(ceil(1.0001 * entries_at(level))));
    uvec2 edges = PATCH * group_shape();
    uvec2 groups = (uvec2(listed.zw - listed.xy) + edges - 1) / edges;
    bins.batch = room.batch;
    bins.walks = Dispatch[](Dispatch(groups.x, groups.y, 1), Dispatch(groups.x, groups.y, 0));

    control.listed = listed;
    ivec4 lit = union_of(aligned(box_of(SPLATTED_BOX)), takes(SORTED) ? ivec4(0) : listed);
    plan_composite(FROM_LIGHT, lit);
    plan_composite(FROM_ACCUMULATOR, takes(SORTED) ? listed : ivec4(0));
    control.wipe = Dispatch(lit.z == 0 ? 0 : uint(lit.w - lit.y) / LIGHT_BAND + LIGHT_COPIES - 1, 1, 1);
}

void main() {
    fold_totals();
    if (gl_LocalInvocationID.x == 0 && PHASE == MARKING) {
        lay_grid(ivec4(0, 0, the_view.bounds.zw - the_view.bounds.xy), OCCLUDER_CELL);
    } else if (gl_LocalInvocationID.x == 0) {
        plan();
    }
}
