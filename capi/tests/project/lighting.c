// Lights in both directions, and the host's fog.

#include <stdlib.h>

#include "rig.h"

static void each_kind_of_light_reaches_a_particle(const Rig *rig) {
    const MotesDescription description =
        read_text("[parameters]\nsun = 9\n[[light]]\nintensity = '$sun'\n"
                  "[[emitter]]\nburst = 1\nlifetime = 9\nsize = 2\n"
                  "texture = 'square'\nblend = 'add'\nlighting = 'round'");
    OK(motes_remove_lights(description));
    const Playing it = play(rig, description);
    const MotesLight lights[] = {
        {.color = {0.2f, 0, 0}},
        {.kind = MOTES_LIGHT_KIND_DIRECTIONAL, .direction = {0, 0, -1}, .color = {0, 0.4f, 0}},
        {.kind = MOTES_LIGHT_KIND_POINT, .position = {0, 0, 40}, .radius = 20, .color = {0, 0, 2}},
        {.kind = MOTES_LIGHT_KIND_POINT, .position = {0, 0, 9}, .range = 2, .color = {50, 0, 0}},
    };
    OK(motes_set_lights(rig->motes, lights, 4));
    draw_frame(rig, 0.1);
    EXPECT(shows(rig, 0, 0, 0.2, 0.4, 0.5));
    OK(motes_set_lights(rig->motes, NULL, 0));
    draw_frame(rig, 0.1);
    EXPECT(shows(rig, 0, 0, 0, 0, 0));
    OK(motes_remove_effect(rig->motes, it.effect));
}

static void an_effect_gives_light(const Rig *rig) {
    const MotesDescription description = read_text(SQUARE "position = [1, -1, 0.5]");
    FAILS(motes_set_gives_light(description, 1, true), INVALID, "no emitter 1");
    OK(motes_set_gives_light(description, 0, true));
    const Playing it = play(rig, description);
    draw_frame(rig, 0.1);
    const MotesStats stats = stats_of(rig);
    EXPECT(stats.light_count == 1 && stats.lights->instance.id == it.instance.id);
    const MotesLight light = stats.lights->light;
    EXPECT(hypot(hypot(light.position[0] - 1, light.position[1] + 1), light.position[2] - 0.5) <
           0.01);
    // From 1 m, a patch of radiance L and area A lights a white surface to L A / π.
    EXPECT(fabs(light.color[0] * light.radius * light.radius - 0.5 * 0.25 / 3.1416) < 0.001);
    EXPECT(light.kind == MOTES_LIGHT_KIND_POINT && light.color[1] == 0);
    OK(motes_remove_effect(rig->motes, it.effect));
}

void test_lighting(Rig *rig) {
    each_kind_of_light_reaches_a_particle(rig);
    an_effect_gives_light(rig);
}

// The hook's transmittance is a vector in a dynamic uniform buffer.
void test_shading_hook(Rig *rig, const char *spirv_path) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    VkDevice device = rig->host.device;
    const Buffer weather = host_create_buffer(&rig->host, 512, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    memset(weather.memory.mapped, 0, 512);
    ((float *)weather.memory.mapped)[256 / 4] = 0.5f;

    const VkDescriptorSetLayoutCreateInfo layout_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_ALL, NULL}};
    const VkDescriptorPoolCreateInfo pool_info = {.sType =
                                                      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                  .maxSets = 1,
                                                  .poolSizeCount = 1,
                                                  .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    VkDescriptorPool pool;
    VkDescriptorSet set;
    EXPECT(!vkCreateDescriptorSetLayout(device, &layout_info, NULL, &rig->hook_layout));
    EXPECT(!vkCreateDescriptorPool(device, &pool_info, NULL, &pool));
    const VkDescriptorSetAllocateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &rig->hook_layout};
    EXPECT(!vkAllocateDescriptorSets(device, &set_info, &set));
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .descriptorCount = 1,
                                        .descriptorType = type,
                                        .pBufferInfo =
                                            &(VkDescriptorBufferInfo){weather.raw, 0, 16}};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);

    size_t size;
    void *spirv = read_whole(spirv_path, &size);
    FAILS(motes_set_shading_hook(rig->motes, rig->view, spirv, 30, rig->hook_layout), INVALID,
          "SPIR-V");
    OK(motes_set_shading_hook(rig->motes, rig->view, spirv, size, rig->hook_layout));
    free(spirv);
    OK(motes_bind_shading_set(rig->motes, rig->view, set, (uint32_t[]){256}, 1));
    const Playing it = play(rig, read_text(SQUARE));
    draw_frame(rig, 0.1);
    EXPECT(shows(rig, 0, 0, 0.25, 0, 0));
    OK(motes_set_shading_hook(rig->motes, rig->view, NULL, 0, VK_NULL_HANDLE));
    draw_frame(rig, 0.1);
    EXPECT(shows(rig, 0, 0, 0.5, 0, 0));

    OK(motes_remove_effect(rig->motes, it.effect));
    vkDestroyDescriptorPool(device, pool, NULL);
    host_destroy_buffer(&rig->host, &weather);
}
