// The structs that Rust writes or reads. A test holds src/layout/ to their offsets.
#ifndef TYPES_GLSL
#define TYPES_GLSL

#include "constants.glsl"

// How an emitter draws trails, a ribbon or beams.
struct Strip {
    vec3 to; // from here to `segments`, of a beam
    float spread;
    float noise;
    float roughness;
    float shapes_per_step;
    uint segments;
    float duration; // from here to `knots`, of a trail; in steps
    uint interval;
    uint knots;
    float tiles_per_metre; // 0 to stretch the texture
    uint width_curve;
    uint color_curve;
    uint flags;
};

// An emitter's description. A vec2 named for one quantity is its range; angles are in radians.
struct Emitter {
    Strip strip;
    vec4 color_min;
    vec4 color_max;
    vec4 shape_rotation; // a quaternion
    vec3 shape_size;
    uint shape;
    vec3 shape_offset;
    uint flags;
    vec3 velocity_min;
    float stretch;
    vec3 velocity_max;
    float near_fade; // negative to follow the size
    vec3 gravity;
    float cap;
    vec3 wind;
    float frame_rate; // negative to play once over the lifetime
    uvec2 lights; // its effect's: the first row in `tables`, and the count
    uint emission_curve;
    uint mean_shapes; // their first row; see illuminate.glsl
    vec2 lifetime; // in steps
    vec2 speed;
    vec2 outward_speed;
    vec2 inherit_velocity;
    vec2 drag;
    vec2 bounce;
    vec2 friction;
    vec2 intensity;
    vec2 roll;
    vec2 spin;
    vec2 size_min;
    vec2 size_max;
    vec2 pivot;
    // The first row in `tables` and the count of each list.
    uvec2 points;
    uvec2 forces;
    uvec2 colliders;
    uint body; // its first row; see body.glsl
    uint parameters; // their first row
    uint code; // the id of its module
    uint frames;
    uint columns;
    uint color_curve;
    uint size_curve;
    uint texturing; // its first row, from that of the parameters
    uint force_curve;
    uint spin_curve;
    uint trigger;
    uint births_in_sweep; // 0 with no sweep
    float shape_scale; // its instance's scale included
    float births_per_step;
    float scale; // its instance's, which all else but the shape includes
    uint fields; // the first row of its effect's samples
};

// A grid of samples in a box. Each stands for `gain` times itself, plus `bias`.
struct Field {
    vec4 rotation;
    vec3 centre;
    float gain;
    vec3 cell; // its edges; those of a height field reach as high as its highest sample
    float bias;
    uvec3 samples;
    uint first_row; // of an effect's own
};

// Consecutive slots of one emitter, shared among consecutive workgroups. Every job starts with one.
struct Span {
    uint first_group;
    uint slot;
    uint count;
    uint emitter;
};

// Births at equal intervals within one step, along a cubic in the steps since the first of them.
struct EmitJob {
    Span span;
    vec4 rotation; // from the emitter's axes to the slots'
    vec4 rotation_change; // its change in a step
    vec3 place;
    uint seed;
    vec3 linear;
    uint first_birth;
    vec3 quadratic;
    float first_time; // as a share of the step
    vec3 cubic;
    float interval;
    float wait; // steps of this round before that step
    uint run_offset; // births of the run that came before this span
    uint to_extras;
    uint vertices; // the slot of the host's VertexLayout, or ABSENT
    uint strand; // of a ribbon
};

// How a rigid body moves through the slots' space in a step: a rotation about the origin, then a shift.
struct Displacement {
    vec4 rotation;
    vec3 shift;
};

// How a family's slots lie among all else, at the end of a round.
struct Setting {
    vec4 effect_rotation; // from the effect's axes to the slots'
    vec4 world_rotation; // from the slots' axes to the world's
    Displacement solids; // the effect's forces and colliders
    Displacement scene;
    vec3 effect_origin;
    uint steps;
    vec3 from_eye; // the slots' origin, from the eye of the view that lends its depth, or else a host's field
    uint clock; // the number of the round's first step
};

struct StepJob {
    Span span;
    Setting setting;
    vec3 shift; // how far the slots' origin has just moved
    uint who;
    uint to_departure; // slots from each particle to its departure; 0 if it keeps none
    uint to_extras; // from either of those to its extras, likewise
    uvec2 to_history; // from each particle to its first slot of knots, and from each of those to the next
};

// The step of an emitter that has events.
struct ReportingJob {
    StepJob step;
    uint reporter; // what the CPU knows it by
    uint kinds; // those that it reports in this step
};

// A collision or a death, in the slots' space.
struct EventRecord {
    vec3 position;
    uint reporter;
    vec3 velocity;
    float ago; // steps before the end of this one
    vec3 normal;
    uint tag;
};

// A sub-emitter's slots: so many for each of the parent's.
struct SpawnJob {
    Span span;
    Setting setting;
    uint parent_slot;
    uint parent_emitter;
    uint to_departure; // the parent's
    uint to_extras;
    uint children_each;
    uint first_fresh; // slots from here on belong to a family born in this step
    uint seed;
    uint to_own_extras;
};

// Where a host's vertices are among the states. The stride and the attributes' offsets are in words.
struct VertexLayout {
    uint first_vertex;
    uint first_index;
    uint first_node;
    uint vertices;
    uint triangles;
    uint levels;
    uint index_bits; // 0 with no indices
    uint stride;
    uint position;
    uint normal; // or ABSENT
    uint color;
};

// One level of nodes in a tree of areas.
struct AreaJob {
    Span span;
    VertexLayout mesh;
    uint below; // the slot of the first node of the next level, or ABSENT above the triangles
    uint children; // nodes or triangles
};

// Some bits for each of the slots that lie from `start` in a ring of `wrap`, which begins at `slot`.
struct Bitmap {
    uint slot;
    uint start;
    uint wrap;
    uint first_word;
    uint words;
};

// A bitmap to fill: of parents' hits if they have departures, or else of a bank's vacant slots.
struct CensusJob {
    Span span;
    uvec2 gates; // the first and their count
    Bitmap bitmap;
    uint slots;
    uint to_departure;
    uint to_extras;
    uint first_fresh;
    float hold; // steps after a death for which descendants may need the slot
};

// The births of one tick under a stated capacity.
struct Gate {
    float time; // as a share of the step
    uint asked;
    int change; // in the number alive, since the gate before or else from none
    uint first; // how many earlier gates admitted
    uint admitted;
};

struct AdmitJob {
    Span span;
    uvec2 gates;
    Bitmap vacant;
    uint capacity;
};

struct BankedEmitJob {
    EmitJob births;
    Bitmap vacant;
    uint gate;
};

// Here `children_each` is the births at each hit.
struct BankedSpawnJob {
    SpawnJob births;
    Bitmap vacant;
    Bitmap hits;
};

// The births and the events that the GPU has counted in an update.
struct Ledger {
    uint born;
    uint dropped_low;
    uint dropped_high;
    uint events[EVENT_TIERS];
};

struct ViewJob {
    Span span;
    vec4 world_rotation; // from the slots' axes to the world's
    vec4 effect_rotation; // from the effect's axes to the world's
    vec4 facing; // from the emitter's
    vec4 tint; // the instance's
    vec3 from_eye; // the slots' origin
    float lag; // steps by which the simulation is ahead of the frame
    vec3 effect_from_eye;
    uint to_extras;
    vec3 upright;
    uint mode;
    vec3 normal;
    float twist;
    vec3 texture_tint; // the colour of a mask
    uint first_cell;
    uvec2 ring; // the first of its emitter's slots, and how many they are; a ribbon's span may wrap
    uvec2 to_history;
    uint to_maps[MAP_WORDS]; // cells from there to each map's first; see maps.glsl
    uint clock; // the instance's at this frame, in ticks
    uint first_record;
    uint parts; // quads or segments for each particle
    uint fed; // whether the slots hold a host's particles
    uint coasts; // whether they have yet to take this frame's step
    uint stride; // slots from one particle to the next; above 1 for a sample
    float growth; // of each quad's edges, where it stands for those that thinning leaves out
    // In the batch's pool: the elements of each record, and where this job's quads keep what does
    // not fit there, or 0. Those are their stamps if they are rare, and their details.
    uint elements;
    uint first_rare;
    uint first_detail;
    uint features; // its material's
    uint traits;
};

// Some of the particles that one mesh is drawn for. Its jobs differ only in the first field and the last.
struct MeshJob {
    ViewJob view;
    uint phase;
    uint groups; // the workgroups that have particles
    uint first_count;
    uint first_draw;
    uint parts; // of the mesh
    uint first_motion; // this job's own, in the pool
};

// Opaque particles whose motion vectors are wanted. See motion.glsl for a place on the screen.
struct MotionJob {
    ViewJob view;
    mat4 to_screen; // with no jitter
    mat4 to_last_screen; // for a point that stays where it is among the slots
    vec2 jitter; // in viewports
    float seconds; // of the instance's, since the view's last frame
    uint frame;
    uint first_trace; // of its emitter's slots
    uint last_first; // the same in the last frame
    uint last_count;
    uint first_motion; // in the pool
    uint stride; // elements from one to the next
};

// One surface of a mesh, in one draw.
struct MeshPart {
    uvec4 lent_offsets; // of the host's position, normal, UV and colour, in floats
    vec3 tint;
    uint cell;
    uvec2 wrap;
    float cutoff;
    float hardness;
    uint first_vertex; // its row of the geometry
    uint vertex_stride; // in rows, or in the host's floats
    uint copies; // of the surface in one instance
    uint vertex_bits; // of an index
    uint first_record;
    uint elements; // of each record
};

// A camera. World positions are relative to its eye; in view space it looks along -Z.
struct View {
    mat4 view;
    mat4 inverse_view;
    mat4 projection;
    mat4 view_projection;
    mat4 to_pixels; // view space to homogeneous framebuffer coordinates
    mat4 from_pixels; // always of the host's own pixels
    vec4 bounds; // the viewport's least and greatest corners
    vec4 host_bounds; // the same in the host's pixels, where the two differ
    vec3 eye_coarse; // with `eye_fine`, its place in the world
    uint first_light; // the host's, in `tables`
    vec3 eye_fine;
    uint lights;
    vec2 pixel; // one pixel, in normalised device coordinates
    float near;
    float far;
    float perspective; // 1, or 0 for an orthographic camera
    float handedness; // -1 turns quads over, for a left-handed world
    float margin; // pixels by which polygons exceed what they draw, for multisampling
    float spread; // 1, or 0 to collapse every polygon
    uint stride; // pixels in a row of the light buffer or the accumulator
    uint light_pixels; // in one copy of the light buffer
    float light_scale; // its units in a light of 1
    uint zero; // which no compiler can know it to be
};

// What a batch held, for the CPU to read some frames later.
struct Survey {
    uint alive;
    uint visible;
    uint unborn;
    uint quads; // on screen
    uint points; // those of them that are points
    float area; // of all their boxes, in pixels
    float opacity; // the same, with each weighted by its alpha
    float pixels; // in the one box around them all
    uint entries; // that tiles of the best size would have needed
};

// The light that some particles give off. The moments are of their places, weighted by its channels' sum.
struct Reading {
    vec3 light; // on a white matt surface, times the square of its distance
    float second_moment;
    vec3 first_moment;
};

struct Draw {
    uint words[5];
};

// Not a vector, since Metal has no atomics on a vector's element.
struct Dispatch {
    uint x;
    uint y;
    uint z;
};

// What the GPU finds out about a batch, and the draws that it plans from that.
struct Control {
    // The least pixel and one past the greatest, from the view's corner.
    ivec4 listed; // of the sprites in the tiles' lists
    ivec4 boxes[2]; // of what is composited FROM_LIGHT and FROM_ACCUMULATOR
    Survey survey;
    uint carried; // whether the carry buffer holds anything
    float brightest; // the most light that a listed sprite can put on a pixel
    Dispatch wipe;
    Draw draws[DRAWS];
};

// How sprites are shared out among lists: one for each slab of depth in each tile.
struct Bins {
    ivec2 first_tile;
    uint columns;
    uint tiles;
    uint shift; // a tile is 2^shift pixels across
    uint slabs;
    uint shares; // of the workgroups that bin
    uint slab_pitch; // in the table, from one of a tile's lists to the next
    uint first_key;
    float slabs_per_key;
    float keys_per_sprite;
    uint first_sprite; // the small ones lie from here
    uint end_sprite; // to here
    uint thread_items; // sprites or entries for each thread
    uint large; // how many the others are
    uint entries; // in all lists
    uint longest; // list
    uint batch; // the most entries that one thread draws in one dispatch
    uint zero; // which no compiler can know it to be
    Dispatch each_sprite;
    Dispatch each_tile;
    Dispatch merges[(MERGES + 1) / 2]; // for the first merge, the next two, and the last two
    Dispatch walks[2]; // for the first batch of each tile's entries, and for any more
};

#endif
