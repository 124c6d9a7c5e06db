// A thread's place in its subgroup, its workgroup and its dispatch.
//
// Nothing assumes a subgroup's width, nor trusts gl_SubgroupSize: a driver may choose a narrower
// one for each pipeline, and a small workgroup leaves a wide one partly empty.
#ifndef GROUP_GLSL
#define GROUP_GLSL
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require

#include "types.glsl"
#include "variant.glsl"

layout(local_size_x_id = ID_GROUP_SIZE) in;

// Workgroups come in rows, since a device limits how many lie along one axis.
uint group_number() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

// The columns and rows in which a workgroup's threads cover a picture: a square, or two side by side.
uvec2 group_shape() {
    uint rows = 1 << findMSB(gl_WorkGroupSize.x) / 2;
    return uvec2(gl_WorkGroupSize.x / rows, rows);
}

// Rows of at least `groups` workgroups in all.
Dispatch rows_of(uint groups) {
    uint rows = max(ceil_div(groups, 65535), 1);
    return Dispatch(ceil_div(groups, rows), rows, 1);
}

// The lanes that reach this call together, and how many of them come before this one.
uint lane_count() {
    return subgroupBallotBitCount(subgroupBallot(true));
}

uint lane_number() {
    return subgroupBallotExclusiveBitCount(subgroupBallot(true));
}

#endif
