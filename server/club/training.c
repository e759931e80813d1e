/* A member's own race against bots, on the club's server. */
#include "server/club/races_state.h"

#include "server/club/events.h"

enum {
    TRAINING_COUNTDOWN_MS = 4000,
    /* All training together, so that it leaves the club's races their processor and memory. */
    TRAININGS_MAX = 200,
    TRAINING_BOTS_MAX = 4000,
    TRAINING_SAMPLES_MAX = 10 * COURSE_SAMPLES_MAX,
};

static bool check_room_to_train(Races *races, const LiveRace *replaced, const Setup *setup,
                                const Course *course, Error *err)
{
    int trainings = 1, bots = setup->bots, samples = course->sample_count;
    for (const LiveRace *live = races->first; live; live = live->next)
        if (!live->event.id && live != replaced) {
            trainings += !live->ended_ms;
            bots += live->ended_ms ? 0 : live->event.setup.bots;
            samples += live->course->sample_count;
        }
    if (trainings > TRAININGS_MAX || bots > TRAINING_BOTS_MAX || samples > TRAINING_SAMPLES_MAX)
        return error_set(err, ERR_BUSY,
                         "the server has no room for more training now; train on your own "
                         "computer, or try again later");
    return true;
}

LiveRace *races_train(Races *races, const Account *account, Look look, const Setup *setup,
                      Course *course, Error *err)
{
    LiveRace *earlier = races_find_training(races, account->id);
    Event event = {.name = "Training", .setup = *setup, .entrants = 1, .entered = true};
    bool is_plain = setup->format == FORMAT_SCRATCH && !setup->categories && !setup->trainers_only;
    if (!(is_plain || error_set(err, ERR_RANGE, "formats, categories and rules are for events")) ||
        !event_resolve(&event, course, err) ||
        !check_room_to_train(races, earlier, setup, course, err)) {
        course_destroy(course);
        return NULL;
    }
    double countdown_ms = races_scaled_countdown_ms(races, TRAINING_COUNTDOWN_MS);
    LiveRace *live = races_open(races, &event, course, (int64_t)countdown_ms, err);
    if (!live)
        return NULL;
    live_race_join(live, account, (Seat){.look = look});
    if (earlier)
        races_discard(races, earlier);
    return live;
}
