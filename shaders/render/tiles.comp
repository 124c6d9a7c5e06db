#version 460
// Draws the sorted lists into the layer. Each thread walks its tile's sprites from front to back,
// until nothing more can show through its patch.

#include "layer.glsl"
#include "patch.glsl"

layout(set = 1, binding = BIND_LAYER, rg32ui) uniform uimageBuffer layer;

// A patch is finished when the brightest sprite could add no more than this through what is left.
const float HIDDEN = 1.0 / 1024.0;

vec3 light[PIXELS];
float transmittance[PIXELS];

bool is_hidden(float limit) {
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
    if (!own.exists || (STAGE != FIRST_PASS && done >= own.end - own.first)) {
        return;
    }
    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        int index = layer_index(own.corner + offset_of(i), view);
        vec4 held = STAGE == FIRST_PASS ? vec4(0.0, 0.0, 0.0, 1.0) : LOAD_LAYER(imageLoad, index);
        light[i] = held.rgb;
        transmittance[i] = held.a;
    }

    float limit = HIDDEN / max(control.brightest, 1.0);
    uint end = own.end - done;
    uint first = end - min(end - own.first, bins.batch);
    while (end > first && !is_hidden(limit)) {
        for (Window window = open_window(own, first, end, view); has_more(window) && !is_hidden(limit);) {
            Stamp stamp = next_stamp(window);
            [[unroll]] for (uint i = 0; i < PIXELS; i++) {
                vec4 added = stamp_in_patch(stamp, own, i, view) * transmittance[i] * stamp.color;
                light[i] += added.rgb;
                transmittance[i] -= uses(OCCLUDING) ? added.a : 0.0;
            }
        }
    }

    // What is hidden hides the host's scene too, however bright that is.
    bool hidden = is_hidden(limit);
    [[unroll]] for (uint i = 0; i < PIXELS; i++) {
        int index = layer_index(own.corner + offset_of(i), view);
        uvec4 words = pack_layer(vec4(light[i], hidden ? 0.0 : transmittance[i]));
        imageStore(layer, index, words.xyxy);
        if (takes(WIDE_LAYER)) {
            imageStore(layer, index + 1, words.zwzw);
        }
    }
}
