#version 460
// Splats points, each given as two pairs: its place, and its red and blue in the light buffer's units.

#include "splat.glsl"

#include "pairs.glsl"

layout(push_constant) uniform Points { uint count; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    vec2 place = uintBitsToFloat(load_pair(2 * min(i, count - 1)));
    vec2 units = i < count ? uintBitsToFloat(load_pair(2 * i + 1)) : vec2(0.0);
    if (splat_point(Point(place, vec3(units.x, 0.0, units.y), 0.0, 0.0, 0.0), 0, the_view)) {
        settle_carries(the_view);
    }
}
