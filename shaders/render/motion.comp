#version 460
// Compares where each opaque particle is on the screen with the trace that it left in the last frame.
//
// Since that is remembered and not worked out backwards, it is right whatever has moved it.

#include "appearance.glsl"
#include "motion.glsl"
#include "records.glsl"
#include "view.glsl"
#define JOB MotionJob
#define SPAN view.span
#include "jobs.glsl"

layout(set = 1, binding = BIND_TRACES, std430) writeonly buffer Traces { uvec4 traces[]; };
layout(set = 1, binding = BIND_LAST_TRACES) uniform usamplerBuffer last_traces;

// From a quad's or a mesh's own axes to the world's, from the eye.
mat4x3 body_of(Appearance seen, uint part, Emitter emitter, View view) {
    if (has(MESH)) {
        Form form = seen.form;
        return mat4x3(
            rotate(form.turn, vec3(form.size.x, 0.0, 0.0)), rotate(form.turn, vec3(0.0, form.size.y, 0.0)),
            rotate(form.turn, vec3(0.0, 0.0, form.size.z)), mesh_centre(seen, emitter));
    }
    Quad quad = orient(part_of(seen.pose, part, emitter), emitter.pivot, view);
    return mat3(view.inverse_view) * mat4x3(quad.right, quad.up, vec3(0.0), quad.centre);
}

// A trace: the rows of the matrix from a body's axes to the screen.
mat3x4 trace_of(mat4x3 body, mat4 to_screen) {
    mat4 rows = transpose(to_screen * mat4(body));
    return mat3x4(rows[0], rows[1], rows[3]);
}

// The last two bits of each number in a trace say whose it is, and of which frame.
uvec4 tag_of(uint seed, uint frame, uint row) {
    return uvec4(hash(seed ^ frame << 22) >> 8 * row) >> uvec4(0, 2, 4, 6) & 3;
}

void main() {
    uint first, end;
    MotionJob whole = find_job(first, end);
    ViewJob job = whole.view;
    narrow_to(job);
    Emitter emitter = emitters[job.span.emitter];
    Air air = air_of(emitter, job.world_rotation);
    View view = the_view;
    uint parts = part_count(job);

    for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
        Appearance seen = appearance(i, job, emitter, air, view);
        for (uint part = 0; part < (seen.life == ALIVE ? parts : 0); part++) {
            uint index = (job.span.slot + i * job.stride - job.ring.x) * parts + part;
            mat4x3 body = body_of(seen, part, emitter, view);
            mat3x4 now = trace_of(body, whole.to_screen);
            mat3x4 last;
            bool is_known = index < whole.last_count;
            [[unroll]] for (uint row = 0; row < TRACE_TEXELS; row++) {
                uvec4 bits = floatBitsToUint(now[row]) & ~3u;
                traces[(whole.first_trace + index) * TRACE_TEXELS + row] = bits | tag_of(seen.seed, whole.frame, row);
                uvec4 kept = texelFetch(last_traces, is_known ? int((whole.last_first + index) * TRACE_TEXELS + row) : 0);
                is_known = is_known && (kept & 3) == tag_of(seen.seed, whole.frame - 1, row);
                now[row] = uintBitsToFloat(bits);
                last[row] = uintBitsToFloat(kept & ~3u);
            }
            if (!is_known) {
                // A newborn moves as its neighbours do: as if it had been flying all along.
                body[3] -= seen.velocity * whole.seconds;
                last = trace_of(body, whole.to_last_screen);
            }
            mat3x4 change = last - now;
            // A fragment knows only its jittered place. This makes up for that in `motion_vector`.
            change[0] += whole.jitter.x * change[2];
            change[1] += whole.jitter.y * change[2];
            store_record(whole.first_motion + (i * parts + part) * whole.stride, pack_motion(transpose(change)));
        }
    }
}
