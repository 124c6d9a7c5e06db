#include "host.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST 16
#define CHECK(call) require((call) >= VK_SUCCESS, #call)

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static bool choose_device(Host *host) {
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkPhysicalDevice devices[MOST];
    uint32_t device_count = MOST;
    CHECK(vkEnumeratePhysicalDevices(host->instance, &device_count, devices));
    for (uint32_t i = 0; i < device_count; i++) {
        VkPhysicalDeviceProperties properties;
        VkQueueFamilyProperties families[MOST];
        uint32_t family_count = MOST;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        vkGetPhysicalDeviceQueueFamilyProperties(devices[i], &family_count, families);
        for (uint32_t family = 0; family < family_count; family++) {
            if (properties.apiVersion >= VK_API_VERSION_1_3 &&
                (families[family].queueFlags & needed) == needed) {
                host->physical_device = devices[i];
                host->queue_family = family;
                return true;
            }
        }
    }
    return false;
}

Host host_open(uint32_t width, uint32_t height) {
    Host host = {.width = width, .height = height};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &application};
    CHECK(vkCreateInstance(&instance, NULL, &host.instance));
    require(choose_device(&host), "finding a Vulkan 1.3 device that can draw and compute");

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = host.queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkPhysicalDeviceDynamicRenderingFeatures rendering = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES,
        .dynamicRendering = VK_TRUE};
    const VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .pNext = &rendering,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue};
    CHECK(vkCreateDevice(host.physical_device, &device, NULL, &host.device));
    vkGetDeviceQueue(host.device, host.queue_family, 0, &host.queue);

    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = host.queue_family};
    CHECK(vkCreateCommandPool(host.device, &pool, NULL, &host.pool));
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = host.pool,
        .commandBufferCount = 1};
    CHECK(vkAllocateCommandBuffers(host.device, &commands, &host.commands));

    host.color = host_create_image(
        &host, HOST_COLOR, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    host.depth =
        host_create_image(&host, HOST_DEPTH,
                          VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    host.pixels = host_create_buffer(&host, (VkDeviceSize)4 * width * height,
                                     VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    return host;
}

void host_close(Host *host) {
    host_destroy_buffer(host, &host->pixels);
    host_destroy_image(host, &host->depth);
    host_destroy_image(host, &host->color);
    vkDestroyCommandPool(host->device, host->pool, NULL);
    vkDestroyDevice(host->device, NULL);
    vkDestroyInstance(host->instance, NULL);
    *host = (Host){0};
}

VkCommandBuffer host_begin_frame(const Host *host) {
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkResetCommandPool(host->device, host->pool, 0));
    CHECK(vkBeginCommandBuffer(host->commands, &info));
    return host->commands;
}

static void begin_pass(const Host *host, bool is_opaque) {
    const VkAttachmentLoadOp load =
        is_opaque ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
    const VkRenderingAttachmentInfo color = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = host->color.view,
        .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .loadOp = load,
        .clearValue.color.float32 = {0.004f, 0.005f, 0.012f, 1}};
    const VkRenderingAttachmentInfo depth = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = host->depth.view,
        .imageLayout = is_opaque ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                                 : VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL,
        .loadOp = load,
        .storeOp = is_opaque ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_NONE};
    const VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea.extent = {host->width, host->height},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &color,
                                  .pDepthAttachment = &depth};
    vkCmdBeginRendering(host->commands, &info);
}

void host_begin_opaque_pass(const Host *host) {
    host_transition(host, &host->color, VK_IMAGE_LAYOUT_UNDEFINED,
                    VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    host_transition(host, &host->depth, VK_IMAGE_LAYOUT_UNDEFINED,
                    VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    begin_pass(host, true);
}

void host_end_opaque_pass(const Host *host) {
    vkCmdEndRendering(host->commands);
    host_transition(host, &host->color, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                    VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    host_transition(host, &host->depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                    VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL);
}

void host_begin_transparent_pass(const Host *host) {
    begin_pass(host, false);
}

void host_end_frame(const Host *host) {
    vkCmdEndRendering(host->commands);
    host_transition(host, &host->color, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                    VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {host->width, host->height, 1}};
    vkCmdCopyImageToBuffer(host->commands, host->color.raw, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           host->pixels.raw, 1, &all);
    // The CPU is about to read the copy.
    const VkMemoryBarrier copied = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(host->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &copied, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(host->commands));
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &host->commands};
    CHECK(vkQueueSubmit(host->queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(host->queue));
}

void host_save(const Host *host, const char *path) {
    const uint8_t *pixels = host->pixels.memory.mapped;
    FILE *file = fopen(path, "wb");
    require(file != NULL, path);
    fprintf(file, "P6\n%u %u\n255\n", (unsigned)host->width, (unsigned)host->height);
    for (size_t i = 0; i < (size_t)host->width * host->height; i++) {
        fwrite(pixels + 4 * i, 1, 3, file);
    }
    require(!ferror(file) && fclose(file) == 0, path);
}

VkResult host_bind_memory(const Host *host, VkBuffer buffer, VkImage image,
                          VkMemoryPropertyFlags flags, Memory *memory) {
    VkMemoryRequirements needs;
    if (buffer) {
        vkGetBufferMemoryRequirements(host->device, buffer, &needs);
    } else {
        vkGetImageMemoryRequirements(host->device, image, &needs);
    }
    VkPhysicalDeviceMemoryProperties offers;
    vkGetPhysicalDeviceMemoryProperties(host->physical_device, &offers);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           (offers.memoryTypes[type].propertyFlags & flags) != flags) {
        if (++type == offers.memoryTypeCount) {
            return VK_ERROR_OUT_OF_DEVICE_MEMORY;
        }
    }

    const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .allocationSize = needs.size,
                                       .memoryTypeIndex = type};
    *memory = (Memory){0};
    VkResult result = vkAllocateMemory(host->device, &info, NULL, &memory->raw);
    if (result != VK_SUCCESS) {
        return result;
    }
    result = buffer ? vkBindBufferMemory(host->device, buffer, memory->raw, 0)
                    : vkBindImageMemory(host->device, image, memory->raw, 0);
    if (result == VK_SUCCESS && flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) {
        result = vkMapMemory(host->device, memory->raw, 0, VK_WHOLE_SIZE, 0, &memory->mapped);
    }
    if (result != VK_SUCCESS) {
        vkFreeMemory(host->device, memory->raw, NULL);
    }
    return result;
}

Buffer host_create_buffer(const Host *host, VkDeviceSize size, VkBufferUsageFlags usage) {
    const VkMemoryPropertyFlags mapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    Buffer buffer = {0};
    CHECK(vkCreateBuffer(host->device, &info, NULL, &buffer.raw));
    CHECK(host_bind_memory(host, buffer.raw, VK_NULL_HANDLE, mapped, &buffer.memory));
    return buffer;
}

Image host_create_image(const Host *host, VkFormat format, VkImageUsageFlags usage) {
    Image image = {.aspect = format == HOST_DEPTH ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                  : VK_IMAGE_ASPECT_COLOR_BIT};
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = format,
                                    .extent = {host->width, host->height, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = usage};
    CHECK(vkCreateImage(host->device, &info, NULL, &image.raw));
    CHECK(host_bind_memory(host, VK_NULL_HANDLE, image.raw, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                           &image.memory));
    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image.raw,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = format,
                                        .subresourceRange = {image.aspect, 0, 1, 0, 1}};
    CHECK(vkCreateImageView(host->device, &view, NULL, &image.view));
    return image;
}

void host_destroy_buffer(const Host *host, const Buffer *buffer) {
    vkDestroyBuffer(host->device, buffer->raw, NULL);
    vkFreeMemory(host->device, buffer->memory.raw, NULL);
}

void host_destroy_image(const Host *host, const Image *image) {
    vkDestroyImageView(host->device, image->view, NULL);
    vkDestroyImage(host->device, image->raw, NULL);
    vkFreeMemory(host->device, image->memory.raw, NULL);
}

void host_transition(const Host *host, const Image *image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                           VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image->raw,
                                          .subresourceRange = {image->aspect, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(host->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}
