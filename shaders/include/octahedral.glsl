// The octahedral map (Cigolle and others, 2014), from a direction to the square from -1 to 1.
#ifndef OCTAHEDRAL_GLSL
#define OCTAHEDRAL_GLSL

vec2 octahedral(vec3 v) {
    vec2 flat_on = v.xy / dot(abs(v), vec3(1.0));
    vec2 folded = (1.0 - abs(flat_on.yx)) * mix(vec2(1.0), vec2(-1.0), lessThan(flat_on, vec2(0.0)));
    return v.z < 0.0 ? folded : flat_on;
}

#endif
