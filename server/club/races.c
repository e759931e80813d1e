#include "server/club/races.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/club/events.h"

#include <stdlib.h>

enum {
    CHECK_INTERVAL_MS = 1000, /* the wall clock can jump, and a failed write is tried again */
    MISSED_START_MAX_MS = 15 * 60 * 1000,
    MISSED_START_COUNTDOWN_MS = 20000, /* enough for clients to find the server again */
    TRAINING_COUNTDOWN_MS = 4000,
    TRAINING_COUNTDOWN_MIN_MS = 500,
    TRAINING_KEPT_MS = 10 * 60 * 1000,
    /* All training together, so that it leaves the club's races their processor and memory. */
    TRAININGS_MAX = 200,
    TRAINING_BOTS_MAX = 4000,
    TRAINING_SAMPLES_MAX = 10 * COURSE_SAMPLES_MAX,
};

struct Races {
    RacesOptions options;
    uv_timer_t timer;
    uv_async_t wake;
    RaceId last_id;
    LiveRace *first;
};

LiveRace *races_find(Races *races, RaceId id)
{
    LiveRace *live = races->first;
    while (live && live->id != id)
        live = live->next;
    return live;
}

LiveRace *races_find_event(Races *races, EventId id)
{
    LiveRace *live = races->first;
    while (live && !(id && live->event.id == id))
        live = live->next;
    return live;
}

LiveRace *races_find_training(Races *races, AccountId account)
{
    LiveRace *live = races->first;
    while (live && (live->event.id || !live_race_find(live, account)))
        live = live->next;
    return live;
}

LiveRace *races_find_seat(Races *races, AccountId account)
{
    LiveRace *live = races->first;
    while (live && !(live->event.id && live_race_find(live, account)))
        live = live->next;
    return live;
}

void races_take_out(Races *races, AccountId account)
{
    for (const LiveRace *live = races->first; live; live = live->next)
        live_race_take_out(live, account);
}

static LiveRace *open_race(Races *races, const Event *event, Course *course, int64_t countdown_ms,
                           Error *err)
{
    LiveRace *live = live_race_open(++races->last_id, races->options.orders, event, course,
                                    clock_monotonic_ms() + countdown_ms, err);
    if (!live)
        return NULL;
    live->event.start_ms = clock_unix_ms() + countdown_ms;
    live->next = races->first;
    races->first = live;
    races_reschedule(races);
    return live;
}

static LiveRace *open_pen(Races *races, const Event *event, int64_t countdown_min_ms, Error *err)
{
    Course *course = store_load_course(races->options.store, event->course, err);
    int64_t countdown_ms = event->start_ms - clock_unix_ms();
    if (countdown_ms < countdown_min_ms)
        countdown_ms = countdown_min_ms;
    return course ? open_race(races, event, course, countdown_ms, err) : NULL;
}

LiveRace *races_open_pen(Races *races, const Event *event, Error *err)
{
    return open_pen(races, event, 0, err);
}

void races_announce(Races *races, const LiveRace *live, RiderNumber rider)
{
    races->options.listener.joined(races->options.listener.context, live, rider);
}

static void forget(Races *races, LiveRace *live)
{
    LiveRace **link = &races->first;
    while (*link != live)
        link = &(*link)->next;
    *link = live->next;
    live_race_destroy(live);
}

void races_discard(Races *races, LiveRace *live)
{
    live_race_discard(live);
    forget(races, live);
}

/* Stores what is new, and only then tells the riders. */
static void settle(Races *races, LiveRace *live)
{
    int first_new = live->outcomes_stored;
    bool news = !live->start_stored || first_new < live->outcome_count || live->ended_ms;
    if (live->event.state != EVENT_RACING || !news)
        return;
    Error err;
    bool stored = live_race_store(live, races->options.store, races->options.time_scale, &err);
    if (!stored && !live->store_failing)
        log_warning("event %u's results are waiting to be stored: %s", live->event.id, err.message);
    live->store_failing = !stored;
    if (!stored)
        return;

    const RaceListener *listener = &races->options.listener;
    for (int i = first_new; i < live->outcome_count; i++)
        listener->outcome(listener->context, live, &live->outcomes[i]);
    if (live->ended_ms && live->event.id)
        log_info("event %u, %s, has finished", live->event.id, live->event.name);
    if (live->ended_ms)
        listener->ended(listener->context, live);
}

static void take_reports(Races *races)
{
    for (RaceReport report; queue_pop(races->options.reports, &report);) {
        LiveRace *live = races_find(races, report.race);
        if (live && report.kind == REPORT_OUTCOME)
            live_race_add_outcome(live, report.outcome);
        else if (live && report.kind == REPORT_END)
            live->ended_ms = clock_monotonic_ms();
        else if (live) {
            RaceFrame *old = live->frame;
            live->frame = report.frame;
            report.frame = old;
        }
        race_report_free(&report);
    }
    for (LiveRace *live = races->first, *next; live; live = next) {
        next = live->next;
        settle(races, live);
        if (live->event.state == EVENT_FINISHED &&
            (live->event.id || clock_monotonic_ms() - live->ended_ms > TRAINING_KEPT_MS))
            forget(races, live);
    }
}

/* Opens the pens that nobody has come to, for a race of bots and absent entrants. */
static void open_due_pens(Races *races, int64_t late_countdown_ms)
{
    Error err;
    int count;
    int64_t now_ms = clock_unix_ms();
    Event *due =
        store_list_due_events(races->options.store, now_ms + CHECK_INTERVAL_MS, &count, &err);
    for (int i = 0; i < count; i++) {
        const Event *event = &due[i];
        error_set(&err, ERR_CONFLICT, "the server was not running at its start");
        if (races_find_event(races, event->id) ||
            (now_ms - event->start_ms <= MISSED_START_MAX_MS &&
             open_pen(races, event, late_countdown_ms, &err)))
            continue;
        if (store_end_event(races->options.store, event->id, EVENT_ABANDONED, NULL))
            log_warning("event %u, %s, is abandoned: %s", event->id, event->name, err.message);
    }
    free(due);
}

/* The gun travels in the same queue as the joins, so both threads agree on who was in time. */
static void fire_gun(LiveRace *live)
{
    live->event.state = EVENT_RACING;
    live_race_apply(live, (RaceInput){.kind = INPUT_GUN});
    if (live->event.id)
        log_info("event %u, %s, has started (people: %d, bots: %d)", live->event.id,
                 live->event.name, live->seat_count - live->event.setup.bots,
                 live->event.setup.bots);
}

static void on_timer(uv_timer_t *timer)
{
    Races *races = timer->data;
    open_due_pens(races, 0);
    int64_t now_ms = clock_monotonic_ms(), wait_ms = CHECK_INTERVAL_MS;
    int unstored = 0;
    for (LiveRace *live = races->first; live; live = live->next) {
        unstored += live->store_failing;
        if (live->event.state != EVENT_SCHEDULED)
            continue;
        Error err;
        if (!live_race_set_gates(live, races->options.store, &err))
            log_warning("event %u's start list is out of date: %s", live->event.id, err.message);
        if (live->gun_ms <= now_ms)
            fire_gun(live);
        else if (live->gun_ms - now_ms < wait_ms)
            wait_ms = live->gun_ms - now_ms;
    }
    races->options.vitals->unstored_races = unstored;
    races->options.vitals->club_beat_ms = now_ms;
    uv_timer_start(timer, on_timer, wait_ms, 0);
    take_reports(races);
}

void races_reschedule(Races *races)
{
    uv_timer_start(&races->timer, on_timer, 0, 0);
}

static void on_wake(uv_async_t *wake)
{
    take_reports(wake->data);
}

static void wake_club(void *context)
{
    uv_async_send(context);
}

Races *races_create(const RacesOptions *options)
{
    Races *races = memory_zeroed(1, sizeof *races);
    races->options = *options;
    races->timer.data = races->wake.data = races;
    uv_timer_init(options->loop, &races->timer);
    uv_async_init(options->loop, &races->wake, on_wake);
    queue_set_wake(options->reports, wake_club, &races->wake);
    open_due_pens(races, MISSED_START_COUNTDOWN_MS);
    races_reschedule(races);
    return races;
}

static void on_wake_closed(uv_handle_t *wake)
{
    free(wake->data);
}

static void on_timer_closed(uv_handle_t *timer)
{
    uv_close((uv_handle_t *)&((Races *)timer->data)->wake, on_wake_closed);
}

void races_destroy(Races *races)
{
    if (!races)
        return;
    queue_set_wake(races->options.reports, NULL, NULL);
    take_reports(races);
    while (races->first) {
        const Event *event = &races->first->event;
        if (event->id && event->state == EVENT_RACING)
            log_warning("event %u, %s, is abandoned; its finishes so far are kept", event->id,
                        event->name);
        forget(races, races->first);
    }
    uv_close((uv_handle_t *)&races->timer, on_timer_closed);
}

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
    double countdown_ms = clamp(TRAINING_COUNTDOWN_MS / races->options.time_scale,
                                TRAINING_COUNTDOWN_MIN_MS, TRAINING_COUNTDOWN_MS);
    LiveRace *live = open_race(races, &event, course, (int64_t)countdown_ms, err);
    if (!live)
        return NULL;
    live_race_join(live, account, (Seat){.look = look});
    if (earlier)
        races_discard(races, earlier);
    return live;
}
