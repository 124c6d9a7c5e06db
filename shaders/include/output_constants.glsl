// The numbers about a host's attachments that GLSL and Rust share.
#ifndef OUTPUT_CONSTANTS_GLSL
#define OUTPUT_CONSTANTS_GLSL

// The first of a specialisation constant for each colour attachment: its output, and its fill.
const uint ID_OUTPUTS = 64;
const uint ID_FILLS = 72;
// The bits of the most light that the target can hold.
const uint ID_MOST_LIGHT = 80;

// In the order of the Rust enum.
const uint OUTPUT_UNTOUCHED = 0;
const uint OUTPUT_COLOR = 1;
const uint OUTPUT_ALBEDO = 2;
const uint OUTPUT_EMISSION = 3;
const uint OUTPUT_NORMAL = 4;
const uint OUTPUT_OCTAHEDRAL_NORMAL = 5;
const uint OUTPUT_MOTION = 6;
const uint OUTPUT_REACTIVE = 7;
const uint OUTPUT_FILL = 8;
const uint OUTPUT_KIND = 0xf;
const uint UNSIGNED_OUTPUT = 0x10; // its format holds nothing below 0

// Bits of ROUTE, for opaque particles: what their pass wants beside their colour.
const uint WITH_ALBEDO = 0x1000000;
const uint WITH_EMISSION = 0x2000000;
const uint WITH_COAT = WITH_ALBEDO | WITH_EMISSION;
const uint WITH_NORMALS = 0x4000000;
const uint WITH_MOTION = 0x8000000;
const uint WITH_SOLID = WITH_COAT | WITH_NORMALS | WITH_MOTION;
const uint DEPTH_ONLY = 0x10000000;
// For any particles, with WITH_MOTION: that and their depth take the place of their colour.
const uint MOTION_AS_COLOR = 0x20000000;

// In descriptor set 1 of motion.comp.
const uint BIND_TRACES = 28;
const uint BIND_LAST_TRACES = 29;
const uint TRACE_TEXELS = 3;

#endif
