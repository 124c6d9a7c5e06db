// A cut-out's colours before any light or fog, for a G-buffer. They are premultiplied, as its paint is.
#ifndef COAT_GLSL
#define COAT_GLSL

#include "quad.glsl"

struct Coat {
    vec3 body;
    vec3 edge; // where it is eroded
    vec3 emission;
    bool is_mapped; // whether a six-way map says where it emits
};

// The elements of a record of the quad path. A second has its motion, and the last its coat and its link.
uint record_elements() {
    return uses(STRIPS) ? FULL_ELEMENTS : 1 + uint(takes(WITH_MOTION)) + uint(uses(DETAILED) || takes(WITH_COAT));
}

Element pack_coat(Coat coat) {
    return Element(
        uvec4(pack_color(vec4(coat.body, 0.0)), pack_color(vec4(coat.edge, 0.0))),
        uvec4(pack_color(vec4(coat.emission, 0.0)), coat.is_mapped, 0));
}

Coat unpack_coat(Element element) {
    return Coat(
        unpack_color(element.head.xy).rgb, unpack_color(element.head.zw).rgb, unpack_color(element.tail.xy).rgb,
        element.tail.z != 0);
}

#endif
