#version 450
// The least shader that runs a hook. It has no `tables`, so linking must bring that in.
#include "hooks.glsl"

layout(set = 1, binding = 0) buffer Particles {
    vec4 positions[];
};

void main() {
    motes_hook.hook = HOOK_STEP;
    motes_hook.code = floatBitsToUint(positions[0].w);
    motes_hook.position = positions[0].xyz;
    motes_run_hook();
    positions[0].xyz = motes_hook.position;
}
