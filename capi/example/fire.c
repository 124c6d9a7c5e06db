// Draws the built-in fire into fire.ppm. With --host-memory, Motes uses the host's allocator.

#include <string.h>

#include "glue.h"

int main(int argc, char **argv) {
    Host host = host_open(480, 270);
    MotesHost info = {.get_instance_proc_addr = vkGetInstanceProcAddr, .instance = host.instance,
                      .physical_device = host.physical_device, .device = host.device,
                      .queue_family = host.queue_family, .frames_in_flight = 1};
    if (argc > 1 && strcmp(argv[1], "--host-memory") == 0) info.allocator = host_allocator(&host);
    const MotesTarget target = {.color = HOST_COLOR, .depth = HOST_DEPTH, .reversed_depth = true};
    const MotesLens lens = {.eye = {0, 1.5, 4}, .target = {0, 1, 0}, .fov = 40};
    MotesSystem motes; MotesView view; MotesCamera camera;
    MotesDescription description; MotesEffect fire; MotesInstance instance;
    check(motes_create(&info, &motes));
    check(motes_set_learning(motes, false)); // The same picture in every run.
    check(motes_add_view(motes, &target, NULL, &view));
    check(motes_camera_from_lens(&lens, host.width, host.height, &camera));
    check(motes_read_builtin("fire", &description));
    check(motes_add_effect(motes, description, &fire));
    check(motes_free_description(description));
    check(motes_spawn(motes, fire, &(MotesSpawn){.seed = 1}, &instance));

    for (int frame = 0; frame < 8; frame++) {
        VkCommandBuffer commands = host_begin_frame(&host);
        check(motes_update(motes, commands, 0.25));
        check(motes_begin_view(motes, commands, view, &camera));
        host_begin_opaque_pass(&host);
        check(motes_draw_opaque(motes, commands, view));
        host_end_opaque_pass(&host);
        check(motes_prepare(motes, commands, view, &(MotesSceneDepth){.view = host.depth.view}));
        host_begin_transparent_pass(&host);
        check(motes_draw(motes, commands, view));
        host_end_frame(&host);
    }
    host_save(&host, "fire.ppm");
    check(motes_destroy(motes));
    host_close(&host);
}
