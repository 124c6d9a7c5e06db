// Arrays of 32-byte elements that span several buffers, so that no binding limits their length.
//
// Each chunk is written as a storage buffer and read through a texel view of it. A GPU hardly
// minds which; lavapipe reads twenty times faster this way.
#ifndef POOL_GLSL
#define POOL_GLSL

#include "variant.glsl"

struct Element {
    uvec4 head;
    uvec4 tail;
};

// Descriptor arrays take only constant indices everywhere, so the chunks are spelt out.
// Those from CHUNKS on are compiled away.
#define EACH_CHUNK(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)

bool in_chunk(uint index, uint chunk) {
    return chunk < CHUNKS && (CHUNKS == 1 || index >> CHUNK_BITS == chunk);
}

uint within_chunk(uint index) {
    return index & ((1u << CHUNK_BITS) - 1);
}

#define LOAD_FROM(texels, chunk) \
    if (in_chunk(index, chunk)) { \
        int at = int(within_chunk(index) * 2); \
        element = Element(texelFetch(texels[chunk], at), texelFetch(texels[chunk], at + 1)); \
    }

#define STORE_TO(buffers, chunk) \
    if (in_chunk(index, chunk)) { \
        buffers[chunk].elements[within_chunk(index)] = element; \
    }

#endif
