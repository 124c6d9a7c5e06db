// Six colours that stand for any number of lights, and what a matt surface shows under them.
#ifndef CUBE_GLSL
#define CUBE_GLSL

// The light on each face of a cube. A column is a colour, for each axis.
struct Cube {
    mat3 positive;
    mat3 negative;
};

const Cube DARK = Cube(mat3(0.0), mat3(0.0));

// What opposite faces have in common.
mat3 even_part(Cube cube) {
    return mat3(min(cube.positive[0], cube.negative[0]), min(cube.positive[1], cube.negative[1]), min(cube.positive[2], cube.negative[2]));
}

// What one has more than the other.
mat3 odd_part(Cube cube) {
    return cube.positive - cube.negative;
}

// What a white matt surface shows, whose unit `normal` is in the cube's axes.
//
// The odd part is taken as one light, and the even part as an ambient cube (McTaggart, 2004). That is
// Lambert's law exactly for ambient light and one other, and along the axes for any lights.
vec3 shade_normal(Cube cube, vec3 normal) {
    return max(odd_part(cube) * normal, 0.0) + even_part(cube) * (normal * normal);
}

#endif
