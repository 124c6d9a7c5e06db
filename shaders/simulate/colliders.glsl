// Where a particle's path through one step first meets a solid. Paths are swept, so no speed
// carries a particle through a plane, a sphere or a box.
//
// A collider is two rows of `tables`: (position, kind) and one of its own.
#ifndef COLLIDERS_GLSL
#define COLLIDERS_GLSL

#include "tables.glsl"
#include "view.glsl"

struct Hit {
    float time; // as a share of the path; above 1 for a miss
    vec3 point; // on the surface, even where the path began inside the solid
    vec3 normal;
};

const Hit MISS = Hit(2.0, vec3(0.0), vec3(0.0, 1.0, 0.0));

// In these, the solid is centred on the origin and the path runs from `p` to `p + path`.

Hit hit_plane(vec3 p, vec3 path, vec3 normal) {
    float start = dot(p, normal);
    float end = start + dot(path, normal);
    float time = start > 0.0 ? start / max(start - end, 1e-30) : 0.0;
    vec3 point = p + path * time;
    return end < 0.0 ? Hit(time, point - normal * dot(point, normal), normal) : MISS;
}

Hit hit_sphere(vec3 p, vec3 path, float radius) {
    float approach = -dot(p, path);
    float outside = dot(p, p) - radius * radius;
    float discriminant = approach * approach - dot(path, path) * outside;
    bool enters = approach > 0.0 && discriminant >= 0.0;
    bool ends_inside = dot(p + path, p + path) < radius * radius;
    // The smaller root, in the form that does not cancel.
    float time = outside > 0.0 ? outside / max(approach + sqrt(max(discriminant, 0.0)), 1e-30) : 0.0;
    vec3 normal = normalize(p + path * min(time, 1.0) + vec3(0.0, 1e-15, 0.0));
    return enters || ends_inside ? Hit(time, normal * radius, normal) : MISS;
}

Hit hit_box(vec3 p, vec3 path, vec3 half_size) {
    vec3 inverse = 1.0 / mix(path, vec3(1e-20), lessThan(abs(path), vec3(1e-20)));
    vec3 enter = -p * inverse - half_size * abs(inverse);
    vec3 leave = -p * inverse + half_size * abs(inverse);
    float time = max(max(enter.x, enter.y), max(enter.z, 0.0));
    vec3 point = p + path * min(time, 1.0);

    vec3 gap = abs(point) - half_size;
    vec3 face = gap.x > max(gap.y, gap.z) ? vec3(1, 0, 0) : gap.y > gap.z ? vec3(0, 1, 0) : vec3(0, 0, 1);
    vec3 normal = dot(point, face) < 0.0 ? -face : face;
    float exit = min(min(leave.x, leave.y), leave.z);
    bool hits = time < exit && (dot(path, normal) < 0.0 || exit > 1.0);
    return hits ? Hit(time, point - normal * dot(gap, face), normal) : MISS;
}

vec3 scene_position(View view, ivec2 pixel) {
    vec4 point = scene_point(view, pixel);
    return point.xyz / max(point.w, 1e-6);
}

// The step to whichever neighbouring pixel is nearer in depth, so as not to span a silhouette.
// What is one pixel thin has a silhouette on both sides, and is taken to face the eye.
vec3 scene_tangent(View view, ivec2 pixel, vec3 here, ivec2 along) {
    vec3 ahead = scene_position(view, pixel + along) - here;
    vec3 behind = here - scene_position(view, pixel - along);
    vec3 nearer = behind == vec3(0.0) || (ahead != vec3(0.0) && abs(ahead.z) < abs(behind.z)) ? ahead : behind;
    vec4 stride = view.from_pixels * vec4(along, 0.0, 0.0) / scene_point(view, pixel).w;
    bool thin = ahead.z * behind.z < 0.0 && abs(nearer.z) > 16.0 * length(stride.xyz);
    return thin ? stride.xyz : nearer;
}

// Treats the scene, at the pixel where the path ends, as a plane. All is in view space.
Hit hit_scene(View view, vec3 p, vec3 path, float thickness) {
    vec4 end = view.to_pixels * vec4(p + path, 1.0);
    vec2 place = end.xy / max(end.w, 1e-20);
    if (end.w <= 0.0 || any(lessThan(place, view.bounds.xy)) || any(greaterThanEqual(place, view.bounds.zw))) {
        return MISS;
    }
    ivec2 pixel = ivec2(place);
    vec3 surface = scene_position(view, pixel);
    vec3 facing = cross(
        scene_tangent(view, pixel, surface, ivec2(1, 0)), scene_tangent(view, pixel, surface, ivec2(0, 1)));
    vec3 to_eye = mix(vec3(0.0, 0.0, 1.0), -surface, view.perspective);
    vec3 normal = normalize(facing * sign(dot(facing, to_eye)) + vec3(0.0, 0.0, 1e-18));
    if (-surface.z > 0.999 * view.far || dot(surface - p, normal) > thickness) {
        return MISS;
    }
    Hit hit = hit_plane(p - surface, path, normal);
    hit.point += surface;
    return hit;
}

// `to_view` takes the effect's space, in which all else is given, to view space. Each collider has
// a bit: those in `ignored` are passed over, and `which` is that of the one hit.
Hit first_hit(uvec2 colliders, uint ignored, vec3 p, vec3 path, View view, mat4x3 to_view, out uint which) {
    Hit first = MISS;
    which = 0;
    for (uint i = 0; i < colliders.y; i++) {
        uvec4 words = table_words(colliders.x + 2 * i);
        vec3 centre = uintBitsToFloat(words.xyz);
        vec3 own = table_row(colliders.x + 2 * i + 1).xyz;
        Hit hit = MISS;
        if (uses(PLANES) && words.w == PLANES) {
            hit = hit_plane(p - centre, path, own);
        }
        if (uses(SPHERES) && words.w == SPHERES) {
            hit = hit_sphere(p - centre, path, own.x);
        }
        if (uses(BOXES) && words.w == BOXES) {
            hit = hit_box(p - centre, path, own);
        }
        if (uses(SCENE_DEPTH) && words.w == SCENE_DEPTH) {
            hit = hit_scene(view, to_view * vec4(p, 1.0), mat3(to_view) * path, own.x);
            hit = Hit(hit.time, (hit.point - to_view[3]) * mat3(to_view), hit.normal * mat3(to_view));
        }
        if (hit.time < first.time && (ignored >> i & 1) == 0) {
            which = 1u << i;
            first = Hit(hit.time, hit.point + centre, hit.normal);
        }
    }
    return first;
}

#endif
