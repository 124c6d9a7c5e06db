#version 460
// Orients and culls each particle's quads for the quad path, and writes their records and sort keys.
//
// A record's index follows from its emitter and its order of birth, never from an atomic, so equal
// depths keep their order and a frame repeats bit for bit. A culled quad leaves a blank.

#include "illuminate.glsl"
#include "pairs.glsl"
#include "records.glsl"
#include "tally.glsl"
#include "view.glsl"
#define JOB ViewJob
#include "jobs.glsl"

// Returns the pixels that the quad can light, or more.
ivec4 make_record(Pose pose, Emitter emitter, View view, out Element record, out bool point) {
    if (takes(VERTEX_BASIS)) {
        // Its basis is left to the vertex shader, so cull the sphere in which it turns.
        float radius = length(pose.size * (0.5 + abs(emitter.pivot)));
        vec3 centre = mat3(view.view) * pose.centre;
        vec4 nearest = view.to_pixels * vec4(centre + vec3(0.0, 0.0, radius), 1.0);
        vec4 middle = view.to_pixels * vec4(centre, 1.0);
        vec2 place = middle.xy / middle.w;
        vec2 reach = 2.0 + radius / nearest.w * (abs(view.to_pixels[0].xy) + abs(view.to_pixels[1].xy)
            + abs(view.to_pixels[2].xy - place * view.to_pixels[2].w));
        vec4 box = nearest.w > 0.0 ? vec4(place - reach, place + reach) : view.bounds;
        record = pack_pose(pose);
        point = false;
        bool in_depth = radius - centre.z > view.near && dot(pose.paint.color, vec4(1.0)) > 0.0;
        return in_depth ? ivec4(clamp(box, view.bounds.xyxy, view.bounds.zwzw)) : ivec4(0);
    }
    Quad quad = orient(pose, emitter.pivot, view);
    record = pack_quad(quad);
    Sprite sprite = project(quad, uses(SHADE_HOOK) ? HOOKED_POINT_SIZE : load_cell(pose.paint.cell).point_size, view);
    point = sprite.point;
    return visible_box(sprite, view);
}

void main() {
    uint first, end;
    ViewJob job = find_job(first, end);
    narrow_to(job);
    Emitter emitter = emitters[job.span.emitter];
    Air air = air_of(emitter, job.world_rotation);
    View view = the_view;
    uint parts = part_count(job);
    ivec4 drawn_box = NO_BOX;

    for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
        Appearance seen = appearance(i, job, emitter, air, view);
        bool visible = false;
        for (uint part = 0; part < parts; part++) {
            Element record;
            bool point;
            Pose pose = through_fog(illuminate(seen, part_of(seen.pose, part, emitter), job, emitter, view), seen);
            ivec4 box = make_record(pose, emitter, view, record, point);
            bool drawn = seen.life == ALIVE && !is_empty(box);
            if (drawn) {
                tally_quad(box, point, seen.pose.paint.color.a);
                widen(drawn_box, box);
                visible = true;
            }
            uint index = job.first_record + i * parts + part;
            store_record(index * job.elements, drawn ? record : BLANK);
            if (takes(WITH_COAT)) {
                store_record((index + 1) * job.elements - 1, pack_coat(coat_of(seen, emitter)));
            }
            // Where any quad has details, each record ends in a link.
            if (job.elements > 1) {
                store_link((index + 1) * job.elements - 1, store_details(job, index, seen.details));
            }
            if (takes(SORTED)) {
                store_pair(index, uvec2(drawn ? draw_key(sort_key(seen.pose.centre, view), box) : NO_KEY, index));
            }
        }
        tally_particle(seen.life, visible);
    }
    report_tally();
    report_box(DRAWN_BOX, drawn_box);
}
