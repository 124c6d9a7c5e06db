// A system on a picture of 64 × 64 pixels, which shows x and y from -2 to 2.

#ifndef RIG_H
#define RIG_H

#include <math.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "glue.h"

#define EXPECT(holds) expect(holds, #holds, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == MOTES_OK)
#define FAILS(call, code, words) \
    EXPECT((call) == MOTES_ERROR_##code && strstr(motes_error_message(), words))

// A square of half a metre that adds a half to red. More keys can follow.
#define SQUARE \
    "[parameters]\npaint = [0.5, 0, 0]\ngain = 1\n" \
    "[[emitter]]\nname = 'square'\nburst = 1\nlifetime = 100\nsize = 0.5\ntexture = 'square'\n" \
    "blend = 'add'\ncolor = '$paint'\nintensity = '$gain'\n"

typedef struct {
    Host host;
    MotesSystem motes;
    MotesView view;
    MotesCamera camera;
    // What the next frames lend, if anything.
    const MotesSceneDepth *last_depth;
    const MotesDistorted *distorted;
    // It must outlive the system.
    VkDescriptorSetLayout hook_layout;
} Rig;

typedef struct {
    MotesEffect effect;
    MotesInstance instance;
} Playing;

void expect(bool holds, const char *what, const char *file, int line);
MotesHost describe(const Host *host);
Rig open_rig(void);
MotesDescription read_text(const char *toml);
// Adds an effect, frees its description, and starts an instance at the origin.
Playing play(const Rig *rig, MotesDescription description);
// Leaves the statistics up to date.
void draw_frame(const Rig *rig, double seconds);
// Whether the pixel at a place has that much light on top of the background's.
bool shows(const Rig *rig, double x, double y, double red, double green, double blue);
MotesStats stats_of(const Rig *rig);
MotesViewStats seen_by(const Rig *rig);
// In SHADER_READ_ONLY_OPTIMAL, and as large as the picture.
Image filled_image(const Rig *rig, VkClearColorValue color);
// The caller frees it.
void *read_whole(const char *path, size_t *size);

void test_reading(const char *effects);
void test_refusals(Rig *rig);
void test_memory(Rig *rig);
void test_steering(Rig *rig);
void test_views(Rig *rig);
void test_culling(Rig *rig);
void test_passes(Rig *rig);
void test_events(Rig *rig);
void test_lighting(Rig *rig);
void test_shading_hook(Rig *rig, const char *spirv_path);
void test_lending(Rig *rig);
void test_threads(Rig *rig);

#ifdef __cplusplus
}
#endif

#endif
