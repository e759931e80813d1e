#include "server/api/standby.h"

#include "common/base/clock.h"
#include "common/base/text.h"
#include "server/api/call.h"

#include <string.h>

static const Error HUB_AWAY = {ERR_BUSY, HUB_AWAY_SENTENCE};

typedef struct {
    Roll *const *rolls;
    int roll_count;
    const Cookie *cookie;
    Arena arena;
    Wire__Reply reply;
    Delivery delivery;
} Answer;

Delivery standby_hang_up(uint32_t connection, const Error *why)
{
    return (Delivery){connection, wire_pack_farewell(why), .answers = true, .hang_up = true};
}

static void *copy_of(Answer *answer, const void *message, size_t size)
{
    return memcpy(arena_zeroed(&answer->arena, 1, size), message, size);
}

static bool greet(Answer *answer, const Wire__Hello *hello)
{
    if (answer->roll_count == 0 || hello->protocol_version != PROTOCOL_VERSION)
        return false;
    answer->delivery.state.greeted = true;
    REPLY_WITH(&answer->reply, WELCOME, welcome) = answer->rolls[0]->welcome;
    return true;
}

static bool resume(Answer *answer, char *sent)
{
    CallerState *state = &answer->delivery.state;
    const char *token = strcmp(sent, COOKIE_TOKEN) == 0 ? answer->cookie->token : sent;
    const RollCard *card = NULL;
    for (int i = 0; !card && i < answer->roll_count; i++)
        card = roll_find(answer->rolls[i], token);
    if (!card)
        return false;
    if (strcmp(state->token, token) != 0)
        state->race = 0;
    state->logged_in = true;
    text_copy(state->token, sizeof state->token, token);
    REPLY_WITH(&answer->reply, SESSION, session) =
        copy_of(answer, card->session, sizeof(Wire__Session));
    answer->reply.session->token = sent;
    return true;
}

static bool enter(Answer *answer, uint32_t event)
{
    CallerState *state = &answer->delivery.state;
    const Roll *roll = NULL;
    for (int i = 0; i < answer->roll_count; i++)
        roll = race_id_event(answer->rolls[i]->race) == event ? answer->rolls[i] : roll;
    const RollCard *card = roll && state->logged_in ? roll_find(roll, state->token) : NULL;
    if (!card)
        return false;
    Wire__Entry *entry = copy_of(answer, roll->entry, sizeof *entry);
    entry->you = card->rider;
    entry->event = copy_of(answer, entry->event, sizeof *entry->event);
    int64_t starts_in_ms = entry->event->start_unix_ms - clock_unix_ms();
    entry->event->starts_in_ms = starts_in_ms < 0 ? starts_in_ms : 0;
    REPLY_WITH(&answer->reply, ENTRY, entry) = entry;
    state->race = roll->race;
    state->rider = card->rider;
    state->watching = false;
    state->seats_told = (int)entry->n_riders;
    state->outcomes_told = (int)entry->n_outcomes;
    answer->delivery.fresh_snapshots = true;
    return true;
}

/* False to hang up. */
static bool answer_request(Answer *answer, const Wire__Request *request)
{
    Wire__Request__BodyCase kind = request->body_case;
    if (kind == WIRE__REQUEST__BODY_HELLO ? !greet(answer, request->hello)
                                          : !answer->delivery.state.greeted)
        return false;
    if (kind == WIRE__REQUEST__BODY_INPUT)
        return true;
    bool is_done = kind == WIRE__REQUEST__BODY_HELLO ||
                   (kind == WIRE__REQUEST__BODY_RESUME && resume(answer, request->resume->token)) ||
                   (kind == WIRE__REQUEST__BODY_ENTER && enter(answer, request->enter->id));
    if (!is_done)
        REPLY_WITH(&answer->reply, FAILURE, failure) = wire_from_error(&answer->arena, &HUB_AWAY);
    answer->reply.id = request->id;
    wire_pack(&answer->reply.base, &answer->delivery.message);
    return true;
}

Delivery standby_answer(Roll *const *rolls, int roll_count, const Arrival *opening,
                        const Buffer *request)
{
    Answer answer = {rolls, roll_count, &opening->cookie, .reply = WIRE__REPLY__INIT,
                     .delivery = {opening->connection, .answers = true, .state = opening->state}};
    const Wire__Request *read =
        request->size
            ? wire_unpack(&answer.arena, &wire__request__descriptor, request->data, request->size)
            : NULL;
    if (!read || !answer_request(&answer, read))
        answer.delivery = standby_hang_up(opening->connection, &HUB_AWAY);
    arena_free(&answer.arena);
    return answer.delivery;
}
