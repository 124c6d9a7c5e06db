// The knots of a ribbon: its living particles, from the newest. A workgroup takes one, and each of
// its threads a run of that.
//
// A teleport or a jump at the restart of a loop begins a new strand, whose number births carry in their
// seeds. The threads pool their runs' lengths, to find how far along its strand each knot is.
#ifndef RIBBON_GLSL
#define RIBBON_GLSL

#include "group.glsl"
#include "strip.glsl"

// Of each run, one past its last living particle, or 0.
shared uint run_ends[MAX_GROUP_SIZE];
// Its metres up to its first break, those after its last, and whether it has any.
shared vec3 run_lengths[MAX_GROUP_SIZE];

struct Ribbon {
    uint first; // this thread's run
    uint end;
    uint next; // the particle that is to be the next knot
    Appearance last; // and the one that was the last
    float metres; // to that one from the head of its strand
    float total; // of that strand
    float beyond; // the part of the run's last strand that lies in later runs
};

uint run_size() {
    return ceil_div(job.span.count, gl_WorkGroupSize.x);
}

// The `i`th from the newest. Past the end there is none.
Appearance bead(uint i) {
    uint place = job.span.slot - job.ring.x + (job.span.count - 1 - min(i, job.span.count - 1)) * job.stride;
    Appearance seen = appearance_in(job.ring.x + place - (place >= job.ring.y ? job.ring.y : 0));
    seen.life = i < job.span.count ? seen.life : DEAD;
    return seen;
}

// The first living particle from `i` on, or the count of them all.
uint next_living(uint i) {
    while (i < job.span.count) {
        uint run = i / run_size();
        bool has_more = i < run_ends[run];
        if (has_more && bead(i).life == ALIVE) {
            return i;
        }
        i = has_more ? i + 1 : (run + 1) * run_size();
    }
    return job.span.count;
}

uint strand_of(Appearance seen) {
    return seen.life == ALIVE ? seen.seed & (1 << STRAND_BITS) - 1 : NO_STRAND;
}

// In the last of its life a knot slides onto the newer one, so that the strip does not jump as it dies.
// This is the share of the way between them that is left.
float drawn_in(Appearance newer, Appearance older) {
    bool is_joined = strand_of(newer) == strand_of(older);
    return is_joined ? min((older.lifetime - older.age) / max(older.age - newer.age, 1e-9), 1.0) : 1.0;
}

float metres_between(Appearance newer, Appearance older) {
    return distance(newer.pose.centre, older.pose.centre) * drawn_in(newer, older);
}

// Follows a strand from living particle `i` until it `breaks` or passes `end`, and returns its metres.
float measure(inout uint i, uint end, out bool breaks) {
    float metres = 0.0;
    Appearance newer = bead(i);
    breaks = false;
    while (i < end && !breaks) {
        i = next_living(i + 1);
        Appearance older = bead(i);
        breaks = strand_of(older) != strand_of(newer);
        metres += breaks ? 0.0 : metres_between(newer, older);
        newer = older;
    }
    return metres;
}

// Adds up the runs on one side of this thread's, as far as a break.
float metres_toward(int step) {
    float metres = 0.0;
    bool breaks = false;
    for (uint run = gl_LocalInvocationID.x + step; run < gl_WorkGroupSize.x && !breaks; run += step) {
        metres += step > 0 ? run_lengths[run].x : run_lengths[run].y;
        breaks = run_lengths[run].z != 0.0;
    }
    return metres;
}

// The whole workgroup calls this.
Ribbon begin_ribbon() {
    uint run = gl_LocalInvocationID.x;
    Ribbon ribbon;
    ribbon.first = min(run * run_size(), job.span.count);
    ribbon.end = min(ribbon.first + run_size(), job.span.count);
    uint living_end = 0;
    for (uint i = ribbon.first; i < ribbon.end; i++) {
        uint life = bead(i).life;
        living_end = life == ALIVE ? i + 1 : living_end;
        if (life != ALIVE) {
            tally_particle(life, false);
            keep_blank(job.first_record + i);
        }
    }
    run_ends[run] = living_end;
    barrier();

    vec3 lengths = vec3(0.0);
    for (uint i = next_living(ribbon.first); i < ribbon.end;) {
        bool breaks;
        float metres = measure(i, ribbon.end, breaks);
        lengths = vec3(lengths.z == 0.0 ? metres : lengths.x, breaks ? 0.0 : metres, breaks ? 1.0 : lengths.z);
    }
    run_lengths[run] = lengths;
    barrier();

    // It starts a knot early, for the joint at its first.
    uint earlier_end = 0;
    for (uint other = 0; other < run; other++) {
        earlier_end = max(earlier_end, run_ends[other]);
    }
    ribbon.next = earlier_end > 0 ? earlier_end - 1 : next_living(0);
    ribbon.last = bead(job.span.count);
    ribbon.metres = metres_toward(-1);
    ribbon.beyond = metres_toward(1);
    ribbon.total = -1.0;
    return ribbon;
}

Knot ribbon_knot(inout Ribbon ribbon) {
    uint i = ribbon.next;
    Appearance seen = bead(i);
    bool is_own = i >= ribbon.first && i < ribbon.end;
    bool is_joined = strand_of(seen) == strand_of(ribbon.last);
    if (is_own && (ribbon.total < 0.0 || !is_joined)) {
        uint ahead = i;
        bool breaks;
        ribbon.metres = is_joined ? ribbon.metres : 0.0;
        ribbon.total = ribbon.metres + measure(ahead, ribbon.end, breaks);
        ribbon.total += breaks ? 0.0 : ribbon.beyond;
    } else if (ribbon.total >= 0.0) {
        ribbon.metres += metres_between(ribbon.last, seen);
    }
    vec3 centre = is_joined ? mix(ribbon.last.pose.centre, seen.pose.centre, drawn_in(ribbon.last, seen)) : seen.pose.centre;
    Knot knot = knot_of(seen, centre, ribbon.metres / max(ribbon.total, 1e-30), ribbon.metres);
    knot.strand = strand_of(seen);
    knot.record = is_own ? job.first_record + i : NO_RECORD;
    ribbon.last = seen;
    ribbon.next = next_living(i + 1);
    return knot;
}

#endif
