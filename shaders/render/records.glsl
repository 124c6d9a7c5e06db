// Writes a batch's pool: the draw records of the quad path, or the stamps of the tiles.
#ifndef RECORDS_GLSL
#define RECORDS_GLSL

#include "pool.glsl"

layout(set = 1, binding = BIND_RECORDS, std430) writeonly buffer RecordChunk { Element elements[]; } records[MAX_CHUNKS];

void store_record(uint index, Element element) {
#define STORE_RECORD(chunk) STORE_TO(records, chunk)
    EACH_CHUNK(STORE_RECORD)
}

#endif
