// The numbers about textures that GLSL and Rust share.
#ifndef TEXTURE_CONSTANTS_GLSL
#define TEXTURE_CONSTANTS_GLSL

// In descriptor set 0, after the scene's other bindings.
const uint BIND_CELLS = 6;
const uint BIND_MIP_TABLES = 7;
const uint BIND_TEXELS = 8;
const uint BIND_HALF_ATLAS = 9;
const uint BIND_BYTE_ATLAS = 10;
const uint BIND_IMAGES = 11; // the first of IMAGE_SLOTS
const uint IMAGE_SLOTS = 8;

// The top byte of FEATURES: the ways in which textures are stored, beside masks of 16 bits.
const uint COLOR_TEXTURES = 0x01000000; // in the texel buffer
const uint SAMPLED_TEXTURES = 0x02000000; // in an atlas
const uint BYTE_TEXTURES = 0x04000000; // with 8 bits a channel, in either
const uint STRAIGHT_IMAGES = 0x08000000; // in a slot, and not premultiplied
const uint IMAGES = 0xf0000000; // a bit for each two slots
const uint FIRST_IMAGES = 0x10000000;

// An emitter's further textures, in the order of the Rust enum. A job has two in each of its words.
const uint NORMAL_MAP = 0;
const uint SIX_WAY_FIRST_MAP = 1;
const uint SIX_WAY_SECOND_MAP = 2;
const uint SECOND_MAP = 3;
const uint EROSION_MAP = 4;
const uint DISTORTION_MAP = 5;
const uint MOTION_MAP = 6;
const uint MAP_WORDS = 4;

// How a texture is laid on a quad.
const uint UV_EXISTS = 0x1;
const uint UV_POLAR = 0x2;
const uint UV_WRAPS_ACROSS = 0x4;
const uint UV_WRAPS_DOWN = 0x8;
const uint MOST_TWIST = 16;

const uint CELL_BITS = 15;
const uint CELL_ROWS = 5;
const uint CUTOFF_STEPS = 4;
const uint LEVELS_PER_OCTAVE = 4;
// A cell's first word has the first row of its mip table, above the steps along that table's side.
const uint MIP_STEP_BITS = 6;

// A texel's address. With none of these bits, it is the index of a mask's texel in the buffer.
const uint COLOR_ADDRESS = 0x40000000;
const uint BYTE_ADDRESS = 0x20000000; // in the buffer, such texels are counted two to an element
const uint ATLAS_ADDRESS = 0x10000000;
const uint INDEX_BITS = 28;
// Or, from the top: this bit, the image's slot, and whether its alpha is straight.
const uint IMAGE_ADDRESS = 0x80000000;
const uint STRAIGHT_ADDRESS = 0x08000000;
// In an atlas or an image, the low bits are the row and then the column.
const uint ROW_BITS = 13;
const uint COLUMN_BITS = 14;

#endif
