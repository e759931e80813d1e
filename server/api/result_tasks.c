/* An event's results, and the rulings on them. */
#include "server/api/tasks.h"

#include "common/base/clock.h"
#include "server/api/messages.h"
#include "server/club/judging.h"
#include "server/store/result_rows.h"
#include "server/store/trace_rows.h"

#include <stdlib.h>

static char *name_of(const Wire__Results *results, RiderNumber rider)
{
    for (size_t i = 0; i < results->n_results; i++)
        if (results->results[i]->rider == rider)
            return results->results[i]->name;
    return "";
}

static bool add_flags(Call *call, Wire__Results *results, Error *err)
{
    int count;
    Flag *flags = store_list_flags(call->store, results->event->id, &count, err);
    if (!flags)
        return false;
    results->flags = arena_zeroed(&call->arena, count, sizeof *results->flags);
    for (const Flag *flag = flags; flag < flags + count; flag++) {
        Wire__Flag *message = results->flags[results->n_flags++] =
            WIRE_NEW(&call->arena, wire__flag);
        message->name = name_of(results, flag->rider);
        message->kind = flag->kind;
        message->from_s = flag->from_s;
        message->length_s = flag->length_s;
        message->text = arena_text(&call->arena, flag->text);
    }
    free(flags);
    return true;
}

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
        message->name = name_of(results, ruling->rider);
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
                                : judging_list_results(call->store, &event, &count, err);
    if (!rows)
        return false;
    Wire__Results *results = message_results(&call->arena, call->caller, &event, rows, count);
    free(rows);
    REPLY_WITH(&call->reply, RESULTS, results) = results;
    return add_rulings(call, results, err) &&
           (caller_role(call->caller) < ROLE_ORGANISER || add_flags(call, results, err));
}

bool task_get_results(Call *call, Error *err)
{
    const Wire__GetResults *request = call->request->get_results;
    return reply_with_results(call, request->id, request->as_ridden, err);
}

static bool find_past_event(Call *call, EventId id, Event *event, Error *err)
{
    return store_get_event(call->store, id, 0, event, err) &&
           (event->state >= EVENT_FINISHED ||
            error_set(err, ERR_CONFLICT, "event %u, %s, is not over yet", id, event->name));
}

static bool find_provisional_event(Call *call, EventId id, Event *event, Error *err)
{
    return find_past_event(call, id, event, err) &&
           (event->final_ms > clock_unix_ms() ||
            error_set(err, ERR_CONFLICT, "the results of event %u are final; reopen them first",
                      id));
}

bool find_result(Call *call, EventId event, const char *name, Result *result, Error *err)
{
    Account account;
    int count;
    ResultRow *rows = find_member(call, name, &account, err)
                          ? store_list_results(call->store, event, &count, err)
                          : NULL;
    if (!rows)
        return false;
    *result = (Result){0};
    for (int i = 0; i < count; i++)
        *result = rows[i].account == account.id ? rows[i].result : *result;
    free(rows);
    return result->rider ||
           error_set(err, ERR_NOT_FOUND, "%s did not ride in event %u", account.name, event);
}

static bool check_ruling(const Wire__Ruling *request, const Event *event, const Result *result,
                         Error *err)
{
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
    Result result;
    if (!find_provisional_event(call, request->event, &event, err) ||
        !find_result(call, event.id, request->name, &result, err))
        return false;
    Ruling ruling = {.rider = result.rider,
                     .penalty_s = request->disqualifies ? 0 : request->penalty_s};
    if (!check_ruling(request, &event, &result, err) ||
        !name_tidy(ruling.reason, CHAT_LENGTH_MAX, request->reason, "a reason", err) ||
        !store_begin(call->store, err))
        return false;
    bool ok = store_add_ruling(call->store, event.id, &ruling, err) &&
              judging_score(call->store, event.id, err);
    return store_end(call->store, ok, err) && reply_with_results(call, event.id, false, err);
}

bool task_undo_ruling(Call *call, Error *err)
{
    EventId id = 0;
    Event event;
    if (!store_begin(call->store, err))
        return false;
    bool ok = store_undo_ruling(call->store, call->request->undo_ruling->id, &id, err) &&
              find_provisional_event(call, id, &event, err) && judging_score(call->store, id, err);
    return store_end(call->store, ok, err) && reply_with_results(call, id, false, err);
}

bool task_set_final(Call *call, Error *err)
{
    const Wire__SetFinal *request = call->request->set_final;
    Event event;
    int64_t final_ms = clock_unix_ms() + (request->final ? 0 : PROVISIONAL_MS);
    return find_past_event(call, request->id, &event, err) &&
           store_set_event_final(call->store, event.id, final_ms, err) &&
           reply_with_results(call, event.id, false, err);
}
