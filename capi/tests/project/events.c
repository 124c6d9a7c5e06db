// Collisions with the host's terrain, and deaths.

#include "rig.h"

static bool is_near(double value, double wanted) {
    return fabs(value - wanted) < 0.002;
}

void test_events(Rig *rig) {
    const MotesSystem motes = rig->motes;
    const Image heights = filled_image(rig, (VkClearColorValue){{0.25f}});
    // Its ground is at 3 + 2 × (3 × 0.25 + 0.25), which is 5.
    const MotesHostField terrain = {.view = heights.view,
                                    .resolution = {64, 1, 64},
                                    .transform.position = {100, 3, 0},
                                    .size = {8, 2, 20},
                                    .scale = 3,
                                    .bias = 0.25f};
    FAILS(motes_set_field(motes, 3, &terrain), INVALID, "MotesFieldKind");
    OK(motes_set_field(motes, MOTES_FIELD_KIND_HEIGHT, &terrain));
    const MotesDescription description = read_text(
        "[[emitter]]\nburst = 0\n[[emitter]]\nburst = 1\nlifetime = 0.2\nblend = 'add'\n"
        "position = [0, 1, 0]\nvelocity = [2, -10, 0]\ncolliders = ['height_field']\nbounce = 1");
    FAILS(motes_set_events(description, 0, 4), INVALID, "MotesEventKind");
    OK(motes_set_events(description, MOTES_ALL_EMITTERS,
                        MOTES_EVENT_COLLISION | MOTES_EVENT_DEATH));
    const Playing muted = play(rig, description);
    MotesInstance heard;
    OK(motes_set_reporting(motes, muted.instance, false));
    OK(motes_spawn(motes, muted.effect, &(MotesSpawn){.transform.position = {100, 5, -7}}, &heard));
    draw_frame(rig, 0.15);
    draw_frame(rig, 0.15);

    MotesEvent hit, rest[4];
    uint32_t count;
    FAILS(motes_poll_events(motes, NULL, 1, &count), INVALID, "`events` is null");
    OK(motes_poll_events(motes, &hit, 1, &count));
    EXPECT(count == 1 && hit.kind == MOTES_EVENT_COLLISION && hit.emitter == 1);
    EXPECT(hit.instance.id == heard.id && hit.effect.id == muted.effect.id &&
           is_near(hit.time, 0.1));
    EXPECT(is_near(hit.position[0], 100.2) && is_near(hit.position[1], 5) &&
           is_near(hit.position[2], -7));
    EXPECT(is_near(hit.normal[1], 1) && is_near(hit.velocity[0], 2) &&
           is_near(hit.velocity[1], -10));
    OK(motes_poll_events(motes, rest, 4, &count));
    EXPECT(count == 1 && rest->kind == MOTES_EVENT_DEATH && rest->seed == hit.seed);

    OK(motes_set_event_capacity(motes, 1));
    OK(motes_burst(motes, heard, 1, (double[]){100, 6, -7}, 5));
    draw_frame(rig, 0.15);
    draw_frame(rig, 0.15);
    OK(motes_poll_events(motes, rest, 4, &count));
    EXPECT(count <= 1 && count + stats_of(rig).events_dropped == 10);
    OK(motes_remove_effect(motes, muted.effect));
    OK(motes_set_field(motes, MOTES_FIELD_KIND_HEIGHT, NULL));
    host_destroy_image(&rig->host, &heights);
}
