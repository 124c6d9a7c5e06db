// Each thread tallies its own quads, and adds its totals to the control block once at the end.
#ifndef SURVEY_GLSL
#define SURVEY_GLSL

#include "appearance.glsl"
#include "control.glsl"
#include "sprite.glsl"

struct Tally {
    ivec4 box;
    uint quads;
    uint large;
    vec2 size; // the sums of edges and of areas
    uint alive;
    uint unborn;
    uint visible;
};

Tally tally = Tally(ivec4(0x7fffffff, 0x7fffffff, 0, 0), 0, 0, vec2(0.0), 0, 0, 0);

// The pixels that a sprite can light, and a little more for the rounding of its record.
ivec4 visible_box(Sprite sprite, View view) {
    float room = uses(EXACT_CORNERS) ? 1.5 : sprite.point ? 1.0 : 1.002;
    return pixel_box(sprite, whole_extent(sprite) * room, view);
}

void tally_particle(uint life, bool visible) {
    tally.alive += uint(life == ALIVE);
    tally.unborn += uint(life == UNBORN);
    tally.visible += uint(visible);
}

void tally_quad(ivec4 box, bool point) {
    vec2 size = vec2(box.zw - box.xy);
    tally.box = ivec4(min(tally.box.xy, box.xy), max(tally.box.zw, box.zw));
    tally.quads++;
    tally.large += uint(!point);
    tally.size += vec2(size.x + size.y, size.x * size.y);
}

#define ADD(total, amount) if ((amount) > 0) { atomicAdd(total, amount); }

// Sums stop at the greatest uint instead of wrapping.
#define ADD_SATURATING(total, amount) \
    if (atomicAdd(total, amount) > ~(amount)) { atomicMax(total, 0xf0000000u); }

#define REPORT_QUADS(survey) \
    if (tally.quads > 0) { \
        uvec2 size = uvec2(min(tally.size / vec2(EDGE_UNIT, AREA_UNIT) + 0.5, 1e8)); \
        atomicMax(survey.box.x, ~uint(tally.box.x)); \
        atomicMax(survey.box.y, ~uint(tally.box.y)); \
        atomicMax(survey.box.z, uint(tally.box.z)); \
        atomicMax(survey.box.w, uint(tally.box.w)); \
        atomicAdd(survey.quads, tally.quads); \
        ADD_SATURATING(survey.edges, size.x) \
        ADD_SATURATING(survey.area, size.y) \
    } \
    ADD(survey.large, tally.large)

void report_particles() {
    ADD(control.alive, tally.alive)
    ADD(control.unborn, tally.unborn)
    ADD(control.visible, tally.visible)
}

#endif
