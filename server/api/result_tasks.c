/* An event's results, and the rulings on them. */
#include "server/api/tasks.h"

#include "server/api/messages.h"

bool task_get_results(Call *call, Error *err)
{
    (void)err;
    call->event = call->request->get_results->id;
    return true;
}

bool task_add_ruling(Call *call, Error *err)
{
    const Wire__Ruling *request = call->request->add_ruling;
    call->event = request->event;
    return club_add_ruling(call->club,
                           &(NewRuling){request->event, request->name, request->reason,
                                        request->disqualifies, request->penalty_s},
                           err);
}

bool task_undo_ruling(Call *call, Error *err)
{
    return club_undo_ruling(call->club, call->request->undo_ruling->id, &call->event, err);
}

bool task_set_final(Call *call, Error *err)
{
    call->event = call->request->set_final->id;
    return club_set_final(call->club, call->event, call->request->set_final->final, err);
}

static void add_wording(Arena *arena, const EventResults *results, Wire__Results *message)
{
    for (int i = 0, winner = 0; i < results->count; i++) {
        const Result *result = &results->rows[i].result;
        winner = results->rows[winner].result.category == result->category ? winner : i;
        message->results[i]->shown = message_wording(arena, result, &results->rows[winner].result);
    }
}

bool report_results(Call *call, Error *err)
{
    const Wire__Request *request = call->request;
    bool as_ridden =
        request->body_case == WIRE__REQUEST__BODY_GET_RESULTS && request->get_results->as_ridden;
    EventResults results;
    bool ok =
        club_get_results(call->club, call->event, call->asker.account, as_ridden, &results, err);
    if (ok) {
        REPLY_WITH(&call->reply, RESULTS, results) =
            message_results(&call->arena, &call->asker, &results);
        add_wording(&call->arena, &results, call->reply.results);
    }
    event_results_free(&results);
    return ok;
}
