// Bounds, detail and budgets.

#include "rig.h"

static MotesInstance spawn_at(const Rig *rig, MotesEffect effect, double x) {
    MotesInstance instance;
    OK(motes_spawn(rig->motes, effect, &(MotesSpawn){.transform.position = {x, 0, 0}}, &instance));
    return instance;
}

static void what_is_out_of_view_is_culled(const Rig *rig, MotesEffect effect) {
    const MotesInstance aside = spawn_at(rig, effect, 100);
    MotesBounds box;
    OK(motes_get_bounds(rig->motes, aside, &box));
    EXPECT(box.least[0] == -INFINITY && box.greatest[2] == INFINITY);
    draw_frame(rig, 0.1);
    OK(motes_get_bounds(rig->motes, aside, &box));
    EXPECT(box.least[0] > 98 && box.least[0] <= 99.75 && box.greatest[0] >= 100.25);
    EXPECT(seen_by(rig).instances == 1);
    OK(motes_set_culling(rig->motes, aside, false));
    draw_frame(rig, 0.1);
    EXPECT(seen_by(rig).instances == 2 && stats_of(rig).usage.awake == 2);
    OK(motes_remove(rig->motes, aside));
}

static void what_is_faint_is_left_out(const Rig *rig) {
    for (int is_full = 0; is_full < 2; is_full++) {
        const MotesDetail detail = {.least_cover = 0.9f, .is_full = is_full};
        OK(motes_set_detail(rig->motes, rig->view, &detail));
        draw_frame(rig, 0.1);
        EXPECT(shows(rig, 0, 0, 0.5 * is_full, 0, 0));
    }
    OK(motes_set_detail(rig->motes, rig->view, &(MotesDetail){0}));
}

static void the_lower_priority_gives_way(const Rig *rig, MotesEffect effect) {
    const MotesBudget for_one = {.particles = stats_of(rig).usage.particles};
    OK(motes_set_priority(rig->motes, spawn_at(rig, effect, 1), 5));
    OK(motes_set_budget(rig->motes, &for_one));
    draw_frame(rig, 0.1);
    EXPECT(shows(rig, 1, 0, 0.5, 0, 0) && shows(rig, 0, 0, 0, 0, 0));
    EXPECT(stats_of(rig).usage.left_out == 1);
    OK(motes_set_budget(rig->motes, &(MotesBudget){0}));
    draw_frame(rig, 0.1);
    EXPECT(shows(rig, 1, 0, 0.5, 0, 0) && shows(rig, 0, 0, 0.5, 0, 0));
}

void test_culling(Rig *rig) {
    const Playing it = play(rig, read_text(SQUARE));
    what_is_out_of_view_is_culled(rig, it.effect);
    what_is_faint_is_left_out(rig);
    the_lower_priority_gives_way(rig, it.effect);
    OK(motes_remove_effect(rig->motes, it.effect));
}
