#version 460
// Readies a slice's sprites for tiles.comp, nearest first, and counts the entries that they would
// make at every size of tile.

#include "slice.glsl"
#include "sprite.glsl"
#include "view.glsl"

layout(local_size_x_id = 5) in;

layout(binding = BIND_SPRITES, std430) writeonly buffer Sprites { uvec4 sprites[]; };

// Inverts the sprite's projection: the point of the quad at pixel p is (s*p, t*p) / q*p.
void store_sprite(uint index, Sprite sprite, Level level, float next_cell, float hardness) {
    vec3 s = cross(sprite.up.xyw, sprite.centre.xyw);
    vec3 t = cross(sprite.centre.xyw, sprite.right.xyw);
    vec3 q = cross(sprite.right.xyw, sprite.up.xyw);
    float scale = uses(TILTED) ? 1.0 : 1.0 / q.z;
    uint row = first_row(index);
    sprites[row] = floatBitsToUint(vec4(s * scale, sprite.pixels.x));
    sprites[row + 1] = floatBitsToUint(vec4(t * scale, sprite.pixels.y));
    sprites[row + 2] = floatBitsToUint(sprite.color);
    sprites[row + 3] = uvec4(level.first, floatBitsToUint(vec3(level.size, sprite.depth.x)));
    if (uses(LONG_SPRITES)) {
        sprites[row + 4] = uvec4(level.to_next, floatBitsToUint(vec3(next_cell, hardness, sprite.depth.y)));
    }
    if (uses(TILTED)) {
        sprites[row + 5] = floatBitsToUint(vec4(q, sprite.depth.z));
    }
}

void main() {
    View view = the_view;
    ivec4 layer = box_of(control.records);
    uint nearest = slice.order + control.records.quads - 1 - slice.start;
    uint group_sprites = slice.run * gl_WorkGroupSize.x;
    uint first = gl_WorkGroupID.x * group_sprites;
    uint end = min(first + group_sprites, control.dispatches[RUN_SPRITES].count);

    // Floats, so that no sum can wrap. They are exact up to 2^24, beyond which nothing fits.
    float entries[TILE_LEVELS];
    [[unroll]] for (uint level = 0; level < TILE_LEVELS; level++) {
        entries[level] = 0.0;
    }
    uint blanks = 0;

    for (uint i = first + gl_LocalInvocationID.x; i < end; i += gl_WorkGroupSize.x) {
        uint record = uses(OCCLUDING) ? load_pair(nearest - i).y : slice.start + i;
        Quad quad = unpack_quad(load_record(slice.first_record + record));
        Cell cell = load_cell(view, quad.paint.cell);
        Sprite sprite = project(quad, cell.point_size, view);
        Level level = choose_level(cell, sprite.pixels);
        store_sprite(i, sprite, level, quad.paint.next_cell, cell.hardness);

        ivec4 box = clamp(pixel_box(sprite, trimmed_extent(sprite, cell, level), view), layer.xyxy, layer.zwzw);
        box = is_empty(box) ? ivec4(0) : box;
        store_pair(slice.boxes + i, pack_box(box));
        blanks += uint(box.z == 0);
        [[unroll]] for (uint level = 0; level < TILE_LEVELS; level++) {
            entries[level] += float(int(entry_count(box, layer.xy, shift_of(level))));
        }
    }

    atomicAdd(control.blank_sprites, blanks);
    uint too_fine = 0;
    [[unroll]] for (uint level = 0; level < TILE_LEVELS; level++) {
        uint added = uint(min(entries[level], float(slice.max_entries + 1)));
        too_fine |= uint(atomicAdd(control.level_entries[level], added) + added > slice.max_entries) << level;
    }
    atomicOr(control.too_fine, too_fine);
}
