// Places of birth on a mesh, an image or a cloud, from the table that src/compile/sites.rs makes.
//
// | Rows      | Each holds |
// | header    | where the last four lists start, or 0; then how many choices there are, and a pixel's size |
// | sites     | a position and a colour |
// | normals   | a site's normal and UV |
// | triangles | three sites and a surface |
// | starts    | for four choices, where the share of 2^32 that falls to each begins |
// | textures  | a surface's first texel, size and wraps; after those, four texels |
#ifndef SITES_GLSL
#define SITES_GLSL

#include "random.glsl"
#include "site_color.glsl"
#include "tables.glsl"
#include "types.glsl"

struct Site {
    vec3 position;
    vec3 normal; // of any length; zero if it has none
    vec3 color;
    vec2 uv;
};

// Even over the triangle, for an even `u`: the far half of the square is folded back.
Site site_between(Site a, Site b, Site c, vec2 u) {
    u = u.x + u.y > 1.0 ? 1.0 - u : u;
    vec3 weights = vec3(1.0 - u.x - u.y, u);
    return Site(
        mat3(a.position, b.position, c.position) * weights, mat3(a.normal, b.normal, c.normal) * weights,
        mat3(a.color, b.color, c.color) * weights, mat3x2(a.uv, b.uv, c.uv) * weights);
}

uint table_word(uint row, uint index) {
    return table_words(row + index / 4)[index % 4];
}

Site listed_site(uint table, uint normals, uint index) {
    uvec4 own = table_words(table + 2 + index);
    uvec4 more = normals != 0 ? table_words(table + normals + index) : uvec4(0);
    vec3 normal = vec3(unpackSnorm2x16(more.x), unpackSnorm2x16(more.y).x);
    return Site(uintBitsToFloat(own.xyz), normal, unpack_site_color(own.w), uintBitsToFloat(more.zw));
}

// The last of `count` choices that starts at or before `draw`.
uint weighted_choice(uint starts, uint count, uint draw) {
    uint choice = 0;
    for (uint left = count; left > 1; left -= left / 2) {
        uint middle = choice + left / 2;
        choice = table_word(starts, middle) <= draw ? middle : choice;
    }
    return choice;
}

vec3 surface_color(uint textures, uint surface, vec2 uv) {
    uvec4 row = table_words(textures + surface);
    ivec2 size = ivec2(row.y & 0xffff, row.y >> 16);
    uv = mix(uv, fract(uv), equal(row.zw, uvec2(WRAP_REPEAT)));
    uv = mix(uv, 1.0 - abs(mod(uv, 2.0) - 1.0), equal(row.zw, uvec2(WRAP_MIRROR)));
    ivec2 texel = min(ivec2(clamp(uv, 0.0, 1.0) * vec2(size)), size - 1);
    return unpack_site_color(row.x == 0 ? 0 : table_word(textures + row.x, texel.y * size.x + texel.x));
}

// Even over all 2^32. In a sweep, each birth draws from a part of its own, and those come in order.
uint draw_for(Emitter emitter, uint seed, uint birth) {
    uint bits = random_bits(seed, 14);
    uint parts = max(emitter.births_in_sweep, 1);
    float share = (float(birth % parts) + random(seed, 14)) / float(parts);
    return parts > 1 ? min(uint(share * 16777216.0), 0xffffff) << 8 | bits & 0xff : bits;
}

// Takes streams 1, 2 and 14.
Site table_site(Emitter emitter, uint seed, uint birth) {
    uint table = emitter.points.x;
    uvec4 lists = table_words(table);
    uvec4 header = table_words(table + 1);
    uint draw = draw_for(emitter, seed, birth);
    vec2 u = vec2(random(seed, 1), random(seed, 2));

    if (emitter.shape == SHAPE_CLOUD) {
        uint swept, fraction;
        umulExtended(draw, header.x, swept, fraction);
        // As many births as points take one each, however they round.
        bool is_in_turn = emitter.births_in_sweep == 0 || emitter.births_in_sweep == header.x;
        return listed_site(table, lists.x, is_in_turn ? birth % header.x : swept);
    }
    uint choice = weighted_choice(table + lists.z, header.x, draw);
    if (emitter.shape == SHAPE_IMAGE) {
        Site pixel = listed_site(table, 0, choice);
        vec2 place = (pixel.position.xy + (u - 0.5) * uintBitsToFloat(header.zw)) * emitter.shape_size.xy;
        return Site(vec3(place, 0.0), vec3(0.0, 0.0, 1.0), pixel.color, u);
    }
    uvec4 triangle = table_words(table + lists.y + choice);
    Site site = site_between(
        listed_site(table, lists.x, triangle.x), listed_site(table, lists.x, triangle.y),
        listed_site(table, lists.x, triangle.z), u);
    if (lists.w != 0) {
        site.color *= surface_color(table + lists.w, triangle.w, site.uv);
    }
    return site;
}

#endif
