// What some quads' pixels need beyond a record or a stamp: a block for each of the DETAILED features.
//
// A quad's blocks lie together in the batch's pool, in the order of their bits. Its link has their
// address above those bits, and is 0 if there are none.
#ifndef DETAILS_GLSL
#define DETAILS_GLSL

#include "haze.glsl"
#include "hooked.glsl"
#include "lit.glsl"
#include "texturing.glsl"

struct Details {
    Hooked hooked;
    Lighting lit;
    Texturing texturing;
    vec3 haze;
};

const Details NO_DETAILS = Details(UNHOOKED, UNLIT, NO_TEXTURING, vec3(0.0));

bool links(uint link, const uint feature) {
    return uses(feature) && (link & feature) != 0;
}

// The elements in the blocks of these features. `Look::detail_elements` says the same.
uint detail_elements(uint features) {
    uint elements = 0;
    elements += links(features, SHADE_HOOK) ? HOOKED_ELEMENTS : 0;
    elements += links(features, LIT) ? LIT_ELEMENTS : 0;
    elements += links(features, TEXTURING) ? TEXTURING_ELEMENTS : 0;
    elements += links(features, HAZED) ? HAZE_ELEMENTS : 0;
    return elements;
}

// For MAPPED, that is past all the rest.
uint block_of(uint link, uint feature) {
    return (link >> DETAIL_BITS) + detail_elements(link & min(feature - 1, DETAILED));
}

// The link of the record or the stamp that takes so many `elements` from `address`.
uint load_link(uint address, uint elements) {
    return load_record(address + elements - 1).tail.w;
}

// For a quad `pixels` across.
Details load_details(uint link, vec2 pixels) {
    Details details = NO_DETAILS;
    if (links(link, SHADE_HOOK)) {
        details.hooked = load_hooked(block_of(link, SHADE_HOOK));
    }
    if (uses(LIT)) {
        details.lit = load_lit(links(link, LIT), block_of(link, LIT), block_of(link, MAPPED));
    }
    if (links(link, TEXTURING)) {
        details.texturing = load_texturing(block_of(link, TEXTURING), pixels);
    }
    if (links(link, HAZED)) {
        details.haze = load_haze(block_of(link, HAZED));
    }
    return details;
}

#endif
