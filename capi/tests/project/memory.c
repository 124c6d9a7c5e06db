// Memory through the host's callbacks.

#include "rig.h"

typedef struct {
    MotesAllocator inner;
    // It refuses once so many have been made.
    int most, made, live;
    uint64_t bytes;
    bool forgets_to_map;
} Ledger;

static VkResult allocate(void *user, const MotesMemoryRequest *request, MotesAllocation *out) {
    Ledger *ledger = user;
    EXPECT(*request->name && !request->buffer != !request->image);
    if (ledger->made == ledger->most) {
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    EXPECT(ledger->inner.allocate(ledger->inner.user, request, out) == VK_SUCCESS);
    out->mapped = ledger->forgets_to_map ? NULL : out->mapped;
    ledger->made++;
    ledger->live++;
    ledger->bytes += request->requirements.size;
    return VK_SUCCESS;
}

static void release(void *user, const MotesAllocation *allocation) {
    Ledger *ledger = user;
    ledger->inner.release(ledger->inner.user, allocation);
    ledger->live--;
}

void test_memory(Rig *rig) {
    Ledger ledger = {.inner = host_allocator(&rig->host)};
    MotesHost host = describe(&rig->host);
    host.allocator = (MotesAllocator){.user = &ledger, .allocate = allocate, .release = release};
    MotesSystem motes;
    MotesResult result;
    // Whichever allocation fails, the earlier ones come back.
    while ((result = motes_create(&host, &motes)) != MOTES_OK) {
        EXPECT(result == MOTES_ERROR_OUT_OF_MEMORY && ledger.live == 0 && ledger.most < 100);
        ledger = (Ledger){.inner = ledger.inner, .most = ledger.most + 1};
    }
    MotesStats stats;
    OK(motes_get_stats(motes, &stats));
    EXPECT(ledger.live > 1 && stats.memory_bytes == ledger.bytes);
    OK(motes_destroy(motes));
    EXPECT(ledger.live == 0);
    FAILS(motes_get_stats(motes, &stats), STALE, "system");
    FAILS(motes_destroy(motes), STALE, "system");
    OK(motes_destroy((MotesSystem){0}));

    ledger = (Ledger){.inner = ledger.inner, .most = -1, .forgets_to_map = true};
    FAILS(motes_create(&host, &motes), INVALID, "must map");
    EXPECT(ledger.live == 0);
}
