// Numbers about fields that GLSL and Rust share.
#ifndef FIELD_CONSTANTS_GLSL
#define FIELD_CONSTANTS_GLSL

// Bits of PHYSICS, within FORCES and COLLIDERS: an effect's own fields, and the host's.
const uint VECTOR_FIELDS = 0x8;
const uint HOST_VECTORS = 0x10;
const uint DISTANCE_FIELDS = 0x1000;
const uint HEIGHT_FIELDS = 0x2000;
const uint HOST_DISTANCES = 0x4000;
const uint HOST_HEIGHTS = 0x8000;
const uint HOST_COLLIDERS = HOST_DISTANCES | HOST_HEIGHTS;
const uint FIELD_COLLIDERS = DISTANCE_FIELDS | HEIGHT_FIELDS | HOST_COLLIDERS;

// In set 1: where the host's fields lie, and then their images, in the order of `FieldKind`.
const uint BIND_HOST_FIELDS = 50;
const uint BIND_HOST_IMAGES = 51;

// The rows of `tables` that a Field takes.
const uint FIELD_ROWS = 4;
// The most times that a particle's sweeps look at fields in one step.
const uint PROBES = 512;

#endif
