#version 460
// Draws the sorted lists into the accumulator. Each thread walks its tile's sprites from front to back,
// until nothing more can show through its patch.

#include "accumulator.glsl"
#include "patch.glsl"

layout(set = 1, binding = BIND_ACCUMULATOR, rg32ui) uniform uimageBuffer accumulator;

// A patch is finished when the brightest sprite could add no more than this through what is left.
const float HIDDEN = 1.0 / 1024.0;

vec3 light[PIXELS];
float transmittance[PIXELS];
float limit;

void accumulate(uint pixel, vec4 shown, Stamp stamp) {
    vec4 added = shown * transmittance[pixel] * stamp.color;
    light[pixel] += added.rgb;
    transmittance[pixel] -= uses(OCCLUDING) ? added.a : 0.0;
}

bool is_finished() {
    float most = 0.0;
    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        most = max(most, transmittance[i]);
    }
    return uses(OCCLUDING) && most < limit;
}

void main() {
    View view = the_view;
    Patch own = own_patch(view);
    uint done = walk.batch * bins.batch;
    if (!own.exists || (RESUMES && done >= own.end - own.first)) {
        return;
    }
    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        int index = accumulator_index(own.corner + offset_of(i), view);
        vec4 held = !RESUMES ? vec4(0.0, 0.0, 0.0, 1.0) : LOAD_ACCUMULATED(imageLoad, index);
        light[i] = held.rgb;
        transmittance[i] = held.a;
    }

    limit = HIDDEN / (max(control.brightest, 1.0) * (uses(SHADE_HOOK) ? HOOK_LIGHT : 1.0));
    uint end = own.end - done;
    uint first = end - min(end - own.first, bins.batch);
    if (end > first && !is_finished()) {
        walk_entries(own, first, end, view);
    }

    // What is hidden hides the host's scene too, however bright that is.
    bool hidden = is_finished();
    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        int index = accumulator_index(own.corner + offset_of(i), view);
        uvec4 words = pack_accumulated(vec4(light[i], hidden ? 0.0 : transmittance[i]));
        imageStore(accumulator, index, words.xyxy);
        if (takes(WIDE_ACCUMULATOR)) {
            imageStore(accumulator, index + 1, words.zwzw);
        }
    }
}
