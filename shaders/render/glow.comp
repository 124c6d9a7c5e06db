#version 460
// Adds unsorted lists of additive sprites to the light buffer. It sums whole units, so the order of
// a list cannot show. The dispatch's depth shares out the batches of a long one.

#include "add_light.glsl"
#include "patch.glsl"
#include "random.glsl"

uvec3 sums[PIXELS];

void add_to_sums(Stamp stamp, Patch own, View view) {
    // Its index would not do: that depends on how many of the dead are still held.
    float dither = random(floatBitsToUint(stamp.s.z) + hash(floatBitsToUint(stamp.t.z)), DITHER_STREAM);
    vec3 scaled = stamp.color.rgb * view.light_scale;
    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        sums[i] += light_units(scaled, stamp_in_patch(stamp, own, i, view).rgb, dither);
    }
}

void main() {
    View view = the_view;
    Patch own = own_patch(view);
    uint end = own.end - min(gl_WorkGroupID.z * bins.batch, own.end - own.first);
    uint first = end - min(end - own.first, bins.batch);
    // So many sprites cannot overflow a sum of 32 bits, with room for the rounding of their colours.
    uint safe = uint(4.2e9 / min(control.brightest * view.light_scale + 2.0, MOST_UNITS));

    while (end > first) {
        [[unroll]] for (uint i = 0; i < PIXELS; i++) {
            sums[i] = uvec3(0);
        }
        for (uint stop = end - min(end - first, safe); end > stop;) {
            for (Window window = open_window(own, stop, end, view); has_more(window);) {
                add_to_sums(next_stamp(window), own, view);
            }
        }
        [[unroll]] for (uint i = 0; i < PIXELS; i++) {
            add_to_pixel(own.corner + offset_of(i), 0, sums[i], view);
        }
    }
}
