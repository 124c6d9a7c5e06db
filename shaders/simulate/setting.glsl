// What surrounds the particles of a job in this step, held in registers.
#ifndef SETTING_GLSL
#define SETTING_GLSL

#include "particle.glsl"
#include "view.glsl"

Setting setting;
Emitter emitter;
Air air;
View view;
mat3 effect_axes; // along the slots' axes
mat4x3 slots_to_view;

// Whether the pipeline holds the code for a bit of STAGE.
bool runs(uint part) {
    return (STAGE & part) != 0;
}

mat3 axes_of(vec4 turn) {
    return mat3(rotate(turn, vec3(1, 0, 0)), rotate(turn, vec3(0, 1, 0)), rotate(turn, vec3(0, 0, 1)));
}

void enter(Setting entered, uint emitter_index) {
    setting = entered;
    emitter = emitters[emitter_index];
    air = air_of(emitter, setting.world_turn);
    view = the_view;
    effect_axes = axes_of(setting.effect_turn);
    mat3 turn = mat3(view.view) * axes_of(setting.world_turn);
    slots_to_view = mat4x3(turn[0], turn[1], turn[2], mat3(view.view) * setting.from_eye);
}

vec3 to_effect(vec3 position) {
    return (position - setting.effect_origin) * effect_axes;
}

// How far the step takes the point of a rigid body that starts at `position`.
vec3 carry_at(Displacement body, vec3 position) {
    return 2.0 * cross(body.turn.xyz, cross(body.turn.xyz, position) + body.turn.w * position) + body.shift;
}

#endif
