#version 460
// Works out a billboard's corner many times in one invocation, so that the arithmetic outlasts the
// fixed-function stages. The slope of the draw's time over `repeats` is the cost of doing it once.

#include "quad.glsl"

// Without it there is no loop, which leaves the shader whose registers and instructions are counted.
layout(constant_id = 100) const bool REPEATED = true;
// Adds a known load, to show that one can be detected.
layout(constant_id = 101) const bool LOADED = false;

layout(binding = 0, std140) uniform Camera { View camera; };

// The compiler cannot know that these two are what they are called.
layout(push_constant) uniform Given {
    float zero;
    float one;
    uint mode;
    uint repeats;
} given;

// What the quad path does for a vertex, with the basis in the vertex shader and exact corners.
vec4 corner(Pose pose, vec2 pivot, vec2 offset, View view) {
    Quad quad = place(pose, pivot, view);
    mat4 to_clip = is_mode(pose.mode, VIEW_SPACE) ? view.projection : view.view_projection;
    vec4 clip = to_clip * vec4(quad.centre, 1.0)
        + to_clip * vec4(quad.right, 0.0) * offset.x + to_clip * vec4(quad.up, 0.0) * offset.y;
    return LOADED ? to_clip * clip : clip;
}

// Some modes work on nothing but the camera or the axis. A real vertex pays for that work, but a
// compiler would lift it out of the loop, so every input is made to look new in each turn.
// This costs the same in every mode, and is all that the loop does when MODES is 0.
void renew(inout Pose pose, inout mat3 turn) {
    pose.centre *= given.one;
    pose.axis *= given.one;
    pose.size *= given.one;
    pose.roll *= given.one;
    pose.mode *= uint(given.one);
    turn *= given.one;
}

// Depends on all that `renew` touches, so that no mode is spared the renewal of what it ignores.
vec4 digest(Pose pose, mat3 turn) {
    return vec4(pose.centre + pose.axis + turn * vec3(pose.size, pose.roll), pose.mode);
}

void main() {
    // Each vertex has a pose of its own, as if from a record, and none lies at a pole.
    float own = float(gl_VertexIndex) * given.zero;
    Pose pose;
    pose.centre = vec3(-2.0, -3.0, -10.0) + own;
    pose.axis = vec3(0.36, 0.8, 0.48) + own;
    pose.size = vec2(0.3, 0.2) + own;
    pose.roll = 1.0 + own;
    pose.mode = given.mode + uint(own);
    vec2 pivot = vec2(0.1, 0.2) + own;
    vec2 offset = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1 & 1) - 0.5;
    View view = camera;
    if (!REPEATED) {
        gl_Position = corner(pose, pivot, offset, view);
        return;
    }

    mat3 turn = mat3(view.view);
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (uint i = 0; i < given.repeats; i++) {
        renew(pose, turn);
        view.view = mat4(turn);
        view.inverse_view = mat4(transpose(turn));
        sum += MODES == 0 ? vec4(pose.centre, pose.roll) : corner(pose, pivot, offset, view);
    }
    // Every triangle collapses to a point.
    gl_Position = (sum + digest(pose, turn)) * given.zero + vec4(0.0, 0.0, 0.0, 1.0);
}
