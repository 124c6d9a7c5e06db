// Logs collisions and deaths for the CPU, which sorts them and takes them into the world.
//
// Which events found room in one full list would depend on the order of threads. So a hash deals
// them into tiers, each an eighth as likely as the one before, and the CPU keeps only whole tiers.
// What is left of a flood is then an even sample of it, and the same in every run.
#ifndef EVENTS_GLSL
#define EVENTS_GLSL

#include "ledger.glsl"
#include "setting.glsl"

layout(set = 1, binding = BIND_EVENTS, std430) writeonly buffer Events { EventRecord events[]; };

// The job's.
uint reporter;
uint reported_kinds;

// `order` is its place among the particle's events of this step.
void log_event(Particle p, vec3 normal, float ago, uint order) {
    const uint TIER_BITS = 3;
    uint tag = p.seed * TAG_ORDERS + order;
    uint lot = hash(tag ^ hash(setting.clock ^ hash(reporter)));
    uint tier = findLSB(lot | 1u << TIER_BITS * (EVENT_TIERS - 1)) / TIER_BITS;
    uint first_room = events.length() / 2;
    uint room = tier == 0 ? first_room : first_room / (EVENT_TIERS - 1);
    uint index = atomicAdd(ledger.events[tier], 1);
    if (index < room) {
        events[first_room + tier * room - room + index] = EventRecord(p.position, reporter, p.velocity, ago, normal, tag);
    }
}

// A particle's hit after so many `earlier` ones in this step, `ago` steps before its end.
void report_hit(Particle p, vec3 normal, float ago, uint earlier, bool is_fatal) {
    if ((reported_kinds & COLLISION_EVENTS) != 0) {
        log_event(p, normal, ago, earlier);
    }
    if ((reported_kinds & DEATH_EVENTS) != 0 && is_fatal) {
        log_event(p, normal, ago, DEATH_ORDER);
    }
}

// Any other death in the step that a particle has just taken. It is where it was last drawn.
void report_death(Particle p) {
    float ago = p.killed ? since_hit(p) : since_death(p);
    bool dies = p.killed ? (p.marks & EXPIRED) != 0 : ago >= 0.0 && p.age - 1.0 < end_of(p);
    if ((reported_kinds & DEATH_EVENTS) != 0 && dies) {
        rewind(p, air, ago);
        log_event(p, vec3(0.0), ago, DEATH_ORDER);
    }
}

#endif
