#version 460
// Adds unsorted lists of additive sprites to the light buffer. It sums whole units, so the order of
// a list cannot show. The dispatch's depth shares out the batches of a long one.

#include "add_light.glsl"
#include "patch.glsl"
#include "random.glsl"

uvec3 sums[PIXELS];
float light_scale;

// A hook's light has no bound, so it may fill only this much of a sum. That is far beyond any target.
const uint HOOKED_SUM = 1u << 31;

void accumulate(uint pixel, vec4 shown, Stamp stamp) {
    // Its index would not do: that depends on how many of the dead are still held.
    float dither = random(floatBitsToUint(stamp.s.z) + hash(floatBitsToUint(stamp.t.z)), DITHER_STREAM);
    uvec3 units = light_units(stamp.color.rgb * light_scale, shown.rgb, dither);
    sums[pixel] += uses(SHADE_HOOK) && stamp.details.hooked.code != 0 ? min(units, HOOKED_SUM - min(sums[pixel], HOOKED_SUM)) : units;
}

bool is_finished() {
    return false;
}

void main() {
    View view = the_view;
    Patch own = own_patch(view);
    uint end = own.end - min(gl_WorkGroupID.z * bins.batch, own.end - own.first);
    uint first = end - min(end - own.first, bins.batch);
    // So many sprites cannot overflow a sum of 32 bits, with room for the rounding of their colours.
    uint safe = uint((uses(SHADE_HOOK) ? 2.1e9 : 4.2e9) / min(control.brightest * view.light_scale + 2.0, MOST_UNITS));
    light_scale = view.light_scale;
    if (end == first) {
        return;
    }

    do {
        [[unroll]] for (uint i = 0; i < PIXELS; i++) {
            sums[i] = uvec3(0);
        }
        uint stop = end - min(end - first, safe);
        walk_entries(own, stop, end, view);
        end = stop;
        [[unroll]] for (uint i = 0; i < PIXELS; i++) {
            add_to_pixel(own.corner + offset_of(i), 0, sums[i], view);
        }
    } while (end > first);
}
