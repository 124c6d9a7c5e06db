// Plays 300 impacts of many sizes under a sun, hears of their collisions, and draws impacts.ppm.

#include <stdio.h>

#include "glue.h"

int main(void) {
    Host host = host_open(480, 270);

    const MotesHost info = {
        .get_instance_proc_addr = vkGetInstanceProcAddr,
        .instance = host.instance,
        .physical_device = host.physical_device,
        .device = host.device,
        .queue_family = host.queue_family,
        .frames_in_flight = 1,
    };
    const MotesTarget target = {.color = HOST_COLOR, .depth = HOST_DEPTH, .reversed_depth = true};
    MotesSystem motes;
    MotesView view;
    check(motes_create(&info, &motes));
    check(motes_add_view(motes, &target, NULL, &view));

    MotesDescription description;
    MotesEffect impact;
    check(motes_read_builtin("impact", &description));
    check(motes_set_events(description, MOTES_ALL_EMITTERS, MOTES_EVENT_COLLISION));
    check(motes_remove_lights(description)); // Its own sun would add to the scene's.
    check(motes_add_effect(motes, description, &impact));
    check(motes_free_description(description));

    const MotesLight lights[] = {
        {.kind = MOTES_LIGHT_KIND_AMBIENT, .color = {0.1f, 0.12f, 0.2f}},
        {.kind = MOTES_LIGHT_KIND_DIRECTIONAL, .color = {1, 0.9f, 0.7f}, .direction = {1, -1, 0}},
    };
    check(motes_set_lights(motes, lights, 2));

    for (int i = 0; i < 300; i++) {
        const MotesSpawn spawn = {.transform.position = {i % 20 - 9.5, 0, -(i / 20)}, .seed = i};
        MotesInstance instance;
        check(motes_spawn(motes, impact, &spawn, &instance));
        check(motes_set_scale(motes, instance, 0.25f + 0.125f * (i % 7)));
        check(motes_remove_when_finished(motes, instance));
    }

    MotesCamera camera;
    const MotesLens lens = {.eye = {0, 3, 5}, .target = {0, 0, -3}};
    check(motes_camera_from_lens(&lens, host.width, host.height, &camera));
    const MotesSceneDepth depth = {.view = host.depth.view};

    for (int frame = 0; frame < 5; frame++) {
        VkCommandBuffer commands = host_begin_frame(&host);
        check(motes_update(motes, commands, 0.1));
        check(motes_begin_view(motes, commands, view, &camera));
        host_begin_opaque_pass(&host);
        check(motes_draw_opaque(motes, commands, view));
        host_end_opaque_pass(&host);
        check(motes_prepare(motes, commands, view, &depth));
        host_begin_transparent_pass(&host);
        check(motes_draw(motes, commands, view));
        host_end_frame(&host);

        MotesEvent events[256];
        uint32_t count;
        while (motes_poll_events(motes, events, 256, &count) == MOTES_OK && count > 0) {
            for (const MotesEvent *hit = events; hit < events + count; hit++) {
                printf("hit at %g %g %g\n", hit->position[0], hit->position[1], hit->position[2]);
            }
        }
    }

    host_save(&host, "impacts.ppm");
    check(motes_destroy(motes));
    host_close(&host);
}
