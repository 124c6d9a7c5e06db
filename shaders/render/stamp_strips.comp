#version 460
// Lists strips' segments for the tiles, in the place of stamps.

#define BINS_ACCESS
#include "listing.glsl"
#include "strips.glsl"

void keep_segment(uint record, Segment segment, uint link, ivec4 box, uint key) {
    uint elements;
    store_segment(claim_stamp(job, record, elements), segment, link);
    list_sprite(record, segment.color.rgb, box, 0.0, key, view);
}

// It has no footprint, and so is in no list.
void keep_blank(uint record) {}

void main() {
    draw_strips();
    report_listing();
}
