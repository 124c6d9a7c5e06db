// Places of birth on a host's vertices, which each update copies into slots of the states.
//
// areas.comp sums their triangles' areas in a tree, whose levels lie from the root down. A node is
// one slot, with the running sums of its eight children. A birth then finds its triangle by area in
// one fetch for each level, however the mesh has been stretched.
#ifndef VERTICES_GLSL
#define VERTICES_GLSL

#include "particle.glsl"
#include "sites.glsl"

VertexLayout load_layout(uint slot) {
    Element first = load_state(slot);
    uvec4 last = load_state(slot + 1).head;
    return VertexLayout(
        first.head.x, first.head.y, first.head.z, first.head.w,
        first.tail.x, first.tail.y, first.tail.z, first.tail.w, last.x, last.y, last.z);
}

uint load_word(uint slot, uint word) {
    uint index = slot + word / 8;
    uvec4 words = uvec4(0);
#define LOAD_WORDS(chunk) \
    if (in_chunk(index, chunk)) { \
        words = texelFetch(state_texels[chunk], int(within_chunk(index) * 2 + word / 4 % 2)); \
    }
    EACH_CHUNK(LOAD_WORDS)
    return words[word % 4];
}

vec3 load_vector(VertexLayout mesh, uint vertex, uint offset) {
    uint word = vertex * mesh.stride + offset;
    uvec3 words = uvec3(load_word(mesh.first_vertex, word), load_word(mesh.first_vertex, word + 1), load_word(mesh.first_vertex, word + 2));
    return uintBitsToFloat(words);
}

// An index past the end stands for the last vertex.
uint vertex_at(VertexLayout mesh, uint corner) {
    uint vertex = corner;
    if (mesh.index_bits != 0) {
        uint in_word = 32 / mesh.index_bits;
        uint word = load_word(mesh.first_index, corner / in_word);
        vertex = bitfieldExtract(word, int(corner % in_word * mesh.index_bits), int(mesh.index_bits));
    }
    return min(vertex, mesh.vertices - 1);
}

Site host_vertex(VertexLayout mesh, uint vertex) {
    vec3 normal = mesh.normal != ABSENT ? load_vector(mesh, vertex, mesh.normal) : vec3(0.0);
    vec3 color = mesh.color != ABSENT ? load_vector(mesh, vertex, mesh.color) : vec3(1.0);
    return Site(load_vector(mesh, vertex, mesh.position), normal, color, vec2(0.0));
}

// Each level draws afresh, so that no precision is lost on the way down.
uint triangle_by_area(VertexLayout mesh, uint seed) {
    uint level = mesh.first_node;
    uint choice = 0;
    for (uint below = mesh.levels; below > 0; below--) {
        Element node = load_state(level + choice);
        vec4 low = uintBitsToFloat(node.head);
        vec4 high = uintBitsToFloat(node.tail);
        vec4 draw = vec4(random(seed, 14 + below) * high.w);
        uvec4 passed = uvec4(lessThanEqual(low, draw)) + uvec4(lessThanEqual(high, draw));
        // With no area at all, every child is passed, and the first is taken.
        choice = 8 * choice + (passed.x + passed.y + passed.z + passed.w) % 8;
        level += (mesh.triangles - 1 >> 3 * below) + 1;
    }
    return choice;
}

// Takes streams 1, 2, and 15 on. `slot` is that of the layout.
Site host_site(uint slot, uint seed, uint birth) {
    if (slot == ABSENT) {
        return Site(vec3(0.0), vec3(0.0), vec3(1.0), vec2(0.0));
    }
    VertexLayout mesh = load_layout(slot);
    if (mesh.triangles == 0) {
        return host_vertex(mesh, birth % mesh.vertices);
    }
    uint first = 3 * triangle_by_area(mesh, seed);
    Site a = host_vertex(mesh, vertex_at(mesh, first));
    Site b = host_vertex(mesh, vertex_at(mesh, first + 1));
    Site c = host_vertex(mesh, vertex_at(mesh, first + 2));
    Site site = site_between(a, b, c, vec2(random(seed, 1), random(seed, 2)));
    if (mesh.normal == ABSENT) {
        site.normal = cross(normalize(b.position - a.position), normalize(c.position - a.position));
    }
    return site;
}

#endif
