#include "server/net/http.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "proto/convert.h"
#include "server/net/status_pages.h"
#include "server/web/pages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

enum {
    HEADER_SIZE = 4096,
    PATIENCE_MS = 60000,
    PATIENCE_WHILE_SPINNING_MS = 1000,
    WRITE_BYTES = 16384,
    DISCARDED_MAX_BYTES = 4 * WEB_FILE_MAX_BYTES,
};

typedef struct HttpRequest {
    struct HttpRequest *next, **link;
    Http *http;
    Peer *peer; /* NULL once it has gone */
    enum { HTTP_READING, HTTP_WITH_CLUB, HTTP_WRITING, HTTP_WRITTEN } stage;
    WebExchange *exchange; /* NULL while the club has it, and once written */
    Claim claim;           /* on the body, and later on the response */
    Buffer body;
    bool has_written_head;
    size_t promised_bytes, received_bytes, written_bytes;
    int body_end_count; /* libwebsockets reports the end again while more bytes follow it */
} HttpRequest;

/* Empty if it is missing or too long. */
static char *header_of(struct lws *socket, enum lws_token_indexes header, char out[HEADER_SIZE])
{
    if (lws_hdr_copy(socket, out, HEADER_SIZE, header) <= 0)
        out[0] = '\0';
    return out;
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

/* Not lws_http_cookie_get, which also takes a cookie whose name only ends in ours. */
static void read_token(struct lws *socket, char token[SECRET_SIZE])
{
    char cookies[HEADER_SIZE], *rest;
    for (const char *cookie =
             strtok_r(header_of(socket, WSI_TOKEN_HTTP_COOKIE, cookies), "; ", &rest);
         cookie; cookie = strtok_r(NULL, "; ", &rest))
        if (text_starts_with(cookie, "paceline="))
            text_copy(token, SECRET_SIZE, cookie + strlen("paceline="));
}

Cookie http_read_cookie(struct lws *socket, const Site *site)
{
    char origin[HEADER_SIZE], host[HEADER_SIZE];
    /* Browsers always send an Origin. Other programs have only the cookie that they were given. */
    Cookie cookie = {.is_from_elsewhere =
                         lws_hdr_total_length(socket, WSI_TOKEN_ORIGIN) > 0 &&
                         !origin_is_own(site, header_of(socket, WSI_TOKEN_ORIGIN, origin),
                                        header_of(socket, WSI_TOKEN_HOST, host))};
    if (!cookie.is_from_elsewhere)
        read_token(socket, cookie.token);
    return cookie;
}

static bool expects_more(const HttpRequest *request)
{
    return request->received_bytes < request->promised_bytes;
}

/* Reading is paused while the club has the request. In libwebsockets that pauses writing too. */
static void set_stage(HttpRequest *request, int stage)
{
    request->stage = stage;
    request->peer->is_waiting = stage == HTTP_WITH_CLUB;
    request->peer->active_ms = clock_monotonic_ms();
    lws_rx_flow_control(request->peer->socket, stage != HTTP_WITH_CLUB);
}

static void free_memory(HttpRequest *request)
{
    claim_release(&request->claim);
    buffer_free(&request->body);
    web_exchange_destroy(request->exchange);
    request->exchange = NULL;
}

static void release(HttpRequest *request)
{
    free_memory(request);
    *request->link = request->next;
    if (request->next)
        request->next->link = request->link;
    free(request);
}

static void drop(void *context)
{
    HttpRequest *request = context;
    free_memory(request);
    request->stage = HTTP_WRITTEN;
    peers_drop(request->http->commons->peers, request->peer);
}

/* The table is a linked list, as libwebsockets wants it. */
const struct lws_protocol_vhost_options HTTP_SECURITY_HEADERS[] = {
    {&HTTP_SECURITY_HEADERS[1], .name = "content-security-policy:",
     .value = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; "
              "connect-src 'self' https://intervals.icu; "
              "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {&HTTP_SECURITY_HEADERS[2], .name = "x-content-type-options:", .value = "nosniff"},
    {NULL, .name = "referrer-policy:", .value = "no-referrer"},
};

/* Returns its size, or 0 if it does not fit. */
static size_t write_head(struct lws *socket, const WebResponse *response, uint8_t *out)
{
    uint8_t *at = out, *end = out + HEADER_SIZE;
    char type[64];
    bool is_text = text_starts_with(response->type, "text/") || strstr(response->type, "json") ||
                   strstr(response->type, "xml");
    text_format(type, sizeof type, is_text ? "%s; charset=utf-8" : "%s", response->type);
    const char *keeping = response->never_changes ? "max-age=31536000, immutable" : "no-store";
    const char *const more[][2] = {{"cache-control:", keeping},
                                   {"connection:", "close"},
                                   {response->header_name, response->header_value}};
    bool failed =
        lws_add_http_common_headers(socket, response->status, type, response->body->size, &at, end);
    for (size_t i = 0; !failed && i < COUNT_OF(more) && more[i][0]; i++)
        failed = lws_add_http_header_by_name(socket, (const uint8_t *)more[i][0],
                                             (const uint8_t *)more[i][1], (int)strlen(more[i][1]),
                                             &at, end);
    return failed || lws_finalize_http_header(socket, &at, end) ? 0 : (size_t)(at - out);
}

static void start_writing(HttpRequest *request)
{
    WebExchange *exchange = request->exchange;
    claim_release(&request->claim);
    buffer_free(&request->body);
    claim_set_cut_off(&request->claim, drop);
    claim_shared(&request->claim, &request->http->commons->budgets->outgoing[exchange->tier],
                 exchange->response.body);
    set_stage(request, HTTP_WRITING);
    lws_callback_on_writable(request->peer->socket);
}

static void refuse_as_busy(HttpRequest *request, const char *sentence)
{
    Error err;
    error_set(&err, ERR_BUSY, "%s; try again in a moment", sentence);
    request->exchange->response = web_response_from_error(&err);
    start_writing(request);
}

static void refuse_upload(void *context)
{
    refuse_as_busy(context, "too much is being uploaded at once");
}

static void pass_to_club(HttpRequest *request)
{
    Http *http = request->http;
    if (++http->commons->with_club_count > WEB_EXCHANGES_MAX) {
        http->commons->with_club_count--;
        refuse_as_busy(request, "the server is not keeping up");
        return;
    }
    claim_set_cut_off(&request->claim, NULL);
    set_stage(request, HTTP_WITH_CLUB);
    queue_push(http->commons->requests, &request->exchange);
    request->exchange = NULL;
}

static void go_on_reading(HttpRequest *request)
{
    WebExchange *exchange = request->exchange;
    claim_set_cut_off(&request->claim, refuse_upload);
    if (!claim_bytes(&request->claim, &request->http->commons->budgets->incoming[exchange->tier],
                     request->body.size)) {
        refuse_upload(request);
    } else if (expects_more(request)) {
        set_stage(request, HTTP_READING);
    } else {
        exchange->body = request->body;
        request->body = (Buffer){0};
        pass_to_club(request);
    }
}

static HttpRequest *create_request(Http *http, Peer *peer, const char *path)
{
    char length[HEADER_SIZE];
    HttpRequest *request = peer->request = memory_zeroed(1, sizeof *request);
    WebExchange *exchange = memory_zeroed(1, sizeof *exchange);
    *request = (HttpRequest){
        http->requests, &http->requests,      http,
        peer,           .exchange = exchange, .claim = {request, .doorbell = peer->home->doorbell}};
    if (request->next)
        request->next->link = &request->next;
    http->requests = request;
    request->promised_bytes =
        strtoul(header_of(peer->socket, WSI_TOKEN_HTTP_CONTENT_LENGTH, length), NULL, 10);
    exchange->promised_bytes = request->promised_bytes;
    exchange->sender = request;
    exchange->reply_to = http->responses;
    exchange->method = method_of(peer->socket);
    text_copy(exchange->address, sizeof exchange->address, peer->address);
    text_copy(exchange->path, sizeof exchange->path, path);
    read_token(peer->socket, exchange->token);
    const char *const key = "idempotency-key:";
    lws_hdr_custom_copy(peer->socket, exchange->idempotency_key, sizeof exchange->idempotency_key,
                        key, (int)strlen(key));
    return request;
}

static void respond_with_client(Http *http, WebExchange *exchange)
{
    static const struct lws_protocol_vhost_options wasm = {NULL, NULL, ".wasm", "application/wasm"};
    const char *name = exchange->path + strlen(RIDE_PATH);
    name = *name ? name : "index.html";
    RideFile file = ride_files_find(http->commons->ride_files, name);
    const char *type = lws_get_mimetype(name, &(struct lws_http_mount){.extra_mimetypes = &wasm});
    if (file.bytes)
        exchange->response =
            (WebResponse){200,        type ? type : "text/plain",
                          file.bytes, file.is_versioned ? "content-encoding:" : NULL,
                          "gzip",     .never_changes = file.is_versioned};
    else if (strcmp(name, "index.html") == 0)
        web_respond_text(exchange, 404, "This server was built without the browser client.\n");
    else
        web_respond_text(exchange, 404, "There is no such file. Reload the page.\n");
}

/* Not a libwebsockets mount: those serve only from a folder on disk, and know nothing of the memory
 * budget. */
static bool respond_with_file(Http *http, WebExchange *exchange)
{
    if (strcmp(exchange->path, "/ride") == 0) {
        web_respond_text(exchange, 308, "It is at /ride/.\n");
        exchange->response.header_name = "location:";
        text_copy(exchange->response.header_value, WEB_HEADER_SIZE, "ride/");
        return true;
    }
    if (text_starts_with(exchange->path, RIDE_PATH)) {
        respond_with_client(http, exchange);
        return true;
    }
    const char *path = strcmp(exchange->path, "/") == 0 ? "/index.html" : exchange->path;
    SharedBytes *file = pages_find(path);
    if (file)
        exchange->response = (WebResponse){200, lws_get_mimetype(path, NULL), file};
    return file != NULL;
}

static void begin(Http *http, Peer *peer, const char *path)
{
    HttpRequest *request = create_request(http, peer, path);
    WebExchange *exchange = request->exchange;
    /* An answer takes as long as the club needs, and http_check_life watches over the rest. */
    lws_set_timeout(peer->socket, NO_PENDING_TIMEOUT, 0);
    if (request->promised_bytes >
        (exchange->method == WEB_POST_FILE ? WEB_FILE_MAX_BYTES : WEB_JSON_MAX_BYTES))
        web_respond_text(exchange, 413, "A file may have 30 MB, and JSON 1 MB.\n");
    else if (exchange->method > WEB_HEAD || !respond_with_file(http, exchange))
        status_pages_respond(exchange, http->commons->vitals, http->commons->nodes);
    if (!exchange->response.status && exchange->method <= WEB_HEAD)
        tls_respond(http->commons->tls, exchange);
    /* A large body counts in the budget of its sender's tier, which only the club knows. */
    exchange->body_is_pending = request->promised_bytes > REQUEST_MAX_BYTES;
    if (exchange->response.status)
        start_writing(request);
    else if (exchange->body_is_pending)
        pass_to_club(request);
    else
        go_on_reading(request);
}

static bool take_body(HttpRequest *request, const void *piece, size_t size)
{
    if (size == 0 || !expects_more(request))
        return true;
    request->received_bytes += size;
    if (request->stage < HTTP_WRITING)
        budget_append(&request->body, piece, size);
    if (request->stage == HTTP_READING)
        go_on_reading(request);
    else if (request->stage != HTTP_WITH_CLUB)
        set_stage(request, request->stage);
    return request->received_bytes <= DISCARDED_MAX_BYTES &&
           (request->stage != HTTP_WRITTEN || expects_more(request));
}

/* Closing while a refused body is still arriving would reset the connection, and the sender would
 * never see the error. So only the writing side is shut down, and the rest is discarded. */
static bool finish_writing(HttpRequest *request)
{
    free_memory(request);
    set_stage(request, HTTP_WRITTEN);
    return expects_more(request) &&
           shutdown(lws_get_socket_fd(request->peer->socket), SHUT_WR) == 0;
}

static bool write_some(HttpRequest *request)
{
    unsigned char room[LWS_PRE + WRITE_BYTES], *piece = room + LWS_PRE;
    const SharedBytes *body = request->exchange->response.body;
    size_t head_size = 0;
    if (!request->has_written_head &&
        !(head_size = write_head(request->peer->socket, &request->exchange->response, piece)))
        return false;
    size_t left = request->exchange->method == WEB_HEAD ? 0 : body->size - request->written_bytes;
    size_t size = left < WRITE_BYTES - head_size ? left : WRITE_BYTES - head_size;
    if (head_size + size == 0)
        return finish_writing(request);
    memcpy(piece + head_size, body->data + request->written_bytes, size);
    request->has_written_head = true;
    request->written_bytes += size;
    request->peer->active_ms = clock_monotonic_ms();
    lws_callback_on_writable(request->peer->socket);
    return lws_write(request->peer->socket, piece, head_size + size, LWS_WRITE_HTTP) >= 0;
}

bool http_take_event(Http *http, Peer *peer, enum lws_callback_reasons reason, const void *in,
                     size_t size)
{
    HttpRequest *request = peer->request;
    if (reason == LWS_CALLBACK_HTTP && !request)
        begin(http, peer, in);
    else if (reason == LWS_CALLBACK_HTTP || !request)
        return false;
    else if (reason == LWS_CALLBACK_HTTP_BODY)
        return take_body(request, in, size);
    else if (reason == LWS_CALLBACK_HTTP_BODY_COMPLETION)
        request->body_end_count++;
    else if (reason == LWS_CALLBACK_HTTP_WRITEABLE)
        return !peer->is_dropped && (request->stage != HTTP_WRITING || write_some(request));
    else if (request->stage == HTTP_WITH_CLUB)
        request->peer = NULL;
    else
        release(request);
    return true;
}

bool http_take_responses(Http *http)
{
    bool any = false;
    for (WebExchange *exchange; queue_pop(http->responses, &exchange); any = true) {
        HttpRequest *request = exchange->sender;
        http->commons->with_club_count--;
        request->exchange = exchange;
        if (!request->peer) {
            release(request);
            continue;
        }
        request->peer->tier = exchange->tier;
        exchange->body_is_pending = false;
        if (exchange->response.status)
            start_writing(request);
        else
            go_on_reading(request);
    }
    return any;
}

/* libwebsockets leaves any bytes after the request unread, so poll keeps waking it. */
static bool makes_the_thread_spin(const HttpRequest *request)
{
    char byte;
    return !expects_more(request) &&
           (request->body_end_count > 1 ||
            recv(lws_get_socket_fd(request->peer->socket), &byte, 1, MSG_PEEK) >= 0);
}

void http_check_life(Http *http, int64_t now_ms)
{
    for (HttpRequest *request = http->requests; request; request = request->next) {
        int64_t idle_ms = request->stage == HTTP_WITH_CLUB ? 0 : now_ms - request->peer->active_ms;
        if (idle_ms >= PATIENCE_MS ||
            (idle_ms >= PATIENCE_WHILE_SPINNING_MS && makes_the_thread_spin(request)))
            drop(request);
    }
}

void http_free(Http *http)
{
    for (HttpRequest *request = http->requests, *next; request; request = next) {
        next = request->next;
        release(request);
    }
}
