#include "glue.h"

#include <stdio.h>
#include <stdlib.h>

void check(MotesResult result) {
    if (result != MOTES_OK) {
        fprintf(stderr, "%s\n", motes_error_message());
        exit(EXIT_FAILURE);
    }
}

static VkResult allocate(void *host, const MotesMemoryRequest *request, MotesAllocation *out) {
    Memory *memory = malloc(sizeof *memory);
    if (!memory) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    const VkResult result =
        host_bind_memory(host, request->buffer, request->image, request->required_flags, memory);
    if (result != VK_SUCCESS) {
        free(memory);
        return result;
    }
    *out = (MotesAllocation){.handle = memory, .mapped = memory->mapped};
    return VK_SUCCESS;
}

static void release(void *host, const MotesAllocation *allocation) {
    Memory *memory = allocation->handle;
    vkFreeMemory(((Host *)host)->device, memory->raw, NULL);
    free(memory);
}

MotesAllocator host_allocator(Host *host) {
    return (MotesAllocator){.user = host, .allocate = allocate, .release = release};
}
