// Writes a batch's pool: the draw records of the quad path, or the stamps of the tiles.
#ifndef RECORDS_GLSL
#define RECORDS_GLSL

#include "hooked.glsl"
#include "pool.glsl"

layout(set = 1, binding = BIND_RECORDS, std430) writeonly buffer RecordChunk { Element elements[]; } records[MAX_CHUNKS];

void store_record(uint index, Element element) {
#define STORE_RECORD(chunk) STORE_TO(records, chunk)
    EACH_CHUNK(STORE_RECORD)
}

// Writes only the last word of an element.
void store_link(uint index, uint link) {
#define STORE_LINK(chunk) if (in_chunk(index, chunk)) records[chunk].elements[within_chunk(index)].tail.w = link;
    EACH_CHUNK(STORE_LINK)
}

// Keeps what the pixel hook of record `index` is given, if it has one, and returns where.
uint store_hooked(ViewJob job, uint index, Hooked hooked) {
    if (!uses(SHADE_HOOK)) {
        return 0;
    }
    uint address = job.first_hooked + (index - job.first_record) * HOOKED_ELEMENTS;
    Element[] elements = pack_hooked(hooked);
    [[unroll]] for (uint i = 0; i < HOOKED_ELEMENTS; i++) {
        store_record(address + i, elements[i]);
    }
    return address;
}

#endif
