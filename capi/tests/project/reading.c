// Descriptions, which need no device.

#include <stdio.h>
#include <stdlib.h>

#include "rig.h"

static uint32_t count_and_free(MotesDescription description) {
    MotesContents contents;
    OK(motes_get_contents(description, &contents));
    OK(motes_free_description(description));
    return contents.emitter_count;
}

static void every_source_gives_the_same_effect(const char *effects) {
    char path[4096];
    size_t size;
    MotesDescription built_in, from_file, from_bake;
    OK(motes_read_builtin("attractor", &built_in));
    snprintf(path, sizeof path, "%s/attractor.toml", effects);
    OK(motes_read_file(path, &from_file));
    snprintf(path, sizeof path, "%s/attractor.bake", effects);
    void *bake = read_whole(path, &size);
    OK(motes_read_bake(bake, size, effects, &from_bake));
    const uint32_t count = count_and_free(built_in);
    EXPECT(count > 0 && count_and_free(from_file) == count && count_and_free(from_bake) == count);
    FAILS(motes_read_bake(bake, size / 2, effects, &from_bake), EFFECT, "bake");
    free(bake);
}

static void contents_are_listed(void) {
    MotesContents it;
    uint32_t index;
    const MotesDescription description = read_text(
        "\xEF\xBB\xBF" SQUARE "bounce = 0.5\r\n[[emitter]]\r\nburst = 1\r\nmesh = 'cube'\r\n"
        "[[emitter]]\nname = 'éclat'\nburst = 1\n[camera]\neye = [1, 2, 3]\nfov = 35\n");
    OK(motes_get_contents(description, &it));
    EXPECT(it.emitter_count == 3 && !strcmp(it.emitters[0], "square") && !*it.emitters[1]);
    EXPECT(it.parameter_count == 2 && !strcmp(it.parameters[0].name, "gain"));
    EXPECT(it.parameters[1].components == 3 && it.parameters[1].value[0] == 0.5f);
    EXPECT(strstr(it.warnings, "bounce") && it.is_opaque && !it.collides_with_depth);
    EXPECT(it.lens.eye[2] == 3 && it.lens.fov == 35 && it.lens.ortho_height == 0);
    OK(motes_find_emitter(description, "éclat", &index));
    EXPECT(index == 2);
    FAILS(motes_find_emitter(description, "spark", &index), INVALID, "no emitter `spark`");
    OK(motes_free_description(description));
    FAILS(motes_get_contents(description, &it), STALE, "description");
    FAILS(motes_free_description(description), STALE, "description");
    OK(motes_free_description((MotesDescription){0}));
}

static void mistakes_are_named(void) {
    const char misspelt[] = "[[emitter]]\nrat = 5\n";
    MotesDescription out = {7};
    FAILS(motes_read_builtin("fier", &out), INVALID, "fire");
    EXPECT(out.id == 0);
    FAILS(motes_read_builtin(NULL, &out), INVALID, "`name` is null");
    FAILS(motes_read_builtin("fire", NULL), INVALID, "`out` is null");
    FAILS(motes_read_builtin("fi\xFF", &out), INVALID, "not UTF-8 at byte 2");
    FAILS(motes_read_file("no such file.toml", &out), EFFECT, "no such file.toml");
    FAILS(motes_read_toml(misspelt, strlen(misspelt), "", &out), EFFECT, "2 | rat = 5");
    FAILS(motes_read_toml("# \xE9", 3, "", &out), INVALID, "`toml` is not UTF-8");
    FAILS(motes_read_toml(NULL, 1, "", &out), INVALID, "`toml` is null");
    FAILS(motes_read_toml(misspelt, SIZE_MAX, "", &out), INVALID, "elements");
    FAILS(motes_read_toml(misspelt, 1, NULL, &out), INVALID, "`folder` is null");
    // An array's `sizeof` counts the 0 at its end.
    OK(motes_read_toml(SQUARE, sizeof SQUARE, "", &out));
    EXPECT(count_and_free(out) == 1);
}

void test_reading(const char *effects) {
    every_source_gives_the_same_effect(effects);
    contents_are_listed();
    mistakes_are_named();
}
