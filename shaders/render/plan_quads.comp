#version 460
// Turns a batch's totals into the arguments of its indirect draws.

#define CONTROL_ACCESS
#include "control.glsl"
#include "survey.glsl"

layout(push_constant) uniform Drawing {
    uint records;
    uint is_sorted; // the sort leaves out the blanks
    uint has_triangles; // whether points alone may be drawn as one triangle each
} drawing;

void set_draw(uint draw, uint count, uint instances, uint vertex_offset) {
    control.draws[draw].words = uint[](count, instances, 0, vertex_offset, 0);
}

void plan_quads(uint quads) {
    uint whole = quads / QUADS_PER_INSTANCE;
    if (EXPANSION == EXPAND_INSTANCED) {
        set_draw(DRAW_QUADS, 6, quads, 0);
    } else if (EXPANSION == EXPAND_SIX_VERTEX) {
        set_draw(DRAW_QUADS, 6 * quads, 1, 0);
    } else if (EXPANSION == EXPAND_MESH) {
        Dispatch meshes = rows_of(ceil_div(quads, QUADS_PER_MESH));
        control.draws[DRAW_QUADS].words = uint[](meshes.x, meshes.y, 1, quads, 0);
    } else {
        set_draw(DRAW_QUADS, 6 * QUADS_PER_INSTANCE, whole, 0);
        set_draw(DRAW_QUADS + 1, 6 * (quads % QUADS_PER_INSTANCE), 1, 4 * whole * QUADS_PER_INSTANCE);
    }
}

void main() {
    fold_totals();
    if (gl_LocalInvocationID.x == 0) {
        Survey seen = survey();
        control.survey = seen;
        uint drawn = drawing.is_sorted != 0 || seen.quads == 0 ? seen.quads : drawing.records;
        bool triangles = drawing.has_triangles != 0 && seen.points == seen.quads;
        set_draw(DRAW_TRIANGLES, triangles ? 3 * drawn : 0, 1, 0);
        plan_quads(triangles ? 0 : drawn);
    }
}
