// The loaded effects' lists and curves, as rows of four words.
#ifndef TABLES_GLSL
#define TABLES_GLSL

#include "variant.glsl"

layout(binding = BIND_TABLES) uniform usamplerBuffer tables;

uvec4 table_words(uint row) {
    return texelFetch(tables, int(row));
}

vec4 table_row(uint row) {
    return uintBitsToFloat(table_words(row));
}

// Bisects a list of straight parts. Each has a row of its start, its end and the list's length,
// and then one for its value at either end.
vec4 search_curve(uint row, float share) {
    for (uint left = uint(table_row(row).z); left > 1; left -= left / 2) {
        uint middle = row + 3 * (left / 2);
        row = table_row(middle).x <= share ? middle : row;
    }
    vec2 span = table_row(row).xy;
    float along = min((share - span.x) / max(span.y - span.x, 1e-30), 1.0);
    return mix(table_row(row + 1), table_row(row + 2), along);
}

// src/compile/curve.rs stores a curve as its values at even intervals, if its keys allow.
vec4 curve_at(uint curve, float share) {
    uint first = (curve >> CURVE_GRID_BITS) * CURVE_ALIGNMENT;
    uint intervals = curve & ((1 << CURVE_GRID_BITS) - 1);
    share = clamp(share, 0.0, 1.0);
    if ((has(SEARCHED_CURVES) || runs(FORCE_CURVES)) && intervals == 0) {
        return search_curve(first, share);
    }
    float x = share * float(int(intervals));
    uint row = first + uint(int(x));
    return mix(table_row(row), table_row(row + 1), fract(x));
}

#endif
