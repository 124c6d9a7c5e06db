// Moves particles through one or more fixed steps, in registers.
#ifndef ADVANCE_GLSL
#define ADVANCE_GLSL

#include "group.glsl"
#include "history.glsl"
#include "step.glsl"

// This thread's items of a job.
void advance(StepJob job, uint first, uint end) {
    enter(job.setting, job.span.emitter);

    for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
        uint slot = job.span.slot + i;
        Particle p = load_particle(slot, kept(job.to_extras), emitter);
        if (runs(BANKED) && job.who != EVERYONE && p.age >= 0.0) {
            if (job.who == LATECOMERS) {
                p.marks |= SAT_OUT;
                store_particle(slot, 0, p);
            }
            continue;
        }
        // The unborn were placed after the origin moved.
        p.position -= p.age >= 0.0 ? job.shift : vec3(0.0);
        History history = history_of(slot, job.to_history, emitter.strip);
        if (runs(KEEPS_HISTORY) && job.shift != vec3(0.0)) {
            shift_history(history, job.shift);
        }
        Particle departure = p;
        Stop stop = WHOLE_STEP;
        uint hits, taken = 0;
        do {
            hits = take_step(p, setting.clock + taken, stop);
            if (runs(KEEPS_HISTORY)) {
                extend_history(history, emitter.strip, p, step_start);
            }
        } while (++taken < setting.steps);
#ifdef EVENTS_GLSL
        report_death(p);
#endif
        store_particle(slot, kept(job.to_extras), p);
        if (runs(DEPARTING)) {
            store_departure(slot + job.to_departure, kept(job.to_extras), departure, hits);
        }
    }
}

#endif
