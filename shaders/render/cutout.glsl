// Which pixels of a cut-out are opaque. src/compile/texture/cutout.rs finds the thresholds that keep its
// coverage at every size.
#ifndef CUTOUT_GLSL
#define CUTOUT_GLSL

#include "random.glsl"
#include "texture.glsl"

// Quads that overlap must dither differently, or a crowd would cover no more than one of them.
// This comes from a point of the quad, so it holds for as long as the quad and the eye are still.
uint point_seed(vec3 point) {
    uvec3 bits = floatBitsToUint(point);
    return hash(hash(hash(bits.x) + bits.y) + bits.z);
}

uint dither_seed(vec3 point) {
    return uses(CUTOUT) ? point_seed(point) : 0;
}

// Uniform in [0, 1), and far apart at neighbouring pixels: Roberts's R2 sequence.
float cutout_dither(uvec2 pixel, uint seed) {
    return float(int((seed + pixel.x * 0xc13fa9a9u + pixel.y * 0x91e10da6u) >> 8)) / 16777216.0;
}

// The least alpha of the texture that is opaque, on a quad `pixels` across whose own is `alpha`.
float cutout_threshold(Cell cell, vec2 pixels, float next_cell, float alpha, float dither) {
    float cutoff = cell.cutoff;
    float rise = (cutoff / max(alpha, cutoff) - cutoff) / max(1.0 - cutoff, 1e-6) * float(CUTOFF_STEPS);
    int index = clamp(int(rise), 0, int(CUTOFF_STEPS) - 1);
    uvec2 rows = cell.thresholds + mip_entry(cell, pixels).w * CUTOFF_STEPS + uint(index);
    vec4 ranges = uintBitsToFloat(mip_row(rows.x));
    if (uses(FRAME_BLENDING)) {
        ranges = mix(ranges, uintBitsToFloat(mip_row(rows.y)), next_cell);
    }
    vec2 range = ranges.xy + (ranges.zw - ranges.xy) * (rise - float(index));
    return alpha < cutoff ? 2.0 : max(range.x + (range.y - range.x) * dither, 1e-20);
}

#endif
