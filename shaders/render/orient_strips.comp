#version 460
// Writes strips' segments as records of the quad path, with their sort keys.

#include "pairs.glsl"
#include "strips.glsl"

ivec4 drawn_box = NO_BOX;

void keep_key(uint record, uint key) {
    if (takes(SORTED)) {
        store_pair(record, uvec2(key, record));
    }
}

void keep_segment(uint record, Segment segment, uint link, ivec4 box, uint key) {
    store_segment(record * FULL_ELEMENTS, segment, link);
    keep_key(record, draw_key(key, box));
    widen(drawn_box, box);
}

void keep_blank(uint record) {
    store_record(record * FULL_ELEMENTS, BLANK);
    store_link((record + 1) * FULL_ELEMENTS - 1, 0);
    keep_key(record, NO_KEY);
}

void main() {
    draw_strips();
    report_box(DRAWN_BOX, drawn_box);
}
