// Banks: stretches of slots in which the GPU places births, since the CPU cannot know how many there
// will be or which slots are free.
//
// census.comp marks the vacant slots and the parents' hits in bitmaps, and a scan counts the bits.
// The nth birth then takes the nth vacant slot, so nothing depends on the order of threads.
#ifndef BANK_GLSL
#define BANK_GLSL

#include "counts.glsl"
#include "group.glsl"

// Each word's bits, and how many are set in the earlier words of its block, which has a word for
// each thread of a workgroup. `counts` holds how many are set in all earlier blocks.
layout(set = 1, binding = BIND_BITMAPS, std430) buffer Bitmaps { uvec2 bitmap_words[]; };
layout(set = 1, binding = BIND_GATES, std430) buffer Gates { Gate gates[]; };

uint slot_of(Bitmap bitmap, uint index) {
    return bitmap.slot + (bitmap.start + index) % bitmap.wrap;
}

uint bits_set(Bitmap bitmap) {
    uint block = bitmap.first_word / gl_WorkGroupSize.x;
    return load_count(block + ceil_div(bitmap.words, gl_WorkGroupSize.x)) - load_count(block);
}

uint bits_before(uint word) {
    return load_count(word / gl_WorkGroupSize.x) + bitmap_words[word].y;
}

// The index of the set bit that has `rank` others before it.
uint select_bit(Bitmap bitmap, uint rank) {
    rank += bits_before(bitmap.first_word);
    uint word = 0;
    for (uint high = bitmap.words; high - word > 1;) {
        uint middle = (word + high) / 2;
        if (bits_before(bitmap.first_word + middle) <= rank) {
            word = middle;
        } else {
            high = middle;
        }
    }
    rank -= bits_before(bitmap.first_word + word);
    uint bits = bitmap_words[bitmap.first_word + word].x;
    uint bit = 0;
    [[unroll]] for (uint stride = 16; stride > 0; stride /= 2) {
        bit += bitCount(bits & (1u << bit + stride) - 1) <= rank ? stride : 0;
    }
    return 32 * word + bit;
}

#endif
