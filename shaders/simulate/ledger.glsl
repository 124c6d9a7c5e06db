// Counts the births that only the GPU knows of.
#ifndef LEDGER_GLSL
#define LEDGER_GLSL

#include "types.glsl"

layout(set = 1, binding = BIND_BIRTHS, std430) buffer Births { Ledger ledger; };

void count_born(uint born) {
    if (born > 0) {
        atomicAdd(ledger.born, born);
    }
}

// `dropped` is a low word and a high one.
void count_dropped(uvec2 dropped) {
    if (dropped != uvec2(0)) {
        uint before = atomicAdd(ledger.dropped_low, dropped.x);
        atomicAdd(ledger.dropped_high, dropped.y + uint(before + dropped.x < before));
    }
}

#endif
