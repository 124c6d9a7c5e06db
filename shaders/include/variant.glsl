// The specialisation constants, which mirror `Variant` in src/gpu/pipelines.rs.
#ifndef VARIANT_GLSL
#define VARIANT_GLSL
#extension GL_EXT_control_flow_attributes : require

#include "constants.glsl"

layout(constant_id = 0) const uint FEATURES = 0;
layout(constant_id = 1) const uint MODES = 0;
layout(constant_id = 2) const uint STAGE = 0;
layout(constant_id = 3) const uint CHUNKS = 1;
layout(constant_id = 4) const uint CHUNK_BITS = 22;
// Constant 5 is the size of a workgroup.
layout(constant_id = 6) const uint PATCH = 2;
layout(constant_id = 7) const uint ROUTE = 0;
layout(constant_id = 8) const uint STAMP_FEATURES = 0;
layout(constant_id = 9) const uint SPLAT_EDGE = 0;
layout(constant_id = 10) const bool QUADRANTS = false;

const float TAU = 6.28318530718;
const float STEP = 1.0 / float(STEPS_PER_SECOND);

bool uses(uint features) {
    return (FEATURES & features) != 0;
}

bool takes(uint route) {
    return (ROUTE & route) != 0;
}

uint ceil_div(uint a, uint b) {
    return (a + b - 1) / b;
}

#endif
