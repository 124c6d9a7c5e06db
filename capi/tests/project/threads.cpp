// Loading on other threads, from C++.

#include <motes.h>

#include <future>
#include <thread>

#include "rig.h"

namespace {

MotesReadyEffect load(MotesSystem motes, const char *toml) {
    const MotesDescription description = read_text(toml);
    MotesReadyEffect ready;
    OK(motes_load(motes, description, &ready));
    OK(motes_free_description(description));
    return ready;
}

void frames_go_on_meanwhile(const Rig *rig) {
    auto loading = std::async(std::launch::async, load, rig->motes, SQUARE);
    do {
        draw_frame(rig, 0.1);
    } while (loading.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready);

    const MotesReadyEffect ready = loading.get();
    const MotesSpawn spawn{};
    MotesEffect effect, again;
    MotesInstance instance;
    bool is_uploaded;
    OK(motes_add_ready(rig->motes, ready, &effect));
    FAILS(motes_add_ready(rig->motes, ready, &again), STALE, "ready effect");
    OK(motes_spawn(rig->motes, effect, &spawn, &instance));
    draw_frame(rig, 0.1);
    OK(motes_is_uploaded(rig->motes, effect, &is_uploaded));
    EXPECT(is_uploaded && shows(rig, 0, 0, 0.5, 0, 0) && stats_of(rig).pipelines_built == 0);

    OK(motes_replace_effect(rig->motes, effect, load(rig->motes, SQUARE "pivot = [-0.5, 0]")));
    OK(motes_warm_up(rig->motes));
    draw_frame(rig, 0.1);
    EXPECT(shows(rig, 0.4, 0, 0.5, 0, 0) && stats_of(rig).pipelines_built == 0);

    const MotesReadyEffect unwanted = load(rig->motes, SQUARE);
    OK(motes_discard_ready(rig->motes, unwanted));
    FAILS(motes_discard_ready(rig->motes, unwanted), STALE, "ready effect");
}

void each_thread_has_its_own_message() {
    MotesDescription out;
    FAILS(motes_read_builtin(nullptr, &out), INVALID, "`name`");
    std::thread([&] { FAILS(motes_read_file(nullptr, &out), INVALID, "`path`"); }).join();
    EXPECT(strstr(motes_error_message(), "`name`"));
}

// The layer would report anything that outlived the device.
void destroying_takes_what_is_being_loaded(const Rig *rig) {
    const MotesDescription description = read_text(SQUARE);
    std::promise<void> has_begun;
    std::thread loading([&] {
        MotesReadyEffect ready;
        MotesResult result;
        OK(motes_load(rig->motes, description, &ready));
        has_begun.set_value();
        while ((result = motes_load(rig->motes, description, &ready)) == MOTES_OK) {
        }
        EXPECT(result == MOTES_ERROR_STALE);
    });
    has_begun.get_future().wait();
    OK(motes_destroy(rig->motes));
    loading.join();
    OK(motes_free_description(description));
}

} // namespace

void test_threads(Rig *rig) {
    frames_go_on_meanwhile(rig);
    each_thread_has_its_own_message();
    destroying_takes_what_is_being_loaded(rig);
}
