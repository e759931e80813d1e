/* The part of convert.h that reads a server's lists. */
#include "proto/convert.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#define TIME_MAX_MS 1e14

static ListedLogin read_login(const Wire__Login *message)
{
    ListedLogin login = {.time_unix_ms =
                             (int64_t)wire_bounded(message->time_unix_ms, 0, TIME_MAX_MS)};
    text_copy_clean(login.address, sizeof login.address, message->address);
    text_copy_clean(login.outcome, sizeof login.outcome, message->outcome);
    return login;
}

ListedEvent wire_to_event(const Wire__Event *message)
{
    ListedEvent event = {
        .laps = 1, .level = LEVEL_DEFAULT, .weather = WEATHER_DEFAULT, .pens = CATEGORIES_USUAL};
    if (!message)
        return event;
    event.id = message->id;
    event.replaced_by = message->replaced_by;
    event.fingerprint = message->fingerprint;
    text_copy_clean(event.series, sizeof event.series, message->series);
    text_copy_clean(event.name, sizeof event.name, message->name);
    event.state = (EventState)clamp_int(message->state, EVENT_SCHEDULED, EVENT_ABANDONED);
    event.start_unix_ms = (int64_t)wire_bounded(message->start_unix_ms, 0, TIME_MAX_MS);
    event.starts_in_ms = (int64_t)wire_bounded(message->starts_in_ms, -TIME_MAX_MS, TIME_MAX_MS);
    event.distance_m = wire_bounded(message->distance_m, 0, RACE_DISTANCE_MAX_M);
    event.ascent_m = wire_bounded(message->ascent_m, 0, RACE_DISTANCE_MAX_M);
    event.entrants = (int)lesser(message->entrants, RACE_RIDERS_MAX);
    event.entered = message->entered;
    event.has_changed = message->n_changes > 0;
    event.from_s = (int)lesser(message->from_s, CUTOFF_MAX_S);
    event.pens = wire_to_categories(message->categories, message->n_categories);
    text_copy_clean(event.leader, sizeof event.leader, message->leader);
    text_copy_clean(event.workout, sizeof event.workout, message->workout);
    event.is_quick = message->quick;
    event.is_final = message->final;
    for (size_t i = 0; i < message->n_lines && i < LINES_MAX; i++)
        event.lines.items[event.lines.count++] = (TimingLine){
            message->lines[i]->kind < LINE_KIND_COUNT ? message->lines[i]->kind : LINE_SPLIT,
            wire_bounded(message->lines[i]->distance_m, 0, RACE_DISTANCE_MAX_M)};

    const Wire__Setup *setup = message->setup;
    if (!setup)
        return event;
    text_copy_clean(event.course, sizeof event.course, setup->course);
    event.laps = (int)wire_bounded(setup->laps, 1, TIMED_LAPS_MAX);
    event.bots = (int)lesser(setup->bots, BOTS_MAX);
    event.level = (int)wire_bounded(setup->level, LEVEL_MIN, LEVEL_MAX);
    event.minutes = (int)lesser(setup->minutes, MINUTES_MAX);
    event.wkg = wire_bounded(setup->wkg, 0, WKG_MAX);
    event.format =
        (unsigned)setup->format < FORMAT_COUNT ? (RaceFormat)setup->format : FORMAT_SCRATCH;
    event.company =
        (unsigned)setup->company < COMPANY_COUNT ? (Company)setup->company : COMPANY_RACE;
    event.categories = setup->categories;
    event.primes = setup->primes;
    event.trainers_only = setup->trainers_only;
    event.late_s = (int)lesser(setup->late_s, LATE_MAX_S);
    event.counts = (int)lesser(setup->counts, TEAM_SIZE_MAX);
    event.team_size = (int)lesser(setup->team_size, TEAM_SIZE_MAX);
    event.fill_teams = setup->fill_teams;
    event.keep_together = setup->keep_together;
    Weather weather = wire_to_setup(setup).weather;
    if (weather_check(&weather, NULL))
        event.weather = weather;
    return event;
}

ListedLogin *wire_to_logins(const Wire__Logins *message, int *count)
{
    ListedLogin *logins = memory_zeroed(message->n_logins, sizeof *logins);
    for (*count = 0; (size_t)*count < message->n_logins; ++*count)
        logins[*count] = read_login(message->logins[*count]);
    return logins;
}

ListedEvent *wire_to_events(const Wire__Events *message, int *count)
{
    ListedEvent *events = memory_zeroed(message->n_events, sizeof *events);
    for (*count = 0; (size_t)*count < message->n_events; ++*count)
        events[*count] = wire_to_event(message->events[*count]);
    return events;
}
