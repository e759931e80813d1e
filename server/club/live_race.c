#include "server/club/live_race.h"

#include "common/athlete/power.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "server/club/event_teams.h"
#include "server/club/events.h"
#include "server/club/group_workout.h"
#include "server/club/judging.h"
#include "server/club/scrutiny.h"
#include "server/club/start_list.h"
#include "server/store/result_rows.h"

#include <stdlib.h>
#include <string.h>

static void send_order(const LiveRace *live, RaceOrder order)
{
    order.race = live->id;
    live->orders.send(live->orders.context, &order);
}

/* A hash table of rider numbers, by account. It takes in new seats when it is next asked. */
typedef struct SeatIndex {
    int seat_count;
    size_t slot_count; /* a power of two */
    RiderNumber *slots;
} SeatIndex;

/* The account's slot, or the empty one where it would be. */
static RiderNumber *find_slot(const LiveView *live, AccountId account)
{
    const SeatIndex *index = live->index;
    size_t slot = random_mix((uint64_t)account) & (index->slot_count - 1);
    while (index->slots[slot] && live->seats[index->slots[slot] - 1].account != account)
        slot = (slot + 1) & (index->slot_count - 1);
    return &index->slots[slot];
}

static void index_new_seats(const LiveView *live)
{
    SeatIndex *index = live->index;
    if (index->slot_count < 2 * (size_t)live->seat_count) {
        size_t slot_count = 2;
        while (slot_count < 4 * (size_t)live->seat_count)
            slot_count *= 2;
        free(index->slots);
        index->slots = memory_zeroed(slot_count, sizeof(RiderNumber));
        index->slot_count = slot_count;
        index->seat_count = 0;
    }
    for (; index->seat_count < live->seat_count; index->seat_count++) {
        RiderNumber *slot = find_slot(live, live->seats[index->seat_count].account);
        *slot = *slot ? *slot : (RiderNumber)(index->seat_count + 1);
    }
}

RiderNumber live_view_find(const LiveView *live, AccountId account)
{
    if (live->seat_count == 0)
        return 0;
    index_new_seats(live);
    return *find_slot(live, account);
}

bool live_view_is_racing(const LiveView *live, RiderNumber rider)
{
    return live->event->state != EVENT_SCHEDULED && !live->seats[rider - 1].has_outcome;
}

LiveView live_race_view(const LiveRace *live)
{
    if (!live)
        return (LiveView){0};
    return (LiveView){live->id,    &live->event,     live->course,   live->gun_ms,
                      live->seats, live->seat_count, live->outcomes, live->outcomes_stored,
                      live->frame, live->workout,    live->index,    live->seats_version};
}

void live_race_apply(const LiveRace *live, RaceInput input)
{
    send_order(live, (RaceOrder){ORDER_APPLY, .input = input});
}

void live_race_delay(LiveRace *live, int64_t delay_ms)
{
    live->event.start_ms += delay_ms;
    live->gun_ms += delay_ms;
    send_order(live, (RaceOrder){ORDER_DELAY, .countdown_ms = live->gun_ms - clock_monotonic_ms()});
}

void live_race_discard(const LiveRace *live)
{
    send_order(live, (RaceOrder){ORDER_DISCARD});
}

void live_race_seat(LiveRace *live, Entrant entrant, Seat seat)
{
    entrant.gate = seat.gate;
    live->seats[live->seat_count++] = seat;
    if (live->teams_in_a_row >= 0 && seat.team.number > live->teams_in_a_row)
        live->teams_in_a_row = seat.team.number;
    live_race_apply(live, (RaceInput){INPUT_JOIN, live->seat_count, .entrant = entrant});
}

static void name_bot(LiveRace *live, int index, const Likeness *likenesses)
{
    Seat *seat = &live->seats[index];
    if (!likenesses) {
        race_bot_name(live->event.setup.seed, index, seat->name);
        return;
    }
    text_copy(seat->name, sizeof seat->name, likenesses[index].name);
    seat->look = likenesses[index].look;
}

static void seat_bots(LiveRace *live, const Lineup *lineup)
{
    const Setup *setup = &live->event.setup;
    for (int i = 0; i < setup->bots; i++) {
        const RecalledRider *recalled = lineup ? &lineup->recall.others[i] : NULL;
        Entrant entrant =
            recalled ? recalled->entrant : start_list_bot(&live->event, i, live->course);
        Seat seat = {.gate = entrant.gate, .team = event_team_of_bot(setup, i)};
        seat.gate.team = seat.team.number;
        live_race_seat(live, entrant, seat);
        name_bot(live, i, lineup ? lineup->likenesses : NULL);
        if (recalled && recalled->is_placed)
            live_race_apply(live,
                            (RaceInput){INPUT_PLACE, i + 1, .placement = recalled->placement});
    }
}

LiveRace *live_race_create(RaceId id, OrderSink orders, const Event *event, Course *course,
                           int capacity)
{
    LiveRace *live = memory_zeroed(1, sizeof *live);
    *live = (LiveRace){.id = id,
                       .orders = orders,
                       .event = *event,
                       .course = course,
                       .seats = memory_zeroed(capacity, sizeof *live->seats),
                       .evidence = memory_zeroed(capacity, sizeof *live->evidence),
                       .index = memory_zeroed(1, sizeof(SeatIndex)),
                       .capacity = capacity,
                       .gates_are_stale = true,
                       .outcomes = memory_zeroed(0, sizeof *live->outcomes)};
    return live;
}

void live_race_reopen(LiveRace *live, const RebuiltRace *rebuilt, bool goes_on)
{
    bool waits = race_people_racing(rebuilt->race) > 0;
    live->event.state = EVENT_RACING;
    live->held_ms = waits && goes_on ? clock_monotonic_ms() : 0;
    live->gun_ms = clock_monotonic_ms() - (int64_t)race_tick(rebuilt->race) * 1000 / TICK_HZ;
    send_order(live, (RaceOrder){ORDER_OPEN,
                                 .opening = {*rebuilt, .log = live->event.id, .is_held = waits}});
    if (!goes_on || !waits)
        live_race_apply(live, (RaceInput){.kind = goes_on ? INPUT_RESUME : INPUT_END});
}

void live_race_reopen_training(LiveRace *live, const RebuiltRace *rebuilt, const Account *account,
                               Look look, const Likeness *likenesses)
{
    int bots = live->event.setup.bots;
    for (int i = 0; i < bots; i++)
        name_bot(live, i, likenesses);
    live->seats[bots] = (Seat){account->id, .look = look};
    text_copy(live->seats[bots].name, sizeof live->seats[bots].name, account->name);
    live->evidence[bots] = (Evidence){account->body};
    live->seat_count = live->seats_announced = bots + 1;
    if (race_phase(rebuilt->race) != PHASE_PEN) {
        live->event.state = EVENT_RACING;
        live->gun_ms = clock_monotonic_ms() - (int64_t)race_tick(rebuilt->race) * 1000 / TICK_HZ;
    }
    send_order(live,
               (RaceOrder){ORDER_OPEN, .opening = {*rebuilt, live->gun_ms - clock_monotonic_ms(),
                                                   .training_log = live->training_file,
                                                   .shows_thoughts = true}});
}

void live_race_resume_in(LiveRace *live, int64_t countdown_ms)
{
    live->gun_ms += clock_monotonic_ms() + countdown_ms - live->held_ms;
    live->held_ms = 0;
    send_order(live, (RaceOrder){ORDER_DELAY, .countdown_ms = countdown_ms});
}

LiveRace *live_race_open(RaceId id, OrderSink orders, const Event *event, Course *course,
                         int64_t gun_ms, RaceParts parts, Error *err)
{
    const Setup *setup = &event->setup;
    bool is_training = event->kind == KIND_TRAINING;
    int capacity = setup->bots + (is_training ? 1 : EVENT_PEOPLE_MAX);
    LiveRace *live = live_race_create(id, orders, event, course, capacity);
    live->gun_ms = gun_ms;
    live->training_file = parts.file;
    live->workout = parts.workout ? memory_copy(parts.workout, strlen(parts.workout) + 1) : NULL;
    live->seats_announced = setup->bots + is_training;

    RaceOpening opening = {.start.course = course_clone(course),
                           .countdown_ms = gun_ms - clock_monotonic_ms(),
                           .log = event->id,
                           .training_log = parts.file,
                           .kept_max_bytes = parts.kept_max_bytes,
                           .shows_thoughts = is_training};
    RaceOptions options = race_options_for(setup, opening.start.course, live->capacity);
    options.lines = event->lines;
    if (!parts.workout || group_workout_paces(parts.workout, &options.paces, err))
        opening.start.race = race_create(&options, err);
    if (!opening.start.race) {
        rebuilt_race_free(&opening.start);
        live_race_destroy(live);
        return NULL;
    }
    send_order(live, (RaceOrder){ORDER_OPEN, .opening = opening});
    seat_bots(live, parts.lineup);
    return live;
}

void live_race_destroy(LiveRace *live)
{
    if (!live)
        return;
    course_destroy(live->course);
    for (int i = 0; i < live->seat_count; i++)
        buffer_free(&live->evidence[i].watts);
    buffer_free(&live->kept);
    free(live->workout);
    free(live->frame);
    free(live->waves);
    free(live->index->slots);
    free(live->index);
    free(live->seats);
    free(live->evidence);
    free(live->outcomes);
    free(live);
}

RiderNumber live_race_find(const LiveRace *live, AccountId account)
{
    LiveView view = live_race_view(live);
    return live_view_find(&view, account);
}

void live_race_take_out(const LiveRace *live, AccountId account)
{
    RiderNumber rider = live_race_find(live, account);
    if (!rider)
        return;
    live->seats[rider - 1].has_left = true;
    live_race_apply(live, (RaceInput){.kind = INPUT_LEAVE, .rider = rider});
}

void live_race_rename(LiveRace *live, const Account *account)
{
    RiderNumber rider = live_race_find(live, account->id);
    if (!rider)
        return;
    text_copy(live->seats[rider - 1].name, NAME_SIZE, account->name);
    live->seats_version++;
    live->teams_are_stale = true; /* a team of one has its rider's name */
    for (ResultRow *row = live->outcomes; row < live->outcomes + live->outcome_count; row++)
        if (row->account == account->id)
            text_copy(row->result.name, sizeof row->result.name, account->name);
}

void live_race_join(LiveRace *live, const Account *account, Seat seat)
{
    seat.account = account->id;
    live->evidence[live->seat_count] = (Evidence){account->body, clock_unix_ms()};
    text_copy(seat.name, sizeof seat.name, account->name);
    live_race_seat(live, race_person(&account->body, live->course), seat);
}

static Trace trace_of(const Evidence *evidence)
{
    return (Trace){evidence->body.mass_kg, evidence->body.height_cm,
                   (uint16_t *)evidence->watts.data,
                   (int)(evidence->watts.size / sizeof(uint16_t))};
}

void live_race_add_outcome(LiveRace *live, OutcomeReport *outcome)
{
    Seat *seat = &live->seats[outcome->result.rider - 1];
    if (seat->has_outcome)
        return;
    Evidence *evidence = &live->evidence[outcome->result.rider - 1];
    live->outcomes = memory_reserve(live->outcomes, &live->outcome_capacity,
                                    live->outcome_count + 1, sizeof *live->outcomes);
    ResultRow *row = &live->outcomes[live->outcome_count++];
    *row = (ResultRow){outcome->result, seat->account,         seat->look,
                       seat->rating,    .team = seat->team_id, .leads_series = seat->leads_series};
    row->result.team = seat->team;
    text_copy(row->result.name, sizeof row->result.name, seat->name);
    seat->has_outcome = true;
    evidence->watts = outcome->watts;
    live->kept = outcome->kept.data ? outcome->kept : live->kept;
    outcome->watts = outcome->kept = (Buffer){0};
    Trace trace = trace_of(evidence);
    if (row->result.from_trainer && !row->result.estimated_power)
        row->shown_wkg = power_shown_threshold_w(trace.watts, trace.count) / trace.mass_kg;
}

static bool store_outcome(const LiveRace *live, Store *store, const ResultRow *row, Error *err)
{
    const Evidence *evidence = &live->evidence[row->result.rider - 1];
    EventId event = live->event.id;
    if (evidence->has_stored_result)
        return true;
    if (!store_add_result(store, event, row, err))
        return false;
    if (!row->account || row->result.status == RESULT_DNS)
        return true;
    int count;
    BodyEdit *edits = store_list_body_edits(
        store, row->account, evidence->seated_ms - WEIGHT_WATCHED_DAYS * MS_PER_DAY, &count, err);
    if (!edits)
        return false;
    Trace trace = trace_of(evidence);
    Flags flags =
        scrutiny_check(&trace, row->result.from_trainer, edits, count, evidence->seated_ms);
    free(edits);
    bool ok = store_add_trace(store, event, row->result.rider, &trace, err);
    for (int i = 0; ok && i < flags.count; i++)
        ok = store_add_flag(store, event, row->result.rider, &flags.items[i], err);
    return ok;
}

/* Sets places without reordering, because the order records which outcomes have been announced. */
static void place_outcomes(LiveRace *live)
{
    struct {
        Result result;
        int index;
    } *ranked = memory_zeroed(live->outcome_count, sizeof *ranked);
    for (int i = 0; i < live->outcome_count; i++) {
        ranked[i].result = live->outcomes[i].result;
        ranked[i].index = i;
    }
    Scoring scoring = event_scoring(&live->event);
    results_judge_rows(&scoring, ranked, live->outcome_count, sizeof *ranked);
    for (int i = 0; i < live->outcome_count; i++)
        live->outcomes[ranked[i].index].result = ranked[i].result;
    free(ranked);
}

static bool store_start(const LiveRace *live, Store *store, double time_scale, Error *err)
{
    AccountId *present = memory_zeroed(live->seat_count, sizeof *present);
    for (int i = 0; i < live->seat_count; i++)
        present[i] = live->seats[i].account;
    bool ok = store_start_event(store, live->event.id, time_scale, err) &&
              store_mark_absent(store, live->event.id, present, live->seat_count, err);
    free(present);
    return ok;
}

static bool store_news(const LiveRace *live, Store *store, double time_scale, Error *err)
{
    if (!store_begin(store, err))
        return false;
    bool ok = live->start_stored || store_start(live, store, time_scale, err);
    for (int i = live->outcomes_stored; ok && i < live->outcome_count; i++)
        ok = store_outcome(live, store, &live->outcomes[i], err);
    ok = ok && (!live->ended_ms || judging_end(store, live->event.id, EVENT_FINISHED, err));
    return store_end(store, ok, err);
}

bool live_race_store(LiveRace *live, Store *store, double time_scale, Error *err)
{
    if (live->event.kind == KIND_EVENT && !store_news(live, store, time_scale, err))
        return false;
    live->start_stored = true;
    if (live->ended_ms)
        live->event.state = EVENT_FINISHED;
    place_outcomes(live);
    for (; live->outcomes_stored < live->outcome_count; live->outcomes_stored++)
        buffer_free(&live->evidence[live->outcomes[live->outcomes_stored].result.rider - 1].watts);
    return true;
}
