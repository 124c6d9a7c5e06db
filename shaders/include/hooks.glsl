// What Motes' shaders and an effect's own code pass between them. Both are compiled with this file,
// and src/compile/code/link.rs then joins their SPIR-V.
#ifndef HOOKS_GLSL
#define HOOKS_GLSL

#include "constants.glsl"

// In the effect's units and axes.
struct HookData {
    uint hook; // one of the HOOK_ bits
    uint code; // the id of the module to run
    uint parameters; // their first row in `tables`, which has one for each
    uint seed;
    float age; // in seconds
    float lifetime;
    float attributes[ATTRIBUTE_FLOATS];
    vec3 position; // not in shading
    vec3 velocity;
    float dt; // HOOK_STEP: the seconds that the particle is about to move for
    bool dies; // HOOK_BIRTH and HOOK_STEP
    vec4 color; // HOOK_DRAW and HOOK_SHADE: linear, with straight alpha
    vec2 size; // HOOK_DRAW
    float roll; // in radians
    vec2 uv; // HOOK_SHADE: from the quad's top left
} motes_hook;

// Linking gives this its body: a call of the module that `code` names, if that is among those linked.
void motes_run_hook() {}

#endif
