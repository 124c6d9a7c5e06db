// The way that a mesh or a `fixed` quad is turned in the world. Rotations are unit quaternions.
#ifndef ATTITUDE_GLSL
#define ATTITUDE_GLSL

#include "body.glsl"
#include "quad.glsl"

const vec4 UNTURNED = vec4(0.0, 0.0, 0.0, 1.0);

// `first`, and then `second`.
vec4 then(vec4 first, vec4 second) {
    return vec4(
        second.w * first.xyz + first.w * second.xyz + cross(second.xyz, first.xyz),
        first.w * second.w - dot(first.xyz, second.xyz));
}

vec4 about(vec3 axis, float angle) {
    // A device's sine is only good within one turn.
    float half_angle = 0.5 * TAU * (fract(angle / TAU + 0.5) - 0.5);
    return vec4(axis * sin(half_angle), cos(half_angle));
}

// A `share` of the shortest way between unit vectors.
vec4 toward(vec3 from, vec3 to, float share) {
    vec3 middle = from + to;
    middle = dot(middle, middle) > 2.5e-7 ? normalize(middle) : perpendicular(from);
    return normalize(mix(UNTURNED, vec4(cross(from, middle), dot(from, middle)), share));
}

// The steps for which a particle has been turning. It has been taken back by `lag`.
float turning_age(Particle p, float lag) {
    Rest rest = rest_of(p);
    return has(RESTS) ? p.age - (rest.lost - lag * rest.stillness) : p.age;
}

// Its `rotation`, and then its tumbling for so many `steps`, along the emitter's axes.
vec4 own_turn(Body body, uint seed, float steps) {
    vec3 draws = vec3(random(seed, ROTATION_STREAM), random(seed, ROTATION_STREAM + 1), random(seed, ROTATION_STREAM + 2));
    vec3 angles = mix(body.rotation_min, body.rotation_max, draws);
    vec4 turn = then(then(about(vec3(1, 0, 0), angles.x), about(vec3(0, 1, 0), angles.y)), about(vec3(0, 0, 1), angles.z));
    float tumbled = random_in(body.tumble, seed, TUMBLE_STREAM) * steps * STEP;
    return then(turn, about(random_direction(2.0, seed, TUMBLE_STREAM + 1), tumbled));
}

// What lays a body on the ground, as far as it has got. The columns of `sides` are the normals of
// those on which it can lie, or 0; it takes the nearest, or the one opposite that.
vec4 lying_turn(Particle p, ViewJob job, Body body, mat3 sides) {
    Rest rest = rest_of(p);
    if (!has(RESTS) || (body.flags & LIES_FLAT) == 0 || rest.lying == 0) {
        return UNTURNED;
    }
    vec3 ground = rotate(job.world_rotation, unpack_direction(rest.direction));
    vec3 along = ground * sides;
    vec3 nearness = abs(along) + vec3(dot(sides[0], sides[0]), dot(sides[1], sides[1]), dot(sides[2], sides[2]));
    vec3 side = nearness.x > max(nearness.y, nearness.z) ? sides[0] : nearness.y > nearness.z ? sides[1] : sides[2];
    float level = rest.lying > 0 ? float(rest.lying) - job.lag : float(-rest.lying - 1) + job.lag;
    return toward(dot(side, ground) < 0.0 ? -side : side, ground, smoothstep(0.0, float(STEPS_TO_LIE_FLAT), level));
}

// Turns a `fixed` quad. It is built upright about its normal, so the rest of the turn becomes roll.
void turn_quad(inout Pose pose, Particle p, ViewJob job, Body body, float steps, float handedness) {
    vec4 turn = own_turn(body, p.seed, steps);
    turn.xyz = rotate(job.facing, turn.xyz);
    turn = then(turn, lying_turn(p, job, body, mat3(vec3(0.0), vec3(0.0), rotate(turn, pose.axis))));
    vec3 right = rotate(turn, facing(pose.axis).right);
    pose.axis = normalize(rotate(turn, pose.axis));
    if (takes(VERTEX_BASIS)) {
        // Near a pole the upright swings with the rounding of the record.
        pose.axis = round(pose.axis * 32767.0) / 32767.0;
    }
    Basis upright = facing(pose.axis);
    pose.roll += atan(dot(right, upright.up), dot(right, upright.right)) * handedness;
}

// From a mesh's axes to the world's.
vec4 mesh_turn(Particle p, ViewJob job, Body body, float roll, vec3 size, float steps) {
    vec4 turn = uses(ROLL) ? about(body.axis, roll) : UNTURNED;
    turn = then(has(TURNS) ? then(turn, own_turn(body, p.seed, steps)) : turn, job.facing);
    if (is_mode(job.mode, VELOCITY)) {
        uint last = has(RESTS) ? rest_of(p).direction : 0;
        float speed = length(p.velocity);
        vec3 heading = last != 0 && speed <= LEAST_HEADWAY ? unpack_direction(last) : p.velocity / max(speed, 1e-18);
        vec3 nose = rotate(job.facing, WORLD_UP);
        return then(turn, toward(nose, dot(heading, heading) > 0.5 ? rotate(job.world_rotation, heading) : nose, 1.0));
    }
    // A box lies on a side across which it is about its thinnest.
    vec3 edges = body.edges * size;
    vec3 is_thin = vec3(lessThanEqual(edges, vec3(1.25 * min(edges.x, min(edges.y, edges.z)))));
    mat3 sides = mat3(rotate(turn, vec3(is_thin.x, 0, 0)), rotate(turn, vec3(0, is_thin.y, 0)), rotate(turn, vec3(0, 0, is_thin.z)));
    return then(turn, lying_turn(p, job, body, sides));
}

// What a mesh has beyond its pose.
struct Form {
    vec4 turn;
    vec3 size;
};

const Form NO_FORM = Form(UNTURNED, vec3(0.0));

// `scale` is a host's for this particle.
Form form_of(Pose pose, float scale, Particle p, ViewJob job, Emitter emitter, float steps) {
    Body body = load_body(emitter);
    vec2 drawn = scale * mix(
        vec2(emitter.size_min.x, body.thickness.x), vec2(emitter.size_max.x, body.thickness.y), random(p.seed, SIZE_STREAM));
    if (has(SIZE_CURVES)) {
        drawn *= curve_at(emitter.size_curve, p.age / p.extras.lifetime).xw;
    }
    // What the effect's code does to the width, it does to the thickness.
    vec3 size = vec3(pose.size, has(DRAW_HOOK) && drawn.x > 0.0 ? drawn.y * pose.size.x / drawn.x : drawn.y);
    return Form(mesh_turn(p, job, body, pose.roll, size, steps), size);
}

#endif
