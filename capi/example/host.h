// What any Vulkan renderer has: a device, attachments and two passes. Nothing here knows of Motes.
// It draws offscreen with one frame in flight, and ends the program at any failure.

#ifndef HOST_H
#define HOST_H

#include <vulkan/vulkan.h>

#define HOST_COLOR VK_FORMAT_R8G8B8A8_SRGB
#define HOST_DEPTH VK_FORMAT_D32_SFLOAT

typedef struct {
    VkDeviceMemory raw;
    void *mapped;
} Memory;

typedef struct {
    VkImage raw;
    VkImageView view;
    VkImageAspectFlags aspect;
    Memory memory;
} Image;

typedef struct {
    VkBuffer raw;
    Memory memory;
} Buffer;

typedef struct {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t queue_family;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    uint32_t width, height;
    Image color, depth;
    // The last frame, as RGBA.
    Buffer pixels;
} Host;

// Opens the first Vulkan 1.3 device that can draw and compute.
Host host_open(uint32_t width, uint32_t height);
void host_close(Host *host);

VkCommandBuffer host_begin_frame(const Host *host);
// Clears the colour, and the depth to 0: a greater depth is nearer.
void host_begin_opaque_pass(const Host *host);
// Leaves the depth in DEPTH_STENCIL_READ_ONLY_OPTIMAL, for shaders to sample.
void host_end_opaque_pass(const Host *host);
void host_begin_transparent_pass(const Host *host);
// Ends that pass, submits the frame, and waits for its pixels.
void host_end_frame(const Host *host);
// Writes them as a PPM file.
void host_save(const Host *host, const char *path);

// Gives a buffer, or else an image, memory of its own. If that is visible to the CPU, it is mapped.
VkResult host_bind_memory(const Host *host, VkBuffer buffer, VkImage image,
                          VkMemoryPropertyFlags flags, Memory *memory);
Buffer host_create_buffer(const Host *host, VkDeviceSize size, VkBufferUsageFlags usage);
Image host_create_image(const Host *host, VkFormat format, VkImageUsageFlags usage);
void host_destroy_buffer(const Host *host, const Buffer *buffer);
void host_destroy_image(const Host *host, const Image *image);
// Changes an image's layout, after all earlier commands and before all later ones.
void host_transition(const Host *host, const Image *image, VkImageLayout from, VkImageLayout to);

#endif
