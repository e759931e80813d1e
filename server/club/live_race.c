#include "server/club/live_race.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/club/events.h"

#include <stdlib.h>

static void send_order(const LiveRace *live, RaceOrder order)
{
    /* The race thread waits for nobody, so there is room again within a tick. */
    order.race = live->id;
    while (!queue_push(live->orders, &order))
        clock_sleep_ms(1);
}

void live_race_apply(const LiveRace *live, RaceInput input)
{
    send_order(live, (RaceOrder){ORDER_APPLY, .input = input});
}

void live_race_delay(LiveRace *live, int64_t delay_ms)
{
    live->event.start_ms += delay_ms;
    live->gun_ms += delay_ms;
    send_order(live, (RaceOrder){ORDER_DELAY, .gun_ms = live->gun_ms});
}

void live_race_discard(const LiveRace *live)
{
    send_order(live, (RaceOrder){ORDER_DISCARD});
}

static Seat *take_seat(LiveRace *live, Entrant entrant)
{
    live_race_apply(live, (RaceInput){INPUT_JOIN, ++live->seat_count, .entrant = entrant});
    return &live->seats[live->seat_count - 1];
}

LiveRace *live_race_open(RaceId id, Queue *orders, const Event *event, Course *course,
                         int64_t gun_ms, Error *err)
{
    const Setup *setup = &event->setup;
    LiveRace *live = memory_zeroed(1, sizeof *live);
    *live = (LiveRace){.id = id,
                       .orders = orders,
                       .event = *event,
                       .course = course,
                       .gun_ms = gun_ms,
                       .capacity = setup->bots + (event->id ? EVENT_PEOPLE_MAX : 1)};
    live->capacity = clamp_int(live->capacity, 1, race_grid_size(course));
    live->seats = memory_zeroed(live->capacity, sizeof *live->seats);
    live->outcomes = memory_zeroed(live->capacity, sizeof *live->outcomes);

    RaceOpening opening = {.course = course_clone(course),
                           .gun_ms = gun_ms,
                           .log = event->id,
                           .shows_thoughts = !event->id};
    RaceOptions options = race_options_for(setup, opening.course, live->capacity);
    opening.race = race_create(&options, err);
    if (!opening.race) {
        course_destroy(opening.course);
        live_race_destroy(live);
        return NULL;
    }
    send_order(live, (RaceOrder){ORDER_OPEN, .opening = opening});
    for (int i = 0; i < setup->bots; i++) {
        Entrant bot = race_bot(setup, i, course);
        race_bot_name(setup->seed, i, take_seat(live, bot)->name);
    }
    return live;
}

void live_race_destroy(LiveRace *live)
{
    if (!live)
        return;
    course_destroy(live->course);
    free(live->seats);
    free(live->outcomes);
    free(live);
}

RiderNumber live_race_find(const LiveRace *live, AccountId account)
{
    for (int i = 0; i < live->seat_count; i++)
        if (live->seats[i].account == account)
            return i + 1;
    return 0;
}

void live_race_take_out(const LiveRace *live, AccountId account)
{
    RiderNumber rider = live ? live_race_find(live, account) : 0;
    if (rider)
        live_race_apply(live, (RaceInput){.kind = INPUT_LEAVE, .rider = rider});
}

RiderNumber live_race_join(LiveRace *live, const Account *account, Look look)
{
    if (live->seat_count == live->capacity)
        return 0;
    Seat *seat = take_seat(live, race_person(&account->body, live->course));
    seat->account = account->id;
    seat->look = look;
    text_copy(seat->name, sizeof seat->name, account->name);
    return live->seat_count;
}

bool live_race_is_racing(const LiveRace *live, RiderNumber rider)
{
    for (int i = 0; i < live->outcome_count; i++)
        if (live->outcomes[i].result.rider == rider)
            return false;
    return live->event.state != EVENT_SCHEDULED;
}

void live_race_add_outcome(LiveRace *live, const Result *outcome)
{
    const Seat *seat = &live->seats[outcome->rider - 1];
    ResultRow *row = &live->outcomes[live->outcome_count++];
    *row = (ResultRow){seat->account, *outcome, seat->look};
    text_copy(row->result.name, sizeof row->result.name, seat->name);
}

static bool store_start(const LiveRace *live, Store *store, double time_scale, Error *err)
{
    AccountId *present = memory_zeroed(live->seat_count, sizeof *present);
    for (int i = 0; i < live->seat_count; i++)
        present[i] = live->seats[i].account;
    bool ok = store_start_event(store, live->event.id, time_scale, present, live->seat_count, err);
    free(present);
    return ok;
}

bool live_race_store(LiveRace *live, Store *store, double time_scale, Error *err)
{
    EventId event = live->event.id;
    if (event) {
        if (!store_begin(store, err))
            return false;
        bool ok = live->start_stored || store_start(live, store, time_scale, err);
        for (int i = live->outcomes_stored; ok && i < live->outcome_count; i++)
            ok = store_add_result(store, event, &live->outcomes[i], err);
        ok = ok && (!live->ended_ms || store_set_event_state(store, event, EVENT_FINISHED, err));
        if (!store_end(store, ok, err))
            return false;
    }
    live->start_stored = true;
    live->outcomes_stored = live->outcome_count;
    if (live->ended_ms)
        live->event.state = EVENT_FINISHED;
    return true;
}
