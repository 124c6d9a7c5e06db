// The solids' geometry, in the effect's space: how near a point is to each, and where a path first
// meets one. Paths are swept, so no speed carries a particle through a plane, a sphere or a box.
//
// A path stops a skin's thickness short of a surface, while a box reaches only half a skin past its
// edges. So what slides on a floor meets a box that stands on it, and clears one that is flush
// with it, and nothing slips between two that touch.
//
// A collider is two rows of `tables`: (position, kind) and one of its own.
#ifndef COLLIDERS_GLSL
#define COLLIDERS_GLSL

#include "field_solids.glsl"
#include "tables.glsl"
#include "view.glsl"

struct Collider {
    uint kind;
    vec3 centre;
    vec3 own; // a plane's normal, a sphere's radius, half a box's size, or the scene's thickness
    uint index;
};

// Of the particle in flight. Its centre meets each solid grown by this much, with corners still square.
float particle_radius = 0.0;

Collider load_collider(uvec2 colliders, uint index) {
    uvec4 words = table_words(colliders.x + 2 * index);
    Collider collider = Collider(words.w, uintBitsToFloat(words.xyz), table_row(colliders.x + 2 * index + 1).xyz, index);
    if (runs(WIDE)) {
        collider.centre += collider.own * (collider.kind == PLANES ? particle_radius : 0.0);
        collider.own += collider.kind == SPHERES || collider.kind == BOXES ? particle_radius : 0.0;
    }
    return collider;
}

bool is_one_of(uint kind, const uint kinds) {
    return runs(kinds) && (kind & kinds) != 0;
}

bool is(Collider collider, const uint kinds) {
    return is_one_of(collider.kind, kinds);
}

FieldSolid field_of(Collider collider, vec3 p, vec3 skin) {
    return load_field_solid(collider.kind, collider.index, p, particle_radius, skin);
}

// The skin is given along each axis, since it outgrows the rounding of each coordinate.
float skin_along(vec3 normal, vec3 skin) {
    return length(normal * skin);
}

// A distance from a sphere is also rounded with its radius.
float sphere_skin(vec3 p, float radius, vec3 skin) {
    return skin_along(p / max(length(p), 1e-15), skin) + 5e-7 * radius;
}

vec3 away_from_centre(vec3 p) {
    return normalize(p + vec3(0.0, 1e-15, 0.0));
}

// The face of a box that a point is farthest outside, or least far inside.
vec3 box_normal(vec3 p, vec3 gap) {
    vec3 face = gap.x > max(gap.y, gap.z) ? vec3(1, 0, 0) : gap.y >= gap.z ? vec3(0, 1, 0) : vec3(0, 0, 1);
    return dot(p, face) < 0.0 ? -face : face;
}

struct Surface {
    float height; // of the point above it, in skins
    float skin;
    vec3 normal;
};

// The surface under a point. Off a box's edges, or of a field, there is none, and the height is great.
Surface surface_under(Collider collider, vec3 p, vec3 skin) {
    p -= collider.centre;
    if (is(collider, PLANES)) {
        float thickness = skin_along(collider.own, skin);
        return Surface(dot(p, collider.own) / thickness, thickness, collider.own);
    }
    if (is(collider, SPHERES)) {
        float thickness = sphere_skin(p, collider.own.x, skin) + 1e-9;
        return Surface((length(p) - collider.own.x) / thickness, thickness, away_from_centre(p));
    }
    if (is(collider, BOXES)) {
        vec3 gap = (abs(p) - collider.own) / skin;
        vec3 normal = box_normal(p, gap);
        bool is_over_face = all(lessThan(gap * (1.0 - abs(normal)), vec3(0.5)));
        return Surface(is_over_face ? dot(gap, abs(normal)) : 1e30, dot(skin, abs(normal)), normal);
    }
    return Surface(1e30, 1.0, vec3(0.0));
}

// The same for any solid.
Surface any_surface_under(Collider collider, vec3 p, vec3 skin) {
    if (is(collider, FIELD_COLLIDERS)) {
        FieldSolid solid = field_of(collider, p, skin);
        Probe found = probe_at(solid, p);
        return Surface(1.0 + found.distance / solid.tolerance, solid.tolerance, found.normal);
    }
    return surface_under(collider, p, skin);
}

// From a point in a solid to its skin. A box is left by its nearest face that no other solid covers.
vec3 way_out(uvec2 colliders, uint index, vec3 p, vec3 skin) {
    Collider collider = load_collider(colliders, index);
    Surface nearest = any_surface_under(collider, p, skin);
    vec3 best = nearest.normal * (nearest.skin * (1.0 - nearest.height));
    float least = 1e30;
    [[dont_unroll]] for (uint face = 0; is(collider, BOXES) && face < 6; face++) {
        vec3 normal = vec3(equal(uvec3(face % 3), uvec3(1, 0, 2))) * (face < 3 ? 1.0 : -1.0);
        float distance = dot(collider.own + skin, abs(normal)) - dot(p - collider.centre, normal);
        float clearance = 1.0;
        for (uint other = 0; other < colliders.y; other++) {
            clearance = min(clearance, surface_under(load_collider(colliders, other), p + normal * distance, skin).height);
        }
        // A way that only grazes another solid, as along a seam, merely loses a tie.
        float cost = distance + (clearance < -0.5 ? 1e30 : clearance < 0.5 ? 4.0 * length(skin) : 0.0);
        if (cost < least) {
            least = cost;
            best = normal * distance;
        }
    }
    return best;
}

struct Hit {
    float time; // as a share of the path; above 1 for a miss
    vec3 offset; // from the path's start to the hit; to the surface, if it began inside the solid
    vec3 normal;
};

const Hit MISS = Hit(2.0, vec3(0.0), vec3(0.0, 1.0, 0.0));

// Whether a path heads into a surface by more than rounding.
bool approaches(vec3 path, vec3 normal) {
    return dot(path, normal) < -1e-6 * dot(abs(path), abs(normal));
}

// The hit of a path that starts `height` above a surface.
Hit hit_at(float time, vec3 path, vec3 normal, float height, float skin) {
    return Hit(time, path * time + normal * (height < 0.0 && time == 0.0 ? skin - height : 0.0), normal);
}

// In these, the solid is centred on the origin and the path runs from `p` to `p + path`.

Hit hit_plane(vec3 p, vec3 path, vec3 normal, float skin) {
    float height = dot(p, normal);
    float descent = -dot(path, normal);
    float time = min(max(height - skin, 0.0) / max(descent, 1e-30), 2.0);
    return approaches(path, normal) || height < min(descent, 0.0) ? hit_at(time, path, normal, height, skin) : MISS;
}

Hit hit_sphere(vec3 p, vec3 path, float radius, float skin) {
    float shell = radius + skin;
    float distance = length(p);
    float approach = -dot(p, path);
    float outside = max(distance - shell, 0.0) * (distance + shell);
    // From the line's nearest point to the centre, which does not cancel however far off it starts.
    vec3 nearest = p + path * (approach / max(dot(path, path), 1e-30));
    float discriminant = dot(path, path) * (shell * shell - dot(nearest, nearest));
    bool enters = approaches(path, p) && discriminant >= 0.0;
    bool stays_inside = max(distance, length(p + path)) < radius;
    float time = min(outside / max(approach + sqrt(max(discriminant, 0.0)), 1e-30), 2.0);
    return enters || stays_inside ? hit_at(time, path, away_from_centre(p + path * time), distance - radius, skin) : MISS;
}

Hit hit_box(vec3 p, vec3 path, vec3 half_size, vec3 skin) {
    vec3 reach = half_size + 0.5 * skin;
    vec3 inverse = 1.0 / mix(path, vec3(1e-20), lessThan(abs(path), vec3(1e-20)));
    vec3 enter = (-sign(inverse) * reach - p) * inverse;
    vec3 leave = (sign(inverse) * reach - p) * inverse;
    float entry = max(max(enter.x, enter.y), enter.z);
    float exit = min(min(leave.x, leave.y), leave.z);
    vec3 normal = entry > 0.0 ? box_normal(-inverse, enter) : box_normal(p, abs(p) - half_size);
    Hit hit = hit_plane(p - normal * half_size, path, normal, dot(skin, abs(normal)));
    return max(entry, 0.0) < exit && (approaches(path, normal) || exit > 1.0) ? hit : MISS;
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
    return hit_plane(runs(WIDE) ? p - surface - normal * particle_radius : p - surface, path, normal, 0.0);
}

// A hit with no normal is as far as the path is known to be clear.
Hit hit_field(Collider collider, vec3 p, vec3 path, vec3 skin, bool touches) {
    vec3 normal;
    float depth;
    float time = march(field_of(collider, p, skin), p, path, touches, normal, depth);
    return Hit(time, path * time + normal * depth, normal);
}

// The scene and the fields are not among these solids, and are always missed.
Hit hit_solid(Collider collider, vec3 p, vec3 path, vec3 skin) {
    p -= collider.centre;
    if (is(collider, PLANES)) {
        return hit_plane(p, path, collider.own, skin_along(collider.own, skin));
    }
    if (is(collider, SPHERES)) {
        return hit_sphere(p, path, collider.own.x, sphere_skin(p, collider.own.x, skin));
    }
    if (is(collider, BOXES)) {
        return hit_box(p, path, collider.own, skin);
    }
    return MISS;
}

#endif
