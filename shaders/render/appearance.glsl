// How the particle in a slot looks at the frame's moment, from this view.
#ifndef APPEARANCE_GLSL
#define APPEARANCE_GLSL

#include "attitude.glsl"
#include "details.glsl"
#include "lights.glsl"
#include "maps.glsl"
#include "particle.glsl"
#include "quad.glsl"
#include "site_color.glsl"
#include "tables.glsl"
#include "texturing_rows.glsl"

const uint UNBORN = 0;
const uint ALIVE = 1;
const uint DEAD = 2;

struct Appearance {
    uint life;
    uint seed;
    float age; // in steps
    float lifetime;
    Pose pose;
    vec3 velocity; // along the world's axes, but not counting the motion of its slots
    Form form; // of a mesh
    Details details;
    vec3 emission; // if it is lit; premultiplied, as its paint is
    Erosion erosion; // before any light
};

// In a pipeline that serves many materials, leaves only what this job's needs.
void narrow_to(ViewJob job) {
    if (has(PER_JOB)) {
        features_in_force = FEATURES & job.features;
        traits_in_force = TRAITS & job.traits;
    }
}

bool is_lit() {
    return uses(LIT) || has(LIT_KNOTS | LIT_MESH);
}

// The steps in which its whole `spin` would have turned it as far. See `Course::of_spin`.
float spun(Emitter emitter, Particle p, float lag) {
    float age = turning_age(p, lag);
    if (has(SPIN_CURVES)) {
        float share = age / p.extras.lifetime;
        vec2 terms = curve_at(emitter.spin_curve, share).xy;
        return (terms.x + terms.y * share) * p.extras.lifetime;
    }
    return age;
}

// The frame to show, with a fraction toward the next.
float flipbook_frame(Emitter emitter, Particle p, float share) {
    float frames = float(int(emitter.frames));
    float start = (emitter.flags & RANDOM_START) != 0 ? floor(random(p.seed, FRAME_STREAM) * frames) : 0.0;
    float played = emitter.frame_rate < 0.0 ? min(share, 0.99999) * frames : p.age * STEP * emitter.frame_rate;
    // Rounding must not hold back a frame that is due exactly now.
    return min(mod(start + played * 1.000001, frames), frames - 0.001);
}

float impostor_frame(Emitter emitter, Particle p, vec3 upright, vec3 eye, float handedness) {
    float columns = float(int(emitter.columns));
    float rows = float(int(emitter.frames)) / columns;
    vec3 side = perpendicular(upright);
    vec2 level = vec2(dot(eye, side) * handedness, dot(eye, cross(side, upright)));
    float turns = dot(level, level) > POLE ? atan(level.x, level.y) / TAU : 0.0;
    turns += (emitter.flags & RANDOM_START) != 0 ? random(p.seed, FRAME_STREAM) : 0.0;
    float column = mod(turns * columns + (uses(FRAME_BLENDING) ? 0.0 : 0.5), columns);
    float rise = asin(clamp(dot(eye, upright), 0.0, 1.0)) / (0.25 * TAU);
    return round(rise * (rows - 1.0)) * columns + min(column, columns - 0.001);
}

// From the eye to a cylinder about the axis, which holds all of a tilted quad that the eye can
// pass through. One that turns toward the eye can only be passed by, but for the line it turns on.
float distance_to_quad(Pose pose, vec2 pivot) {
    vec2 reach = pose.size * (0.5 + abs(pivot));
    vec2 cylinder = is_mode(pose.mode, FIXED) ? vec2(length(reach), 0.0)
        : reach * vec2(is_mode(pose.mode, CROSS), !is_mode(pose.mode, SPHERICAL));
    vec2 from_middle = vec2(length(cross(pose.centre, pose.axis)), abs(dot(pose.centre, pose.axis)));
    return length(max(from_middle - cylinder, 0.0));
}

// Quads parallel to the screen meet the near plane all at once, so they fade by their depth.
float near_fade(Emitter emitter, Pose pose, View view) {
    float range = emitter.near_fade < 0.0 ? min(0.5 * max(pose.size.x, pose.size.y), 1.0) : emitter.near_fade;
    float depth = -dot(view_row(view, 2), pose.centre);
    bool tilted = uses(TILTED) && view.perspective > 0.0;
    float beyond = (tilted ? distance_to_quad(pose, emitter.pivot) : depth) - view.near;
    return uses(CUTOUT) || range == 0.0 ? 1.0 : smoothstep(0.0, 1.0, beyond / range);
}

// Lets the effect's own code change a particle's colour, size and roll.
void run_draw_hook(inout Hooked hooked, inout Pose pose, vec3 velocity, ViewJob job, float scale) {
    motes_hook.position = unrotate(job.effect_rotation, pose.centre - job.effect_from_eye) / scale;
    motes_hook.velocity = unrotate(job.effect_rotation, velocity) / scale;
    motes_hook.size = pose.size / scale;
    motes_hook.roll = pose.roll;
    run_hook(HOOK_DRAW, hooked);
    hooked.color = motes_hook.color;
    pose.size = max(motes_hook.size, 0.0) * scale;
    pose.roll = motes_hook.roll;
}

// Particle `i` of a job. Past the job's end there is none, which counts as dead.
//
// A particle that only coasts takes its step here, which spares reading it a second time.
Appearance appearance(uint i, ViewJob job, Emitter emitter, Air air, View view) {
    bool exists = i < job.span.count;
    uint slot = job.span.slot + (exists ? i * job.stride : 0);
    Particle p = load_particle(slot, has(READS_EXTRAS) ? job.to_extras : 0, emitter);
    if (has(COASTING) && job.coasts != 0 && exists) {
        float steps = begin_step(p);
        fly(p, air, vec3(0.0), steps);
        store_particle(slot, 0, p);
    }
    vec2 size_scale = vec2(1.0);
    vec4 color = vec4(1.0);
    if (job.fed != 0) {
        // A host's particle has its size in place of an age, and its colour in the rest of its bits.
        size_scale = vec2(p.age);
        color = max(uintBitsToFloat(pack_particle(p).tail), 0.0);
        uint seed = hash(slot - job.span.slot) >> 9;
        p = Particle(p.position * emitter.scale, job.lag, vec3(0.0), seed, 1, false, drawn_extras(emitter, seed));
    }
    float end = end_of(p);
    rewind(p, air, job.lag);
    float share = p.age / p.extras.lifetime;

    Pose pose;
    pose.mode = job.mode;
    pose.centre = job.from_eye + rotate(job.world_rotation, p.position);
    pose.axis = is_mode(job.mode, FIXED) ? job.normal : job.upright;
    if (is_mode(job.mode, VELOCITY)) {
        pose.axis = velocity_axis(view, pose.centre, rotate(job.world_rotation, p.velocity));
    }
    float turned = spun(emitter, p, job.lag);
    pose.roll = random_in(emitter.roll, p.seed, ROLL_STREAM) + p.extras.spin * turned * STEP;
    pose.size = size_scale * mix(emitter.size_min, emitter.size_max, random(p.seed, SIZE_STREAM));
    if (has(SIZE_CURVES)) {
        pose.size *= curve_at(emitter.size_curve, share).xy;
    }
    pose.size.y += emitter.stretch * length(p.velocity);

    color *= mix(emitter.color_min, emitter.color_max, random(p.seed, COLOR_STREAM));
    color *= curve_at(emitter.color_curve, share);
    if (has(SPEED_COLORS)) {
        color *= color_by_speed(emitter, length(p.velocity));
    }
    if (has(SITE_COLORS)) {
        color.rgb *= site_color_of(p.extras, emitter);
    }
    color.rgb *= random_in(emitter.intensity, p.seed, INTENSITY_STREAM);

    Hooked hooked = Hooked(emitter.code, emitter.parameters, p.seed, p.age * STEP, p.extras.lifetime * STEP, color, p.extras.attributes);
    if (has(DRAW_HOOK)) {
        run_draw_hook(hooked, pose, rotate(job.world_rotation, p.velocity), job, emitter.scale);
    }
    pose.size *= job.growth;
    Form form = NO_FORM;
    if (has(MESH)) {
        form = form_of(pose, size_scale.x, p, job, emitter, turned);
    }
    pose.roll += job.twist;
    if (has(TURNS) && !has(MESH) && is_mode(job.mode, FIXED)) {
        turn_quad(pose, p, job, load_body(emitter), turned, view.handedness);
    }
    hooked.color.rgb *= job.texture_tint;
    Erosion erosion = uses(EROSION) ? erosion_at(emitter, share, hooked.color.rgb) : NO_EROSION;
    color = uses(SHADE_HOOK) ? job.tint : job.tint * hooked.color;
    float alpha = min(color.a, 1.0) * near_fade(emitter, pose, view);
    vec3 light = color.rgb * alpha;
    vec3 emission = vec3(0.0);
    if (is_lit()) {
        emission = emission_at(emitter, share) * job.tint.rgb * (uses(SHADE_HOOK) ? vec3(alpha) : job.texture_tint * alpha);
    }

    float frame = 0.0;
    if (has(FLIPBOOKS)) {
        frame = flipbook_frame(emitter, p, share);
    }
    if (has(IMPOSTORS)) {
        frame = impostor_frame(emitter, p, job.upright, toward_eye(view, pose.centre), view.handedness);
    }
    // A slot that holds no particle may give any frame at all.
    uint cell = job.first_cell + min(uint(int(frame)), emitter.frames - 1);
    float next_cell = uses(FRAME_BLENDING) ? fract(frame) : 0.0;
    pose.paint = Paint(vec4(light, uses(OCCLUDING | CUTOUT) ? alpha : 0.0), cell, next_cell);

    if (has(DISTORTS)) {
        pose.paint.color = vec4(alpha * distortion_strength(emitter));
    }

    Details details = NO_DETAILS;
    details.texturing = texturing_of(job, emitter, cell, p.seed, erosion);
    details.hooked = hooked;
    return Appearance(!exists ? DEAD : p.age < 0.0 ? UNBORN : p.age < end ? ALIVE : DEAD, p.seed, p.age, p.extras.lifetime, pose, rotate(job.world_rotation, p.velocity), form, details, emission, erosion);
}

// One of the quads of a particle. Only a cross has more than one.
Pose part_of(Pose pose, uint part, Emitter emitter) {
    if (part == 1) {
        pose.mode = CROSS_SIDE;
    }
    if (part == 2) {
        pose.mode = CROSS_CAP;
        pose.centre += pose.axis * (pose.size.y * (emitter.cap - emitter.pivot.y));
        pose.size = pose.size.xx;
    }
    return pose;
}

// Where its mesh's origin is.
vec3 mesh_centre(Appearance seen, Emitter emitter) {
    return seen.pose.centre - rotate(seen.form.turn, vec3(emitter.pivot * seen.pose.size, 0.0));
}

// A pose as the host's fog shows it.
Pose through_fog(Pose pose, inout Appearance seen) {
    if (has(FOGGED) && seen.life == ALIVE) {
        seen.details.haze = add_fog(pose.paint.color, pose.centre);
    }
    return pose;
}

uint part_count(ViewJob job) {
    return is_mode(job.mode, CROSS) ? job.parts : 1;
}

#endif
