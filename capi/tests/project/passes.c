// A G-buffer and a shadow map, each drawn into the rig's own attachments.

#include "rig.h"

#define CARD \
    "[[emitter]]\nburst = 1\nlifetime = 9\nsize = 1\ntexture = 'square'\nblend = 'cutout'\n"

static MotesTarget target_of(const MotesColorAttachment *attachment) {
    return (MotesTarget){.attachments = attachment,
                         .attachment_count = 1,
                         .depth = HOST_DEPTH,
                         .reversed_depth = true};
}

static void opaque_particles_write_their_normals(Rig rig) {
    const MotesColorAttachment normals = {.format = HOST_COLOR, .output = MOTES_OUTPUT_NORMAL};
    const MotesColorAttachment colors = {.format = HOST_COLOR, .output = MOTES_OUTPUT_COLOR};
    const MotesTarget opaque = target_of(&normals), blended = target_of(&colors);
    const MotesViewOptions options = {.raster = MOTES_RASTER_QUADS};
    OK(motes_add_view_with_passes(rig.motes, &opaque, &blended, &options, &rig.view));
    OK(motes_set_jitter(rig.motes, rig.view, 0.25f, -0.25f));
    FAILS(motes_set_jitter(rig.motes, rig.view, 0, INFINITY), INVALID, "jitter");
    draw_frame(&rig, 0.1);
    EXPECT(shows(&rig, 0, 0, 0.5, 0.5, 1) && shows(&rig, 1, 1, 0.5, 0, 0));
    OK(motes_remove_view(rig.motes, rig.view));
}

// From the light, the card is where the viewer sees the square. So its depth hides that.
static void a_shadow_is_cast_from_the_light(const Rig *rig) {
    const MotesSystem motes = rig->motes;
    const MotesTarget target = target_of(&(MotesColorAttachment){.format = HOST_COLOR});
    const MotesLens lens = {.eye = {-1, -1, 5}, .target = {-1, -1, 0}, .ortho_height = 4};
    const MotesShadow shadow = {.viewer = rig->view, .camera = rig->camera};
    MotesCamera light;
    MotesView map;
    OK(motes_camera_from_lens(&lens, 64, 64, &light));
    OK(motes_add_view(motes, &target, NULL, &map));

    VkCommandBuffer commands = host_begin_frame(&rig->host);
    OK(motes_update(motes, commands, 0.1));
    FAILS(motes_begin_shadow(motes, commands, rig->view, &light, &shadow), INVALID, "only depth");
    OK(motes_begin_shadow(motes, commands, map, &light, &shadow));
    OK(motes_begin_view(motes, commands, rig->view, &rig->camera));
    host_begin_opaque_pass(&rig->host);
    OK(motes_draw_opaque(motes, commands, map));
    host_end_opaque_pass(&rig->host);
    OK(motes_prepare(motes, commands, rig->view, &(MotesSceneDepth){.view = rig->host.depth.view}));
    host_begin_transparent_pass(&rig->host);
    OK(motes_draw(motes, commands, rig->view));
    host_end_frame(&rig->host);
    EXPECT(shows(rig, 1, 1, 0, 0, 0) && shows(rig, -1, -1, 0.5, 0, 0));
    OK(motes_remove_view(motes, map));
}

void test_passes(Rig *rig) {
    const Playing card = play(rig, read_text(CARD));
    const Playing squares = play(rig, read_text(SQUARE "position = [1, 1, 0]"));
    OK(motes_burst(rig->motes, squares.instance, 0, (double[]){-1, -1, 0}, 1));
    opaque_particles_write_their_normals(*rig);
    a_shadow_is_cast_from_the_light(rig);
    OK(motes_remove_effect(rig->motes, card.effect));
    OK(motes_remove_effect(rig->motes, squares.effect));
}
