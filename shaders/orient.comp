#version 460
// Orients and culls each particle's quads, and writes their draw records and sort keys.
//
// A record's index follows from its emitter and its order of birth, never from an atomic, so equal
// depths keep their order and a frame repeats bit for bit. A culled quad leaves a blank.

#include "scratch.glsl"
#include "sprite.glsl"
#include "survey.glsl"
#include "view.glsl"
#define JOB ViewJob
#include "jobs.glsl"

layout(binding = BIND_RECORDS, std430) writeonly buffer RecordChunk { Element elements[]; } records[MAX_CHUNKS];

// STAGE is 1 when scatter.comp has drawn the points and counted the particles.
const bool AFTER_SCATTER = STAGE == 1;

void store_record(uint index, Element element) {
#define STORE_RECORD(chunk) STORE_TO(records, chunk)
    EACH_CHUNK(STORE_RECORD)
}

// Ascends with view-space z, so the farthest quad sorts first.
uint sort_key(float z) {
    uint bits = floatBitsToUint(z);
    return bits ^ (uint(int(bits) >> 31) | 0x80000000u);
}

// The pixels that a quad can light, or more.
ivec4 visible_box(Pose pose, Emitter emitter, View view, out Element record, out bool point) {
    if (uses(VERTEX_BASIS)) {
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
    Sprite sprite = project(quad, load_cell(view, pose.paint.cell).point_size, view);
    point = sprite.point;
    // Wider by a little, for the rounding of the record.
    vec4 extent = whole_extent(sprite) * (point ? 1.0 : 1.002);
    return pixel_box(sprite, uses(EXACT_CORNERS) ? extent * 1.5 : extent, view);
}

void main() {
    uint first, end;
    ViewJob job = find_job(first, end);
    if (AFTER_SCATTER && control.points.large == 0) {
        end = 0;
    }
    Emitter emitter = emitters[job.span.emitter];
    Air air = air_of(emitter, job.world_turn);
    View view = the_view;
    uint parts = part_count(job);
    uint first_blended = jobs[0].first_record;
    vec3 brightest = vec3(0.0);

    for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
        Appearance seen = appearance(job.span.slot + i, job, emitter, air, view);
        bool visible = false;
        for (uint part = 0; part < parts; part++) {
            Element record;
            bool point;
            ivec4 box = visible_box(part_of(seen.pose, part, emitter), emitter, view, record, point);
            bool drawn = seen.life == ALIVE && !is_empty(box) && !(AFTER_SCATTER && point);
            if (drawn) {
                tally_quad(box, point);
                brightest = max(brightest, seen.pose.paint.color.rgb);
                visible = true;
            }
            uint index = job.first_record + i * parts + part;
            store_record(index, drawn ? record : BLANK);
            if (uses(OCCLUDING) && !uses(CUTOUT)) {
                uint key = drawn ? sort_key(dot(view_row(view, 2), seen.pose.centre)) : NO_KEY;
                store_pair(index - first_blended, uvec2(key, index - first_blended));
            }
        }
        tally_particle(seen.life, visible);
    }

    if (uses(CUTOUT)) {
        REPORT_QUADS(control.cutouts)
    } else {
        REPORT_QUADS(control.records)
    }
    if (uses(OCCLUDING)) {
        atomicMax(control.brightest, floatBitsToUint(max(brightest.r, max(brightest.g, brightest.b))));
    }
    if (!AFTER_SCATTER) {
        report_particles();
    }
}
