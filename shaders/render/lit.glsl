// The light on a quad, as its pixels take it. illuminate.glsl works it out.
//
// The quad's paint holds the most that any pixel can get, and all here is a share of that. So whatever
// bounds an unlit quad's light bounds a lit one's, and a point needs only its paint.
#ifndef LIT_GLSL
#define LIT_GLSL

#include "cube.glsl"
#include "quad.glsl"
#include "texture.glsl"

// Where the light is sampled: the middle of the right, top, left and bottom edges, and the centre.
const uint SPOTS = 5;

// Its axes are the quad's before any roll, so that nothing turns with that.
struct Lighting {
    uint kind; // ROUND, NORMAL_MAPPED or SIX_WAY; 0 if it is unlit
    vec2 roll; // the cosine and the sine
    // No normal faces away, so `negative[2]` is unused. For six-way maps, the faces are instead the
    // colours of each one's red, green and blue, and there is no key.
    Cube cube;

    // A quad that has maps has these too.
    mat2x3 alphas; // the colours of the six-way maps' fourth channels
    vec3 gains[SPOTS]; // multiply all those
    vec3 even; // is added everywhere
    vec3 emission; // is added where the emissive channel says
    uint emissive; // which of the eight that is
    Level maps[2]; // with EXACT_CORNERS each `first` is a cell, since the level goes by the pixel
};

const vec3 WHITE = vec3(1.0);
const Level NO_MAP = Level(0, 0, vec2(1.0));
const Lighting UNLIT = Lighting(
    0, vec2(1.0, 0.0), Cube(mat3(WHITE, WHITE, WHITE), mat3(WHITE, WHITE, WHITE), vec3(0.0), vec3(0.0)), mat2x3(0.0),
    vec3[](WHITE, WHITE, WHITE, WHITE, WHITE), vec3(0.0), vec3(0.0), 0, Level[](NO_MAP, NO_MAP));

// Ten bits for the root of each channel: good to 0.1% of the whole, and to 1% of a hundredth of it.
uint pack_share(vec3 color) {
    uvec3 bits = uvec3(ivec3(sqrt(clamp(color, 0.0, 1.0)) * 1023.0 + 0.5));
    return bits.r | bits.g << 10 | bits.b << 20;
}

vec3 unpack_share(uint word) {
    vec3 root = vec3(ivec3(word, word >> 10, word >> 20) & 1023) * (1.0 / 1023.0);
    return root * root;
}

#define PACK_SHARES(a, b, c) uvec3(pack_share(a), pack_share(b), pack_share(c))
#define UNPACK_SHARES(words) mat3(unpack_share(words.x), unpack_share(words.y), unpack_share(words.z))

// The kind and the emissive channel take the lowest bits of the roll's two halves.
Element[LIT_ELEMENTS] pack_lit(Lighting lit) {
    Cube cube = lit.cube;
    uvec3 toward = uvec3(ivec3(round(cube.toward_key * 511.0))) & 1023;
    uint rest = packSnorm2x16(lit.roll) & 0xfff8fff8u | lit.kind / ROUND | lit.emissive << 16;
    return Element[](Element(
        uvec4(PACK_SHARES(cube.positive[0], cube.positive[1], cube.positive[2]), toward.x | toward.y << 10 | toward.z << 20),
        uvec4(PACK_SHARES(cube.negative[0], cube.negative[1], lit.kind == SIX_WAY ? cube.negative[2] : cube.key), rest)));
}

Element[MAPPED_ELEMENTS] pack_mapped(Lighting lit) {
    uvec2 first = uvec2(ivec2(lit.maps[0].size));
    uvec2 second = uvec2(ivec2(lit.maps[1].size));
    return Element[](
        Element(
            uvec4(lit.maps[0].first, lit.maps[0].to_next, first.x | first.y << 16, pack_share(lit.even)),
            uvec4(PACK_SHARES(lit.gains[0], lit.gains[1], lit.gains[2]), pack_share(lit.gains[3]))),
        Element(
            uvec4(lit.maps[1].first, lit.maps[1].to_next, second.x | second.y << 16, pack_share(lit.gains[4])),
            uvec4(PACK_SHARES(lit.alphas[0], lit.alphas[1], lit.emission), 0)));
}

Level unpack_level(uvec4 words) {
    return Level(int(words.x), int(words.y), vec2(ivec2(words.z & 0xffff, words.z >> 16)));
}

uint kind_of(Element own) {
    return (own.tail.w & 7) * ROUND;
}

// From what `pack_lit` and `pack_mapped` made.
Lighting unpack_lit(Element own, Element[MAPPED_ELEMENTS] mapped) {
    mat3 positive = UNPACK_SHARES(own.head);
    mat3 negative = UNPACK_SHARES(own.tail);
    mat3 edges = UNPACK_SHARES(mapped[0].tail);
    mat3 rest = UNPACK_SHARES(mapped[1].tail);
    vec3 toward = vec3(ivec3(own.head.w) << ivec3(22, 12, 2) >> 22) * (1.0 / 511.0);
    return Lighting(
        kind_of(own), unpackSnorm2x16(own.tail.w), Cube(positive, negative, negative[2], toward), mat2x3(rest),
        vec3[](edges[0], edges[1], edges[2], unpack_share(mapped[0].tail.w), unpack_share(mapped[1].head.w)),
        unpack_share(mapped[0].head.w), rest[2], own.tail.w >> 16 & 7,
        Level[](unpack_level(mapped[0].head), unpack_level(mapped[1].head)));
}

// From the addresses of those in the batch's pool, if the quad `is_lit`.
Lighting load_lit(bool is_lit, uint address, uint mapped_address) {
    Element own = pack_lit(UNLIT)[0];
    Element[] mapped = pack_mapped(UNLIT);
    if (is_lit) {
        own = load_record(address);
    }
    if (uses(MAPPED) && (kind_of(own) & MAPPED) != 0) {
        mapped = Element[](load_record(mapped_address), load_record(mapped_address + 1));
    }
    return unpack_lit(own, mapped);
}

// The normal toward the viewer whose other two parts are `xy`, in the axes from before the roll.
// Beyond the rim it is left too long, which spares a root, and `w` is the inverse square of its length.
vec4 dome(Lighting lit, vec2 xy) {
    float squared = dot(xy, xy);
    float whole = max(squared, 1.0);
    if (uses(ROLLED_LIGHT)) {
        xy = mat2(lit.roll, -lit.roll.y, lit.roll.x) * xy;
    }
    return vec4(xy, sqrt(whole - squared), 1.0 / whole);
}

vec4 sample_map(Level map, float next_cell, vec2 pixels, vec2 point, vec4 shifts) {
    Level level = takes(EXACT_CORNERS) ? choose_level(load_cell(uint(map.first)), pixels) : map;
    return min(sample_level(level, next_cell, point, shifts), 1.0);
}

// The emissive channel among the texels of two six-way maps.
float emissive_share(Lighting lit, vec4 first, vec4 second) {
    return dot(lit.emissive < 4 ? first : second, vec4(equal(uvec4(lit.emissive & 3), uvec4(0, 1, 2, 3))));
}

// The share of its paint that a quad `pixels` across shows at `point`: a colour, times `w`.
vec4 light_on(Lighting lit, float next_cell, vec2 pixels, vec2 point, vec4 shifts) {
    vec4 ball = dome(lit, 2.0 * point);
    vec4 normal = ball;
    vec4 first = vec4(0.0);
    if (uses(MAPPED) && (lit.kind & MAPPED) != 0) {
        first = sample_map(lit.maps[0], next_cell, pixels, point, shifts);
        normal = dome(lit, 2.0 * first.rg - 1.0);
    }
    vec4 light = vec4(1.0);
    if (uses(ROUND | NORMAL_MAPPED)) {
        // With its far face as its near one, no pixel has to choose between them.
        Cube cube = lit.cube;
        cube.negative[2] = cube.positive[2];
        light = vec4(shade_normal(cube, normal.xyz), normal.w);
    }
    vec3 added = lit.even;
    if (uses(SIX_WAY) && lit.kind == SIX_WAY) {
        vec4 second = sample_map(lit.maps[1], next_cell, pixels, point, shifts);
        light = vec4(lit.cube.positive * first.rgb + lit.cube.negative * second.rgb + lit.alphas * vec2(first.a, second.a), 1.0);
        added += lit.emission * emissive_share(lit, first, second);
    }
    if (!uses(MAPPED)) {
        return light;
    }
    // These weights sum to 1 and have no crease, so the gain is smooth and never passes its samples.
    mat3 nearest = mat3(ball.x > 0.0 ? lit.gains[0] : lit.gains[2], ball.y > 0.0 ? lit.gains[1] : lit.gains[3], lit.gains[4]);
    return vec4(light.rgb * (nearest * (ball.xyz * ball.xyz)) * (light.w * ball.w) + added, 1.0);
}

#endif
