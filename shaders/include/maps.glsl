// An emitter's further textures. Each has cells of its own, and is sampled like any other. Data
// comes back as it was painted: four linear channels, which alpha has not weighted.
#ifndef MAPS_GLSL
#define MAPS_GLSL

#include "types.glsl"

// The cell of a map that goes with `cell` of the emitter's own texture. For a map that has no frames,
// that must be the job's `first_cell`.
uint map_cell(ViewJob job, const uint map, uint cell) {
    return cell + (job.to_maps[map / 2] >> 16 * (map % 2)) & (1 << CELL_BITS) - 1;
}

#endif
