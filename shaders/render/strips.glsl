// Makes segments of a job's trails, beams or ribbon, for either rasteriser.
#ifndef STRIPS_GLSL
#define STRIPS_GLSL

#include "beam.glsl"
#include "records.glsl"
#include "ribbon.glsl"
#include "trail.glsl"
#include "view.glsl"
#define JOB ViewJob
#include "jobs.glsl"

void store_segment(uint address, Segment segment, uint link) {
    Element[] elements = pack_segment(segment, link);
    [[unroll]] for (uint i = 0; i < FULL_ELEMENTS; i++) {
        store_record(address + i, elements[i]);
    }
}

// The trail or the beam of particle `i`. All its segments link to the details of the first.
void draw_own_strip(uint i) {
    uint slot = job.span.slot + i * job.stride;
    uint first_record = job.first_record + i * job.parts;
    Appearance seen = appearance_in(slot);
    uint link = store_details(job, first_record, seen.details);
    Trail trail = begin_trail(slot, seen);
    Beam beam = begin_beam(seen);
    Pen pen = NEW_PEN;
    Knot held = NO_KNOT;
    float strayed = 0.0;
    bool visible = false;
    // Each knot is held for a turn, and left out if the next shows that it would make no difference.
    for (uint index = 0; index < job.parts + 3; index++) {
        Knot next = has(TRAILS) ? trail_knot(trail, seen, index) : beam_knot(beam, seen);
        next.strand = index <= job.parts ? next.strand : NO_STRAND;
        next.record = index < job.parts ? first_record + index : NO_RECORD;
        next.link = link;
        strayed += straying(pen.to, held, next);
        if (strayed <= 1.0) {
            keep_blank(held.record);
        } else {
            visible = draw_to(pen, held) || visible;
            strayed = 0.0;
        }
        held = next;
    }
    tally_particle(seen.life, visible);
}

void draw_ribbon() {
    Ribbon ribbon = begin_ribbon();
    Pen pen = NEW_PEN;
    bool was_seen = false;
    // Two knots past its run settle that run's last segment.
    for (uint past = 0; past < 2;) {
        past += uint(ribbon.next >= ribbon.end);
        Knot knot = ribbon_knot(ribbon);
        if (knot.record != NO_RECORD) {
            knot.link = store_details(job, knot.record, ribbon.last.details);
        }
        // A particle is seen by either segment that meets at it.
        bool is_own = pen.from.record != NO_RECORD;
        bool is_seen = draw_to(pen, knot);
        if (is_own) {
            tally_particle(ALIVE, is_seen || was_seen);
        }
        was_seen = is_seen;
    }
}

void draw_strips() {
    uint first, end;
    job = find_job(first, end);
    emitter = emitters[job.span.emitter];
    air = air_of(emitter, job.world_rotation);
    view = the_view;
    if (!has(RIBBONS)) {
        for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
            draw_own_strip(i);
        }
    } else if (first == gl_LocalInvocationID.x) {
        draw_ribbon();
    }
    report_tally();
}

#endif
