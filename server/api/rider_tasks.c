/* A member as a racer: their page, and their watts in one race. */
#include "server/api/tasks.h"

#include "server/club/rating.h"
#include "server/store/form_rows.h"
#include "server/store/trace_rows.h"

#include <stdlib.h>

enum { RIDES_SHOWN = 20 };

static Wire__PastRide *message_ride(Arena *arena, const PastRide *ride)
{
    Wire__PastRide *message = WIRE_NEW(arena, wire__past_ride);
    message->event = ride->event;
    message->name = arena_text(arena, ride->event_name);
    message->start_unix_ms = ride->start_ms;
    message->status = (Wire__Status)ride->status;
    message->place = ride->place;
    message->category = ride->category;
    message->rating = ride->rating;
    message->rating_change = ride->rating_change;
    return message;
}

bool task_get_rider(Call *call, Error *err)
{
    Account account;
    Rating rating;
    Tally tally;
    int count;
    if (!find_member(call, call->request->get_rider->name, &account, err) ||
        !rating_of(call->store, &account, &rating, err) ||
        !store_get_tally(call->store, account.id, &tally, err))
        return false;
    PastRide *rides = store_list_past_rides(call->store, account.id, RIDES_SHOWN, &count, err);
    if (!rides)
        return false;
    Wire__Career *career = REPLY_WITH(&call->reply, CAREER, career) =
        WIRE_NEW(&call->arena, wire__career);
    career->name = arena_text(&call->arena, account.name);
    career->rating = rating.points;
    career->floor = rating.floor;
    career->category = rating.category;
    career->starts = tally.starts;
    career->wins = tally.wins;
    career->podiums = tally.podiums;
    career->rides = arena_zeroed(&call->arena, count, sizeof *career->rides);
    for (int i = 0; i < count; i++)
        career->rides[career->n_rides++] = message_ride(&call->arena, &rides[i]);
    free(rides);
    return true;
}

bool task_get_trace(Call *call, Error *err)
{
    const Wire__Order *request = call->request->get_trace;
    Result result;
    Trace trace = {0};
    bool ok = find_result(call, request->id, request->text, &result, err) &&
              store_get_trace(call->store, request->id, result.rider, &trace, err) &&
              (trace.watts || error_set(err, ERR_NOT_FOUND, "%s has no trace", result.name));
    if (ok) {
        Wire__Trace *message = REPLY_WITH(&call->reply, TRACE, trace) =
            WIRE_NEW(&call->arena, wire__trace);
        message->mass_kg = trace.mass_kg;
        message->height_cm = trace.height_cm;
        message->power_w = arena_zeroed(&call->arena, trace.count, sizeof *message->power_w);
        for (int i = 0; trace.watts && i < trace.count; i++)
            message->power_w[message->n_power_w++] =
                trace.watts[i] <= POWER_MAX_W ? trace.watts[i] : -1;
    }
    free(trace.watts);
    return ok;
}
