// The images in slots: those that a host lends, and an atlas for each compressed format in use.
#ifndef IMAGES_GLSL
#define IMAGES_GLSL

#include "address.glsl"

// Not every driver can index descriptors, so the slots are spelt out. Those that FEATURES does not
// name are compiled away, but only after every call has been inlined. So that no pipeline is slow to
// build for them, what stands for each slot is the bare access.
#define EACH_SLOT(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)
#define IS_SLOT(n) ((FEATURES & FIRST_IMAGES << n / 2) != 0 && slot == n)

#define DECLARE_IMAGE(n) layout(binding = BIND_IMAGES + n) uniform sampler2D image_##n;
EACH_SLOT(DECLARE_IMAGE)

struct ImageTexel {
    int slot;
    ivec2 place;
    int level;
    vec2 level_size;
    bool is_straight;
};

// Where an image has mips, addresses take them to lie side by side: the largest from the middle
// column on, and each other from half as far as the last.
ImageTexel locate(int address) {
    int slot = address >> INDEX_BITS & int(IMAGE_SLOTS - 1);
    // Of the largest level, since lavapipe gives every lane the size that its first asks for.
    ivec3 shape = ivec3(1);
#define MEASURE(n) if (IS_SLOT(n)) shape = ivec3(textureSize(image_##n, 0), textureQueryLevels(image_##n));
    EACH_SLOT(MEASURE)

    ivec2 place = column_and_row(address);
    // The highest bit's number, from its exponent as a float: findMSB would go lane by lane.
    int bit = (floatBitsToInt(float(place.x)) >> 23) - 127;
    int level = 0;
    if (shape.z > 1) {
        place.x -= 1 << bit;
        level = int(COLUMN_BITS) - 1 - bit;
    }
    bool is_straight = uses(STRAIGHT_IMAGES) && (uint(address) & STRAIGHT_ADDRESS) != 0;
    return ImageTexel(slot, place, level, vec2(max(shape.xy >> level, 1)), is_straight);
}

vec4 image_texel(int address) {
    ImageTexel texel = locate(address);
    int slot = texel.slot;
    vec4 color = vec4(0.0);
#define FETCH(n) if (IS_SLOT(n)) color = texelFetch(image_##n, texel.place, texel.level);
    EACH_SLOT(FETCH)
    return vec4(color.rgb * (texel.is_straight ? color.a : 1.0), color.a);
}

vec4 image_bilinear(int first, vec2 place) {
    ImageTexel origin = locate(first);
    int slot = origin.slot;
    int level = origin.level;
    if (!origin.is_straight) {
        vec2 uv = (vec2(origin.place) + 0.5 + place) / origin.level_size;
        vec4 color = vec4(0.0);
#define SAMPLE(n) if (IS_SLOT(n)) color = textureLod(image_##n, uv, float(level));
        EACH_SLOT(SAMPLE)
        return color;
    }
    // A sampler would mix in the colours of clear texels, which shows as a fringe.
    ivec4 box = origin.place.xyxy + ivec4(place, ceil(place));
    vec4 a = vec4(0.0), b = a, c = a, d = a;
#define FETCH_CORNERS(n) \
    if (IS_SLOT(n)) { \
        a = texelFetch(image_##n, box.xy, level); \
        b = texelFetch(image_##n, box.zy, level); \
        c = texelFetch(image_##n, box.xw, level); \
        d = texelFetch(image_##n, box.zw, level); \
    }
    EACH_SLOT(FETCH_CORNERS)
    vec4 along = vec4(1.0 - fract(place), fract(place));
    vec4 weights = along.xzxz * along.yyww * vec4(a.a, b.a, c.a, d.a);
    return vec4(mat4x3(a.rgb, b.rgb, c.rgb, d.rgb) * weights, dot(weights, vec4(1.0)));
}

#endif
