/* What the server tells an entrant of the race: snapshots, riders, words and results. */
#include "client/link/answer.h"
#include "client/link/entrant_state.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

void entrant_results_changed(Entrant *entrant)
{
    results_rank(entrant->results, entrant->result_count);
    entrant->results_version++;
    LinkStatus link = link_status(entrant->link);
    for (int i = 0; i < entrant->result_count && !entrant->watching; i++) {
        const Result *result = &entrant->results[i];
        if (entrant->you ? result->rider == entrant->you
                         : !result->bot && strcmp(result->name, link.name) == 0) {
            entrant->status.has_outcome = true;
            entrant->status.outcome = *result;
        }
    }
}

void entrant_add_outcome(Entrant *entrant, Result outcome)
{
    int row = 0;
    while (row < entrant->result_count && entrant->results[row].rider != outcome.rider)
        row++;
    if (row >= RACE_RIDERS_MAX)
        return;
    if (row == entrant->result_count)
        entrant->results = memory_resize(entrant->results, ++entrant->result_count, sizeof outcome);
    entrant->results[row] = outcome;
}

void entrant_take_results(Entrant *entrant, const Wire__Results *message, bool final)
{
    free(entrant->results);
    entrant->results = wire_to_results(message, &entrant->result_count);
    entrant_results_changed(entrant);
    if (message->event)
        entrant->status.event = wire_to_event(message->event);
    entrant->status.results_final = final || entrant->status.event.state >= EVENT_FINISHED;
    entrant->status.stage = entrant->status.results_final ? ENTRANT_OVER : ENTRANT_FOLLOWING;
    entrant->seated = false;
}

void entrant_introduce(Entrant *entrant, const Wire__Rider *rider)
{
    field_introduce(entrant->field, rider->number, rider->name, rider->bot,
                    look_unpack(rider->look));
}

void entrant_add_line(Chat *chat, const char *name, const char *text)
{
    memmove(chat->lines + 1, chat->lines, (CHAT_LINES - 1) * sizeof *chat->lines);
    text_copy(chat->lines[0].name, sizeof chat->lines[0].name, name);
    text_copy_clean(chat->lines[0].text, sizeof chat->lines[0].text, text);
    chat->lines[0].heard_ms = clock_monotonic_ms();
    chat->lines_heard++;
}

static void take_thoughts(BotThoughts *thoughts, const Wire__Thoughts *message)
{
    thoughts->count = (int)lesser(message->n_thoughts, BOT_THOUGHTS_MAX);
    for (int i = 0; i < thoughts->count; i++) {
        BotThought *thought = &thoughts->items[i];
        thought->rider = (RiderNumber)message->thoughts[i]->rider;
        text_copy_clean(thought->character, sizeof thought->character,
                        message->thoughts[i]->character);
        text_copy_clean(thought->path, sizeof thought->path, message->thoughts[i]->path);
    }
}

static void take_words(Entrant *entrant, const Wire__Said *said)
{
    FieldRider rider;
    if (said->rider == 0)
        entrant_add_line(&entrant->chat, CHAT_ORGANISER_NAME, said->text);
    else if (said->rider <= RACE_RIDERS_MAX &&
             field_rider(entrant->field, (int)said->rider, 0, &rider))
        entrant_add_line(&entrant->chat, rider.name, said->text);
}

static void take_snapshot(Entrant *entrant, const Wire__Snapshot *snapshot)
{
    EntrantStatus *status = &entrant->status;
    int64_t now_ms = entrant->snapshot_ms = clock_monotonic_ms();
    status->phase = (RacePhase)clamp_int(snapshot->phase, PHASE_PEN, PHASE_OVER);
    if (status->phase == PHASE_PEN || status->phase == PHASE_PAUSED)
        status->gun_ms = now_ms + snapshot->countdown_ms;
    status->position = (int)lesser(snapshot->position, RACE_RIDERS_MAX);
    status->draft_pct = (int)lesser(snapshot->draft_pct, 100);
    status->spare_w = (int)lesser(snapshot->spare_w, POWER_MAX_W);
    status->reserve_pct = (int)lesser(snapshot->reserve_pct, 100);
    status->headwind_mps = snapshot->headwind_cmps / 100.0;
    status->wait_s = snapshot->wait_ms / 1000.0;
    bool known = (unsigned)snapshot->braking < BRAKING_REASON_COUNT;
    status->braking = known ? (BrakingReason)snapshot->braking : BRAKING_NONE;
    if (snapshot->thoughts)
        take_thoughts(&entrant->thoughts, snapshot->thoughts);

    field_tick(entrant->field, snapshot->tick, status->phase, now_ms);
    Reader in = reader_over(snapshot->riders.data, snapshot->riders.len);
    RiderState state;
    snapshot_begin(&entrant->baseline);
    while (snapshot_read(&entrant->baseline, &in, snapshot->tick, &state))
        field_place(entrant->field, &state);
    Reader past = reader_over(snapshot->past.data, snapshot->past.len);
    field_recall(entrant->field, &past);
    if (in.failed || past.failed) {
        Error why;
        error_set(&why, ERR_MALFORMED, "the server sent a snapshot that cannot be read");
        link_redial(entrant->link, &why);
    }
}

void entrant_on_pushed(void *context, const Wire__Reply *reply)
{
    Entrant *entrant = context;
    if (!entrant->seated)
        return;
    switch (reply->body_case) {
    case WIRE__REPLY__BODY_SNAPSHOT:
        take_snapshot(entrant, reply->snapshot);
        break;
    case WIRE__REPLY__BODY_JOINED:
        for (size_t i = 0; i < reply->joined->n_riders; i++)
            entrant_introduce(entrant, reply->joined->riders[i]);
        break;
    case WIRE__REPLY__BODY_SAID:
        take_words(entrant, reply->said);
        break;
    case WIRE__REPLY__BODY_OUTCOMES:
        for (size_t i = 0; i < reply->outcomes->n_results; i++)
            entrant_add_outcome(entrant, wire_to_result(reply->outcomes->results[i]));
        entrant_results_changed(entrant);
        if (entrant->leave_ms) /* before another thread sees an outcome that leaving will change */
            entrant_on_step(entrant);
        break;
    case WIRE__REPLY__BODY_RESULTS:
        entrant_take_results(entrant, reply->results, true);
        break;
    default:
        break;
    }
}
