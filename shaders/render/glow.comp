#version 460
// Adds unsorted lists of additive sprites to the light buffer. It sums whole units, so the order of
// a list cannot show. The dispatch's depth shares out the batches of a long one.

#include "add_light.glsl"
#include "patch.glsl"
#include "random.glsl"

void main() {
    View view = the_view;
    Patch own = own_patch(view);
    uint entry = own.first + min(gl_WorkGroupID.z * bins.batch, own.end - own.first);
    uint end = min(entry + bins.batch, own.end);
    // So many sprites cannot overflow a sum of 32 bits, with room for the rounding of their colours.
    uint safe = uint(4.2e9 / min(control.brightest * view.light_scale + 2.0, MOST_UNITS));

    while (entry < end) {
        uvec3 sums[PIXELS];
        [[unroll]] for (uint i = 0; i < PIXELS; i++) {
            sums[i] = uvec3(0);
        }
        for (uint stop = entry + min(safe, end - entry); entry < stop; entry++) {
            Stamp stamp = load_stamp(texelFetch(entries, int(entry)).x);
            vec3 scaled = stamp.color.rgb * view.light_scale;
            // Its index would not do: that depends on how many of the dead are still held.
            float dither = random(floatBitsToUint(stamp.s.z) + hash(floatBitsToUint(stamp.t.z)), DITHER_STREAM);
            [[unroll]] for (uint i = 0; i < PIXELS; i++) {
                sums[i] += light_units(scaled * stamp_in_patch(stamp, own, i, view).rgb, dither);
            }
        }
        [[unroll]] for (uint i = 0; i < PIXELS; i++) {
            ivec2 pixel = own.corner + offset_of(i);
            add_carries(pixel, add_light(light_index(pixel, 0, view), sums[i]), view);
        }
    }
}
