// The specialisation constants. `Variant` in src/gpu/shader.rs gives them their values.
#ifndef VARIANT_GLSL
#define VARIANT_GLSL
#extension GL_EXT_control_flow_attributes : require

#include "constants.glsl"

layout(constant_id = ID_FEATURES) const uint FEATURES = 0;
layout(constant_id = ID_TRAITS) const uint TRAITS = 0;
layout(constant_id = ID_MODES) const uint MODES = 0;
// Those of FEATURES that most stamps need. See patch.glsl.
layout(constant_id = ID_COMMON_FEATURES) const uint COMMON_FEATURES = 0;
layout(constant_id = ID_PHYSICS) const uint PHYSICS = 0;
layout(constant_id = ID_ROUTE) const uint ROUTE = 0;
layout(constant_id = ID_PHASE) const uint PHASE = 0;
// Whether the dispatch carries on from where an earlier one left off.
layout(constant_id = ID_RESUMES) const bool RESUMES = false;
layout(constant_id = ID_EXPANSION) const uint EXPANSION = 0;
layout(constant_id = ID_SOURCE) const uint SOURCE = 0;
layout(constant_id = ID_SURFACE) const uint SURFACE = 0;
layout(constant_id = ID_LAYER_KIND) const uint LAYER_KIND = 0;
// A pool has up to so many buffers, of 2^CHUNK_BITS elements.
layout(constant_id = ID_CHUNKS) const uint CHUNKS = 1;
layout(constant_id = ID_CHUNK_BITS) const uint CHUNK_BITS = 22;
// These, and the size of a workgroup, are the device's `Tuning`.
layout(constant_id = ID_PATCH) const uint PATCH = 2;
layout(constant_id = ID_SPLAT_EDGE) const uint SPLAT_EDGE = 0;
layout(constant_id = ID_QUADRANTS) const bool QUADRANTS = false;

const float TAU = 6.28318530718;
const float STEP = 1.0 / float(STEPS_PER_SECOND);

// A shader may narrow these: to a constant, for a stretch that is then compiled without the rest, or
// to what a job needs.
uint features_in_force = FEATURES;
uint traits_in_force = TRAITS;

// What these rule out never reaches the driver. src/gpu/prune.rs follows only `const` parameters.
bool uses(const uint features) {
    return (FEATURES & features & features_in_force) != 0;
}

bool has(const uint traits) {
    return (TRAITS & traits & traits_in_force) != 0;
}

bool runs(const uint physics) {
    return (PHYSICS & physics) != 0;
}

bool takes(const uint route) {
    return (ROUTE & route) != 0;
}

uint ceil_div(uint a, uint b) {
    return (a + b - 1) / b;
}

#endif
