// The totals that a batch's passes keep, and the survey that is made of them.
#ifndef SURVEY_GLSL
#define SURVEY_GLSL

#include "totals.glsl"

const uint ALIVE_SUM = 0;
const uint UNBORN_SUM = 1;
const uint VISIBLE_SUM = 2;
const uint QUAD_SUM = 3;
const uint POINT_SUM = 4;
const uint AREA_SUM = 5;
const uint OPACITY_SUM = 6;
const uint LISTED_SUM = 7;
const uint ENTRY_SUMS = 8; // one for each of the TILE_LEVELS

// A least value is kept as the greatest of its complement, so that all start at 0.
const uint SPLATTED_BOX = 0; // four each
const uint DRAWN_BOX = 4;
const uint KEY_RANGE = 8; // two each
const uint SMALL_RANGE = 10;
const uint BRIGHTEST = 12;

// The least pixel and one past the greatest, or all 0.
ivec4 box_of(uint which) {
    uvec4 words = uvec4(maximum_of(which), maximum_of(which + 1), maximum_of(which + 2), maximum_of(which + 3));
    return words.z == 0 ? ivec4(0) : ivec4(~words.xy, words.zw);
}

ivec4 union_of(ivec4 a, ivec4 b) {
    return a.z == 0 ? b : b.z == 0 ? a : ivec4(min(a.xy, b.xy), max(a.zw, b.zw));
}

Survey survey() {
    ivec4 box = union_of(box_of(SPLATTED_BOX), box_of(DRAWN_BOX));
    return Survey(
        count_of(ALIVE_SUM), count_of(VISIBLE_SUM), count_of(UNBORN_SUM), count_of(QUAD_SUM), count_of(POINT_SUM),
        sum_of(AREA_SUM), sum_of(OPACITY_SUM), float(box.z - box.x) * float(box.w - box.y), 0);
}

#endif
