// What makes no sense is an error, and leaves the system as it was.

#include "rig.h"

static const char *hidden;

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_on_device(VkDevice device, const char *name) {
    return strcmp(name, hidden) ? vkGetDeviceProcAddr(device, name) : NULL;
}

// A loader that lacks one function.
static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find(VkInstance instance, const char *name) {
    if (!strcmp(name, hidden)) {
        return NULL;
    }
    return strcmp(name, "vkGetDeviceProcAddr") ? vkGetInstanceProcAddr(instance, name)
                                               : (PFN_vkVoidFunction)find_on_device;
}

static void a_host_that_lacks_something(const Rig *rig) {
    const MotesHost whole = describe(&rig->host);
    MotesHost host;
    MotesSystem out;
#define REFUSED(change, code, words) \
    (host = whole, host.change, FAILS(motes_create(&host, &out), code, words))
    FAILS(motes_create(NULL, &out), INVALID, "`host` is null");
    REFUSED(get_instance_proc_addr = NULL, INVALID, "`get_instance_proc_addr` is null");
    REFUSED(instance = NULL, INVALID, "`instance` is null");
    REFUSED(physical_device = NULL, INVALID, "`physical_device` is null");
    REFUSED(device = NULL, INVALID, "`device` is null");
    REFUSED(frames_in_flight = 0, INVALID, "frames_in_flight");
    REFUSED(queue_family = 99, UNSUPPORTED, "queue family");
    REFUSED(allocator.allocate = host_allocator(NULL).allocate, INVALID,
            "`allocator.release` is null");
    REFUSED(features.mesh_shader = true, UNSUPPORTED, "enable its extension");
    hidden = "vkGetPhysicalDeviceProperties2";
    REFUSED(get_instance_proc_addr = find, UNSUPPORTED, "Vulkan 1.2");
    hidden = "vkGetSemaphoreCounterValue";
    REFUSED(get_instance_proc_addr = find, UNSUPPORTED, "Vulkan 1.2");
#undef REFUSED
}

static void numbers_that_are_in_no_enum(const Rig *rig) {
    const MotesTarget target = {.color = HOST_COLOR};
    MotesView out;
#define REFUSED(field, words) \
    FAILS(motes_add_view(rig->motes, &target, &(MotesViewOptions){.field}, &out), INVALID, words)
    REFUSED(raster = 3, "3 is no `MotesRaster`");
    REFUSED(basis = 2, "MotesBasis");
    REFUSED(expansion = 256, "MotesExpansion");
    REFUSED(billboard = 11, "MotesBillboard");
    REFUSED(shading = -1, "MotesShading");
#undef REFUSED
#define REFUSED(words, ...) \
    FAILS(motes_add_view(rig->motes, &(MotesTarget){__VA_ARGS__}, NULL, &out), INVALID, words)
    REFUSED("MotesEncoding", .color = HOST_COLOR, .encoding = 9);
    REFUSED("samples", .color = HOST_COLOR, .samples = 3);
    REFUSED("nothing to draw into", .reversed_depth = true);
    REFUSED("`attachments` is null", .attachment_count = 1);
    REFUSED("MotesOutput", .attachments = &(MotesColorAttachment){.output = 9},
            .attachment_count = 1);
#undef REFUSED
    FAILS(motes_set_lights(rig->motes, &(MotesLight){.kind = 3}, 1), INVALID, "MotesLightKind");
    const MotesDescription description = read_text(SQUARE);
    FAILS(motes_set_pixels(description, 0, 4, 1, 1, (uint8_t[4]){0}), INVALID, "MotesSlot");
    OK(motes_free_description(description));
}

static void handles_that_are_null_or_stale(const Rig *rig) {
    const MotesSystem motes = rig->motes;
    const MotesDescription description = read_text(SQUARE);
    const Playing gone = play(rig, read_text(SQUARE));
    MotesEffect effect;
    MotesInstance instance;
    OK(motes_remove_effect(motes, gone.effect));
    // These take the slots of those.
    const Playing next = play(rig, description);
    FAILS(motes_stop(motes, gone.instance), STALE, "instance");
    FAILS(motes_spawn(motes, gone.effect, &(MotesSpawn){0}, &instance), STALE, "effect");
    FAILS(motes_add_effect(motes, description, &effect), STALE, "description");
    FAILS(motes_add_ready(motes, (MotesReadyEffect){UINT64_MAX}, &effect), STALE, "ready effect");
    FAILS(motes_remove_view(motes, (MotesView){12345}), STALE, "view");
    FAILS(motes_stop(motes, (MotesInstance){0}), INVALID, "this instance is null");
    FAILS(motes_stop((MotesSystem){0}, next.instance), INVALID, "this system is null");

    FAILS(motes_spawn(motes, next.effect, NULL, &instance), INVALID, "`spawn` is null");
    FAILS(motes_spawn(motes, next.effect, &(MotesSpawn){0}, NULL), INVALID, "`out` is null");
    FAILS(motes_move_to(motes, next.instance, NULL), INVALID, "`transform` is null");
    FAILS(motes_set_tint(motes, next.instance, NULL), INVALID, "`tint` is null");
    FAILS(motes_set_lights(motes, NULL, 1), INVALID, "`lights` is null");
    FAILS(motes_set_scale(motes, next.instance, NAN), INVALID, "scale");
    FAILS(motes_set_feed(motes, next.instance, &(MotesFeed){.count = 1}), INVALID, "`feed.buffer`");
    FAILS(motes_burst(motes, next.instance, 0, (double[3]){0}, UINT32_MAX), TOO_MANY_PARTICLES,
          "fewer");
    draw_frame(rig, 0.1);
    EXPECT(seen_by(rig).alive == 1 && shows(rig, 0, 0, 0.5, 0, 0));
    OK(motes_remove_effect(motes, next.effect));
}

static void a_frame_that_goes_wrong(const Rig *rig) {
    const MotesSystem motes = rig->motes;
    MotesCamera camera;
    FAILS(motes_camera_from_lens(&(MotesLens){0}, 1, 1, &camera), INVALID, "lens");
    FAILS(motes_update(motes, NULL, 0), INVALID, "`commands` is null");
    VkCommandBuffer commands = host_begin_frame(&rig->host);
    OK(motes_update(motes, commands, 0));
    FAILS(motes_draw(motes, commands, rig->view), INVALID, "after the view's `prepare`");
    FAILS(motes_begin_view(motes, commands, rig->view, NULL), INVALID, "`camera` is null");
    FAILS(motes_begin_view(motes, commands, rig->view, &camera), INVALID, "invertible");
    FAILS(motes_prepare(motes, commands, rig->view, &(MotesSceneDepth){0}), INVALID,
          "`depth.view`");
    FAILS(motes_begin_pass(motes, commands, "\x80", rig->view), INVALID, "UTF-8");
    OK(motes_abandon_frame(motes));
    FAILS(motes_begin_view(motes, commands, rig->view, &rig->camera), INVALID,
          "after each `update`");
}

void test_refusals(Rig *rig) {
    a_host_that_lacks_something(rig);
    numbers_that_are_in_no_enum(rig);
    handles_that_are_null_or_stale(rig);
    a_frame_that_goes_wrong(rig);
}
