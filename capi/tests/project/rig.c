#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

void expect(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nlatest error: %s\n", file, line, what, motes_error_message());
        exit(EXIT_FAILURE);
    }
}

MotesHost describe(const Host *host) {
    return (MotesHost){.get_instance_proc_addr = vkGetInstanceProcAddr,
                       .instance = host->instance,
                       .physical_device = host->physical_device,
                       .device = host->device,
                       .queue_family = host->queue_family,
                       .frames_in_flight = 1};
}

Rig open_rig(void) {
    Rig rig = {.host = host_open(64, 64)};
    const MotesHost host = describe(&rig.host);
    const MotesTarget target = {.color = HOST_COLOR, .depth = HOST_DEPTH, .reversed_depth = true};
    const MotesLens lens = {.eye = {0, 0, 10}, .ortho_height = 4};
    OK(motes_create(&host, &rig.motes));
    OK(motes_add_view(rig.motes, &target, &(MotesViewOptions){.raster = MOTES_RASTER_QUADS},
                      &rig.view));
    OK(motes_camera_from_lens(&lens, 64, 64, &rig.camera));
    return rig;
}

MotesDescription read_text(const char *toml) {
    MotesDescription description;
    OK(motes_read_toml(toml, strlen(toml), "", &description));
    return description;
}

Playing play(const Rig *rig, MotesDescription description) {
    Playing playing;
    OK(motes_add_effect(rig->motes, description, &playing.effect));
    OK(motes_free_description(description));
    OK(motes_spawn(rig->motes, playing.effect, &(MotesSpawn){.seed = 1}, &playing.instance));
    return playing;
}

void draw_frame(const Rig *rig, double seconds) {
    VkCommandBuffer commands = host_begin_frame(&rig->host);
    OK(rig->last_depth
           ? motes_update_in_scene(rig->motes, commands, seconds, rig->view, rig->last_depth)
           : motes_update(rig->motes, commands, seconds));
    OK(motes_begin_view(rig->motes, commands, rig->view, &rig->camera));
    OK(motes_begin_pass(rig->motes, commands, "the host's scène", rig->view));
    host_begin_opaque_pass(&rig->host);
    OK(motes_draw_opaque(rig->motes, commands, rig->view));
    host_end_opaque_pass(&rig->host);
    OK(motes_end_pass(rig->motes, commands));
    OK(motes_prepare(rig->motes, commands, rig->view,
                     &(MotesSceneDepth){.view = rig->host.depth.view}));
    host_begin_transparent_pass(&rig->host);
    if (rig->distorted) {
        OK(motes_draw_distorted(rig->motes, commands, rig->view, rig->distorted));
    }
    OK(motes_draw(rig->motes, commands, rig->view));
    host_end_frame(&rig->host);
    OK(motes_frames_finished(rig->motes));
}

bool shows(const Rig *rig, double x, double y, double red, double green, double blue) {
    const uint8_t *pixel = rig->host.pixels.memory.mapped;
    pixel += 4 * (64 * (int)(32 - 16 * y) + (int)(32 + 16 * x));
    const double wanted[3] = {red, green, blue};
    for (int i = 0; i < 3; i++) {
        if (fabs(pow((pixel[i] / 255.0 + 0.055) / 1.055, 2.4) - wanted[i]) > 0.03) {
            fprintf(stderr, "(%g, %g) is sRGB %d %d %d\n", x, y, pixel[0], pixel[1], pixel[2]);
            return false;
        }
    }
    return true;
}

MotesStats stats_of(const Rig *rig) {
    MotesStats stats;
    OK(motes_get_stats(rig->motes, &stats));
    return stats;
}

MotesViewStats seen_by(const Rig *rig) {
    MotesViewStats seen;
    OK(motes_get_view_stats(rig->motes, rig->view, &seen));
    return seen;
}

Image filled_image(const Rig *rig, VkClearColorValue color) {
    const Host *host = &rig->host;
    const Image image =
        host_create_image(host, VK_FORMAT_R16G16B16A16_SFLOAT,
                          VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    const VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    VkCommandBuffer commands = host_begin_frame(host);
    host_transition(host, &image, VK_IMAGE_LAYOUT_UNDEFINED, layout);
    const VkImageSubresourceRange all = {image.aspect, 0, 1, 0, 1};
    vkCmdClearColorImage(commands, image.raw, layout, &color, 1, &all);
    host_transition(host, &image, layout, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    host_begin_opaque_pass(host);
    host_end_frame(host);
    return image;
}

void *read_whole(const char *path, size_t *size) {
    const size_t most = 1 << 20;
    void *bytes = malloc(most);
    FILE *file = fopen(path, "rb");
    EXPECT(bytes && file);
    *size = fread(bytes, 1, most, file);
    fclose(file);
    return bytes;
}
