// One part of a mesh, as both stages of its draw see it.
#ifndef MESH_SURFACE_GLSL
#define MESH_SURFACE_GLSL

#include "types.glsl"
#include "variant.glsl"

layout(push_constant) uniform Part { MeshPart part; };

bool shows(const uint surface) {
    return (SURFACE & surface) != 0;
}

#endif
