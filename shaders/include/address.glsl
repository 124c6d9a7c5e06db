// The address of a texel, whose top bits say how it is stored. texture_constants.glsl lists them.
#ifndef ADDRESS_GLSL
#define ADDRESS_GLSL

#include "variant.glsl"

bool in_image(int address) {
    return uses(IMAGES) && address < 0;
}

// The three that follow are for an address that is not in an image.
bool in_atlas(int address) {
    return uses(SAMPLED_TEXTURES) && (uint(address) & ATLAS_ADDRESS) != 0;
}

bool is_8_bit(int address) {
    return uses(BYTE_TEXTURES) && (uint(address) & BYTE_ADDRESS) != 0;
}

bool is_mask(int address) {
    return !uses(COLOR_TEXTURES) || (uint(address) & COLOR_ADDRESS) == 0;
}

bool in_buffer(int address) {
    return !in_image(address) && !in_atlas(address);
}

int buffer_index(int address) {
    return uses(COLOR_TEXTURES | BYTE_TEXTURES) ? address & (1 << INDEX_BITS) - 1 : address;
}

// In an atlas or an image.
ivec2 column_and_row(int address) {
    return ivec2(address, address >> COLUMN_BITS) & (ivec2(1) << ivec2(COLUMN_BITS, ROW_BITS)) - 1;
}

// The address of a texel, counted from the `first` of a level whose frames are `width` across.
int address_of(int first, int width, ivec2 texel) {
    return first + texel.y * (in_buffer(first) ? width : 1 << COLUMN_BITS) + texel.x;
}

#endif
