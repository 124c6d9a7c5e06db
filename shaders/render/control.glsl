// A batch's control block.
#ifndef CONTROL_GLSL
#define CONTROL_GLSL

#include "types.glsl"

#ifndef CONTROL_ACCESS
#define CONTROL_ACCESS readonly
#endif
layout(set = 1, binding = BIND_CONTROL, std430) CONTROL_ACCESS buffer ControlBlock { Control control; };

#endif
