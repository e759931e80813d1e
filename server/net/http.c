#include "server/net/http.h"

#include "common/base/log.h"
#include "common/base/text.h"
#include "server/net/listener.h"
#include "server/net/status_pages.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER_SIZE = 4096,
    JSON_MAX_BYTES = 1000 * 1000,
    ALL_BODIES_MAX_BYTES = 4 * WEB_ROUTE_MAX_BYTES,
    AN_ADDRESS_MAX = WEB_EXCHANGES_MAX / 4,
    PATIENCE_S = 60,
    WRITE_BYTES = 16384,
};

/* Empty if it is missing or too long. */
static char *header_of(struct lws *socket, enum lws_token_indexes header, char out[HEADER_SIZE])
{
    if (lws_hdr_copy(socket, out, HEADER_SIZE, header) <= 0)
        out[0] = '\0';
    return out;
}

void http_peer_address(Http *http, struct lws *socket, char out[PEER_ADDRESS_SIZE])
{
    char forwarded_for[HEADER_SIZE];
    listener_peer_address(lws_get_socket_fd(socket), out, PEER_ADDRESS_SIZE);
    if (!http->proxies->count || !*header_of(socket, WSI_TOKEN_X_FORWARDED_FOR, forwarded_for))
        return;
    if (!http->has_warned_of_a_proxy && !proxies_include(http->proxies, out)) {
        http->has_warned_of_a_proxy = true;
        log_warning("%s is not believed about addresses; if it is your proxy, name it in "
                    "--trusted-proxies",
                    out);
    }
    proxies_find_client(http->proxies, forwarded_for, out, PEER_ADDRESS_SIZE);
}

static WebMethod method_of(struct lws *socket)
{
    char type[HEADER_SIZE];
    header_of(socket, WSI_TOKEN_HTTP_CONTENT_TYPE, type);
    if (lws_hdr_total_length(socket, WSI_TOKEN_POST_URI))
        return text_starts_with(type, "application/json")           ? WEB_POST_JSON
               : text_starts_with(type, "application/octet-stream") ? WEB_POST_FILE
                                                                    : WEB_OTHER;
    return lws_hdr_total_length(socket, WSI_TOKEN_GET_URI)    ? WEB_GET
           : lws_hdr_total_length(socket, WSI_TOKEN_HEAD_URI) ? WEB_HEAD
                                                              : WEB_OTHER;
}

static void read_token(struct lws *socket, char token[SECRET_SIZE])
{
    char cookies[HEADER_SIZE], *rest;
    for (const char *cookie =
             strtok_r(header_of(socket, WSI_TOKEN_HTTP_COOKIE, cookies), "; ", &rest);
         cookie; cookie = strtok_r(NULL, "; ", &rest))
        if (text_starts_with(cookie, "paceline="))
            text_copy(token, SECRET_SIZE, cookie + strlen("paceline="));
}

static void start_writing(HttpSlot *slot)
{
    slot->stage = HTTP_WRITING;
    lws_callback_on_writable(slot->socket);
}

static void pass_to_club(Http *http, HttpSlot *slot)
{
    slot->stage = HTTP_WITH_CLUB;
    queue_push(http->queues.requests, &slot->exchange);
    slot->exchange.body = (Buffer){0};
}

static bool begin(Http *http, struct lws *socket, const char *path)
{
    char length[HEADER_SIZE];
    WebExchange exchange = {.method = method_of(socket)};
    http_peer_address(http, socket, exchange.address);
    text_copy(exchange.path, sizeof exchange.path, path);
    read_token(socket, exchange.token);
    size_t body_bytes = strtoul(header_of(socket, WSI_TOKEN_HTTP_CONTENT_LENGTH, length), NULL, 10);

    HttpSlot *slot = NULL;
    size_t others_bytes = 0;
    int from_here = 0;
    for (HttpSlot *other = http->slots; other < http->slots + WEB_EXCHANGES_MAX; other++) {
        slot = other->stage == HTTP_FREE ? other : slot;
        others_bytes += other->promised_bytes;
        from_here +=
            other->stage != HTTP_FREE && strcmp(other->exchange.address, exchange.address) == 0;
    }
    if (!slot || from_here >= AN_ADDRESS_MAX)
        return false;
    exchange.slot = (int)(slot - http->slots);
    *slot = (HttpSlot){socket, HTTP_READING, exchange};
    lws_set_timeout(socket, PENDING_TIMEOUT_USER_OK, PATIENCE_S);

    if (body_bytes > (exchange.method == WEB_POST_FILE ? WEB_ROUTE_MAX_BYTES : JSON_MAX_BYTES))
        web_respond_text(&slot->exchange, 413, "A route may have 30 MB, and JSON 1 MB.\n");
    else if (others_bytes + body_bytes > ALL_BODIES_MAX_BYTES)
        web_respond_text(&slot->exchange, 429, "Others are uploading; try again in a moment.\n");
    else
        status_pages_respond(&slot->exchange, http->vitals);
    if (slot->exchange.response.size)
        start_writing(slot);
    else if (!(slot->promised_bytes = body_bytes))
        pass_to_club(http, slot);
    return true;
}

static bool write_some(HttpSlot *slot)
{
    unsigned char piece[LWS_PRE + WRITE_BYTES];
    const Buffer *response = &slot->exchange.response;
    size_t left = response->size - slot->written_bytes,
           size = left < WRITE_BYTES ? left : WRITE_BYTES;
    if (size == 0)
        return false;
    memcpy(piece + LWS_PRE, response->data + slot->written_bytes, size);
    slot->written_bytes += size;
    lws_callback_on_writable(slot->socket);
    return lws_write(slot->socket, piece + LWS_PRE, size, LWS_WRITE_HTTP) >= 0;
}

static void release(HttpSlot *slot)
{
    buffer_free(&slot->exchange.body);
    buffer_free(&slot->exchange.response);
    *slot = (HttpSlot){0};
}

bool http_take_event(Http *http, struct lws *socket, enum lws_callback_reasons reason,
                     const void *in, size_t size)
{
    HttpSlot *slot = http->slots;
    while (slot < http->slots + WEB_EXCHANGES_MAX && slot->socket != socket)
        slot++;
    if (slot == http->slots + WEB_EXCHANGES_MAX)
        return reason == LWS_CALLBACK_HTTP && begin(http, socket, in);
    Buffer *body = &slot->exchange.body;
    if (reason == LWS_CALLBACK_HTTP_BODY && slot->stage == HTTP_READING) {
        if (size > slot->promised_bytes - body->size)
            return false;
        buffer_append(body, in, size);
        if (body->size == slot->promised_bytes)
            pass_to_club(http, slot);
    } else if (reason == LWS_CALLBACK_HTTP_WRITEABLE && slot->stage == HTTP_WRITING) {
        return write_some(slot);
    } else if (reason == LWS_CALLBACK_WSI_DESTROY) {
        slot->socket = NULL;
        if (slot->stage != HTTP_WITH_CLUB)
            release(slot);
    }
    return true;
}

void http_take_responses(Http *http)
{
    for (WebExchange exchange; queue_pop(http->queues.responses, &exchange);) {
        HttpSlot *slot = &http->slots[exchange.slot];
        slot->exchange.response = exchange.response;
        if (slot->socket)
            start_writing(slot);
        else
            release(slot);
    }
}
