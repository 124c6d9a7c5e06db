// A mesh particle, and its 32 bytes as a draw record.
#ifndef MESH_RECORD_GLSL
#define MESH_RECORD_GLSL

#include "lights.glsl"
#include "quad.glsl"

// Along the world's axes, from the eye.
struct Stance {
    vec3 centre;
    vec4 turn;
    vec3 size;
    Paint paint; // straight, unless it is additive
};

// The turn is kept as its modified Rodrigues parameters: three numbers that are evenly precise.
Element pack_stance(Stance stance) {
    vec4 turn = stance.turn.w < 0.0 ? -stance.turn : stance.turn;
    vec3 turned = turn.xyz / (1.0 + turn.w);
    uint last = pack_edges(vec2(stance.size.z, 0.0)) | packSnorm2x16(vec2(0.0, turned.z));
    return pack_record(stance.centre, uvec3(pack_edges(stance.size.xy), packSnorm2x16(turned.xy), last), stance.paint);
}

Stance unpack_stance(Element record) {
    vec3 turned = vec3(unpackSnorm2x16(record.tail.x), unpackSnorm2x16(record.tail.y).y);
    float squared = dot(turned, turned);
    return Stance(
        record_centre(record), vec4(2.0 * turned, 1.0 - squared) / (1.0 + squared),
        vec3(unpack_edges(record.head.w), unpack_edges(record.tail.y & 0xffff).x), record_paint(record));
}

// The record's second element, for a mesh that is lit.
struct Glow {
    Lights lights;
    vec3 emission;
};

Element pack_glow(Glow glow) {
    Lights lights = glow.lights;
    // The count of lights takes the place of an alpha.
    uvec2 emission = pack_color(vec4(glow.emission, 0.0)) | uvec2(0, lights.own.y);
    return Element(
        uvec4(floatBitsToUint(lights.origin), lights.own.x),
        uvec4(packSnorm2x16(lights.rotation.xy), packSnorm2x16(lights.rotation.zw), emission));
}

Glow unpack_glow(Element element) {
    vec4 rotation = normalize(vec4(unpackSnorm2x16(element.tail.x), unpackSnorm2x16(element.tail.y)));
    Lights lights = Lights(uvec2(element.head.w, element.tail.w & 0xffff), rotation, uintBitsToFloat(element.head.xyz));
    return Glow(lights, unpack_color(element.tail.zw).rgb);
}

#endif
