// Calls every function of the API. Its arguments are the folder of the built-in effects, and then
// a shading hook's SPIR-V if this build can compile one.

#include "rig.h"

int main(int argc, char **argv) {
    EXPECT(argc > 1 && motes_abi_version() == MOTES_ABI_VERSION && !*motes_error_message());
    test_reading(argv[1]);
    Rig rig = open_rig();
    test_refusals(&rig);
    test_memory(&rig);
    test_steering(&rig);
    test_views(&rig);
    test_culling(&rig);
    test_passes(&rig);
    test_events(&rig);
    test_lighting(&rig);
    if (argc > 2) {
        test_shading_hook(&rig, argv[2]);
    }
    test_lending(&rig);
    // It destroys the system.
    test_threads(&rig);
    vkDestroyDescriptorSetLayout(rig.host.device, rig.hook_layout, NULL);
    host_close(&rig.host);
}
