// Adds small additive sprites straight to the light buffer, with no record and no triangle.
//
// On a GPU, neighbouring lanes add to neighbouring pixels, which its memory takes in one go: four
// share each point, and a whole subgroup each sprite up to SPLAT_EDGE pixels. On a CPU that is 0,
// and a thread adds its own point.
#ifndef SPLAT_GLSL
#define SPLAT_GLSL

#include "add_light.glsl"
#include "bins.glsl"
#include "group.glsl"
#include "stamp.glsl"
#include "view.glsl"

layout(set = 1, binding = BIND_LIGHT_TEXELS) uniform usamplerBuffer light_texels;

struct Point {
    vec2 place;
    vec3 scaled; // its light, in the buffer's units; 0 if it is not to be drawn
    float depth;
    float hardness;
    float dither;
};

// What this thread's last four additions have left to carry, and to which pixels.
uvec2 owed[4];
ivec2 owed_to[4];

bool owes_carries() {
    return (owed[0] | owed[1] | owed[2] | owed[3]) != uvec2(0);
}

// The first of a point's four pixels, from the view's corner.
ivec2 first_pixel(vec2 place, View view) {
    return ivec2(floor(place - 0.5) - view.bounds.xy);
}

// The copy of the light buffer in which they are adjacent, if there are two.
uint copy_for(ivec2 first) {
    return uint(first.y) % LIGHT_COPIES;
}

uvec3 units_at(Point point, ivec2 pixel, View view) {
    vec2 centre = vec2(pixel) + view.bounds.xy + 0.5;
    bool in_view = all(lessThan(uvec2(pixel), uvec2(ivec2(view.bounds.zw - view.bounds.xy))));
    float weight = in_view ? coverage(centre - point.place, vec2(1.0)) : 0.0;
    if (takes(SCENE_DEPTH)) {
        weight *= depth_fade(point.depth, scene_depth(view, ivec2(centre)), point.hardness);
    }
    return light_units(point.scaled, vec3(weight), point.dither);
}

// The point of the `lane`th of the four lanes among which this one is.
Point point_of_quad(Point own, uint lane) {
#define OF_QUAD(value) subgroupShuffle(value, gl_SubgroupInvocationID & ~3u | lane)
    return Point(OF_QUAD(own.place), OF_QUAD(own.scaled), OF_QUAD(own.depth), OF_QUAD(own.hardness), OF_QUAD(own.dither));
}

// A CPU takes atomics one at a time, cache miss and all, whereas plain reads miss together.
// Returns 0, but only once a point's pixels have been read.
uint prefetch_pixels(vec2 place, View view) {
    ivec2 first = first_pixel(place, view);
    ivec2 last = ivec2(view.bounds.zw - view.bounds.xy) - 1;
#define TOUCH_PIXEL(pixel) texelFetch(light_texels, int(light_index(clamp(pixel, ivec2(0), last), 0, view))).x
    return (TOUCH_PIXEL(first) | TOUCH_PIXEL(first + 1)) & view.zero;
}

// The whole subgroup calls this, with the 0 of any prefetch. Returns whether this thread must then
// call `settle_carries`.
bool splat_point(Point own, uint fetched, View view) {
    const bool ALONE = SPLAT_EDGE == 0;
    uvec3 units[4];
    uvec2 before[4];
    [[unroll]] for (uint turn = 0; turn < 4; turn++) {
        Point point = ALONE ? own : point_of_quad(own, turn);
        // Corners run down and then across, as the light buffer's pixels do.
        uint corner = ALONE ? turn : gl_SubgroupInvocationID & 3;
        ivec2 first = first_pixel(point.place, view);
        owed_to[turn] = first + ivec2(corner >> 1, corner & 1);
        units[turn] = units_at(point, owed_to[turn], view);
        before[turn] = add_light(light_index(owed_to[turn], copy_for(first), view) + fetched, units[turn]);
    }
    // Only now, so that all four atomics are in flight at once.
    [[unroll]] for (uint turn = 0; turn < 4; turn++) {
        owed[turn] = carries_of(before[turn], units[turn]);
    }
    return owes_carries();
}

// It is rolled up, since a CPU runs a loop once even when no lane needs it.
void settle_carries(View view) {
    [[dont_unroll]] while (owes_carries()) {
        add_carries(owed_to[0], owed[0], view);
        owed = uvec2[](owed[1], owed[2], owed[3], uvec2(0));
        owed_to = ivec2[](owed_to[1], owed_to[2], owed_to[3], ivec2(0));
    }
}

// The whole subgroup calls this, and sweeps the box of each lane that `holds` a sprite in turn.
void splat_sprites(bool holds, Stamp own, ivec4 own_box, float own_dither, View view) {
    int lanes = int(lane_count());
    int lane = int(lane_number());
    own.color.rgb *= view.light_scale;
    while (subgroupAny(holds)) {
        uint owner = subgroupBallotFindLSB(subgroupBallot(holds));
        holds = holds && owner != gl_SubgroupInvocationID;
#define OF_OWNER(value) subgroupShuffle(value, owner)
        // Whatever these features do not use is never moved.
        Stamp stamp = Stamp(
            OF_OWNER(own.s), OF_OWNER(own.t), OF_OWNER(own.q), OF_OWNER(own.pixels), OF_OWNER(own.depth),
            OF_OWNER(own.color), Level(OF_OWNER(own.level.first), OF_OWNER(own.level.to_next), OF_OWNER(own.level.size)),
            OF_OWNER(own.next_cell), OF_OWNER(own.hardness), NO_DETAILS);
        if (uses(LIT)) {
#define ELEMENT_OF_OWNER(element) Element(OF_OWNER(element.head), OF_OWNER(element.tail))
            Element lit = pack_lit(own.details.lit)[0];
            Element[] mapped = pack_mapped(own.details.lit);
            stamp.details.lit = unpack_lit(ELEMENT_OF_OWNER(lit), Element[](ELEMENT_OF_OWNER(mapped[0]), ELEMENT_OF_OWNER(mapped[1])));
        }
        ivec4 box = unpack_box(OF_OWNER(pack_box(own_box)));
        float dither = OF_OWNER(own_dither);

        ivec2 size = box.zw - box.xy;
        uint copy = copy_for(box.xy - ivec2(view.bounds.xy));
        for (int k = lane; k < size.x * size.y; k += lanes) {
            ivec2 pixel = box.xy + cell_of(k, size.x);
            vec4 shown = stamp_at(stamp, vec2(pixel) + 0.5, scene_depth(view, pixel), view);
            add_to_pixel(pixel - ivec2(view.bounds.xy), copy, light_units(stamp.color.rgb, shown.rgb, dither), view);
        }
    }
}

#endif
