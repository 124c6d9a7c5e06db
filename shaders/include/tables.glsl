// The loaded effects' lists and curves, as rows of four words.
#ifndef TABLES_GLSL
#define TABLES_GLSL

#include "constants.glsl"

layout(binding = BIND_TABLES) uniform usamplerBuffer tables;

uvec4 table_words(uint row) {
    return texelFetch(tables, int(row));
}

vec4 table_row(uint row) {
    return uintBitsToFloat(table_words(row));
}

vec4 curve_at(uint curve, float share) {
    float x = clamp(share, 0.0, 0.999999) * float(CURVE_INTERVALS);
    uint row = curve + uint(int(x));
    return mix(table_row(row), table_row(row + 1), fract(x));
}

#endif
