#include "server/cluster/line_coding.h"

#include "common/base/memory.h"
#include "common/base/text.h"

#include <string.h>

static void code_state(Coder *coder, CallerState *state)
{
    code_bool(coder, &state->greeted);
    code_bool(coder, &state->logged_in);
    code_bool(coder, &state->is_spectator);
    code_bool(coder, &state->watching);
    code_text(coder, state->token, sizeof state->token);
    CODE(coder, state->race);
    CODE(coder, state->rider);
    CODE(coder, state->seats_told);
    CODE(coder, state->outcomes_told);
}

void code_arrival(Coder *coder, Arrival *arrival)
{
    int kind = arrival->kind;
    code_count(coder, &kind, ARRIVAL_CLOSED);
    arrival->kind = kind;
    CODE(coder, arrival->connection);
    if (kind == ARRIVAL_REQUEST) {
        code_buffer(coder, &arrival->request);
    } else if (kind == ARRIVAL_OPENED) {
        code_text(coder, arrival->address, sizeof arrival->address);
        code_text(coder, arrival->cookie.token, sizeof arrival->cookie.token);
        code_bool(coder, &arrival->cookie.is_from_elsewhere);
        code_state(coder, &arrival->state);
    }
}

static void code_shared(Coder *coder, SharedBytes **shared)
{
    Buffer bytes = coder->out ? (Buffer){(*shared)->data, (*shared)->size} : (Buffer){0};
    code_buffer(coder, &bytes);
    if (!coder->out)
        *shared = shared_bytes_take(&bytes);
}

static void code_bulk(Coder *coder, Line *line, Bulk *bulk, size_t message_size)
{
    int place = 0; /* LINE_BULKS for one that is new */
    while (place < LINE_BULKS && line->bulks[place] != bulk->bytes)
        place++;
    code_count(coder, &place, LINE_BULKS);
    if (place == LINE_BULKS) {
        code_shared(coder, &bulk->bytes);
        shared_bytes_release(line->bulks[line->oldest_bulk]);
        line->bulks[line->oldest_bulk] = shared_bytes_hold(bulk->bytes);
        line->oldest_bulk = (line->oldest_bulk + 1) % LINE_BULKS;
    } else if (!coder->out && line->bulks[place]) {
        bulk->bytes = shared_bytes_hold(line->bulks[place]);
    }
    int marks[] = {(int)bulk->head_size, (int)bulk->gap_start, (int)bulk->gap_end};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        code_count(coder, &marks[i], INT32_MAX);
    *bulk = (Bulk){bulk->bytes, marks[0], marks[1], marks[2]};
    coder_require(coder, bulk->bytes && bulk->head_size <= message_size &&
                             bulk->gap_start <= bulk->gap_end &&
                             bulk->gap_end <= bulk->bytes->size);
}

void code_delivery(Coder *coder, Line *line, Delivery *delivery)
{
    bool has_bulk = delivery->bulk.bytes;
    CODE(coder, delivery->connection);
    code_bool(coder, &delivery->answers);
    code_bool(coder, &delivery->hang_up);
    code_bool(coder, &delivery->fresh_snapshots);
    code_state(coder, &delivery->state);
    code_buffer(coder, &delivery->message);
    code_bool(coder, &has_bulk);
    if (has_bulk)
        code_bulk(coder, line, &delivery->bulk, delivery->message.size);
}

static void code_tier(Coder *coder, WebExchange *exchange)
{
    int tier = exchange->tier;
    code_count(coder, &tier, TIER_COUNT - 1);
    exchange->tier = tier;
}

void code_web_request(Coder *coder, WebExchange *exchange)
{
    int method = exchange->method;
    uint64_t promised_bytes = exchange->promised_bytes;
    code_count(coder, &method, WEB_OTHER);
    CODE(coder, promised_bytes);
    exchange->method = method;
    exchange->promised_bytes = promised_bytes;
    code_text(coder, exchange->path, sizeof exchange->path);
    code_text(coder, exchange->token, sizeof exchange->token);
    code_text(coder, exchange->address, sizeof exchange->address);
    code_text(coder, exchange->idempotency_key, sizeof exchange->idempotency_key);
    code_bool(coder, &exchange->body_is_pending);
    code_tier(coder, exchange);
    code_buffer(coder, &exchange->body);
}

/* Empty stands for NULL. */
static void code_word(Coder *coder, Lexicon *lexicon, const char **word)
{
    char text[sizeof lexicon->texts[0]];
    text_copy(text, sizeof text, *word ? *word : "");
    code_text(coder, text, sizeof text);
    if (coder->out || !text[0])
        return;
    int i = 0;
    while (i < lexicon->count && strcmp(lexicon->texts[i], text) != 0)
        i++;
    if (!coder_require(coder, i < (int)COUNT_OF(lexicon->texts)))
        return;
    if (i == lexicon->count)
        text_copy(lexicon->texts[lexicon->count++], sizeof text, text);
    *word = lexicon->texts[i];
}

void code_web_response(Coder *coder, Lexicon *lexicon, WebExchange *exchange)
{
    enum { STATUS_MAX = 599 };
    WebResponse *response = &exchange->response;
    code_tier(coder, exchange);
    code_count(coder, &response->status, STATUS_MAX);
    if (!response->status)
        return;
    code_word(coder, lexicon, &response->type);
    code_word(coder, lexicon, &response->header_name);
    code_text(coder, response->header_value, sizeof response->header_value);
    code_bool(coder, &response->never_changes);
    code_shared(coder, &response->body);
    coder_require(coder, response->type);
}
