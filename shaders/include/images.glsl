// The images in slots: those that a host lends, and an atlas for each compressed format in use.
#ifndef IMAGES_GLSL
#define IMAGES_GLSL

#include "address.glsl"

// Not every driver can index descriptors, so the slots are spelt out. Those that FEATURES does not
// name are compiled away.
#define EACH_SLOT(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)

#define DECLARE_IMAGE(slot) layout(binding = BIND_IMAGES + slot) uniform sampler2D image_##slot;
EACH_SLOT(DECLARE_IMAGE)

#define IN_SLOT(address, slot) (uses(FIRST_IMAGES << slot / 2) && (address >> INDEX_BITS & 7) == slot)

bool is_straight(int address) {
    return uses(STRAIGHT_IMAGES) && (uint(address) & STRAIGHT_ADDRESS) != 0;
}

// A texel's column, row and level. Where an image has mips, addresses take them to lie side by
// side: the largest from the middle column on, and each other from half as far as the last.
ivec3 locate(sampler2D image, int address) {
    ivec2 texel = column_and_row(address);
    // The highest bit's number, from its exponent as a float: findMSB would go lane by lane.
    int bit = (floatBitsToInt(float(texel.x)) >> 23) - 127;
    return textureQueryLevels(image) > 1 ? ivec3(texel.x - (1 << bit), texel.y, int(COLUMN_BITS) - 1 - bit) : ivec3(texel, 0);
}

vec4 fetch_premultiplied(sampler2D image, ivec3 texel, bool straight) {
    vec4 color = texelFetch(image, texel.xy, texel.z);
    return vec4(color.rgb * (straight ? color.a : 1.0), color.a);
}

vec4 filter_image(sampler2D image, int first, vec2 place) {
    ivec3 origin = locate(image, first);
    if (!is_straight(first)) {
        // lavapipe would give every lane the size of the level that its first asks for.
        vec2 size = vec2(max(textureSize(image, 0) >> origin.z, 1));
        return textureLod(image, (vec2(origin.xy) + 0.5 + place) / size, float(origin.z));
    }
    // A sampler would mix in the colours of clear texels, which shows as a fringe.
    vec2 weight = fract(place);
    ivec3 low = origin + ivec3(place, 0);
    ivec3 high = origin + ivec3(ceil(place), 0);
    vec4 top_right = fetch_premultiplied(image, ivec3(high.x, low.yz), true);
    vec4 bottom_left = fetch_premultiplied(image, ivec3(low.x, high.yz), true);
    vec4 top = mix(fetch_premultiplied(image, low, true), top_right, weight.x);
    return mix(top, mix(bottom_left, fetch_premultiplied(image, high, true), weight.x), weight.y);
}

vec4 image_texel(int address) {
    vec4 color = vec4(0.0);
#define FETCH_FROM(slot) \
    if (IN_SLOT(address, slot)) { \
        color = fetch_premultiplied(image_##slot, locate(image_##slot, address), is_straight(address)); \
    }
    EACH_SLOT(FETCH_FROM)
    return color;
}

vec4 image_bilinear(int first, vec2 place) {
    vec4 color = vec4(0.0);
#define FILTER_IN(slot) \
    if (IN_SLOT(first, slot)) { \
        color = filter_image(image_##slot, first, place); \
    }
    EACH_SLOT(FILTER_IN)
    return color;
}

#endif
