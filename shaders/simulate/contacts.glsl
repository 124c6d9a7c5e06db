// The surfaces that a particle is touching, and the motion that they leave it.
#ifndef CONTACTS_GLSL
#define CONTACTS_GLSL

#include "variant.glsl"

// Three make a corner. A place that is not in use holds zeros.
struct Contacts {
    mat3 normals;
    uvec3 colliders; // a bit for each; surfaces that are flush share a contact
};

const Contacts NO_CONTACTS = Contacts(mat3(0.0), uvec3(0));

// Solids other than fields are convex, so a path along or away from these cannot meet them again.
uint touched_colliders(Contacts contacts) {
    return contacts.colliders.x | contacts.colliders.y | contacts.colliders.z;
}

// Whether a surface carries on from one that is touched, to within 2.5 degrees.
bool continues(Contacts contacts, vec3 normal) {
    return any(greaterThan(normal * contacts.normals, vec3(0.999)));
}

// With no place free, the last is given up.
void touch(inout Contacts contacts, vec3 normal, uint collider) {
    bvec3 is_flush;
    [[unroll]] for (int i = 0; i < 3; i++) {
        is_flush[i] = distance(contacts.normals[i], normal) < 1e-6;
    }
    bvec3 fits = any(is_flush) ? is_flush : equal(contacts.colliders, uvec3(0));
    int place = fits.x ? 0 : fits.y ? 1 : 2;
    [[unroll]] for (int i = 0; i < 3; i++) {
        if (i == place) {
            contacts.normals[i] = normal;
            contacts.colliders[i] = collider | (is_flush[i] ? contacts.colliders[i] : 0);
        }
    }
}

Contacts without(Contacts contacts, bvec3 ended) {
    [[unroll]] for (int i = 0; i < 3; i++) {
        contacts.normals[i] *= float(!ended[i]);
    }
    return Contacts(contacts.normals, contacts.colliders * uvec3(not(ended)));
}

// The nearest vector to `v` that enters none of the surfaces. That is `v` itself, or else the
// longest of its projections onto a surface or a crease that does not.
vec3 clip(vec3 v, Contacts contacts) {
    vec3 rounding = vec3(-1e-6 * length(v));
    vec3 best = vec3(0.0);
    [[unroll]] for (int i = 0; i < 6; i++) {
        vec3 normal = contacts.normals[i % 3];
        vec3 crease = cross(normal, contacts.normals[(i + 1) % 3]);
        vec3 projection = i < 3 ? v - normal * dot(v, normal) : crease * (dot(v, crease) / max(dot(crease, crease), 1e-12));
        bool is_free = all(greaterThanEqual(projection * contacts.normals, rounding));
        best = is_free && dot(projection, projection) > dot(best, best) ? projection : best;
    }
    return all(greaterThanEqual(v * contacts.normals, vec3(0.0))) ? v : best;
}

#endif
