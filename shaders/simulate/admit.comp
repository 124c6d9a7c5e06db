#version 460
// Holds emitters to their stated capacities. A thread walks through an emitter's gates in the order
// of time, and at each admits as many births as there are places among the living.

#include "bank.glsl"
#include "ledger.glsl"
#include "particle.glsl"
#define JOB AdmitJob
#include "jobs.glsl"

void main() {
    uint first, end;
    AdmitJob job = find_job(first, end);
    if (first >= end) {
        return;
    }
    float longest_life = emitters[job.span.emitter].lifetime.y;
    uint vacant = bits_set(job.vacant);
    uint born = 0;
    uvec2 dropped = uvec2(0);
    int living = 0;
    uint eldest = job.gates.x;
    for (uint i = job.gates.x; i < job.gates.x + job.gates.y; i++) {
        Gate gate = gates[i];
        living += gate.change;
        for (; eldest < i && gates[eldest].time + longest_life <= gate.time; eldest++) {
            living -= int(gates[eldest].admitted);
        }
        uint admitted = min(min(gate.asked, uint(max(int(job.capacity) - living, 0))), vacant - born);
        gates[i].first = born;
        gates[i].admitted = admitted;
        living += int(admitted);
        born += admitted;
        uint carry;
        dropped.x = uaddCarry(dropped.x, gate.asked - admitted, carry);
        dropped.y += carry;
    }
    count_born(born);
    count_dropped(dropped);
}
