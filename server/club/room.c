#include "server/club/room.h"

enum {
    EVENTS_MAX = 40,
    TRAININGS_MAX = 200,
    TRAINING_BOTS_MAX = 4000,
    SAMPLES_MAX = 5 * COURSE_SAMPLES_MAX,
    RIDERS_OWN_SAMPLES_MAX = 3 * COURSE_SAMPLES_MAX,
};

typedef struct {
    int events, trainings, training_bots, samples, riders_own_samples;
} Load;

static bool is_riders_own(const Event *event)
{
    return event->kind == KIND_TRAINING || event->host;
}

static void add(Load *load, const Event *event, const Course *course, bool has_ended)
{
    bool is_training = event->kind == KIND_TRAINING && !has_ended;
    load->events += event->kind == KIND_EVENT;
    load->trainings += is_training;
    load->training_bots += is_training ? event->setup.bots : 0;
    load->samples += course->sample_count;
    load->riders_own_samples += is_riders_own(event) ? course->sample_count : 0;
}

bool room_check(const LiveRace *first, const LiveRace *replaced, const Event *event,
                const Course *course, Error *err)
{
    Load load = {0};
    add(&load, event, course, false);
    for (const LiveRace *live = first; live; live = live->next)
        if (live != replaced)
            add(&load, &live->event, live->course, live->ended_ms != 0);
    bool has_road = load.samples <= SAMPLES_MAX &&
                    (!is_riders_own(event) || load.riders_own_samples <= RIDERS_OWN_SAMPLES_MAX);
    if (event->kind == KIND_EVENT)
        return (has_road && load.events <= EVENTS_MAX) ||
               error_set(err, ERR_BUSY,
                         "the server has no room for event %u until another race ends", event->id);
    return (has_road && load.trainings <= TRAININGS_MAX &&
            load.training_bots <= TRAINING_BOTS_MAX) ||
           error_set(err, ERR_BUSY,
                     "the server has no room for more training now; train on your own computer, or "
                     "try again later");
}
