// Motes, a GPU particle system for Vulkan. docs/c.md is the guide, and docs/embedding.md has the
// contract on barriers, layouts and lifetimes. This file is generated from capi/src.
//
// - A call that fails returns an error's code and zeroes its output. `motes_error_message` says why.
// - A field that is left 0 takes its default. A pointer may be null only where that is said.
// - Text is UTF-8. Nothing that a pointer leads to is kept after the call, unless that is said.
// - Motes checks its own handles, so a stale one is an error. It cannot check Vulkan's.
// - Any thread may make any call. Calls on one system take turns, but for those that load.
// - Units are metres, seconds and degrees. Colours are linear, with straight alpha.

#ifndef MOTES_H
#define MOTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

// Changes whenever a program that was compiled with an older header must be compiled again.
#define MOTES_ABI_VERSION 1

// Stands for every index, where a function says that it takes this.
#define MOTES_ALL_EMITTERS 4294967295

// How a call ended.
typedef enum {
    // It did what was asked.
    MOTES_OK = 0,
    // An argument makes no sense, or a call came out of order.
    MOTES_ERROR_INVALID,
    // A handle names something that has been removed.
    MOTES_ERROR_STALE,
    // An effect, a parameter's value or a light is not valid, or a file cannot be read.
    MOTES_ERROR_EFFECT,
    // The device, or this build of Motes, cannot do what was asked.
    MOTES_ERROR_UNSUPPORTED,
    // The particles would not fit.
    MOTES_ERROR_TOO_MANY_PARTICLES,
    // The allocator or the driver has no more memory.
    MOTES_ERROR_OUT_OF_MEMORY,
    // The driver reset the device, or it was unplugged.
    MOTES_ERROR_DEVICE_LOST,
    // Any other failure of a Vulkan call.
    MOTES_ERROR_VULKAN,
    // A bug in Motes. Do not submit the frame that was being recorded, and destroy the system.
    MOTES_ERROR_INTERNAL,
} MotesResult;

// What Motes writes to a colour attachment. Blended particles write only the colour and the
// reactive mask.
typedef enum {
    // Nothing. The format may be any.
    MOTES_OUTPUT_UNTOUCHED = 0,
    // The finished colour, with its light and its fog.
    MOTES_OUTPUT_COLOR,
    // In RGB, the colour before any light or fog.
    MOTES_OUTPUT_ALBEDO,
    // In RGB, the light that the surface gives. An unlit particle is all emission.
    MOTES_OUTPUT_EMISSION,
    // In RGB, the normal along the world's axes. In a format with no sign, that times 0.5 plus 0.5.
    MOTES_OUTPUT_NORMAL,
    // The same in RG, by the octahedral map about +Z.
    MOTES_OUTPUT_OCTAHEDRAL_NORMAL,
    // In RG with a sign, how far right and down the point was in the last frame, in viewports.
    MOTES_OUTPUT_MOTION,
    // In R, how little TAA or an upscaler should trust its history.
    MOTES_OUTPUT_REACTIVE,
    // The fill alone, such as a roughness.
    MOTES_OUTPUT_FILL,
} MotesOutput;

// What the shaders write into a colour attachment.
typedef enum {
    // sRGB into an 8-bit UNORM format, and linear light into any other.
    MOTES_ENCODING_AUTO = 0,
    // Linear light.
    MOTES_ENCODING_LINEAR,
    // sRGB, for a UNORM attachment that is shown as it is.
    MOTES_ENCODING_SRGB,
} MotesEncoding;

// What turns quads into pixels. Both draw the same picture.
typedef enum {
    // Whichever has been timed as the faster, on this device and for what is on screen.
    MOTES_RASTER_AUTO = 0,
    // An indirect draw.
    MOTES_RASTER_QUADS,
    // Compute shaders.
    MOTES_RASTER_COMPUTE,
} MotesRaster;

// Where the quad path works out each quad's orientation.
typedef enum {
    // Once, in a compute pass.
    MOTES_BASIS_COMPUTE = 0,
    // For each vertex.
    MOTES_BASIS_VERTEX,
} MotesBasis;

// How the quad path makes polygons.
typedef enum {
    // Indexed, and trimmed to what the texture covers.
    MOTES_EXPANSION_TRIMMED = 0,
    // One instance of four vertices for each quad.
    MOTES_EXPANSION_INSTANCED,
    // Six vertices for each quad.
    MOTES_EXPANSION_SIX_VERTEX,
    // A static index buffer.
    MOTES_EXPANSION_INDEXED,
    // A mesh shader, which needs that feature.
    MOTES_EXPANSION_MESH,
} MotesExpansion;

// How quads turn toward the viewer. docs/billboards.md compares them.
typedef enum {
    // As each emitter says.
    MOTES_BILLBOARD_OWN = 0,
    // Parallel to the screen, with the axes read out of the view matrix.
    MOTES_BILLBOARD_VIEW_PLANE,
    // The same, with the corners offset in view space.
    MOTES_BILLBOARD_VIEW_SPACE,
    // The same, with the inverse rotation from the CPU.
    MOTES_BILLBOARD_VIEW_UNIFORM,
    // The same, by two shortest-arc turns.
    MOTES_BILLBOARD_SCREEN_ALIGNED,
    // The same, but upright in the world.
    MOTES_BILLBOARD_WORLD_ALIGNED,
    // Toward the eye itself.
    MOTES_BILLBOARD_SPHERICAL,
    // About the emitter's `axis` alone.
    MOTES_BILLBOARD_AXIAL,
    // Two fixed quads at right angles.
    MOTES_BILLBOARD_CROSS,
    // About the particle's velocity.
    MOTES_BILLBOARD_VELOCITY,
    // Along the emitter's `normal`.
    MOTES_BILLBOARD_FIXED,
} MotesBillboard;

// What a view shows.
typedef enum {
    // The particles.
    MOTES_SHADING_NORMAL = 0,
    // Each fragment adds 1 to red, green and blue.
    MOTES_SHADING_OVERDRAW,
    // The edges of the quads.
    MOTES_SHADING_OUTLINE,
    // Nothing, in the time of the vertex stage alone.
    MOTES_SHADING_COLLAPSED,
    // The offsets of particles that distort, into four float channels that were cleared to 0.
    MOTES_SHADING_DISTORTION,
} MotesShading;

// Where a light comes from.
typedef enum {
    // From all sides alike.
    MOTES_LIGHT_KIND_AMBIENT = 0,
    // From far away, as the sun's does.
    MOTES_LIGHT_KIND_DIRECTIONAL,
    // From a lamp that shines every way.
    MOTES_LIGHT_KIND_POINT,
} MotesLightKind;

// What can happen to a particle. Each is a bit.
typedef enum {
    // The start of a contact with a collider. Resting and sliding are none.
    MOTES_EVENT_COLLISION = 1,
    // The end of a life: by age, by a collision, or by the effect's own code.
    MOTES_EVENT_DEATH = 2,
} MotesEventKind;

// A place for a texture in a description.
typedef enum {
    // An emitter's `texture`.
    MOTES_SLOT_TEXTURE = 0,
    // An emitter's `second_texture`.
    MOTES_SLOT_SECOND_TEXTURE,
    // The background's `image`. The emitter's index is not used.
    MOTES_SLOT_BACKGROUND,
    // The foreground's `image`, likewise.
    MOTES_SLOT_FOREGROUND,
} MotesSlot;

// What a field holds.
typedef enum {
    // In red, the distance to a solid, which is negative inside it.
    MOTES_FIELD_KIND_DISTANCE = 0,
    // In red, the height of the ground above the box's centre, as a share of the box's.
    MOTES_FIELD_KIND_HEIGHT,
    // An acceleration, along the box's axes.
    MOTES_FIELD_KIND_VECTOR,
} MotesFieldKind;

// What Motes can use, but works without. Set only what you have enabled.
typedef struct {
    // `shaderInt64` and `shaderBufferInt64Atomics`, which make additive particles faster.
    bool int64_atomics;
    // `meshShader` of `VK_EXT_mesh_shader`, for `MOTES_EXPANSION_MESH`.
    bool mesh_shader;
    // `textureCompressionBC`, with which compressed files stay compressed.
    bool texture_compression_bc;
    // `independentBlend`, for a target with several colour attachments.
    bool independent_blend;
    // The instance extension `VK_EXT_debug_utils`, to name objects and label passes.
    bool debug_utils;
} MotesFeatures;

// A buffer or an image that needs memory.
typedef struct {
    // What it is for. It lasts until the callback returns.
    const char *name;
    // Null if it is an image.
    VkBuffer buffer;
    // Null if it is a buffer. Its tiling is optimal.
    VkImage image;
    // As the device gave them.
    VkMemoryRequirements requirements;
    // If these include `HOST_VISIBLE`, the memory stays mapped until it is freed.
    VkMemoryPropertyFlags required_flags;
    // What would make it faster.
    VkMemoryPropertyFlags preferred_flags;
} MotesMemoryRequest;

// The memory that you have bound to one.
typedef struct {
    // Whatever you know it by, such as a `VmaAllocation`.
    void *handle;
    // Where the resource's first byte is mapped, if that was required.
    void *mapped;
} MotesAllocation;

// Your own allocator. With neither function, Motes allocates blocks from the device by itself.
//
// They are called during calls to Motes, on several threads at once if you load on another. They
// must not call Motes, throw, or jump out.
typedef struct {
    // Is passed to both.
    void *user;
    // Allocates memory for a resource, and binds it.
    VkResult (*allocate)(void *user, const MotesMemoryRequest *request, MotesAllocation *allocation);
    // Frees it. The resource has been destroyed.
    void (*release)(void *user, const MotesAllocation *allocation);
} MotesAllocator;

// Your device. Motes needs Vulkan 1.2, and no extension or feature.
typedef struct {
    // Every Vulkan function comes from this, so Motes links to no loader.
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    // Made with an API version of 1.2 or later.
    VkInstance instance;
    // The device's physical device.
    VkPhysicalDevice physical_device;
    // It outlives the system.
    VkDevice device;
    // The family of the one queue that runs Motes' commands. It does graphics and compute.
    uint32_t queue_family;
    // From 1 to 16. When you call `motes_update`, the frame this many before has finished.
    uint32_t frames_in_flight;
    // May be null. It outlives the system, and is not externally synchronised.
    VkPipelineCache pipeline_cache;
    // The optional features that you have enabled.
    MotesFeatures features;
    // Where memory comes from. It is used until the system has been destroyed.
    MotesAllocator allocator;
} MotesHost;

// A particle system on your device: any number of effects, instances and views.
typedef struct {
    // In this and every other handle, 0 is null.
    uint64_t id;
} MotesSystem;

// An effect as it was read, with its textures and meshes. It belongs to no system.
typedef struct {
    // Opaque.
    uint64_t id;
} MotesDescription;

// A parameter, with a value.
typedef struct {
    // As in the file's `[parameters]`.
    const char *name;
    // A number, a vector or a colour.
    float value[4];
    // How many of those it has, from 1 to 4.
    uint32_t components;
} MotesParameter;

// A camera as a person would describe it.
typedef struct {
    // Where it is.
    double eye[3];
    // What it looks at.
    double target[3];
    // Which way is up in the picture. By default, +Y.
    double up[3];
    // The vertical field of view. By default, 60°.
    float fov;
    // Above 0, it is orthographic, with a view this high.
    float ortho_height;
} MotesLens;

// What a description holds. Its pointers last until that is freed.
typedef struct {
    // The name of each emitter, by its index, or "".
    const char *const *emitters;
    // How many there are.
    uint32_t emitter_count;
    // Its parameters with their defaults, in order of name.
    const MotesParameter *parameters;
    // How many there are.
    uint32_t parameter_count;
    // What is allowed in it but unlikely to be meant, or "".
    const char *warnings;
    // The camera through which the tools show it.
    MotesLens lens;
    // Whether it needs `motes_draw_opaque`.
    bool is_opaque;
    // Whether it needs `motes_update_in_scene`.
    bool collides_with_depth;
} MotesContents;

// An effect in a system.
typedef struct {
    // Opaque.
    uint64_t id;
} MotesEffect;

// An effect that has been loaded for a system, and not yet added to it.
typedef struct {
    // Opaque.
    uint64_t id;
} MotesReadyEffect;

// Where an instance is in the world, and which way it faces.
typedef struct {
    // Double precision keeps motion smooth however far this is from the origin.
    double position[3];
    // A quaternion, as x, y, z and w. All 0 is no rotation.
    float rotation[4];
} MotesTransform;

// How an instance starts.
typedef struct {
    // Where it is.
    MotesTransform transform;
    // The same seed and time give the same particles.
    uint64_t seed;
    // What its clock reads. Above 0, it starts without the particles that were born before.
    double time;
    // You will not show it before its clock reads this, which makes a long seek cheap.
    double unseen_until;
} MotesSpawn;

// One playing of an effect.
typedef struct {
    // Opaque.
    uint64_t id;
} MotesInstance;

// One of the colour attachments of a pass.
typedef struct {
    // `VK_FORMAT_UNDEFINED` for a place in the pass that has no image.
    VkFormat format;
    // What goes in it.
    MotesOutput output;
    // In 255ths, what opaque particles write to the channels that the output leaves free.
    uint8_t fill[4];
} MotesColorAttachment;

// The attachments into which a view is drawn. With none of colour, it is a shadow map.
typedef struct {
    // An sRGB or float format suits.
    VkFormat color;
    // In place of `color`, all the colour attachments of a pass, in its order. It may be null.
    const MotesColorAttachment *attachments;
    // Up to 8. More than one need the feature `independent_blend`.
    uint32_t attachment_count;
    // `VK_FORMAT_UNDEFINED` for none.
    VkFormat depth;
    // Likewise, under dynamic rendering.
    VkFormat stencil;
    // Whether a greater depth is nearer.
    bool reversed_depth;
    // By default, 1.
    VkSampleCountFlagBits samples;
    // A classic render pass that outlives the view. If it is null, dynamic rendering is enabled.
    VkRenderPass render_pass;
    // Its subpass.
    uint32_t subpass;
    // Whether the shaders encode the light.
    MotesEncoding encoding;
} MotesTarget;

// How a view draws. The defaults are the fastest that give the full picture.
typedef struct {
    // Which rasteriser draws the blended particles.
    MotesRaster raster;
    // Where the quad path works out orientation.
    MotesBasis basis;
    // How the quad path makes polygons.
    MotesExpansion expansion;
    // Draws every emitter in this mode.
    MotesBillboard billboard;
    // What it shows.
    MotesShading shading;
    // The effect whose background and foreground it draws, if any.
    MotesEffect layers;
    // Has the compute rasteriser draw a quarter of the pixels. It suits large, soft sprites.
    bool half_resolution;
    // Turns the rule for small quads off, to compare billboard modes.
    bool exact_corners;
} MotesViewOptions;

// One camera's picture of a system's particles.
typedef struct {
    // Opaque.
    uint64_t id;
} MotesView;

// Your own matrices, column by column as in GLSL, in any convention with depth from 0 to 1.
typedef struct {
    // From the world to view space, in which +Y is the camera's up.
    double view[16];
    // From view space to clip space.
    float projection[16];
    // Where in the target the view goes, in whole pixels. Its height may be negative.
    VkViewport viewport;
} MotesCamera;

// Your depth buffer, lent for sampling in compute and fragment shaders.
typedef struct {
    // A single-sampled view of its depth aspect alone, with the same pixels as the target.
    VkImageView view;
    // Its layout while Motes' commands run. By default, `DEPTH_STENCIL_READ_ONLY_OPTIMAL`.
    VkImageLayout layout;
} MotesSceneDepth;

// Your images from which a bent scene is drawn. Each has the same pixels as the target.
typedef struct {
    // The scene, as it would be with nothing bent.
    VkImageView scene;
    // What a view with `MOTES_SHADING_DISTORTION` has drawn.
    VkImageView offsets;
    // The layout of both. By default, `SHADER_READ_ONLY_OPTIMAL`.
    VkImageLayout layout;
} MotesDistorted;

// How particles cast their shadows in one frame of a shadow map.
typedef struct {
    // The view in which the shadows are to be seen. It need not have begun.
    MotesView viewer;
    // That view's camera in this frame, which billboards go on facing.
    MotesCamera camera;
    // Moves depths away from the light, whichever way they run, as `vkCmdSetDepthBias` counts.
    float constant_bias;
    // The same, times each polygon's change in depth from one pixel to the next.
    float slope_bias;
} MotesShadow;

// A box along the world's axes.
typedef struct {
    // Its least corner.
    double least[3];
    // Its greatest.
    double greatest[3];
} MotesBounds;

// How much a view may leave out of instances that are far away.
typedef struct {
    // An instance is not drawn if it covers less than this share of the view. That loses light, so
    // the default is 0. Four pixels of 1920×1080 are 2e-6.
    float least_cover;
    // An emitter with more points than this for each pixel of its bounds is thinned. By default, 4.
    float points_per_pixel;
    // In place of those, it leaves out only what lies outside it, so that no pixel changes.
    bool is_full;
} MotesDetail;

// What all instances may take together. By default there is no limit.
//
// Whole instances give way: first those of the lowest priority, of those first the ones that no
// view sees, and then the farthest.
typedef struct {
    // The particles that the instances which are simulated have room for.
    uint64_t particles;
    // The memory for the states of all particles, asleep or not.
    uint64_t state_bytes;
} MotesBudget;

// A light in the world.
typedef struct {
    // Which of the other fields count.
    MotesLightKind kind;
    // What a white matt surface that faces it shows. It may exceed 1.
    float color[3];
    // The way a directional light travels.
    float direction[3];
    // Where a point light is.
    double position[3];
    // Up to here it has its full strength, and beyond it `(radius / d)²`. By default, 1.
    float radius;
    // Where it has faded to nothing. By default, it never quite does.
    float range;
} MotesLight;

// A particle's collision or death, in the world's space.
typedef struct {
    // What happened.
    MotesEventKind kind;
    // The emitter's index in the effect.
    uint32_t emitter;
    // Whose particle it was. It may have been removed since.
    MotesInstance instance;
    // That instance's effect.
    MotesEffect effect;
    // What the instance's clock read.
    double time;
    // The point of contact; or, for a death that was no collision, the particle's centre.
    double position[3];
    // The surface's unit normal, toward the particle; 0 for a death that was no collision.
    float normal[3];
    // The particle's, just before.
    float velocity[3];
    // The particle's random seed. All its events have the same, and others seldom do.
    uint32_t seed;
} MotesEvent;

// What the instances took in one frame.
typedef struct {
    // The instances that were simulated.
    uint32_t awake;
    // Those that were not.
    uint32_t asleep;
    // Those of the sleepers that a view would have drawn, but for the budget.
    uint32_t left_out;
    // How often so far an instance has had to give up its particles.
    uint64_t evictions;
    // What counts against the budget's `particles`.
    uint64_t particles;
    // What counts against its `state_bytes`.
    uint64_t state_bytes;
} MotesUsage;

// The GPU's time in one pass of a frame.
typedef struct {
    // Also its label in a debugger. It lasts as long as the library is loaded.
    const char *name;
    // The view that it was for, or null for the simulation.
    MotesView view;
    // In milliseconds.
    double ms;
} MotesPassTime;

// What an instance's emitters with `gives_light` amounted to in a frame.
typedef struct {
    // It may have been removed since.
    MotesInstance instance;
    // A point light, which can go straight back into `motes_set_lights`.
    MotesLight light;
} MotesEmittedLight;

// What the latest finished frame held and cost. It trails by `frames_in_flight`. Its arrays last
// until this system's next `motes_get_stats`.
typedef struct {
    // All births so far.
    uint64_t spawned;
    // All births so far that found no room.
    uint64_t dropped;
    // All events so far that you will never get, for want of capacity.
    uint64_t events_dropped;
    // The instances that were awake and asleep, and what they took of the budget.
    MotesUsage usage;
    // All the device memory that the system holds now.
    uint64_t memory_bytes;
    // The dispatches that the frame recorded.
    uint32_t dispatches;
    // The barriers that it recorded.
    uint32_t barriers;
    // The pipelines that its recording had to build, since no `motes_load` had.
    uint32_t pipelines_built;
    // The time of each pass, while profiling is on.
    const MotesPassTime *passes;
    // How many there are.
    uint32_t pass_count;
    // One for each instance that has `gives_light`, unless it was dark.
    const MotesEmittedLight *lights;
    // How many there are.
    uint32_t light_count;
} MotesStats;

// What one view saw in that frame. It is all 0 if the frame did not prepare the view.
typedef struct {
    // The instances that it did not cull.
    uint32_t instances;
    // The slots for their particles that it passed over, to thin them.
    uint64_t thinned_out;
    // The live particles in their other slots, in view or not.
    uint64_t alive;
    // Those that were not culled.
    uint64_t visible;
    // The rasteriser that drew them.
    MotesRaster raster;
    // Whether `MOTES_RASTER_AUTO` had nothing left to find out about such a frame.
    bool settled;
} MotesViewStats;

// An image that you have on the GPU, for particles to show as it is from frame to frame.
typedef struct {
    // A two-dimensional, single-sampled view with `SAMPLED` usage, which can be filtered linearly.
    VkImageView view;
    // Its layout while Motes' commands run. By default, `SHADER_READ_ONLY_OPTIMAL`.
    VkImageLayout layout;
    // The pixels across its first level.
    uint32_t width;
    // Those down it.
    uint32_t height;
    // By default, 1. Without them all, small quads sparkle and may lose light.
    uint32_t mip_levels;
    // Whether its colours have been multiplied by its alpha, which makes it faster to draw.
    bool premultiplied;
    // The most light in any of its channels. By default, 1.
    float peak;
} MotesHostImage;

// A corner of some triangles.
typedef struct {
    // In the mesh's own space.
    float position[3];
    // By default, its triangles are shaded flat.
    float normal[3];
    // From the texture's top left.
    float uv[2];
    // Multiplies the texture. All 0 is white.
    float color[4];
} MotesVertex;

// Some floats that a vertex may have.
typedef struct {
    // Whether it has them.
    bool is_present;
    // The bytes before them in the vertex, as a multiple of 4.
    uint32_t offset;
} MotesAttribute;

// Interleaved vertices that you have on the GPU. Offsets and the stride are multiples of 4 bytes.
typedef struct {
    // What holds them.
    VkBuffer buffer;
    // The bytes before the first.
    VkDeviceSize offset;
    // The bytes from each to the next.
    uint32_t stride;
    // How many there are.
    uint32_t count;
    // The bytes in a vertex before its three floats of position.
    uint32_t position;
    // Three floats.
    MotesAttribute normal;
    // Two floats. Births do not use them.
    MotesAttribute uv;
    // Four floats for a mesh, and three for births.
    MotesAttribute color;
} MotesVertexBuffer;

// The corners of triangles that are anticlockwise from the front.
typedef struct {
    // What holds them.
    VkBuffer buffer;
    // The bytes before the first.
    VkDeviceSize offset;
    // Three for each triangle.
    uint32_t count;
    // `VK_INDEX_TYPE_UINT16` or `VK_INDEX_TYPE_UINT32`.
    VkIndexType index_type;
} MotesIndexBuffer;

// A mesh that you have on the GPU, for particles to show as it is from frame to frame.
typedef struct {
    // With `STORAGE_BUFFER` usage. `lighting` needs their normals.
    MotesVertexBuffer vertices;
    // With `INDEX_BUFFER` usage.
    MotesIndexBuffer indices;
    // The least corner of a box around it, by which particles are culled.
    float least[3];
    // The greatest corner.
    float greatest[3];
    // Whether it is seen from behind too.
    bool two_sided;
} MotesHostMesh;

// Vertices on which particles are born, such as those that your skinning writes.
typedef struct {
    // With `TRANSFER_SRC` usage.
    MotesVertexBuffer vertices;
    // Likewise. With no buffer, each three vertices are a triangle.
    MotesIndexBuffer indices;
    // Whether they are not joined at all, so that births take them in turn.
    bool are_points;
} MotesHostVertices;

// An array of `MotesFedParticle` on the GPU.
typedef struct {
    // With `TRANSFER_SRC` usage.
    VkBuffer buffer;
    // The bytes before the first particle.
    VkDeviceSize offset;
    // How many particles there are.
    uint32_t count;
} MotesFeed;

// A grid of samples that you have on the GPU, as it is from frame to frame. Heights lie from edge
// to edge of its box, and all else at the centres of its cells.
typedef struct {
    // Three-dimensional, or two-dimensional for heights, with `SAMPLED` usage and read as floats.
    VkImageView view;
    // Its layout while Motes' commands run. By default, `SHADER_READ_ONLY_OPTIMAL`.
    VkImageLayout layout;
    // The texels along each of the box's axes. Heights have one along Y.
    uint32_t resolution[3];
    // Where in the world the box's centre is, and how it is turned.
    MotesTransform transform;
    // The box's edges.
    float size[3];
    // A texel stands for `scale · texel + bias`. By default, 1.
    float scale;
    // See `scale`.
    float bias;
} MotesHostField;

// A particle of your own simulation, as it lies in a feed's buffer.
typedef struct {
    // In the instance's space.
    float position[3];
    // Multiplies the emitter's size.
    float size;
    // Multiplies the emitter's colour.
    float color[4];
} MotesFedParticle;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The `MOTES_ABI_VERSION` of the library that has been loaded.
uint32_t motes_abi_version(void);

// Why this thread's latest failed call failed, and what to do about it. It may have several lines,
// and lasts until another call fails on this thread. It is never null.
const char *motes_error_message(void);

// Creates a system with no effects and no views.
MotesResult motes_create(const MotesHost *host, MotesSystem *out);

// Destroys a system and all that is in it, once every frame that it recorded has finished. It
// first lets any call on another thread return. A null handle is passed over.
MotesResult motes_destroy(MotesSystem system);

// Reads the built-in effect called `name`, such as "fire".
MotesResult motes_read_builtin(const char *name, MotesDescription *out);

// Reads an effect file or a bake, and the files that it names.
MotesResult motes_read_file(const char *path, MotesDescription *out);

// Reads the `size` bytes of an effect file from memory, which may end in a 0 or not. The files that
// it names are in `folder`.
MotesResult motes_read_toml(const char *toml,
                            size_t size,
                            const char *folder,
                            MotesDescription *out);

// The same for what `motes compile` makes of an effect that has its own GLSL.
MotesResult motes_read_bake(const void *bake,
                            size_t size,
                            const char *folder,
                            MotesDescription *out);

// Frees a description. Effects that were loaded from it stay. A null handle is passed over.
MotesResult motes_free_description(MotesDescription description);

// Has effects that are loaded from now on keep its `scenery` emitters, as the tools do.
MotesResult motes_keep_scenery(MotesDescription description, bool keep);

// Says what a description holds.
MotesResult motes_get_contents(MotesDescription description, MotesContents *out);

// Finds the index of the emitter called `name`.
MotesResult motes_find_emitter(MotesDescription description, const char *name, uint32_t *out);

// Loads and adds an effect at once. Each of its pipelines is built when a frame first needs it.
MotesResult motes_add_effect(MotesSystem system, MotesDescription description, MotesEffect *out);

// Prepares an effect's textures, and builds every pipeline that it can need in the views that there
// are now. Call it on another thread: it does not hold up the system's other calls.
MotesResult motes_load(MotesSystem system, MotesDescription description, MotesReadyEffect *out);

// Builds the pipelines that any effect lacks: after `motes_add_effect`, or after a view has been
// added or changed. Like `motes_load`, it holds up no other call.
MotesResult motes_warm_up(MotesSystem system);

// Adds an effect that is ready, and uses that handle up. Large textures go up over several frames.
MotesResult motes_add_ready(MotesSystem system, MotesReadyEffect ready, MotesEffect *out);

// Puts an effect that is ready in the place of another, whose handle and instances stay. It uses
// `ready` up, even if it fails.
MotesResult motes_replace_effect(MotesSystem system, MotesEffect effect, MotesReadyEffect ready);

// Frees an effect that is ready, and is not wanted after all.
MotesResult motes_discard_ready(MotesSystem system, MotesReadyEffect ready);

// Unloads an effect, and removes its instances.
MotesResult motes_remove_effect(MotesSystem system, MotesEffect effect);

// Whether the updates so far have uploaded all of an effect's textures, so that it is drawn.
MotesResult motes_is_uploaded(MotesSystem system, MotesEffect effect, bool *out);

// The seconds of the past on which a frame of the effect depends, which may be infinite. An
// instance that is spawned that long before a moment shows then what it always would have.
MotesResult motes_get_history(MotesSystem system, MotesEffect effect, double *out);

// Starts an instance of an effect. It fails at once if there is no room for it.
MotesResult motes_spawn(MotesSystem system,
                        MotesEffect effect,
                        const MotesSpawn *spawn,
                        MotesInstance *out);

// Removes an instance, with its particles.
MotesResult motes_remove(MotesSystem system, MotesInstance instance);

// Ends an instance's scheduled births. Its particles live on.
MotesResult motes_stop(MotesSystem system, MotesInstance instance);

// Whether an instance has no particles left, and will have no more.
MotesResult motes_is_finished(MotesSystem system, MotesInstance instance, bool *out);

// Has the first update after an instance is finished remove it.
MotesResult motes_remove_when_finished(MotesSystem system, MotesInstance instance);

// Moves an instance. The next update spreads its births along the way, and sweeps its colliders.
MotesResult motes_move_to(MotesSystem system,
                          MotesInstance instance,
                          const MotesTransform *transform);

// Moves an instance without leaving a trail or sweeping its colliders.
MotesResult motes_teleport(MotesSystem system,
                           MotesInstance instance,
                           const MotesTransform *transform);

// Has one of an instance's emitters give birth to `count` particles about a place in the world.
MotesResult motes_burst(MotesSystem system,
                        MotesInstance instance,
                        uint32_t emitter,
                        const double position[3],
                        uint32_t count);

// Multiplies the `rate` of each of an instance's ordinary emitters.
MotesResult motes_set_rate(MotesSystem system, MotesInstance instance, double scale);

// Makes an instance from 0.001 to 1,000 times as large as its effect, with the same timing.
MotesResult motes_set_scale(MotesSystem system, MotesInstance instance, float scale);

// Multiplies the colour of all an instance's particles.
MotesResult motes_set_tint(MotesSystem system, MotesInstance instance, const float tint[4]);

// Multiplies the time that each update adds to an instance's clock, by 0 to 100.
MotesResult motes_set_speed(MotesSystem system, MotesInstance instance, double speed);

// Stops an instance's clock, or starts it again. It is still drawn.
MotesResult motes_set_paused(MotesSystem system, MotesInstance instance, bool paused);

// Moves one instance's clock on, by up to 600 s beyond what the next update adds to all.
MotesResult motes_advance(MotesSystem system, MotesInstance instance, double seconds);

// Gives one of its effect's parameters a value of 1 to 4 numbers in one instance. If that does not
// suit a key that names the parameter, nothing changes.
MotesResult motes_set_parameter(MotesSystem system,
                                MotesInstance instance,
                                const char *name,
                                const float *value,
                                uint32_t components);

// The same for several, which need only be valid together, as both ends of a range may.
MotesResult motes_set_parameters(MotesSystem system,
                                 MotesInstance instance,
                                 const MotesParameter *parameters,
                                 uint32_t count);

// Adds a view. `options` may be null. A resize needs only a new camera, and no new view.
MotesResult motes_add_view(MotesSystem system,
                           const MotesTarget *target,
                           const MotesViewOptions *options,
                           MotesView *out);

// Adds a view whose `motes_draw_opaque` goes into attachments like `target`, such as a G-buffer, and
// whose `motes_draw` goes into attachments like `blended`.
MotesResult motes_add_view_with_passes(MotesSystem system,
                                       const MotesTarget *target,
                                       const MotesTarget *blended,
                                       const MotesViewOptions *options,
                                       MotesView *out);

// Changes a view's options, from its next `motes_begin_view`. Null restores the defaults.
MotesResult motes_set_view_options(MotesSystem system,
                                   MotesView view,
                                   const MotesViewOptions *options);

// Removes a view. Its memory is freed when its last frame has finished.
MotesResult motes_remove_view(MotesSystem system, MotesView view);

// Makes the right-handed camera of a lens, for a target of that size with `reversed_depth`.
MotesResult motes_camera_from_lens(const MotesLens *lens,
                                   uint32_t width,
                                   uint32_t height,
                                   MotesCamera *out);

// Starts a frame outside a render pass, and moves every instance on by `seconds`, or 0.25 at most.
// The frame `frames_in_flight` before this one has finished.
MotesResult motes_update(MotesSystem system, VkCommandBuffer commands, double seconds);

// The same, with a depth buffer for `depth` colliders: the one that goes with the camera of the
// view's last `motes_begin_view`.
MotesResult motes_update_in_scene(MotesSystem system,
                                  VkCommandBuffer commands,
                                  double seconds,
                                  MotesView view,
                                  const MotesSceneDepth *depth);

// Aims a view for this frame, outside a render pass.
MotesResult motes_begin_view(MotesSystem system,
                             VkCommandBuffer commands,
                             MotesView view,
                             const MotesCamera *camera);

// Draws a view's opaque meshes, cut-outs and background, inside a pass whose depth is writable.
MotesResult motes_draw_opaque(MotesSystem system, VkCommandBuffer commands, MotesView view);

// Orients, culls and sorts a view's blended particles, outside a render pass. `depth` has all the
// opaque geometry. If it is null no particle is soft, and a target with depth takes the quad path.
MotesResult motes_prepare(MotesSystem system,
                          VkCommandBuffer commands,
                          MotesView view,
                          const MotesSceneDepth *depth);

// Draws a view's blended particles and its foreground, inside a pass. It writes no depth.
MotesResult motes_draw(MotesSystem system, VkCommandBuffer commands, MotesView view);

// Whether any instance distorts. If none does, leave out the view with `MOTES_SHADING_DISTORTION`.
MotesResult motes_has_distortion(MotesSystem system, bool *out);

// Fills a view's viewport with your scene, bent by the offsets. It comes just before `motes_draw`.
MotesResult motes_draw_distorted(MotesSystem system,
                                 VkCommandBuffer commands,
                                 MotesView view,
                                 const MotesDistorted *from);

// Begins a pass of your own outside a render pass, which is labelled and timed like those of Motes.
// Until it ends, Motes may only draw. `view` may be null. A process can have 1,024 such names.
MotesResult motes_begin_pass(MotesSystem system,
                             VkCommandBuffer commands,
                             const char *name,
                             MotesView view);

// Ends that pass, in the same command buffer and outside a render pass.
MotesResult motes_end_pass(MotesSystem system, VkCommandBuffer commands);

// Says that the frame being recorded will never be submitted. Every instance starts again.
MotesResult motes_abandon_frame(MotesSystem system);

// Says that every frame so far has finished. That brings what is read back up to the last frame,
// and frees what past frames held.
MotesResult motes_frames_finished(MotesSystem system);

// Says by how many pixels a view's projection shifts its picture for TAA or an upscaler. From its
// next `motes_begin_view`, motion vectors leave that out.
MotesResult motes_set_jitter(MotesSystem system, MotesView view, float right, float down);

// `motes_begin_view` for a view that draws only depth, from the camera of a `light`. Its
// `motes_draw_opaque` then draws the very cut-outs and meshes that the viewer sees.
MotesResult motes_begin_shadow(MotesSystem system,
                               VkCommandBuffer commands,
                               MotesView view,
                               const MotesCamera *light,
                               const MotesShadow *shadow);

// Gives a box that holds all that an instance can draw, as of the last update. It is infinite
// before the first, or if there is no telling.
MotesResult motes_get_bounds(MotesSystem system, MotesInstance instance, MotesBounds *out);

// Whether an instance may be culled, thinned and put to sleep where it is not seen, as it may at
// first.
MotesResult motes_set_culling(MotesSystem system, MotesInstance instance, bool on);

// Sets a view's detail, from its next `motes_begin_view`.
MotesResult motes_set_detail(MotesSystem system, MotesView view, const MotesDetail *detail);

// Sets the budget, from the next update.
MotesResult motes_set_budget(MotesSystem system, const MotesBudget *budget);

// Under a budget, an instance gives way to any of a higher priority. It starts at 0.
MotesResult motes_set_priority(MotesSystem system, MotesInstance instance, int32_t priority);

// Replaces your lights, from the next update. They light every particle that has `lighting`.
MotesResult motes_set_lights(MotesSystem system, const MotesLight *lights, uint32_t count);

// Drops an effect's own lights, so that it takes yours alone.
MotesResult motes_remove_lights(MotesDescription description);

// Sets `gives_light` for an emitter, or for `MOTES_ALL_EMITTERS`. That has its light measured for
// `MotesStats`.
MotesResult motes_set_gives_light(MotesDescription description, uint32_t emitter, bool gives_light);

// Sets the `events` of an emitter, or of `MOTES_ALL_EMITTERS`, to some bits of `MotesEventKind`.
// One with no colliders has no collisions.
MotesResult motes_set_events(MotesDescription description, uint32_t emitter, uint32_t kinds);

// Takes up to `capacity` of the oldest events that are waiting, and says how many it took. A
// frame's arrive in the update that is `frames_in_flight` later, or in `motes_frames_finished`.
MotesResult motes_poll_events(MotesSystem system,
                              MotesEvent *events,
                              uint32_t capacity,
                              uint32_t *out);

// Sets how many events one frame can have, and how many can wait. It starts at 65,536.
MotesResult motes_set_event_capacity(MotesSystem system, uint32_t events);

// Whether an instance reports the events and the light that its emitters ask for, as it does at
// first. Turn that off for one that is too far away to matter: only then can it sleep.
MotesResult motes_set_reporting(MotesSystem system, MotesInstance instance, bool on);

// Gives the counts and times of the latest frame that is known to have finished.
MotesResult motes_get_stats(MotesSystem system, MotesStats *out);

// Gives what a view saw in that frame.
MotesResult motes_get_view_stats(MotesSystem system, MotesView view, MotesViewStats *out);

// Times each pass from now on. Passes then no longer overlap, so the frame is a little slower.
MotesResult motes_set_profiling(MotesSystem system, bool on);

// Whether `MOTES_RASTER_AUTO` times the rasterisers and takes the faster, as it does at first. If
// not, it takes the compute rasteriser, and so a frame repeats bit for bit.
MotesResult motes_set_learning(MotesSystem system, bool on);

// Gives what `MOTES_RASTER_AUTO` has learnt of this device, as text for you to save. It lasts until
// this system's next such call.
MotesResult motes_get_calibration(MotesSystem system, const char **out);

// Takes up a saved calibration, and says whether it did. That of another device or driver is
// passed over.
MotesResult motes_set_calibration(MotesSystem system, const char *saved, bool *out);

// Copies pixels into a description as a texture. They go row by row from the top left, with four
// bytes each: red, green and blue in sRGB, and then straight alpha.
MotesResult motes_set_pixels(MotesDescription description,
                             uint32_t emitter,
                             MotesSlot slot,
                             uint32_t width,
                             uint32_t height,
                             const uint8_t *pixels);

// Lends an image as a texture. It outlives the effects that are loaded with it, and their frames.
MotesResult motes_lend_image(MotesDescription description,
                             uint32_t emitter,
                             MotesSlot slot,
                             const MotesHostImage *image);

// Copies triangles into a description as an emitter's `mesh`. They are anticlockwise from the front.
MotesResult motes_set_mesh(MotesDescription description,
                           uint32_t emitter,
                           const MotesVertex *vertices,
                           uint32_t vertex_count,
                           const uint32_t *indices,
                           uint32_t index_count);

// Lends buffers as an emitter's `mesh`. They outlive the effects that are loaded with it, and their
// frames.
MotesResult motes_lend_mesh(MotesDescription description,
                            uint32_t emitter,
                            const MotesHostMesh *mesh);

// Gives an instance the vertices on which its emitters with `shape = "vertices"` give birth. Every
// update copies them as they are then, until this is called with null.
MotesResult motes_set_vertices(MotesSystem system,
                               MotesInstance instance,
                               const MotesHostVertices *vertices);

// Has an instance draw your own particles, as its first emitter would draw a newborn. Every update
// copies them from the buffer, until this is called with null.
MotesResult motes_set_feed(MotesSystem system, MotesInstance instance, const MotesFeed *feed);

// Gives all instances your field of one kind from the next update, or with null takes it away. It
// acts through each `distance_field`, `height_field` or `vector_field` that has no `file`.
MotesResult motes_set_field(MotesSystem system, MotesFieldKind kind, const MotesHostField *field);

// Gives a view's particles your fog and shadows, from its next `motes_begin_view`. docs/shading.md
// says how to make the `size` bytes of SPIR-V; with none, the view has no hook.
//
// `layout` is that of the hook's descriptor set, and outlives the system. It may be null if the
// hook has no descriptors.
MotesResult motes_set_shading_hook(MotesSystem system,
                                   MotesView view,
                                   const void *spirv,
                                   size_t size,
                                   VkDescriptorSetLayout layout);

// Gives a view's shading hook its descriptor set, with any dynamic offsets, from its next
// `motes_begin_view`. It stays until another is bound, or the hook's layout changes.
MotesResult motes_bind_shading_set(MotesSystem system,
                                   MotesView view,
                                   VkDescriptorSet set,
                                   const uint32_t *dynamic_offsets,
                                   uint32_t offset_count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MOTES_H */
