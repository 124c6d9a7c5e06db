// The numbers about textures that GLSL and Rust share.
#ifndef TEXTURE_CONSTANTS_GLSL
#define TEXTURE_CONSTANTS_GLSL

// In descriptor set 0, after the scene's other bindings.
const uint BIND_TEXELS = 6;
const uint BIND_ATLAS = 7;
const uint BIND_CELLS = 8;
const uint BIND_MIP_TABLES = 9;

// The top byte of FEATURES: the ways in which textures are stored, beside masks.
const uint COLOR_TEXTURES = 0x10000000;
const uint SAMPLED_TEXTURES = 0x20000000; // in the atlas

const uint CELL_BITS = 15;
const uint CELL_ROWS = 4;
const uint CUTOFF_STEPS = 4;
const uint LEVELS_PER_OCTAVE = 4;
// The top bits of a texel's address, which are clear for a mask. Below them is its index in the
// texel buffer, or its row and then its column in the atlas.
const uint COLOR_ADDRESS = 0x40000000;
const uint ATLAS_ADDRESS = 0x80000000;
const uint ATLAS_ROW_BITS = 15;

#endif
