#version 460
// Lists a slice's entries as (tile, sprite), in the sprites' order.
//
// First each sprite counts its entries. After a scan, each thread writes an equal run of them, so
// a sprite that fills the screen is shared among many threads.

#include "slice.glsl"

layout(local_size_x_id = 5) in;

// The last sprite whose first entry is not after `entry`.
uint sprite_of(uint entry, uint sprites) {
    uint low = 0;
    for (uint high = sprites; high - low > 1;) {
        uint middle = (low + high) / 2;
        if (load_count(middle) <= entry) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

void main() {
    ivec4 layer = box_of(control.records);
    uint shift = control.tile_shift;
    uint sprites = control.dispatches[RUN_SPRITES].count;
    uint boxes = slice.boxes;
    uint entries = slice.entries;
    uint first = gl_GlobalInvocationID.x * slice.run;
    uint end = min(first + slice.run, STAGE == COUNTING ? sprites : control.dispatches[RUN_ENTRIES].count);

    if (STAGE == COUNTING) {
        for (uint i = first; i < end; i++) {
            store_count(i, entry_count(unpack_box(load_pair(boxes + i)), layer.xy, shift));
        }
        return;
    }

    int columns = tiles_of(layer, layer.xy, shift).z;
    uint sprite = sprite_of(first, sprites);
    int within = int(first - load_count(sprite));
    for (uint i = first; i < end; i++) {
        ivec4 box = unpack_box(load_pair(boxes + sprite));
        ivec4 tiles = tiles_of(box, layer.xy, shift);
        // Exact for these small integers, and unlike their division it runs in every lane at once.
        int row = int((float(within) + 0.5) / float(tiles.z));
        int tile = (tiles.y + row) * columns + tiles.x + within - row * tiles.z;
        store_pair(entries + i, uvec2(box.z == 0 ? NO_KEY : uint(tile), sprite));
        if (++within == int(entry_count(box, layer.xy, shift))) {
            within = 0;
            sprite++;
        }
    }
}
