#version 460
// Replaces each count in a row by the sum of those before it, and writes the row's total.
// One workgroup takes a row, so none waits for another, which would hang some devices.

#include "counts.glsl"
#include "prefix.glsl"

layout(push_constant) uniform Row { uint columns; };

void main() {
    uint row = gl_WorkGroupID.x * columns;
    uint rank = thread_rank();
    uint so_far = 0;
    for (uint first = 0; first < columns; first += gl_WorkGroupSize.x) {
        uint column = first + rank;
        uint total;
        uint before = sum_before(column < columns ? load_count(row + column) : 0, total);
        if (column < columns) {
            store_count(row + column, so_far + before);
        }
        so_far += total;
    }
    if (rank == 0) {
        store_count(gl_NumWorkGroups.x * columns + gl_WorkGroupID.x, so_far);
    }
}
