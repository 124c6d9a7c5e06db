// Writes a batch's pool: the draw records of the quad path, or the stamps of the tiles.
#ifndef RECORDS_GLSL
#define RECORDS_GLSL

#include "details.glsl"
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

#define STORE_BLOCK(link, feature, packed) \
    if (uses(feature)) { \
        Element[] elements = packed; \
        [[unroll]] for (uint i = 0; i < elements.length(); i++) { \
            store_record(block_of(link, feature) + i, elements[i]); \
        } \
    }

// Keeps the details of record `index`, and returns its link.
uint store_details(ViewJob job, uint index, Details details) {
    if (!uses(DETAILED)) {
        return 0;
    }
    uint blocks = features_in_force & DETAILED;
    uint each = detail_elements(blocks) + (uses(MAPPED) ? MAPPED_ELEMENTS : 0);
    uint link = job.first_detail + (index - job.first_record) * each << DETAIL_BITS | blocks;
    STORE_BLOCK(link, SHADE_HOOK, pack_hooked(details.hooked))
    STORE_BLOCK(link, TEXTURING, pack_texturing(details.texturing))
    STORE_BLOCK(link, LIT, pack_lit(details.lit))
    STORE_BLOCK(link, MAPPED, pack_mapped(details.lit))
    STORE_BLOCK(link, HAZED, pack_haze(details.haze))
    return link;
}

#endif
