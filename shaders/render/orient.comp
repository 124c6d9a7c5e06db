#version 460
// Orients and culls each particle's quads, and writes their draw records and sort keys.
//
// A record's index follows from its emitter and its order of birth, never from an atomic, so equal
// depths keep their order and a frame repeats bit for bit. A culled quad leaves a blank.
// But where scatter.comp has counted each thread's quads first, they are written with no gaps.

#include "scratch.glsl"
#include "survey.glsl"
#include "view.glsl"
#define JOB ViewJob
#include "jobs.glsl"

layout(binding = BIND_RECORDS, std430) writeonly buffer RecordChunk { Element elements[]; } records[MAX_CHUNKS];

void store_record(uint index, Element element) {
#define STORE_RECORD(chunk) STORE_TO(records, chunk)
    EACH_CHUNK(STORE_RECORD)
}

// Ascends with view-space z, so the farthest quad sorts first.
uint sort_key(float z) {
    uint bits = floatBitsToUint(z);
    return bits ^ (uint(int(bits) >> 31) | 0x80000000u);
}

// Returns the pixels that the quad can light, or more.
ivec4 make_record(Pose pose, Emitter emitter, View view, out Element record, out bool point) {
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
    return visible_box(sprite, view);
}

void main() {
    uint first, end;
    ViewJob job = find_job(first, end);
    Emitter emitter = emitters[job.span.emitter];
    Air air = air_of(emitter, job.world_turn);
    View view = the_view;
    uint parts = part_count(job);
    uint first_blended = jobs[0].first_record;
    vec3 brightest = vec3(0.0);
    bool compacted = !uses(OCCLUDING | CUTOUT) && control.compacted != 0;
    bool scattered = compacted && control.scattered != 0;
    uint next = compacted ? first_blended + load_count(thread_number()) : 0;
    uint last = compacted ? first_blended + load_count(thread_number() + 1) : 0;

    for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
        Appearance seen = appearance(job.span.slot + i, job, emitter, air, view);
        bool visible = false;
        for (uint part = 0; part < parts; part++) {
            Element record;
            bool point;
            ivec4 box = make_record(part_of(seen.pose, part, emitter), emitter, view, record, point);
            bool drawn = seen.life == ALIVE && !is_empty(box) && !(scattered && point) && !(compacted && next == last);
            if (drawn) {
                tally_quad(box, point);
                brightest = max(brightest, seen.pose.paint.color.rgb);
                visible = true;
            }
            uint index = compacted ? next : job.first_record + i * parts + part;
            next += uint(compacted && drawn);
            if (drawn || !compacted) {
                store_record(index, drawn ? record : BLANK);
            }
            if (uses(OCCLUDING) && !uses(CUTOUT)) {
                uint key = drawn ? sort_key(dot(view_row(view, 2), seen.pose.centre)) : NO_KEY;
                store_pair(index - first_blended, uvec2(key, index - first_blended));
            }
        }
        tally_particle(seen.life, visible);
    }

    // The two shaders may round a quad at the edge of the view, or of being a point, differently.
    for (; next < last; next++) {
        store_record(next, BLANK);
    }

    if (uses(CUTOUT)) {
        REPORT_QUADS(control.cutouts)
    } else {
        REPORT_QUADS(control.records)
    }
    if (uses(OCCLUDING)) {
        atomicMax(control.brightest, floatBitsToUint(max(brightest.r, max(brightest.g, brightest.b))));
    }
    if (!compacted) {
        report_particles();
    }
}
