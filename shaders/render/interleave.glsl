// The order of the pixels in the compute rasteriser's buffers.
#ifndef INTERLEAVE_GLSL
#define INTERLEAVE_GLSL

#include "types.glsl"

// The index of a pixel where so many `rows`, a power of two, are stored together column by column.
// Rasterisers work on blocks of pixels, and a block then lies in one stretch of memory.
int interleaved(ivec2 pixel, int rows, View view) {
    return (pixel.y & -rows) * int(view.stride) + rows * pixel.x + (pixel.y & rows - 1);
}

#endif
