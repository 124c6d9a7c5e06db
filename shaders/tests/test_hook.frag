#version 450
// A fragment shader that runs a hook, and shares `tables` with it.
#include "hooks.glsl"

layout(binding = BIND_TABLES) uniform usamplerBuffer tables;
layout(location = 0) out vec4 color;

void main() {
    motes_hook.hook = HOOK_SHADE;
    motes_hook.code = texelFetch(tables, 0).x;
    motes_hook.uv = gl_FragCoord.xy;
    motes_run_hook();
    color = motes_hook.color;
}
