// The numbers about meshes and their turning that GLSL and Rust share.
#ifndef MESH_CONSTANTS_GLSL
#define MESH_CONSTANTS_GLSL

// In descriptor set 1 of the passes for meshes.
const uint BIND_GEOMETRY = 28;
const uint BIND_LENT_VERTICES = 29;
const uint BIND_MESH_DRAWS = 30;

// Bits of SURFACE: what it takes to draw one part of a mesh.
const uint HAS_NORMALS = 0x1;
const uint HAS_UVS = 0x2;
const uint HAS_COLORS = 0x4;
const uint LENT_VERTICES = 0x8; // they are in the host's buffer
const uint HAS_TEXTURE = 0x10; // it has a texture
const uint STENCILLED = 0x20; // whose alpha cuts it out
const uint FADING = 0x40; // a particle's or a vertex's alpha may be under 1
const uint TWO_SIDED = 0x80;

// How a texture goes on past an edge, in the order of the Rust enum.
const uint WRAP_REPEAT = 0;
const uint WRAP_MIRROR = 1;
const uint WRAP_CLAMP = 2;

// In place of a surface's own cell, where the particles show their emitter's texture.
const uint PARTICLES_CELL = 0xffffffff;

// Bits of Body.flags.
const uint LIES_FLAT = 0x1;
const uint HOLDS_HEADING = 0x2;

// A particle that comes to rest keeps its progress in the last of its attributes.
const uint REST_FLOATS = 3;
const uint STEPS_TO_LIE_FLAT = 12;

#endif
