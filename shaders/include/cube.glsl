// A few colours that stand for any number of lights, and what a matt surface shows under them.
#ifndef CUBE_GLSL
#define CUBE_GLSL

// The brightest light as it is, and the rest as the light on each face of a cube (McTaggart, "Half-Life 2
// / Valve Source Shading", 2004). That is Lambert's law exactly for ambient light and one other, and
// along the axes for any. No light takes from another, as it would if their directions were summed.
struct Cube {
    mat3 positive; // a colour for each axis
    mat3 negative;
    vec3 key;
    vec3 toward_key; // its length multiplies the colour
};

const Cube DARK = Cube(mat3(0.0), mat3(0.0), vec3(0.0), vec3(0.0));

// What a white matt surface shows, whose unit `normal` is in the cube's axes.
vec3 shade_normal(Cube cube, vec3 normal) {
    mat3 faces = mat3(
        normal.x < 0.0 ? cube.negative[0] : cube.positive[0], normal.y < 0.0 ? cube.negative[1] : cube.positive[1],
        normal.z < 0.0 ? cube.negative[2] : cube.positive[2]);
    return faces * (normal * normal) + cube.key * max(dot(normal, cube.toward_key), 0.0);
}

void add_to_faces(inout Cube cube, vec3 color, vec3 positive, vec3 negative) {
    cube.positive += outerProduct(color, positive);
    cube.negative += outerProduct(color, negative);
}

// Adds light from a unit `direction`, or from all sides if that is 0, of which so much reaches the
// face that it meets on each axis. `strongest` starts at 0, and holds the two greatest strengths.
void add_to_cube(inout Cube cube, inout vec2 strongest, vec3 color, vec3 direction, vec3 falloffs) {
    vec3 toward = direction * falloffs;
    vec3 ambient = direction == vec3(0.0) ? falloffs : vec3(0.0);
    float strength = dot(color, vec3(length(toward)));
    bool is_key = strength > strongest.x;
    strongest = vec2(max(strongest.x, strength), max(strongest.y, min(strongest.x, strength)));
    vec3 lesser = is_key ? cube.toward_key : toward;
    add_to_faces(cube, is_key ? cube.key : color, max(lesser, ambient), max(-lesser, ambient));
    cube.key = is_key ? color : cube.key;
    cube.toward_key = is_key ? toward : cube.toward_key;
}

// The key light goes to the faces as another draws level with it, so nothing jumps when they swap.
void finish_cube(inout Cube cube, vec2 strongest) {
    float rivalry = strongest.y / max(strongest.x, 1e-30);
    vec3 lost = cube.key * rivalry * rivalry;
    add_to_faces(cube, lost, max(cube.toward_key, 0.0), max(-cube.toward_key, 0.0));
    cube.key -= lost;
}

#endif
