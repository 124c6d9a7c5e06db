// Lists stamps for the tiles: each has a footprint and perhaps a sort key, at the index of its record.
#ifndef LISTING_GLSL
#define LISTING_GLSL

#include "bins.glsl"
#include "pairs.glsl"
#include "records.glsl"
#include "stamp.glsl"
#include "tally.glsl"

layout(set = 1, binding = BIND_FOOTPRINTS, rg32ui) writeonly uniform uimageBuffer footprints;
layout(set = 1, binding = BIND_LARGE, r32ui) writeonly uniform uimageBuffer large;

// What this thread has listed. Each range is the complement of its least, and its greatest.
struct Listing {
    ivec4 box;
    float sprites;
    float entries[TILE_LEVELS];
    uvec2 keys;
    uvec2 small;
    float brightest;
};

Listing listing = Listing(NO_BOX, 0.0, float[TILE_LEVELS](0, 0, 0, 0, 0, 0, 0), uvec2(0), uvec2(0), 0.0);

// Where the stamp of record `index` goes, and in how many `elements`. A rare one leaves a link to there.
uint claim_stamp(ViewJob job, uint index, out uint elements) {
    elements = job.first_rare != 0 ? FULL_ELEMENTS : job.elements;
    if (job.first_rare == 0) {
        return index * job.elements;
    }
    uint address = job.first_rare + (index - job.first_record) * FULL_ELEMENTS;
    store_link(index * job.elements, RARE | address);
    return address;
}

// `light` bounds what it puts on a pixel, but for its texture.
void list_sprite(uint index, vec3 light, ivec4 box, float chamfer, uint key, View view) {
    if (takes(SORTED)) {
        store_pair(index, uvec2(key, index));
        listing.keys = max(listing.keys, uvec2(~key, key));
    }
    widen(listing.box, box);
    box -= ivec4(view.bounds.xyxy);
    imageStore(footprints, int(index), pack_footprint(box, chamfer).xyxy);
    if (is_large(box)) {
        imageStore(large, int(atomicAdd(bins.large, 1)), uvec4(index));
    } else {
        listing.small = max(listing.small, uvec2(~index, index + 1));
    }
    listing.sprites += 1.0;
    [[unroll]] for (uint level = 0; level < TILE_LEVELS; level++) {
        ivec4 tiles = tiles_of(box, FINEST_TILE + level);
        listing.entries[level] += float(tiles.z * tiles.w);
    }
    listing.brightest = max(max(listing.brightest, light.r), max(light.g, light.b));
}

void report_listing() {
    if (!subgroupAny(listing.sprites > 0.0)) {
        return;
    }
    add_to_sum(LISTED_SUM, listing.sprites);
    [[unroll]] for (uint level = 0; level < TILE_LEVELS; level++) {
        add_to_sum(ENTRY_SUMS + level, listing.entries[level]);
    }
    report_box(DRAWN_BOX, listing.box);
    [[unroll]] for (uint i = 0; i < 2; i++) {
        raise_maximum(KEY_RANGE + i, listing.keys[i]);
        raise_maximum(SMALL_RANGE + i, listing.small[i]);
    }
    raise_maximum(BRIGHTEST, floatBitsToUint(listing.brightest));
}

#endif
