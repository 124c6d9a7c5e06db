// Distance fields and height fields as solids: how near a point is to one, and where a path first
// meets it. A solid ends at its field's box, but that of a height field has no bottom.
#ifndef FIELD_SOLIDS_GLSL
#define FIELD_SOLIDS_GLSL

#include "fields.glsl"

struct FieldSolid {
    Field field;
    uint kind;
    float radius; // of the particle, with its skin
    float tolerance; // a point that is nearer than this to the surface is on it
};

bool is_among(FieldSolid solid, const uint kinds) {
    return runs(kinds) && (!runs(FIELD_COLLIDERS & ~kinds) || (solid.kind & kinds) != 0);
}

bool has_heights(FieldSolid solid) {
    return is_among(solid, HEIGHT_FIELDS | HOST_HEIGHTS);
}

float finest_cell(FieldSolid solid) {
    vec3 cell = solid.field.cell;
    return min(min(cell.x, cell.z), has_heights(solid) ? cell.x : cell.y);
}

// As a particle at `p` meets it. `index` is among the emitter's colliders.
FieldSolid load_field_solid(uint kind, uint index, vec3 p, float radius, vec3 skin) {
    FieldSolid solid;
    solid.kind = kind;
    if (is_among(solid, HOST_COLLIDERS)) {
        solid.field = host_field(uint(has_heights(solid)));
    } else {
        solid.field = own_field(emitter.colliders, 2, index);
    }
    float thickness = max(max(skin.x, skin.y), skin.z);
    solid.radius = radius + thickness;
    solid.tolerance = thickness + 5e-7 * distance(p, solid.field.centre) + 2e-3 * finest_cell(solid);
    return solid;
}

// Over one face of a cell: the slopes along X and Z, and the value.
vec3 bilinear(FieldSolid solid, ivec3 corner, vec2 along) {
    vec2 pairs[2];
    [[unroll]] for (int i = 0; i < 2; i++) {
        ivec3 at = corner + ivec3(0, 0, i);
        if (is_among(solid, HOST_DISTANCES)) {
            pairs[i] = host_distance_pair(at);
        } else if (is_among(solid, HOST_HEIGHTS)) {
            pairs[i] = host_height_pair(at.xz);
        } else {
            pairs[i] = own_pair(solid.field, at);
        }
    }
    vec2 rises = pairs[1] - pairs[0];
    vec2 line = pairs[0] + rises * along.y;
    vec2 slopes = vec2(line.y - line.x, mix(rises.x, rises.y, along.x)) / solid.field.cell.xz;
    return vec3(slopes, line.x + (line.y - line.x) * along.x) * solid.field.gain + vec3(0.0, 0.0, solid.field.bias);
}

struct Probe {
    float distance; // from where the particle would touch, along the normal; true only when small
    vec3 normal;
    float clearance; // nothing is nearer than this
};

// The point and the normal are along the field's own axes.
Probe probe(FieldSolid solid, vec3 p) {
    Field field = solid.field;
    vec3 half_size = 0.5 * field.cell * vec3(field.samples - uint(has_heights(solid)));
    half_size.y = has_heights(solid) ? 1e18 : half_size.y;
    vec3 inside = clamp(p, -half_size, half_size);
    vec3 place = grid_place(field, inside);
    ivec3 corner = max(min(ivec3(place), ivec3(field.samples) - 2), 0);
    vec3 along = place - vec3(corner);
    vec3 low = bilinear(solid, corner, along.xz);

    vec3 beyond = p - inside;
    vec3 gaps = abs(p) - half_size;
    float to_box = max(max(gaps.x, gaps.y), gaps.z);
    vec3 gradient;
    float value, clearance;
    float radius = solid.radius;
    if (has_heights(solid)) {
        gradient = normalize(vec3(-low.x, 1.0, -low.y));
        value = (p.y - low.z) * gradient.y;
        // The plane of a cliff goes on far above it, so past 60 degrees it is not grown in full.
        value += radius * max(1.0 - 2.0 * gradient.y, 0.0);
        clearance = max(to_box, p.y - field.cell.y) - 2.0 * radius;
    } else {
        vec3 high = bilinear(solid, corner + ivec3(0, 1, 0), along.xz);
        vec3 between = mix(low, high, along.y);
        gradient = vec3(between.x, (high.z - low.z) / field.cell.y, between.y);
        value = between.z;
        // Baked distances are seldom exact.
        clearance = max(to_box, 0.8 * value - finest_cell(solid)) - radius;
    }

    if (to_box > 0.0 && value > 0.0) {
        float aslant = length(vec2(value, length(beyond)));
        gradient = (gradient * value + beyond) / aslant;
        value = aslant;
    } else if (to_box > value) {
        gradient = sign(p) * vec3(equal(gaps, vec3(to_box)));
        value = to_box;
    }
    gradient.y += 1e-12;
    float slope = length(gradient);
    return Probe((value - radius) / max(slope, 0.25), gradient / slope, clearance);
}

// In the effect's space.
Probe probe_at(FieldSolid solid, vec3 p) {
    Probe found = probe(solid, within_field(solid.field, p));
    return Probe(found.distance, rotate(solid.field.rotation, found.normal), found.clearance);
}

// The share of a path that is half a cell long, or that reaches the next plane of samples if that is
// less. Ridges and thin walls peak on those planes.
float stride_within_cell(FieldSolid solid, vec3 p, vec3 path) {
    vec3 cells = path / solid.field.cell;
    cells.y = has_heights(solid) ? 0.0 : cells.y;
    vec3 ahead = 1.01 - fract(grid_place(solid.field, p) * sign(cells) + 0.01);
    vec3 shares = min(ahead, 0.5) / max(abs(cells), 1e-9);
    return min(min(shares.x, shares.y), shares.z);
}

// What this step's sweeps have left of PROBES.
uint probes_left;

// Marches from `p` to `p + path`. Returns the share of the path at which it meets the solid, or 2;
// and there, the normal and how deep it is. If the probes run out, it returns how far it is known to
// be clear, and no normal.
//
// A field is not convex, so a path that `touches` it can meet it again. That path may first sink a
// fifth of a cell, or every hollow would take all of a step's sweeps.
float march(FieldSolid solid, vec3 p, vec3 path, bool touches, out vec3 normal, out float depth) {
    p = within_field(solid.field, p);
    path = unrotate(solid.field.rotation, path);
    float span = max(length(path), 1e-15);
    float level = touches ? -0.2 * finest_cell(solid) - solid.tolerance : -solid.tolerance;
    float clear = 0.0;
    float blocked = 2.0;
    float time = 0.0;
    normal = vec3(0.0);
    depth = 0.0;
    [[dont_unroll]] for (; probes_left > 0; probes_left--) {
        Probe here = probe(solid, p + path * time);
        if (time == 0.0 && !touches && here.distance > level) {
            level = min(here.distance, 0.0) - 0.01 * solid.tolerance;
        }
        float gap = here.distance - level;
        clear = gap < 0.0 ? clear : time;
        blocked = gap < 0.0 ? time : blocked;
        if (blocked > 1.0) {
            if (time + here.clearance / span >= 1.0 || time == 1.0) {
                return 2.0;
            }
            time = min(time + max(here.clearance / span, stride_within_cell(solid, p + path * time, path)), 1.0);
        } else if (min(abs(gap), (blocked - clear) * span) < 0.25 * solid.tolerance || blocked - clear < 1e-6) {
            normal = rotate(solid.field.rotation, here.normal);
            depth = max(-here.distance, 0.0);
            return time;
        } else {
            // Newton's method, kept within the bracket.
            float guess = time - gap / min(dot(here.normal, path), -1e-15);
            time = guess > clear && guess < blocked && probes_left % 4 != 0 ? guess : 0.5 * (clear + blocked);
        }
    }
    return clear;
}

#endif
