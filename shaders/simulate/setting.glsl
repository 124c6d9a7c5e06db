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

mat3 axes_of(vec4 rotation) {
    return mat3(rotate(rotation, vec3(1, 0, 0)), rotate(rotation, vec3(0, 1, 0)), rotate(rotation, vec3(0, 0, 1)));
}

// A job's `to_extras`, which is a constant 0 for a program that keeps none.
uint kept(uint to_extras) {
    return runs(KEEPS_EXTRAS) ? to_extras : 0;
}

void enter(Setting entered, uint emitter_index) {
    setting = entered;
    emitter = emitters[emitter_index];
    air = air_of(emitter, setting.world_rotation);
    view = the_view;
    effect_axes = axes_of(setting.effect_rotation);
    mat3 axes = mat3(view.view) * axes_of(setting.world_rotation);
    slots_to_view = mat4x3(axes[0], axes[1], axes[2], mat3(view.view) * setting.from_eye);
}

vec3 to_effect(vec3 position) {
    return (position - setting.effect_origin) * effect_axes;
}

// How far the step takes the point of a rigid body that starts at `position`.
vec3 carry_at(Displacement body, vec3 position) {
    return 2.0 * cross(body.rotation.xyz, cross(body.rotation.xyz, position) + body.rotation.w * position) + body.shift;
}

#endif
