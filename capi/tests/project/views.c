// A view's options and camera, and what is counted and timed.

#include "rig.h"

static void options(const Rig *rig) {
    MotesViewOptions options = {.shading = MOTES_SHADING_OVERDRAW};
    OK(motes_set_view_options(rig->motes, rig->view, &options));
    draw_frame(rig, 0.1);
    EXPECT(shows(rig, 0, 0, 1, 1, 1) && seen_by(rig).raster == MOTES_RASTER_QUADS);
    options = (MotesViewOptions){.raster = MOTES_RASTER_QUADS};
    OK(motes_set_view_options(rig->motes, rig->view, &options));

    MotesView idle;
    MotesViewStats seen;
    OK(motes_add_view(rig->motes, &(MotesTarget){.color = HOST_COLOR}, NULL, &idle));
    OK(motes_get_view_stats(rig->motes, idle, &seen));
    EXPECT(seen.alive == 0 && seen.raster == MOTES_RASTER_AUTO);
    OK(motes_remove_view(rig->motes, idle));
    FAILS(motes_get_view_stats(rig->motes, idle, &seen), STALE, "view");
}

static void matrices_go_column_by_column(Rig rig) {
    rig.camera = (MotesCamera){
        .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 1, -10, 1},
        .projection = {0.5f, 0, 0, 0, 0, -0.5f, 0, 0, 0, 0, 0.01f, 0, 0, 0, 1, 1},
        .viewport = {.width = 64, .height = 64, .maxDepth = 1},
    };
    draw_frame(&rig, 0.1);
    EXPECT(shows(&rig, -1, 1, 0.5, 0, 0) && shows(&rig, 0, 0, 0, 0, 0));
}

static void counts_and_times(const Rig *rig, MotesInstance instance) {
    const uint64_t before = stats_of(rig).spawned;
    OK(motes_burst(rig->motes, instance, 0, (double[]){50, 0, 0}, 7));
    OK(motes_set_profiling(rig->motes, true));
    draw_frame(rig, 0.1);
    OK(motes_set_profiling(rig->motes, false));
    const MotesStats stats = stats_of(rig);
    EXPECT(stats.spawned == before + 7 && stats.dropped == 0 && stats.dispatches > 0);
    EXPECT(seen_by(rig).alive == 8 && seen_by(rig).visible == 1);
    int found = 0;
    for (const MotesPassTime *pass = stats.passes; pass < stats.passes + stats.pass_count; pass++) {
        found += !strcmp(pass->name, "emit") && pass->view.id == 0;
        found += !strcmp(pass->name, "the host's scène") && pass->view.id == rig->view.id;
    }
    EXPECT(found == 2);
}

static void calibration(const Rig *rig) {
    const char *saved;
    bool is_taken;
    OK(motes_set_learning(rig->motes, true));
    OK(motes_get_calibration(rig->motes, &saved));
    OK(motes_set_calibration(rig->motes, saved, &is_taken));
    EXPECT(is_taken);
    OK(motes_set_calibration(rig->motes, "{\"device\": [1, 2, 3]}\r\n", &is_taken));
    EXPECT(!is_taken);
    FAILS(motes_set_calibration(rig->motes, "{\"dev", &is_taken), INVALID, "calibration");
}

void test_views(Rig *rig) {
    const Playing it = play(rig, read_text(SQUARE));
    options(rig);
    matrices_go_column_by_column(*rig);
    counts_and_times(rig, it.instance);
    calibration(rig);
    OK(motes_remove_effect(rig->motes, it.effect));
}
