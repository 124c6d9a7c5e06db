// What each thread counts of its own particles, and adds to the totals once, at its end.
#ifndef TALLY_GLSL
#define TALLY_GLSL

#include "appearance.glsl"
#include "sprite.glsl"
#include "survey.glsl"

struct Tally {
    float alive;
    float unborn;
    float visible;
    float quads;
    float points;
    float area;
    float opacity;
};

Tally tally = Tally(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);

const ivec4 NO_BOX = ivec4(0x7fffffff, 0x7fffffff, 0, 0);

// The pixels that a sprite can light, and a little more for the rounding of its record.
ivec4 visible_box(Sprite sprite, View view) {
    float room = takes(EXACT_CORNERS) ? 1.5 : sprite.point ? 1.0 : 1.002;
    return pixel_box(sprite, whole_extent(sprite) * room, view);
}

void widen(inout ivec4 around, ivec4 box) {
    around = ivec4(min(around.xy, box.xy), max(around.zw, box.zw));
}

void tally_particle(uint life, bool visible) {
    tally.alive += float(life == ALIVE);
    tally.unborn += float(life == UNBORN);
    tally.visible += float(visible);
}

void tally_quad(ivec4 box, bool point, float alpha) {
    float area = float(box.z - box.x) * float(box.w - box.y);
    tally.quads += 1.0;
    tally.points += float(point);
    tally.area += area;
    tally.opacity += uses(OCCLUDING) ? area * min(alpha, 1.0) : 0.0;
}

void report_tally() {
    add_to_sum(ALIVE_SUM, tally.alive);
    add_to_sum(UNBORN_SUM, tally.unborn);
    add_to_sum(VISIBLE_SUM, tally.visible);
    add_to_sum(QUAD_SUM, tally.quads);
    add_to_sum(POINT_SUM, tally.points);
    add_to_sum(AREA_SUM, tally.area);
    if (uses(OCCLUDING)) {
        add_to_sum(OPACITY_SUM, tally.opacity);
    }
}

void report_box(uint which, ivec4 box) {
    uvec4 words = box.z == 0 ? uvec4(0) : uvec4(~box.xy, box.zw);
    [[unroll]] for (uint i = 0; i < 4; i++) {
        raise_maximum(which + i, words[i]);
    }
}

// Ascends with view-space z, so the farthest quad sorts first.
uint sort_key(vec3 centre, View view) {
    uint bits = floatBitsToUint(dot(view_row(view, 2), centre));
    return bits ^ (uint(int(bits) >> 31) | 0x80000000u);
}

// The key that a quad is drawn in order of. A software driver stores its triangles in that order and
// reads them back by tiles of 64 pixels, far faster where each tile's lie together.
uint draw_key(uint depth_key, ivec4 box) {
    ivec2 tile = box.xy >> 6 & (1 << DIGIT_BITS / 2) - 1;
    return takes(BY_TILE) ? uint(tile.y << DIGIT_BITS / 2 | tile.x) : depth_key;
}

#endif
