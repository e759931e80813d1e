#include "server/api/messages.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "common/base/version.h"
#include "common/course/geography.h"
#include "server/club/event_edits.h"
#include "server/club/secrets.h"

#include <inttypes.h>
#include <stdlib.h>

bool asker_may_see_private(const Asker *asker, AccountId owner)
{
    return asker->role >= ROLE_ORGANISER || (owner && owner == asker->account);
}

bool message_read_role(Wire__Role sent, Role *role, Error *err)
{
    *role = sent == WIRE__ROLE__ROLE_NONE ? ROLE_RIDER : (Role)sent;
    return (*role >= ROLE_RIDER && *role <= ROLE_ADMIN) ||
           error_set(err, ERR_RANGE, "the role must be rider, organiser or admin");
}

Wire__Welcome *message_welcome(Arena *arena, const ApiOptions *options)
{
    Wire__Welcome *welcome = WIRE_NEW(arena, wire__welcome);
    welcome->protocol_version = PROTOCOL_VERSION;
    welcome->program = "paceline-server " PACELINE_VERSION;
    welcome->registration = (Wire__Registration)options->registration;
    welcome->snapshot_hz = options->snapshot_hz;
    welcome->time_scale = options->time_scale;
    return welcome;
}

Wire__Session *message_session(Arena *arena, const Session *session)
{
    Wire__Session *message = WIRE_NEW(arena, wire__session);
    message->token = arena_text(arena, session->token);
    message->name = arena_text(arena, session->account.name);
    message->role = (Wire__Role)session->account.role;
    message->body = wire_from_body(arena, &session->account.body);
    message->given = wire_from_body(arena, &session->account.given);
    message->look = look_pack(session->account.look);
    return message;
}

/* Of its seed, which must stay secret. */
static uint32_t fingerprint_of(const Event *event)
{
    char seed[24], hash[SECRET_SIZE];
    text_format(seed, sizeof seed, "%" PRIu64, event->setup.seed);
    return (uint32_t)random_hash(secret_hash(hash, seed));
}

Wire__Event *message_event(Arena *arena, const Asker *asker, const Event *event)
{
    Wire__Setup *setup = wire_from_setup(arena, &event->setup, event->course_name);
    if (event->kind == KIND_EVENT && !asker->is_owner)
        setup->seed = 0;

    Wire__Event *message = WIRE_NEW(arena, wire__event);
    message->id = event->id;
    message->fingerprint = fingerprint_of(event);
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
    message->series = arena_text(arena, event->series_name);
    message->replaced_by = event->replaced_by;
    message->from_s = event->setup.from_s;
    message->leader = arena_text(arena, event->leader_name);
    message->workout = arena_text(arena, event->workout_name);
    message->format = wire_from_format(arena, event->setup.format);
    message->n_categories = event->setup.categories ? event->pens.count : 0;
    message->categories = wire_from_categories(arena, &event->pens);
    message->changes = arena_zeroed(arena, CHANGE_KIND_COUNT, sizeof *message->changes);
    for (int i = 0; i < CHANGE_KIND_COUNT; i++)
        if (event->changes & 1U << i)
            message->changes[message->n_changes++] = (char *)CHANGE_NAMES[i];
    message->lines = arena_zeroed(arena, event->lines.count, sizeof *message->lines);
    for (int i = 0; i < event->lines.count; i++) {
        Wire__Line *line = message->lines[message->n_lines++] = WIRE_NEW(arena, wire__line);
        line->kind = event->lines.items[i].kind;
        line->distance_m = event->lines.items[i].distance_m;
    }
    return message;
}

Wire__Wording *message_wording(Arena *arena, ResultWords words)
{
    Wire__Wording *message = WIRE_NEW(arena, wire__wording);
    message->position = arena_text(arena, words.position);
    message->place = arena_text(arena, words.place);
    message->time = arena_text(arena, words.time);
    message->gap = arena_text(arena, words.gap);
    message->notes = arena_zeroed(arena, words.note_count, sizeof *message->notes);
    for (int i = 0; i < words.note_count; i++)
        message->notes[message->n_notes++] = arena_text(arena, words.notes[i]);
    return message;
}

Wire__Result *message_result(Arena *arena, const Asker *asker, const ResultRow *row)
{
    Result result = row->result;
    result.power_known &= result.bot || asker_may_see_private(asker, row->account);
    return wire_from_result(arena, &result);
}

Wire__Result **message_rows(Arena *arena, const Asker *asker, const EventResults *results)
{
    const Event *event = &results->event;
    Wire__Result **rows = arena_zeroed(arena, results->count, sizeof *rows);
    for (const ResultRow *row = results->rows; row < results->rows + results->count; row++) {
        Wire__Result *result = rows[row - results->rows] = message_result(arena, asker, row);
        result->rating_change = row->rating_change;
        result->member = row->account != 0;
        result->n_prime_places = event->setup.primes ? event->lines.count : 0;
        result->prime_places = arena_zeroed(arena, result->n_prime_places, sizeof(uint32_t));
        for (size_t line = 0; line < result->n_prime_places; line++)
            result->prime_places[line] = row->prime_places[line];
    }
    return rows;
}

Wire__TeamResult **message_teams(Arena *arena, const EventResults *results)
{
    Wire__TeamResult **rows = arena_zeroed(arena, results->team_count, sizeof *rows);
    for (int i = 0; i < results->team_count; i++) {
        rows[i] = wire_from_team_result(arena, &results->teams[i]);
        rows[i]->shown =
            message_wording(arena, team_result_words(&results->teams[i], results->teams));
    }
    return rows;
}

/* Each rider number's row; free() it. The database guarantees that every ruling and flag belongs to
 * a result. */
static int *index_rows(const EventResults *results)
{
    if (!results->ruling_count && !results->flag_count)
        return NULL;
    int *rows = memory_zeroed(UINT16_MAX + 1, sizeof *rows);
    for (int i = 0; i < results->count; i++)
        rows[results->rows[i].result.rider] = i;
    return rows;
}

/* Only organisers see those that have been undone. */
static void add_rulings(Arena *arena, const Asker *asker, const EventResults *results,
                        const int *rows, Wire__Results *all)
{
    all->rulings = arena_zeroed(arena, results->ruling_count, sizeof *all->rulings);
    for (int i = 0; i < results->ruling_count; i++) {
        const Ruling *ruling = &results->rulings[i];
        const ResultRow *row = &results->rows[rows[ruling->rider]];
        if (ruling->undone_ms && asker->role < ROLE_ORGANISER)
            continue;
        Wire__Ruling *message = all->rulings[all->n_rulings++] = WIRE_NEW(arena, wire__ruling);
        message->id = ruling->id;
        message->event = results->event.id;
        message->rider = ruling->rider;
        message->name = arena_text(arena, row->result.name);
        message->penalty_s = ruling->penalty_s;
        message->disqualifies = ruling->penalty_s == 0;
        message->reason =
            arena_text(arena, asker_may_see_private(asker, row->account) ? ruling->reason : "");
        message->undone = ruling->undone_ms;
    }
}

static void add_flags(Arena *arena, const EventResults *results, const int *rows,
                      Wire__Results *all)
{
    all->flags = arena_zeroed(arena, results->flag_count, sizeof *all->flags);
    for (int i = 0; i < results->flag_count; i++) {
        const Flag *flag = &results->flags[i];
        Wire__Flag *message = all->flags[all->n_flags++] = WIRE_NEW(arena, wire__flag);
        message->name = arena_text(arena, results->rows[rows[flag->rider]].result.name);
        message->kind = flag->kind;
        message->from_s = flag->from_s;
        message->length_s = flag->length_s;
        message->text = arena_text(arena, flag->text);
    }
}

static Wire__Verdict *message_verdict(Arena *arena, const Verdict *verdict)
{
    Wire__Verdict *message = WIRE_NEW(arena, wire__verdict);
    message->time_unix_ms = verdict->time_ms;
    message->status = verdict->status;
    message->reason = arena_text(arena, verdict->reason);
    message->rules_version = verdict->rules_version;
    message->log_sha256 = arena_text(arena, verdict->log_sha256);
    message->results_sha256 = arena_text(arena, verdict->results_sha256);
    message->erased = verdict->is_erased;
    return message;
}

Wire__Results *message_results(Arena *arena, const Asker *asker, const EventResults *results)
{
    Wire__Results *message = WIRE_NEW(arena, wire__results);
    message->event = message_event(arena, asker, &results->event);
    message->results = message_rows(arena, asker, results);
    message->n_results = results->count;
    message->teams = message_teams(arena, results);
    message->n_teams = results->team_count;
    int *rows = index_rows(results);
    add_rulings(arena, asker, results, rows, message);
    if (asker->role >= ROLE_ORGANISER)
        add_flags(arena, results, rows, message);
    free(rows);
    if (results->verdict.time_ms)
        message->verdict = message_verdict(arena, &results->verdict);
    return message;
}

Wire__Rider *message_rider(Arena *arena, const Seat *seat, RiderNumber rider)
{
    Wire__Rider *message = WIRE_NEW(arena, wire__rider);
    message->number = rider;
    message->name = arena_text(arena, seat->name);
    message->bot = !seat->account;
    message->look = look_pack(seat->look);
    message->team = wire_from_team(arena, &seat->team);
    message->leads_series = seat->leads_series;
    return message;
}

Wire__Course *message_course(Arena *arena, const Asker *asker, const Course *course)
{
    Wire__Course *message = wire_from_course(arena, course);
    message->scenery = course_scenery(course); /* it follows from a place that not all are told */
    /* A member's own route may start at their door, and the pages show only its shape. */
    if (asker->role == ROLE_NONE) {
        message->on_earth = false;
        message->origin_latitude_deg = message->origin_longitude_deg = 0;
    }
    return message;
}

Wire__Rider **message_riders(Arena *arena, const LiveView *live, int first)
{
    Wire__Rider **riders = arena_zeroed(arena, live->seat_count - first, sizeof *riders);
    for (int i = first; i < live->seat_count; i++)
        riders[i - first] = message_rider(arena, &live->seats[i], i + 1);
    return riders;
}

Wire__Entry *message_own_entry(Arena *arena, const Caller *caller, const LiveView *live,
                               const Event *event)
{
    Asker asker = caller_asker(caller);
    Wire__Entry *entry = WIRE_NEW(arena, wire__entry);
    entry->event = message_event(arena, &asker, event);
    entry->event->starts_in_ms = live->gun_ms - clock_monotonic_ms();
    entry->you = caller->rider;
    entry->workout = arena_text(arena, live->workout ? live->workout : "");
    return entry;
}

Wire__Entry *message_entry(Arena *arena, const Caller *caller, const LiveView *live,
                           const Event *event)
{
    Asker asker = caller_asker(caller);
    Wire__Entry *entry = message_own_entry(arena, caller, live, event);
    entry->course = message_course(arena, &asker, live->course);
    entry->riders = message_riders(arena, live, 0);
    entry->n_riders = live->seat_count;
    entry->outcomes = arena_zeroed(arena, live->outcome_count, sizeof *entry->outcomes);
    for (int i = 0; i < live->outcome_count; i++)
        entry->outcomes[entry->n_outcomes++] = message_result(arena, &asker, &live->outcomes[i]);
    return entry;
}
