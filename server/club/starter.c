/* What happens by the clock: pens open, guns fire, and races go on after a restart. */
#include "server/club/races_state.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "server/club/ending.h"
#include "server/club/judging.h"
#include "server/club/recovery.h"

#include <math.h>
#include <stdlib.h>

enum {
    CHECK_INTERVAL_MS = 1000, /* the wall clock can jump, and a failed write is tried again */
    MISSED_START_MAX_MS = 15 * 60 * 1000,
    MISSED_START_COUNTDOWN_MS = 20000, /* enough for clients to find the server again */
    CLOCK_JUMP_MIN_MS = 30000,
    CLOCK_DOUBTED_MS = 3600000, /* after a jump, which may be wrong, no event is given up */
};

static LiveRace *open_pen(Races *races, const Event *event, int64_t countdown_min_ms, Error *err)
{
    Course *course = store_load_course(races->options.store, event->course, err);
    int64_t countdown_ms = event->start_ms - clock_unix_ms();
    if (countdown_ms < countdown_min_ms)
        countdown_ms = countdown_min_ms;
    return course ? races_open(races, event, course, countdown_ms, err) : NULL;
}

LiveRace *races_open_pen(Races *races, const Event *event, Error *err)
{
    return open_pen(races, event, 0, err);
}

/* A race that somebody has finished must count. */
static void give_up(Races *races, const Event *event, const Error *why)
{
    Store *store = races->options.store;
    Error err;
    int finishers = 0;
    bool ok =
        ending_count_finishers(store, event->id, &finishers, &err) &&
        (finishers
             ? ending_finish(store, races->options.folder, event, &err)
             : store_begin(store, &err) &&
                   store_end(store, judging_end(store, event->id, EVENT_ABANDONED, &err), &err));
    if (ok)
        log_warning("event %u, %s, is %s: %s", event->id, event->name,
                    finishers ? "ended, and counts with its finishers" : "abandoned", why->message);
    else
        log_warning("event %u, %s, cannot be ended: %s", event->id, event->name, err.message);
    archive_wake(races->options.archive);
}

/* A race is still stored as scheduled if the database refused its start. */
static void recover(Races *races, EventState state)
{
    const RacesOptions *options = &races->options;
    Error err;
    int count;
    int64_t until_ms = state == EVENT_RACING ? INT64_MAX : clock_unix_ms();
    Event *events = store_list_due_events(options->store, state, until_ms, &count, &err);
    for (int i = 0; i < count; i++) {
        const Event *event = &events[i];
        LiveRace *live = recovery_rebuild(++races->last_id, options->orders, event, options->store,
                                          options->folder, &err);
        if (live) {
            live->next = races->first;
            races->first = live;
            log_info("event %u, %s, is rebuilt from its log%s", event->id, event->name,
                     live->resume_ms ? ", and goes on" : "");
        } else if (err.code != ERR_NOT_FOUND) {
            give_up(races, event, &err);
        } else if (state == EVENT_RACING) {
            store_unstart_event(options->store, event->id, NULL);
        }
    }
    free(events);
}

/* Opens the pens that nobody has come to, for a race of bots and absent entrants. */
static void open_due_pens(Races *races, int64_t late_countdown_ms)
{
    Error err;
    int count;
    int64_t now_ms = clock_unix_ms();
    Event *due = store_list_due_events(races->options.store, EVENT_SCHEDULED,
                                       now_ms + CHECK_INTERVAL_MS, &count, &err);
    for (int i = 0; i < count; i++) {
        const Event *event = &due[i];
        error_set(&err, ERR_CONFLICT, "the server was not running at its start");
        if (races_find_event(races, event->id) ||
            (now_ms - event->start_ms <= MISSED_START_MAX_MS &&
             open_pen(races, event, late_countdown_ms, &err)))
            continue;
        if (clock_monotonic_ms() >= races->doubted_until_ms)
            give_up(races, event, &err);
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

/* No organiser looks after a quick race, and its bots could ride for days. */
static bool is_deserted(const LiveRace *live, int64_t now_ms)
{
    const Event *event = &live->event;
    return event->host && event->state == EVENT_RACING && live->seat_count == event->setup.bots &&
           now_ms - live->gun_ms >= INT64_C(1000) * event->setup.late_s;
}

static void watch_the_clock(Races *races)
{
    char length[CLOCK_TEXT_SIZE];
    int64_t jump_ms = clock_unix_ms() - clock_monotonic_ms() - races->clock_offset_ms;
    races->clock_offset_ms += jump_ms;
    if (llabs(jump_ms) < CLOCK_JUMP_MIN_MS)
        return;
    races->doubted_until_ms = clock_monotonic_ms() + CLOCK_DOUBTED_MS;
    log_warning("the clock has jumped %s %s; races and open pens keep their own time",
                clock_format_duration(length, round((double)llabs(jump_ms) / 1000), 0),
                jump_ms > 0 ? "forwards" : "back");
}

int64_t starter_do_what_is_due(Races *races)
{
    watch_the_clock(races);
    open_due_pens(races, 0);
    int64_t now_ms = clock_monotonic_ms(), wait_ms = CHECK_INTERVAL_MS;
    for (LiveRace *live = races->first; live; live = live->next) {
        if (live->resume_ms > now_ms) {
            wait_ms = (int64_t)lesser(wait_ms, live->resume_ms - now_ms);
        } else if (live->resume_ms) {
            live->resume_ms = 0;
            live_race_apply(live, (RaceInput){.kind = INPUT_RESUME});
        }
        if (is_deserted(live, now_ms))
            live_race_apply(live, (RaceInput){.kind = INPUT_END});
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
    return wait_ms;
}

void starter_catch_up(Races *races)
{
    races->clock_offset_ms = clock_unix_ms() - clock_monotonic_ms();
    recover(races, EVENT_RACING);
    recover(races, EVENT_SCHEDULED);
    int64_t countdown_ms = (int64_t)races_scaled_countdown_ms(races, MISSED_START_COUNTDOWN_MS);
    for (LiveRace *live = races->first; live; live = live->next)
        if (live->resume_ms)
            live_race_resume_in(live, countdown_ms);
    open_due_pens(races, MISSED_START_COUNTDOWN_MS);
}
