#include "server/api/messages.h"

#include "common/base/clock.h"
#include "server/club/catalogue.h"
#include "server/club/judging.h"

#include <string.h>

Wire__Event *message_event(Arena *arena, const Caller *reader, const Event *event)
{
    Wire__Setup *setup = wire_from_setup(arena, &event->setup, event->course_name);
    if (event->id && !reader->options.owner)
        setup->seed = 0;

    Wire__Event *message = WIRE_NEW(arena, wire__event);
    message->id = event->id;
    message->name = arena_text(arena, event->name);
    message->state = (Wire__EventState)event->state;
    message->start_unix_ms = event->start_ms;
    message->starts_in_ms = event->start_ms - clock_unix_ms();
    message->setup = setup;
    message->distance_m = event->distance_m;
    message->ascent_m = event->ascent_m;
    message->entrants = event->entrants;
    message->entered = event->entered;
    message->quick = event->host != 0;
    message->final_unix_ms = event->final_ms;
    message->final = event->final_ms && event->final_ms <= clock_unix_ms();
    message->lines = arena_zeroed(arena, event->lines.count, sizeof *message->lines);
    for (int i = 0; i < event->lines.count; i++) {
        Wire__Line *line = message->lines[message->n_lines++] = WIRE_NEW(arena, wire__line);
        line->kind = event->lines.items[i].kind;
        line->distance_m = event->lines.items[i].distance_m;
    }
    return message;
}

static Result as_seen_by(const Caller *reader, const ResultRow *row)
{
    Result result = row->result;
    result.power_known = result.bot || caller_role(reader) >= ROLE_ORGANISER ||
                         (row->account && row->account == reader->session.account.id);
    return result;
}

Wire__Result *message_result(Arena *arena, const Caller *reader, const ResultRow *row)
{
    Result result = as_seen_by(reader, row);
    return wire_from_result(arena, &result);
}

Wire__Results *message_results(Arena *arena, const Caller *reader, const Event *event,
                               const ResultRow *rows, int count)
{
    ResultRow *sorted =
        memcpy(arena_zeroed(arena, count, sizeof *rows), rows, count * sizeof *rows);
    judging_sort(sorted, count);

    Wire__Results *message = WIRE_NEW(arena, wire__results);
    message->event = message_event(arena, reader, event);
    message->results = arena_zeroed(arena, count, sizeof *message->results);
    for (const ResultRow *row = sorted; row < sorted + count; row++) {
        Wire__Result *result = message->results[message->n_results++] =
            message_result(arena, reader, row);
        result->rating_change = row->rating_change;
        result->member = row->account != 0;
        result->n_prime_places = event->setup.primes ? event->lines.count : 0;
        result->prime_places = arena_zeroed(arena, result->n_prime_places, sizeof(uint32_t));
        for (size_t line = 0; line < result->n_prime_places; line++)
            result->prime_places[line] = row->prime_places[line];
    }
    return message;
}

Wire__Rider *message_rider(Arena *arena, const Seat *seat, RiderNumber rider)
{
    Wire__Rider *message = WIRE_NEW(arena, wire__rider);
    message->number = rider;
    message->name = arena_text(arena, seat->name);
    message->bot = !seat->account;
    message->look = look_pack(seat->look);
    return message;
}

Wire__Entry *message_entry(Arena *arena, const Caller *reader, const LiveRace *live,
                           const Event *event)
{
    Wire__Entry *entry = WIRE_NEW(arena, wire__entry);
    entry->event = message_event(arena, reader, event);
    entry->event->starts_in_ms = live->gun_ms - clock_monotonic_ms();
    entry->you = reader->rider;
    entry->course = wire_from_course(arena, live->course);
    entry->riders = arena_zeroed(arena, live->seat_count, sizeof *entry->riders);
    for (int rider = 1; rider <= live->seat_count; rider++)
        entry->riders[entry->n_riders++] = message_rider(arena, &live->seats[rider - 1], rider);
    entry->outcomes = arena_zeroed(arena, live->outcomes_stored, sizeof *entry->outcomes);
    for (int i = 0; i < live->outcomes_stored; i++)
        entry->outcomes[entry->n_outcomes++] = message_result(arena, reader, &live->outcomes[i]);
    return entry;
}

Course *course_from_request(Store *store, const Wire__Setup *setup, const Wire__Course *sent,
                            CourseId *id, Error *err)
{
    *id = 0;
    return sent ? wire_to_course(sent, err)
                : catalogue_load(store, setup ? setup->course : "", id, err);
}
