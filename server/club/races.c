#include "server/club/races.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "server/club/ending.h"
#include "server/club/live_race.h"
#include "server/club/live_teams.h"
#include "server/club/recovery.h"
#include "server/club/saved_training.h"
#include "server/store/account_rows.h"

#include <math.h>
#include <stdlib.h>

/* ---- Limits on open races ---- */

/* Each pen, race and training ride has its own copy of its road, so without limits they could use
 * up the server's memory. Training and quick races have a lower limit, which leaves room for the
 * club's events. */

enum {
    EVENTS_MAX = 40,
    TRAININGS_MAX = 200,
    TRAINING_BOTS_MAX = 4000,
    SAMPLES_MAX = 5 * COURSE_SAMPLES_MAX,
    RIDERS_OWN_SAMPLES_MAX = 3 * COURSE_SAMPLES_MAX,
};

typedef struct {
    int events, trainings, training_bots, samples, riders_own_samples;
} RaceLoad;

static bool is_riders_own(const Event *event)
{
    return event->kind == KIND_TRAINING || event->host;
}

static void add_load(RaceLoad *load, const Event *event, const Course *course, bool has_ended)
{
    bool is_training = event->kind == KIND_TRAINING && !has_ended;
    load->events += event->kind == KIND_EVENT;
    load->trainings += is_training;
    load->training_bots += is_training ? event->setup.bots : 0;
    load->samples += course->sample_count;
    load->riders_own_samples += is_riders_own(event) ? course->sample_count : 0;
}

/* ERR_BUSY unless the event fits beside the races listed from `first`. `replaced`, which may be
 * NULL, is not counted. */
static bool room_check(const LiveRace *first, const LiveRace *replaced, const Event *event,
                       const Course *course, Error *err)
{
    RaceLoad load = {0};
    add_load(&load, event, course, false);
    for (const LiveRace *live = first; live; live = live->next)
        if (live != replaced)
            add_load(&load, &live->event, live->course, live->ended_ms != 0);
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

/* ---- Opening and finding races ---- */

enum {
    /* Every rider is told about every other, so a larger field gets its news in batches. */
    TOLD_AT_ONCE_MAX = 100,
    COUNTDOWN_MIN_MS = 500,
    GUN_AT_HAND_MS = 15000,
    TRAINING_KEPT_MS = 10 * 60 * 1000,
    TRAINING_COUNTDOWN_MS = 4000,
    FLYING_COUNTDOWN_MS = 10000, /* to be up to speed for a race that is under way */
    /* Of a training race's positions: about 90 minutes of 20 riders, on a club's server. */
    TRAINING_KEPT_BYTES = 1 << 20,
    PRIVATE_KEPT_BYTES = 64 << 20,
    TRAINING_TOUCHED_EVERY_MS = 60000,
    CHECK_INTERVAL_MS = 1000, /* the wall clock can jump, and a failed write is tried again */
    MISSED_START_MAX_MS = 15 * 60 * 1000,
    MISSED_START_COUNTDOWN_MS = 20000, /* enough for clients to find the server again */
    CLOCK_JUMP_MIN_MS = 30000,
    CLOCK_DOUBTED_MS = 3600000, /* no event is abandoned for this long after the wall clock jumps */
};

struct Races {
    RacesOptions options;
    uv_timer_t timer;
    uv_async_t wake;
    int64_t clock_offset_ms, doubted_until_ms; /* wall less monotonic; and monotonic */
    LiveRace *first;
    SavedTrainings *saved; /* NULL on a private server */
    int64_t touched_ms;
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
    while (live && !(live->event.kind == KIND_EVENT && live->event.id == id))
        live = live->next;
    return live;
}

LiveRace *races_find_training(Races *races, AccountId account)
{
    LiveRace *live = races->first;
    while (live && !(live->event.kind == KIND_TRAINING && live_race_find(live, account)))
        live = live->next;
    return live;
}

LiveRace *races_find_seat(Races *races, AccountId account)
{
    LiveRace *live = races->first;
    while (live && !(live->event.kind == KIND_EVENT && live_race_find(live, account)))
        live = live->next;
    return live;
}

bool races_has_gun_within(Races *races, int64_t duration_ms)
{
    int64_t until_ms = clock_monotonic_ms() + duration_ms;
    for (const LiveRace *live = races->first; live; live = live->next)
        if (live->event.kind == KIND_EVENT && live->event.state == EVENT_SCHEDULED &&
            live->gun_ms < until_ms)
            return true;
    return false;
}

bool races_has_event(Races *races)
{
    for (const LiveRace *live = races->first; live; live = live->next)
        if (live->event.kind == KIND_EVENT)
            return true;
    return false;
}

int races_list_races_at_hand(Races *races, RaceId *ids, int count_max)
{
    int count = 0;
    int64_t until_ms = clock_monotonic_ms() + GUN_AT_HAND_MS;
    for (const LiveRace *live = races->first; live && count < count_max; live = live->next)
        if (live->event.kind == KIND_EVENT && live->gun_ms < until_ms)
            ids[count++] = live->id;
    return count;
}

void races_rename(Races *races, const Account *account)
{
    for (LiveRace *live = races->first; live; live = live->next)
        live_race_rename(live, account);
}

void races_review_teams(Races *races)
{
    for (LiveRace *live = races->first; live; live = live->next)
        live->gates_are_stale = live->teams_are_stale = true;
}

void races_take_out(Races *races, AccountId account)
{
    for (const LiveRace *live = races->first; live; live = live->next)
        live_race_take_out(live, account);
}

static RaceId new_id(Races *races, const Event *event)
{
    RaceId id;
    do
        id = random_fresh_seed() << 32 | (event->kind == KIND_EVENT ? event->id : 0);
    while (!id || races_find(races, id));
    return id;
}

/* Opens a pen whose race starts after the countdown. Takes `course`, also on failure. */
static LiveRace *open_race(Races *races, const Event *event, Course *course, int64_t countdown_ms,
                           RaceParts parts, Error *err)
{
    LiveRace *live = live_race_open(new_id(races, event), races->options.orders, event, course,
                                    clock_monotonic_ms() + countdown_ms, parts, err);
    if (!live)
        return NULL;
    live->event.start_ms = clock_unix_ms() + countdown_ms;
    live->next = races->first;
    races->first = live;
    races_reschedule(races);
    return live;
}

static double scaled_countdown_ms(const Races *races, double real_ms)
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
    training_file_remove(races->options.folder, live->training_file);
    forget(races, live);
}

/* Stores what is new, and only then tells the riders. */
static void store_and_announce(Races *races, LiveRace *live)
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
    if (live->ended_ms && live->event.kind == KIND_EVENT) {
        log_info("event %u, %s, has finished", live->event.id, live->event.name);
        archive_wake(races->options.archive);
    }
    if (live->ended_ms)
        training_file_remove(races->options.folder, live->training_file);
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
        else if (live && report.kind == REPORT_LOST)
            live->is_lost = true;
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
            store_and_announce(races, live);
        if (live->event.state == EVENT_FINISHED &&
            (live->event.kind == KIND_EVENT ||
             clock_monotonic_ms() - live->ended_ms > TRAINING_KEPT_MS))
            races_discard(races, live); /* a cluster keeps a race until it is told */
    }
}

LiveRace *races_train(Races *races, const Account *account, Look look, const Event *event,
                      Course *course, const Lineup *lineup, Error *err)
{
    LiveRace *earlier = races_find_training(races, account->id);
    if (!room_check(races->first, earlier, event, course, err)) {
        course_destroy(course);
        return NULL;
    }
    const DataFolder *folder = races->options.folder;
    int64_t countdown_ms =
        (int64_t)scaled_countdown_ms(races, lineup ? FLYING_COUNTDOWN_MS : TRAINING_COUNTDOWN_MS);
    Event planned = *event;
    planned.start_ms = clock_unix_ms() + countdown_ms;
    TrainingFileId file = races->saved ? saved_training_begin(folder, account->id, look, &planned,
                                                              lineup ? lineup->likenesses : NULL)
                                       : 0;
    RaceParts parts = {file, races->saved ? TRAINING_KEPT_BYTES : PRIVATE_KEPT_BYTES, lineup};
    parts.kept_max_bytes *= event->setup.company == COMPANY_RACE;
    LiveRace *live = open_race(races, event, course, countdown_ms, parts, err);
    if (!live) {
        training_file_remove(folder, file);
        return NULL;
    }
    live->event.start_ms = planned.start_ms;
    races_drop_training(races, account->id);
    live_race_join(live, account, (Seat){.look = look});
    if (lineup)
        live_race_apply(
            live, (RaceInput){INPUT_PLACE, live->seat_count, .placement = lineup->recall.own});
    return live;
}

void races_drop_training(Races *races, AccountId account)
{
    LiveRace *live = races_find_training(races, account);
    if (live)
        races_discard(races, live);
    saved_trainings_drop(races->saved, account);
}

bool races_wake_training(Races *races, AccountId account)
{
    return saved_trainings_wake(races->saved, account);
}

static bool go_on_training(void *context, RebuiltTraining *training, Error *err)
{
    Races *races = context;
    RebuiltRace *rebuilt = &training->rebuilt;
    Account account;
    if (!store_get_account(races->options.store, training->account, &account, err) ||
        !room_check(races->first, NULL, &training->event, rebuilt->course, err)) {
        rebuilt_race_free(rebuilt);
        return false;
    }
    LiveRace *live =
        live_race_create(new_id(races, &training->event), races->options.orders, &training->event,
                         course_clone(rebuilt->course), race_options(rebuilt->race)->capacity);
    live->training_file = training->file;
    live->gun_ms =
        clock_monotonic_ms() + (int64_t)scaled_countdown_ms(races, TRAINING_COUNTDOWN_MS);
    live_race_reopen_training(live, rebuilt, &account, training->look,
                              training->event.setup.from_s ? training->likenesses : NULL);
    live->next = races->first;
    races->first = live;
    races_reschedule(races);
    return true;
}

/* ---- What happens by the clock ---- */

static LiveRace *open_pen(Races *races, const Event *event, int64_t countdown_min_ms, Error *err)
{
    Course *course = store_load_course(races->options.store, event->course, err);
    int64_t countdown_ms = event->start_ms - clock_unix_ms();
    if (countdown_ms < countdown_min_ms)
        countdown_ms = countdown_min_ms;
    char *workout = course ? store_load_event_workout(races->options.store, event, err) : NULL;
    LiveRace *live = NULL;
    if (workout && room_check(races->first, NULL, event, course, err))
        live = open_race(races, event, course, countdown_ms,
                         (RaceParts){.workout = event->workout ? workout : NULL}, err);
    else
        course_destroy(course);
    free(workout);
    return live;
}

LiveRace *races_open_pen(Races *races, const Event *event, Error *err)
{
    return open_pen(races, event, 0, err);
}

/* A race that somebody has finished must count. */
static void give_up(Races *races, Event *event, const Error *why)
{
    Error err;
    if (ending_close(races->options.store, races->options.folder, event, true, &err))
        log_warning("event %u, %s, is %s: %s", event->id, event->name,
                    event->state == EVENT_FINISHED ? "ended, and counts with its finishers"
                                                   : "abandoned",
                    why->message);
    else
        log_warning("event %u, %s, cannot be ended: %s", event->id, event->name, err.message);
    archive_wake(races->options.archive);
}

static void recover_event(Races *races, Event *event)
{
    const RacesOptions *options = &races->options;
    Error err;
    LiveRace *live = recovery_adopt(options->custody, options->orders, event, options->store,
                                    options->folder, &err);
    if (live)
        log_info("event %u, %s, has gone on meanwhile", event->id, event->name);
    else if (err.code == ERR_NOT_FOUND &&
             (live = recovery_rebuild(new_id(races, event), options->orders, event, options->store,
                                      options->folder, &err)))
        log_info("event %u, %s, is rebuilt from its log%s", event->id, event->name,
                 live->held_ms ? ", and goes on" : "");
    if (live) {
        live->next = races->first;
        races->first = live;
    } else if (err.code != ERR_NOT_FOUND) {
        give_up(races, event, &err);
    } else if (event->state == EVENT_RACING) {
        store_unstart_event(options->store, event->id, NULL);
    }
}

/* A race is still stored as scheduled if the database refused its start. */
static void recover(Races *races, EventState state)
{
    int count;
    int64_t until_ms = state == EVENT_RACING ? INT64_MAX : clock_unix_ms();
    Event *events = store_list_due_events(races->options.store, state, until_ms, &count, NULL);
    for (int i = 0; i < count; i++)
        recover_event(races, &events[i]);
    free(events);
}

static void resume_held_races(Races *races)
{
    int64_t countdown_ms = (int64_t)scaled_countdown_ms(races, MISSED_START_COUNTDOWN_MS);
    for (LiveRace *live = races->first; live; live = live->next)
        if (live->held_ms)
            live_race_resume_in(live, countdown_ms);
}

/* From this machine's copy of its log, as after a restart. */
static void reopen_lost_races(Races *races)
{
    const RaceListener *listener = &races->options.listener;
    for (LiveRace *live = races->first, *next; live; live = next) {
        next = live->next;
        Event event;
        if (!live->is_lost ||
            !store_get_event(races->options.store, live->event.id, 0, &event, NULL))
            continue;
        LiveView view = live_race_view(live);
        listener->lost(listener->context, &view);
        races_discard(races, live);
        recover_event(races, &event);
        resume_held_races(races);
    }
}

/* Opens the pen of a due event even if no entrant has come, so that the race still runs. */
static void open_due_pens(Races *races, int64_t late_countdown_ms)
{
    Error err;
    int count;
    int64_t now_ms = clock_unix_ms();
    Event *due = store_list_due_events(races->options.store, EVENT_SCHEDULED,
                                       now_ms + CHECK_INTERVAL_MS, &count, &err);
    for (int i = 0; i < count; i++) {
        Event *event = &due[i];
        error_set(&err, ERR_CONFLICT, "the server was not running at its start, or had no room");
        if (races_find_event(races, event->id) ||
            (now_ms - event->start_ms <= MISSED_START_MAX_MS &&
             open_pen(races, event, late_countdown_ms, &err)))
            continue;
        if (err.code != ERR_BUSY && clock_monotonic_ms() >= races->doubted_until_ms)
            give_up(races, event, &err);
    }
    free(due);
}

/* The gun travels in the same queue as the joins, so both threads agree on who was in time. */
static void fire_gun(Races *races, LiveRace *live)
{
    int people = live->seat_count - live->event.setup.bots;
    live_teams_fill(live);
    announce(races, live);
    live->event.state = EVENT_RACING;
    live_race_apply(live, (RaceInput){.kind = INPUT_GUN});
    if (live->event.kind == KIND_EVENT)
        log_info("event %u, %s, has started (people: %d, bots: %d)", live->event.id,
                 live->event.name, people, live->seat_count - people);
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

/* A file's age tells the next start how long its ride has stood still, and a pause writes nothing.
 */
static void mind_training_files(Races *races)
{
    saved_trainings_expire(races->saved);
    if (clock_monotonic_ms() - races->touched_ms < TRAINING_TOUCHED_EVERY_MS)
        return;
    races->touched_ms = clock_monotonic_ms();
    for (const LiveRace *live = races->first; live; live = live->next)
        training_file_touch(races->options.folder, live->training_file);
}

/* Returns the milliseconds until it should be called again. */
static int64_t do_what_is_due(Races *races)
{
    watch_the_clock(races);
    reopen_lost_races(races);
    open_due_pens(races, 0);
    mind_training_files(races);
    int64_t now_ms = clock_monotonic_ms(), wait_ms = CHECK_INTERVAL_MS;
    for (LiveRace *live = races->first; live; live = live->next) {
        if (is_deserted(live, now_ms))
            live_race_apply(live, (RaceInput){.kind = INPUT_END});
        if (live->event.state != EVENT_SCHEDULED)
            continue;
        Error err;
        if (live->event.kind == KIND_EVENT &&
            !(live_teams_review(live, races->options.store, &err) &&
              live_race_set_gates(live, races->options.store, &err)))
            log_warning("event %u's start list is out of date: %s", live->event.id, err.message);
        if (live->gun_ms <= now_ms)
            fire_gun(races, live);
        else if (live->gun_ms - now_ms < wait_ms)
            wait_ms = live->gun_ms - now_ms;
    }
    return wait_ms;
}

/* Resumes the races that were under way when the server stopped, and starts those that it
 * missed. */
static void catch_up(Races *races)
{
    races->clock_offset_ms = clock_unix_ms() - clock_monotonic_ms();
    recover(races, EVENT_RACING);
    recover(races, EVENT_SCHEDULED);
    resume_held_races(races);
    open_due_pens(races, MISSED_START_COUNTDOWN_MS);
}

static void on_timer(uv_timer_t *timer)
{
    Races *races = timer->data;
    int64_t wait_ms = do_what_is_due(races);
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
    if (!store_is_in_memory(options->store))
        races->saved = saved_trainings_open(options->loop, options->folder, go_on_training, races);
    catch_up(races);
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
    for (int i = live->outcomes_stored; i < live->outcome_count; i++) {
        const Result *result = &live->outcomes[i].result;
        if (!result->bot && result->status == RESULT_FINISHED)
            log_warning(
                "event %u: %s's finish in %s is not stored; the next start looks for it in the log",
                live->event.id, result->name, clock_format_duration(time, result->time_s, 3));
    }
}

void races_destroy(Races *races)
{
    if (!races)
        return;
    saved_trainings_close(races->saved);
    queue_set_wake(races->options.reports, NULL, NULL);
    take_reports(races, true);
    while (races->first) {
        const Event *event = &races->first->event;
        if (event->kind == KIND_EVENT)
            log_unstored_finishes(races->first);
        if (event->kind == KIND_EVENT && event->state == EVENT_RACING)
            log_warning("event %u, %s, is interrupted; it goes on if the server is back soon",
                        event->id, event->name);
        forget(races, races->first);
    }
    uv_close((uv_handle_t *)&races->timer, on_timer_closed);
}
