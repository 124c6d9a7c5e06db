// The host's own pixels, images, meshes, vertices and particles.

#include "rig.h"

#define PLAIN "[[emitter]]\nburst = 1\nlifetime = 9\nsize = 1\n"

// Removes an effect, and has Motes let go of what was lent with it.
static void end(const Rig *rig, Playing it) {
    OK(motes_remove_effect(rig->motes, it.effect));
    draw_frame(rig, 0);
}

static void pixels(const Rig *rig) {
    const uint8_t green_above_blue[] = {0, 255, 0, 255, 0, 0, 255, 255};
    const MotesDescription description = read_text(PLAIN "blend = 'add'");
    FAILS(motes_set_pixels(description, 0, 0, 1, 2, NULL), INVALID, "`pixels` is null");
    FAILS(motes_set_pixels(description, 0, 0, 0, 2, green_above_blue), EFFECT, "");
    OK(motes_set_pixels(description, 0, MOTES_SLOT_TEXTURE, 1, 2, green_above_blue));
    const Playing it = play(rig, description);
    draw_frame(rig, 0.1);
    EXPECT(shows(rig, 0, 0.35, 0, 1, 0) && shows(rig, 0, -0.35, 0, 0, 1));
    end(rig, it);
}

static void images(Rig rig) {
    const Image teal = filled_image(&rig, (VkClearColorValue){{0, 0.5f, 0.25f, 1}});
    const Image empty = filled_image(&rig, (VkClearColorValue){{0}});
    const MotesHostImage lent = {
        .view = teal.view, .width = 64, .height = 64, .premultiplied = true};
    const MotesDescription description = read_text(SQUARE);
    FAILS(motes_lend_image(description, 0, 0, &(MotesHostImage){.view = teal.view}), INVALID,
          "edge");
    OK(motes_lend_image(description, 0, MOTES_SLOT_BACKGROUND, &lent));
    const Playing it = play(&rig, description);
    MotesViewOptions options = {.raster = MOTES_RASTER_QUADS, .layers = it.effect};
    OK(motes_set_view_options(rig.motes, rig.view, &options));
    draw_frame(&rig, 0.1);
    EXPECT(shows(&rig, 1, 1, 0, 0.5, 0.25) && shows(&rig, 0, 0, 0.5, 0.5, 0.25));
    options.layers.id = 0;
    OK(motes_set_view_options(rig.motes, rig.view, &options));
    end(&rig, it);

    bool distorts = true;
    OK(motes_has_distortion(rig.motes, &distorts));
    EXPECT(!distorts);
    rig.distorted = &(MotesDistorted){.scene = teal.view, .offsets = empty.view};
    draw_frame(&rig, 0.1);
    EXPECT(shows(&rig, 0, 0, 0, 0.5, 0.25));
    host_destroy_image(&rig.host, &teal);
    host_destroy_image(&rig.host, &empty);
}

// A green triangle that fills the corner to the right of and above (0.5, 0.5).
static const MotesVertex CORNERS[] = {
    {.position = {0.5f, 0.5f, 0}, .color = {0, 1, 0, 1}},
    {.position = {2, 0.5f, 0}, .color = {0, 1, 0, 1}},
    {.position = {0.5f, 2, 0}, .color = {0, 1, 0, 1}},
};
static const uint32_t INDICES[] = {0, 1, 2};

static bool shows_the_triangle(const Rig *rig) {
    return shows(rig, 1, 1, 0, 1, 0) && shows(rig, 1.6, 1.6, 0, 0, 0) && shows(rig, 0, 0, 0, 0, 0);
}

static void a_mesh_from_memory_stops_a_particle(Rig rig) {
    const MotesDescription description = read_text(PLAIN);
    FAILS(motes_set_mesh(description, 0, CORNERS, 3, INDICES, 2), INVALID, "three indices");
    FAILS(motes_set_mesh(description, 0, CORNERS, 2, INDICES, 3), EFFECT, "mesh");
    OK(motes_set_mesh(description, 0, CORNERS, 3, INDICES, 3));
    const Playing wall = play(&rig, description);
    draw_frame(&rig, 0.1);
    EXPECT(shows_the_triangle(&rig));

    const Playing ball = play(&rig, read_text(SQUARE "position = [1, 1, 1]\nvelocity = [0, 0, -8]\n"
                                                     "colliders = ['depth']\nbounce = 1"));
    rig.last_depth = &(MotesSceneDepth){.view = rig.host.depth.view};
    draw_frame(&rig, 0.25);
    EXPECT(shows(&rig, 1, 1, 0.5, 1, 0));
    OK(motes_remove_effect(rig.motes, ball.effect));
    end(&rig, wall);
}

static void buffers(const Rig *rig) {
    const MotesFedParticle fed[] = {{{-1, 1, 0}, 1, {1, 1, 1, 1}},
                                    {{1, -1, 0}, 2, {0.5f, 1, 1, 1}}};
    const Buffer buffer =
        host_create_buffer(&rig->host, 1024,
                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                               VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    char *bytes = buffer.memory.mapped;
    memcpy(bytes + 64, CORNERS, sizeof CORNERS);
    memcpy(bytes + 512, INDICES, sizeof INDICES);
    memcpy(bytes + 768, fed, sizeof fed);
    const MotesVertexBuffer vertices = {.buffer = buffer.raw,
                                        .offset = 64,
                                        .stride = sizeof(MotesVertex),
                                        .count = 3,
                                        .color = {true, offsetof(MotesVertex, color)}};
    const MotesIndexBuffer indices = {buffer.raw, 512, 3, VK_INDEX_TYPE_UINT32};

    const MotesDescription description = read_text(PLAIN);
    OK(motes_lend_mesh(description, 0, &(MotesHostMesh){vertices, indices, .greatest = {2, 2, 0}}));
    Playing it = play(rig, description);
    draw_frame(rig, 0.1);
    EXPECT(shows_the_triangle(rig));
    end(rig, it);

    it = play(rig,
              read_text("[[emitter]]\nburst = 300\nsize = 0.3\ntexture = 'square'\nblend = 'add'\n"
                        "shape = { vertices = { colors = true } }"));
    OK(motes_set_vertices(rig->motes, it.instance, &(MotesHostVertices){vertices, indices, false}));
    draw_frame(rig, 0.1);
    EXPECT(shows_the_triangle(rig));
    OK(motes_set_vertices(rig->motes, it.instance, NULL));
    end(rig, it);

    it = play(rig, read_text(SQUARE));
    OK(motes_set_feed(rig->motes, it.instance, &(MotesFeed){buffer.raw, 768, 2}));
    draw_frame(rig, 0.1);
    EXPECT(shows(rig, -1, 1, 0.5, 0, 0) && shows(rig, 1.4, -1, 0.25, 0, 0));
    OK(motes_set_feed(rig->motes, it.instance, NULL));
    end(rig, it);
    host_destroy_buffer(&rig->host, &buffer);
}

void test_lending(Rig *rig) {
    pixels(rig);
    images(*rig);
    a_mesh_from_memory_stops_a_particle(*rig);
    buffers(rig);
}
