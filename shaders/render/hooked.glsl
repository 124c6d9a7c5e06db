// A quad whose pixels are shaded by its effect's own code.
//
// What the hook returns stands in for the texture. The quad's own paint holds only what applies
// after that: its instance's tint, its fading, and the rule for small quads.
#ifndef HOOKED_GLSL
#define HOOKED_GLSL

#include "hooks.glsl"
#include "quad.glsl"

// What the hook is given of its particle.
struct Hooked {
    uint code; // 0 for a quad that has no hook
    uint parameters;
    uint seed;
    float age; // in seconds
    float lifetime;
    vec4 color; // with straight alpha
    float attributes[ATTRIBUTE_FLOATS];
};

const Hooked UNHOOKED = Hooked(0, 0, 0, 0.0, 0.0, vec4(0.0), float[](0.0, 0.0, 0.0, 0.0, 0.0, 0.0));

// The most light that a hook can give.
const float HOOK_LIGHT = 60000.0;

// The mean of a hook is not known, so its quad is never drawn as a point.
const float HOOKED_POINT_SIZE = 1e-12;

Element[HOOKED_ELEMENTS] pack_hooked(Hooked hooked) {
    float[] own = hooked.attributes;
    return Element[](
        Element(
            uvec4(hooked.code, hooked.parameters, pack_color(hooked.color)),
            uvec4(hooked.seed, floatBitsToUint(vec3(hooked.age, hooked.lifetime, own[0])))),
        Element(floatBitsToUint(vec4(own[1], own[2], own[3], own[4])), uvec4(floatBitsToUint(own[5]))));
}

Hooked load_hooked(uint address) {
    Element first = load_record(address);
    Element second = load_record(address + 1);
    vec3 a = uintBitsToFloat(first.tail.yzw);
    vec4 b = uintBitsToFloat(second.head);
    return Hooked(
        first.head.x, first.head.y, first.tail.x, a.x, a.y, unpack_color(first.head.zw),
        float[](a.z, b.x, b.y, b.z, b.w, uintBitsToFloat(second.tail.x)));
}

void run_hook(uint hook, Hooked hooked) {
    motes_hook.hook = hook;
    motes_hook.code = hooked.code;
    motes_hook.parameters = hooked.parameters;
    motes_hook.seed = hooked.seed;
    motes_hook.age = hooked.age;
    motes_hook.lifetime = hooked.lifetime;
    motes_hook.attributes = hooked.attributes;
    motes_hook.color = hooked.color;
    motes_run_hook();
    // A NaN fails the comparison too.
    motes_hook.color = mix(vec4(0.0), min(motes_hook.color, vec4(vec3(HOOK_LIGHT), 1.0)), greaterThan(motes_hook.color, vec4(0.0)));
}

// What the hook makes of a premultiplied `texel` at `point`, premultiplied.
vec4 hooked_texel(Hooked hooked, vec4 texel, vec2 point) {
    if (!uses(SHADE_HOOK) || hooked.code == 0) {
        return texel;
    }
    point = mirrored(point);
    motes_hook.uv = vec2(0.5 + point.x, 0.5 - point.y);
    hooked.color *= texel.a > 0.0 ? vec4(texel.rgb / texel.a, texel.a) : vec4(1.0, 1.0, 1.0, 0.0);
    run_hook(HOOK_SHADE, hooked);
    return vec4(motes_hook.color.rgb * motes_hook.color.a, motes_hook.color.a);
}

#endif
