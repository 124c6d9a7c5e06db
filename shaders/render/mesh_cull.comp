#version 460
// Turns and culls one emitter's mesh particles, and lists those in view with no gaps.
//
// It runs twice, around a scan of its workgroups' counts, so that a record's place follows from its
// order of birth and a frame repeats bit for bit. One pipeline does both, and so culls both alike.

#include "counts.glsl"
#include "mesh_record.glsl"
#include "prefix.glsl"
#include "records.glsl"
#include "tally.glsl"
#include "view.glsl"
#define JOB MeshJob
#define SPAN view.span
#include "jobs.glsl"

layout(set = 1, binding = BIND_GEOMETRY) uniform usamplerBuffer geometry;
layout(set = 1, binding = BIND_MESH_DRAWS, std430) writeonly buffer Draws { Draw draws[]; };

bool is_in_view(vec3 centre, float radius, View view) {
    vec4 point = vec4(mat3(view.view) * centre, 1.0);
    mat4 rows = transpose(view.to_pixels);
    vec4 planes[6] = vec4[](
        rows[0] - view.bounds.x * rows[3], rows[1] - view.bounds.y * rows[3], rows[2],
        view.bounds.z * rows[3] - rows[0], view.bounds.w * rows[3] - rows[1], rows[3] - rows[2]);
    bool is_inside = true;
    [[unroll]] for (int i = 0; i < 6; i++) {
        is_inside = is_inside && dot(planes[i], point) >= -radius * length(planes[i].xyz);
    }
    return is_inside;
}

// A part's indices hold many copies of it, since a small instance leaves most of a device idle. The
// first draw takes the odd particles, and the second whole instances.
void plan_draws(MeshJob job, uint particles) {
    for (uint part = gl_LocalInvocationID.x; part < job.parts; part += gl_WorkGroupSize.x) {
        uvec4 row = texelFetch(geometry, int(part));
        uint indices = row.x, first_index = row.y, copies = row.z, vertex_bits = row.w;
        uint odd = particles % copies;
        uint first = job.first_draw + 2 * part;
        draws[first].words = uint[](odd * indices, 1, first_index, 0, 0);
        draws[first + 1].words = uint[](copies * indices, particles / copies, first_index, odd << vertex_bits, 0);
    }
}

void main() {
    uint first, end;
    MeshJob whole = find_job(first, end);
    ViewJob job = whole.view;
    if (group_number() >= whole.groups) {
        return;
    }
    Emitter emitter = emitters[job.span.emitter];
    Air air = air_of(emitter, job.world_rotation);
    View view = the_view;
    vec3 reach = load_body(emitter).reach;
    bool writes = whole.phase == WRITING;
    uint listed = writes ? load_count(whole.first_count + group_number()) : 0;

    // Every thread goes round as often, for the sums.
    for (uint start = first - gl_LocalInvocationID.x; start < end; start += gl_WorkGroupSize.x) {
        Appearance seen = appearance(start + gl_LocalInvocationID.x, job, emitter, air, view);
        Stance stance = Stance(mesh_centre(seen, emitter), seen.form.turn, seen.form.size, seen.pose.paint);
        float radius = length(reach * stance.size);
        bool visible = seen.life == ALIVE && dot(stance.paint.color, vec4(1.0)) > 0.0 && radius > 0.0
            && is_in_view(stance.centre, radius, view);
        if (!writes) {
            tally_particle(seen.life, visible);
            continue;
        }
        uint total;
        uint index = listed + sum_before(uint(visible), total);
        listed += total;
        if (visible) {
            float covered = uses(OCCLUDING | CUTOUT) ? stance.paint.color.a : 1.0;
            stance.paint.color.rgb /= covered;
            uint address = job.first_record + index * job.elements;
            store_record(address, pack_stance(stance));
            if (has(LIT_MESH)) {
                store_record(address + 1, pack_glow(Glow(lights_of(job, emitter), seen.emission / covered)));
            }
            if (takes(WITH_MOTION)) {
                uint motion = whole.first_motion + start + gl_LocalInvocationID.x;
                store_record(address + job.elements - 1, Element(uvec4(motion), uvec4(0)));
            }
            if (uses(DETAILED)) {
                store_link(address + job.elements - 1, store_details(job, job.first_record + index, seen.details));
            }
        }
    }

    if (!writes) {
        report_tally();
        sum_before(uint(tally.visible), listed);
        if (gl_LocalInvocationID.x == 0) {
            store_count(whole.first_count + group_number(), listed);
        }
    } else if (group_number() + 1 == whole.groups) {
        plan_draws(whole, listed);
    }
}
