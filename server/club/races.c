#include "server/club/races_state.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

#include <stdlib.h>

enum {
    /* Everybody hears of everybody, so a larger field gets its news in batches. */
    TOLD_AT_ONCE_MAX = 100,
    COUNTDOWN_MIN_MS = 500,
    TRAINING_KEPT_MS = 10 * 60 * 1000,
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

LiveRace *races_open(Races *races, const Event *event, Course *course, int64_t countdown_ms,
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

double races_scaled_countdown_ms(const Races *races, double real_ms)
{
    return clamp(real_ms / races->options.time_scale, COUNTDOWN_MIN_MS, real_ms);
}

static void announce(Races *races, LiveRace *live)
{
    const RaceListener *listener = &races->options.listener;
    LiveView view = live_race_view(live);
    if (live->seats_announced < live->seat_count)
        listener->joined(listener->context, &view, live->seats_announced);
    live->seats_announced = live->seat_count;
}

void races_announce(Races *races, LiveRace *live)
{
    if (live->seat_count <= TOLD_AT_ONCE_MAX)
        announce(races, live);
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
    bool was_allowed = store_allow_reserve(races->options.store, true);
    bool stored = live_race_store(live, races->options.store, races->options.time_scale, &err);
    store_allow_reserve(races->options.store, was_allowed);
    if (!stored && !live->store_failing)
        log_warning("event %u's results are waiting to be stored: %s", live->event.id, err.message);
    live->store_failing = !stored;
    if (!stored)
        return;

    const RaceListener *listener = &races->options.listener;
    LiveView view = live_race_view(live);
    if (first_new < live->outcome_count)
        listener->outcomes(listener->context, &view, first_new);
    if (live->ended_ms && live->event.id) {
        log_info("event %u, %s, has finished", live->event.id, live->event.name);
        archive_wake(races->options.archive);
    }
    if (live->ended_ms)
        listener->ended(listener->context, &view);
}

/* A batch is due once a second. So is the next try of a failed write, which may wait for a lock. */
static void take_reports(Races *races, bool is_batch_due)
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
        if (is_batch_due)
            announce(races, live);
        if (is_batch_due || (live->seat_count <= TOLD_AT_ONCE_MAX && !live->store_failing))
            settle(races, live);
        if (live->event.state == EVENT_FINISHED &&
            (live->event.id || clock_monotonic_ms() - live->ended_ms > TRAINING_KEPT_MS))
            forget(races, live);
    }
}

static void on_timer(uv_timer_t *timer)
{
    Races *races = timer->data;
    int64_t wait_ms = starter_do_what_is_due(races);
    int unstored = 0;
    for (const LiveRace *live = races->first; live; live = live->next)
        unstored += live->store_failing;
    races->options.vitals->unstored_races = unstored;
    races->options.vitals->club_beat_ms = clock_monotonic_ms();
    uv_timer_start(timer, on_timer, wait_ms, 0);
    take_reports(races, true);
}

void races_reschedule(Races *races)
{
    uv_timer_start(&races->timer, on_timer, 0, 0);
}

static void on_wake(uv_async_t *wake)
{
    take_reports(wake->data, false);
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
    starter_catch_up(races);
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

/* If their log is lost too, these lines are all that an organiser has. */
static void log_unstored_finishes(const LiveRace *live)
{
    char time[CLOCK_TEXT_SIZE];
    for (int i = live->outcomes_stored; live->event.id && i < live->outcome_count; i++) {
        const Result *result = &live->outcomes[i].result;
        if (!result->bot && result->status == RESULT_FINISHED)
            log_warning(
                "event %u: %s's finish in %s is not stored; the next start looks for it in the log",
                live->event.id, result->name, clock_format_duration(time, result->time_s, 2));
    }
}

void races_destroy(Races *races)
{
    if (!races)
        return;
    queue_set_wake(races->options.reports, NULL, NULL);
    take_reports(races, true);
    while (races->first) {
        const Event *event = &races->first->event;
        log_unstored_finishes(races->first);
        if (event->id && event->state == EVENT_RACING)
            log_warning("event %u, %s, is interrupted; it goes on if the server is back soon",
                        event->id, event->name);
        forget(races, races->first);
    }
    uv_close((uv_handle_t *)&races->timer, on_timer_closed);
}
