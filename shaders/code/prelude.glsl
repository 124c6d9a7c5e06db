// What an effect's own code is compiled with. src/effect/code/compiler/prelude.rs defines the
// MOTES_ macros before this file, and the parameters after it. The effect's file comes last, so that
// none of its macros reaches these lines.
#include "hooks.glsl"

struct Particle {
    vec3 position;
    vec3 velocity;
    float age;
    float lifetime;
    uint seed;
    bool dies;
    MOTES_ATTRIBUTES
};

struct Sprite {
    vec4 color;
    vec2 size;
    float roll;
};

struct Pixel {
    vec2 uv;
    float age;
    float lifetime;
    uint seed;
    MOTES_ATTRIBUTES
};

MOTES_PROTOTYPES

layout(binding = BIND_TABLES) uniform usamplerBuffer motes_tables;

vec4 motes_parameter(uint index) {
    return uintBitsToFloat(texelFetch(motes_tables, int(motes_hook.parameters + index)));
}

// One round of PCG. It is not the hash of random.glsl, so no stream here repeats a size or a colour.
uint motes_scramble(uint x) {
    x = x * 747796405u + 2891336453u;
    x = (x >> (x >> 28) + 4 ^ x) * 277803737u;
    return x >> 22 ^ x;
}

// Uniform in [0, 1). Each `stream` is independent of the others.
float random(uint seed, uint stream) {
    return float(int(motes_scramble(seed ^ motes_scramble(stream)) >> 8)) / 16777216.0;
}

// Uniform over the unit sphere.
vec3 random_direction(uint seed, uint stream) {
    float y = 1.0 - 2.0 * random(~seed, stream);
    float angle = radians(360.0) * random(motes_scramble(seed), stream);
    float radius = sqrt(1.0 - y * y);
    return vec3(radius * cos(angle), y, radius * sin(angle));
}

Particle motes_particle() {
    return Particle(motes_hook.position, motes_hook.velocity, motes_hook.age, motes_hook.lifetime,
                    motes_hook.seed, false MOTES_STORED);
}

void motes_keep(Particle p) {
    motes_hook.position = p.position;
    motes_hook.velocity = p.velocity;
    motes_hook.dies = motes_hook.dies || p.dies;
    MOTES_STORE
}

void main() {
    if (motes_hook.hook == HOOK_BIRTH) {
        MOTES_STORE_DEFAULTS
#ifdef MOTES_on_birth
        Particle p = motes_particle();
        on_birth(p);
        motes_keep(p);
#endif
    }
#ifdef MOTES_on_step
    if (motes_hook.hook == HOOK_STEP) {
        Particle p = motes_particle();
        on_step(p, motes_hook.dt);
        motes_keep(p);
    }
#endif
#ifdef MOTES_on_draw
    if (motes_hook.hook == HOOK_DRAW) {
        Sprite sprite = Sprite(motes_hook.color, motes_hook.size, motes_hook.roll);
        on_draw(motes_particle(), sprite);
        motes_hook.color = sprite.color;
        motes_hook.size = sprite.size;
        motes_hook.roll = sprite.roll;
    }
#endif
#ifdef MOTES_on_shade
    if (motes_hook.hook == HOOK_SHADE) {
        Pixel p = Pixel(motes_hook.uv, motes_hook.age, motes_hook.lifetime, motes_hook.seed MOTES_STORED);
        on_shade(p, motes_hook.color);
    }
#endif
}
