// Each way of steering an instance shows in the picture.

#include "rig.h"

static void place_and_size(const Rig *rig) {
    const Playing it = play(rig, read_text(SQUARE "position = [1, 0, 0]\nspace = 'local'"));
    MotesInstance second;
    OK(motes_spawn(rig->motes, it.effect, &(MotesSpawn){.transform.position = {-2, -1, 0}},
                   &second));
    draw_frame(rig, 0.1);
    EXPECT(shows(rig, 1, 0, 0.5, 0, 0) && shows(rig, -1, -1, 0.5, 0, 0) &&
           shows(rig, 0, 0, 0, 0, 0));

    const MotesTransform quarter_turn = {{-1, 0, 0}, {0, 0, sqrtf(0.5f), sqrtf(0.5f)}};
    OK(motes_teleport(rig->motes, it.instance, &quarter_turn));
    OK(motes_move_to(rig->motes, second, &(MotesTransform){.position = {0, -1, 0}}));
    draw_frame(rig, 0.1);
    EXPECT(shows(rig, -1, 1, 0.5, 0, 0) && shows(rig, 1, -1, 0.5, 0, 0) &&
           shows(rig, -1.4, 1, 0, 0, 0));

    OK(motes_set_scale(rig->motes, it.instance, 2));
    OK(motes_remove(rig->motes, second));
    draw_frame(rig, 0.1);
    EXPECT(shows(rig, -1.4, 1.6, 0.5, 0, 0) && shows(rig, 1, -1, 0, 0, 0));
    OK(motes_remove_effect(rig->motes, it.effect));
}

static void colors_and_parameters(const Rig *rig) {
    const MotesSystem motes = rig->motes;
    const Playing it = play(rig, read_text(SQUARE));
    OK(motes_set_parameter(motes, it.instance, "paint", (float[]){0.2f, 0.4f, 0.6f}, 3));
    OK(motes_set_tint(motes, it.instance, (float[]){2, 0.5f, 1, 1}));
    OK(motes_burst(motes, it.instance, 0, (double[]){1, -1, 0}, 1));
    draw_frame(rig, 0.1);
    EXPECT(shows(rig, 0, 0, 0.4, 0.2, 0.6) && shows(rig, 1, -1, 0.4, 0.2, 0.6));

    MotesParameter both[] = {{"gain", {2}, 1}, {"paint", {0, 0, 0.1f}, 3}};
    OK(motes_set_parameters(motes, it.instance, both, 2));
    both[0].value[0] = 5;
    both[1].name = NULL;
    FAILS(motes_set_parameters(motes, it.instance, both, 2), INVALID, "`name` is null");
    FAILS(motes_set_parameter(motes, it.instance, "gain", (float[]){1}, 5), INVALID, "1 to 4");
    FAILS(motes_set_parameter(motes, it.instance, "gian", (float[]){1}, 1), EFFECT, "gain");
    draw_frame(rig, 0.1);
    EXPECT(shows(rig, 0, 0, 0, 0, 0.2));
    OK(motes_remove_effect(motes, it.effect));
}

static void clocks(const Rig *rig) {
    const Playing it = play(rig, read_text(SQUARE "position = [-1.5, 0, 0]\nvelocity = [1, 0, 0]"));
    OK(motes_set_speed(rig->motes, it.instance, 4));
    draw_frame(rig, 0.25);
    EXPECT(shows(rig, -0.5, 0, 0.5, 0, 0));
    OK(motes_set_paused(rig->motes, it.instance, true));
    OK(motes_advance(rig->motes, it.instance, 1));
    draw_frame(rig, 0.25);
    EXPECT(shows(rig, 0.5, 0, 0.5, 0, 0));
    OK(motes_remove_effect(rig->motes, it.effect));
}

static void births_and_endings(const Rig *rig) {
    const Playing it =
        play(rig, read_text("[[emitter]]\nrate = 100\nlifetime = 0.4\nblend = 'add'"));
    bool is_finished;
    double history;
    OK(motes_get_history(rig->motes, it.effect, &history));
    EXPECT(history >= 0.39 && history < 0.5);
    OK(motes_set_rate(rig->motes, it.instance, 4));
    draw_frame(rig, 0.25);
    EXPECT(fabs(seen_by(rig).alive - 100.0) <= 1);
    OK(motes_is_finished(rig->motes, it.instance, &is_finished));
    EXPECT(!is_finished);

    OK(motes_stop(rig->motes, it.instance));
    draw_frame(rig, 0.25);
    draw_frame(rig, 0.25);
    OK(motes_is_finished(rig->motes, it.instance, &is_finished));
    EXPECT(is_finished);
    OK(motes_remove_when_finished(rig->motes, it.instance));
    draw_frame(rig, 0.1);
    FAILS(motes_is_finished(rig->motes, it.instance, &is_finished), STALE, "instance");
    OK(motes_remove_effect(rig->motes, it.effect));
}

static void scenery(const Rig *rig) {
    for (int keep = 0; keep < 2; keep++) {
        const MotesDescription description =
            read_text(SQUARE "scenery = true\n[[emitter]]\nburst = 0");
        OK(motes_keep_scenery(description, keep));
        const Playing it = play(rig, description);
        draw_frame(rig, 0.1);
        EXPECT(shows(rig, 0, 0, 0.5 * keep, 0, 0));
        OK(motes_remove_effect(rig->motes, it.effect));
    }
}

void test_steering(Rig *rig) {
    place_and_size(rig);
    colors_and_parameters(rig);
    clocks(rig);
    births_and_endings(rig);
    scenery(rig);
}
