/* An event's results, and the rulings on them. */
#include "server/api/tasks.h"

#include "server/api/messages.h"
#include "server/club/judging.h"

#include <stdlib.h>

/* Only organisers see those that have been undone. */
static bool add_rulings(Call *call, Wire__Results *results, Error *err)
{
    int count;
    Ruling *rulings = store_list_rulings(call->store, results->event->id, &count, err);
    if (!rulings)
        return false;
    results->rulings = arena_zeroed(&call->arena, count, sizeof *results->rulings);
    for (const Ruling *ruling = rulings; ruling < rulings + count; ruling++) {
        if (ruling->undone_ms && caller_role(call->caller) < ROLE_ORGANISER)
            continue;
        Wire__Ruling *message = results->rulings[results->n_rulings++] =
            WIRE_NEW(&call->arena, wire__ruling);
        message->id = ruling->id;
        message->event = results->event->id;
        for (size_t i = 0; i < results->n_results; i++)
            if (results->results[i]->rider == ruling->rider)
                message->name = results->results[i]->name;
        message->penalty_s = ruling->penalty_s;
        message->disqualifies = ruling->penalty_s == 0;
        message->reason = arena_text(&call->arena, ruling->reason);
        message->undone = ruling->undone_ms;
    }
    free(rulings);
    return true;
}

static bool reply_with_results(Call *call, EventId id, bool as_ridden, Error *err)
{
    Event event;
    int count;
    if (!store_get_event(call->store, id, call->caller->session.account.id, &event, err))
        return false;
    ResultRow *rows = as_ridden ? store_list_results(call->store, id, &count, err)
                                : judging_list_results(call->store, id, &count, err);
    if (!rows)
        return false;
    Wire__Results *results = message_results(&call->arena, call->caller, &event, rows, count);
    free(rows);
    REPLY_WITH(&call->reply, RESULTS, results) = results;
    return add_rulings(call, results, err);
}

bool task_get_results(Call *call, Error *err)
{
    const Wire__GetResults *request = call->request->get_results;
    return reply_with_results(call, request->id, request->as_ridden, err);
}

static bool check_ruling(const Wire__Ruling *request, const Event *event, const Result *result,
                         Error *err)
{
    if (event->state < EVENT_FINISHED)
        return error_set(err, ERR_CONFLICT, "event %u, %s, is not over yet", event->id,
                         event->name);
    if (!result->rider)
        return error_set(err, ERR_NOT_FOUND, "%.200s did not ride in event %u", request->name,
                         event->id);
    if (request->disqualifies)
        return true;
    if (!(request->penalty_s > 0 && request->penalty_s <= PENALTY_MAX_S))
        return error_set(err, ERR_RANGE, "a penalty is above 0 and at most %d s", PENALTY_MAX_S);
    if (event->setup.minutes)
        return error_set(err, ERR_CONFLICT, "a race over a time has no time to add a penalty to");
    return result->status == RESULT_FINISHED ||
           error_set(err, ERR_CONFLICT, "%s has no time to add a penalty to", result->name);
}

bool task_add_ruling(Call *call, Error *err)
{
    const Wire__Ruling *request = call->request->add_ruling;
    Event event;
    Account account;
    Result result = {0};
    int count;
    if (!store_get_event(call->store, request->event, 0, &event, err) ||
        !find_member(call, request->name, &account, err))
        return false;
    ResultRow *rows = store_list_results(call->store, event.id, &count, err);
    if (!rows)
        return false;
    for (int i = 0; i < count; i++)
        result = rows[i].account == account.id ? rows[i].result : result;
    free(rows);
    Ruling ruling = {.rider = result.rider,
                     .penalty_s = request->disqualifies ? 0 : request->penalty_s};
    if (!check_ruling(request, &event, &result, err) ||
        !name_tidy(ruling.reason, CHAT_LENGTH_MAX, request->reason, "a reason", err) ||
        !store_add_ruling(call->store, event.id, &ruling, err))
        return false;
    return reply_with_results(call, event.id, false, err);
}

bool task_undo_ruling(Call *call, Error *err)
{
    EventId event;
    return store_undo_ruling(call->store, call->request->undo_ruling->id, &event, err) &&
           reply_with_results(call, event, false, err);
}
