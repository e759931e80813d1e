#include "server/api/roll.h"

#include "common/base/coder.h"
#include "common/base/memory.h"
#include "server/api/messages.h"
#include "server/club/events.h"

#include <stdlib.h>
#include <string.h>

static void write_message(Coder *coder, const ProtobufCMessage *message)
{
    Buffer packed = {0};
    wire_pack(message, &packed);
    code_buffer(coder, &packed);
    buffer_free(&packed);
}

bool roll_write(Api *api, RaceId race, Buffer *out)
{
    Club *club = api->options.club;
    LiveView live = club_view_race(club, race);
    Event event;
    int count;
    SeatedLogin *logins = live.id && club_get_event(club, live.event->id, 0, &event, NULL)
                              ? club_list_seated_logins(club, event.id, &count, NULL)
                              : NULL;
    if (!logins)
        return false;
    Arena arena = {0};
    Coder coder = coder_writing(out);
    Caller member = {.session.account = {-1, .role = ROLE_RIDER}};
    event.entered = true;
    event.state = EVENT_RACING; /* by the time that the roll is needed */
    Wire__Entry *entry = message_entry(&arena, &member, &live, &event);
    entry->event->starts_in_ms = 0;
    CODE(&coder, race);
    write_message(&coder, &message_welcome(&arena, &api->options)->base);
    write_message(&coder, &entry->base);
    code_count(&coder, &count, INT32_MAX);
    for (SeatedLogin *login = logins; login < logins + count; login++) {
        RiderNumber rider = live_view_find(&live, login->account.id);
        code_text(&coder, login->token_hash, sizeof login->token_hash);
        CODE(&coder, rider);
        write_message(&coder, &message_session(&arena, &(Session){login->account})->base);
    }
    arena_free(&arena);
    free(logins);
    return true;
}

static void *read_message(Coder *coder, Arena *arena, const ProtobufCMessageDescriptor *descriptor)
{
    Buffer packed = {0};
    code_buffer(coder, &packed);
    void *message = wire_unpack(arena, descriptor, packed.data, packed.size);
    buffer_free(&packed);
    coder_require(coder, message);
    return message;
}

static int compare_hashes(const void *a, const void *b)
{
    return strcmp(((const RollCard *)a)->token_hash, ((const RollCard *)b)->token_hash);
}

Roll *roll_read(const Buffer *bytes)
{
    Roll *roll = memory_zeroed(1, sizeof *roll);
    Coder coder = coder_reading(bytes->data, bytes->size);
    CODE(&coder, roll->race);
    roll->welcome = read_message(&coder, &roll->arena, &wire__welcome__descriptor);
    roll->entry = read_message(&coder, &roll->arena, &wire__entry__descriptor);
    code_count(&coder, &roll->card_count, (int)(reader_remaining(&coder.in) / SECRET_SIZE));
    roll->cards = arena_zeroed(&roll->arena, roll->card_count + 1, sizeof *roll->cards);
    for (RollCard *card = roll->cards; card < roll->cards + roll->card_count; card++) {
        code_text(&coder, card->token_hash, sizeof card->token_hash);
        CODE(&coder, card->rider);
        card->session = read_message(&coder, &roll->arena, &wire__session__descriptor);
    }
    qsort(roll->cards, roll->card_count, sizeof *roll->cards, compare_hashes);
    if (coder_require(&coder, roll->entry && roll->entry->event))
        return roll;
    roll_destroy(roll);
    return NULL;
}

void roll_destroy(Roll *roll)
{
    if (roll)
        arena_free(&roll->arena);
    free(roll);
}

const RollCard *roll_find(const Roll *roll, const char *token)
{
    RollCard sought;
    secret_hash(sought.token_hash, token);
    const RollCard *card =
        bsearch(&sought, roll->cards, roll->card_count, sizeof sought, compare_hashes);
    return card && card->rider ? card : NULL;
}
