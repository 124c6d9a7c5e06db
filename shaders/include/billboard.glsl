// The billboard modes, with no bindings. Positions are in world axes, relative to the eye.
#ifndef BILLBOARD_GLSL
#define BILLBOARD_GLSL

#include "types.glsl"
#include "variant.glsl"

struct Basis {
    vec3 right;
    vec3 up;
};

const vec3 WORLD_UP = vec3(0.0, 1.0, 0.0);

// Within 0.05 degrees of a pole a quad holds a fixed roll. This is the sine of that angle, squared.
const float POLE = 7.6e-7;

// The unit vector perpendicular to `v` nearest to +X, or to +Z where `v` is close to the X axis.
vec3 perpendicular(vec3 v) {
    vec3 reference = abs(v.x) < 0.9 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0);
    return normalize(reference - v * dot(reference, v));
}

// The rotation through the smallest angle between unit vectors (Moeller and Hughes, 1999).
// Opposite vectors give a half turn about `half_turn_axis`, which must be perpendicular to them.
mat3 shortest_arc(vec3 from, vec3 to, vec3 half_turn_axis) {
    float k = dot(from, to);
    // Equal to from x to, but nothing cancels when the two are nearly opposite.
    vec3 v = cross(from, from + to);
    float vv = dot(v, v);
    if (k < 0.0 && vv < 1e-12) {
        return 2.0 * outerProduct(half_turn_axis, half_turn_axis) - mat3(1.0);
    }
    float h = k < 0.0 ? (1.0 - k) / vv : 1.0 / (1.0 + k);
    return mat3(k, v.z, -v.y, -v.z, k, v.x, v.y, -v.x, k) + h * outerProduct(v, v);
}

mat3 shortest_arc(vec3 from, vec3 to) {
    return shortest_arc(from, to, perpendicular(from));
}

// Turns a quad in the z = 0 plane to face along `back`, then about that until its top is `up`.
Basis two_turns(vec3 back, vec3 up) {
    mat3 face = shortest_arc(vec3(0.0, 0.0, 1.0), back, WORLD_UP);
    // Near a half turn, rounding alone would tip the second axis away from the quad's normal.
    // Turning through the half first leaves only a small arc.
    float flip = dot(face[1], up) < -0.999 ? -1.0 : 1.0;
    mat3 level = shortest_arc(face[1] * flip, up, back);
    return Basis(level * face[0] * flip, level * face[1] * flip);
}

// `v` normalised, where it is the sine of the angle to a pole; or `fallback` at the pole.
vec3 off_pole(vec3 v, vec3 fallback) {
    float sine_squared = dot(v, v);
    return sine_squared > POLE ? v * inversesqrt(sine_squared) : fallback;
}

// Faces along unit vector `normal`, as upright as it can be.
Basis facing(vec3 normal) {
    // At the pole this is +X made perpendicular to the normal, and of unit length to within POLE.
    vec3 right = off_pole(cross(WORLD_UP, normal), vec3(1.0, 0.0, 0.0) - normal * normal.x);
    return Basis(right, cross(normal, right));
}

vec3 view_row(View view, int row) {
    return vec3(view.view[0][row], view.view[1][row], view.view[2][row]);
}

vec3 toward_eye(View view, vec3 centre) {
    float distance_squared = dot(centre, centre) * view.perspective;
    return distance_squared > 1e-20 ? centre * -inversesqrt(distance_squared) : view_row(view, 2);
}

// The axis of a `velocity` quad. Below 1 cm/s the part toward the eye fades, so that a particle
// comes to rest facing the viewer, without a snap.
vec3 velocity_axis(View view, vec3 centre, vec3 velocity) {
    vec3 eye = toward_eye(view, centre);
    float speed = length(velocity);
    vec3 heading = velocity / max(speed, 1e-18);
    vec3 at_rest = off_pole(heading - eye * dot(heading, eye), facing(eye).up);
    return normalize(mix(at_rest, heading, smoothstep(0.0, 0.01, speed)));
}

// Whether `mode` is `wanted`. In a pipeline built for one mode, this is a constant.
bool is_mode(uint mode, uint wanted) {
    return (MODES & 1u << wanted) != 0 && (MODES == 1u << wanted || mode == wanted);
}

// The quad's unit axes: in view space for VIEW_SPACE, and in the world for every other mode.
// `axis` is the upright of the axial modes and the cross, and the normal of FIXED.
Basis billboard(uint mode, View view, vec3 centre, vec3 axis) {
    Basis basis = Basis(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0));
    if (is_mode(mode, VIEW_PLANE)) {
        basis = Basis(view_row(view, 0), view_row(view, 1));
    }
    if (is_mode(mode, VIEW_UNIFORM)) {
        basis = Basis(view.inverse_view[0].xyz, view.inverse_view[1].xyz);
    }
    if (is_mode(mode, SCREEN_ALIGNED)) {
        basis = two_turns(view_row(view, 2), view_row(view, 1));
    }
    if (is_mode(mode, WORLD_ALIGNED)) {
        vec3 back = view_row(view, 2);
        basis = two_turns(back, off_pole(cross(back, cross(WORLD_UP, back)), view_row(view, 1)));
    }
    if (is_mode(mode, SPHERICAL)) {
        basis = facing(toward_eye(view, centre));
    }
    if (is_mode(mode, AXIAL) || is_mode(mode, VELOCITY)) {
        basis = Basis(off_pole(cross(axis, toward_eye(view, centre)), perpendicular(axis)), axis);
    }
    if (is_mode(mode, CROSS) || is_mode(mode, CROSS_SIDE) || is_mode(mode, CROSS_CAP)) {
        vec3 first = perpendicular(axis);
        vec3 second = cross(axis, first);
        basis = Basis(mode == CROSS_SIDE ? second : first, mode == CROSS_CAP ? second : axis);
    }
    if (is_mode(mode, FIXED)) {
        basis = facing(axis);
    }
    return basis;
}

// Rolls unit axes anticlockwise in their plane, and scales them to the quad's edges.
Basis roll_and_scale(Basis basis, float roll, vec2 size) {
    if (uses(ROLL)) {
        float c = cos(roll);
        float s = sin(roll);
        basis = Basis(basis.right * c + basis.up * s, basis.up * c - basis.right * s);
    }
    return Basis(basis.right * size.x, basis.up * size.y);
}

#endif
