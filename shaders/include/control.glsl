// The control block, and the totals that threads add to it.
#ifndef CONTROL_GLSL
#define CONTROL_GLSL

#include "types.glsl"

#ifndef CONTROL_ACCESS
#define CONTROL_ACCESS
#endif
layout(binding = BIND_CONTROL, std430) CONTROL_ACCESS buffer ControlBlock { Control control; };

const float EDGE_UNIT = 16.0;
const float AREA_UNIT = 256.0;

// The least pixel of a survey's quads, and one past the greatest.
ivec4 box_of(Survey survey) {
    return survey.quads == 0 ? ivec4(0) : ivec4(~survey.box.xy, survey.box.zw);
}

#endif
