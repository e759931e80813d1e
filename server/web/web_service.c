#include "server/web/web_service.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/rate.h"
#include "common/base/text.h"
#include "server/club/throttle.h"
#include "server/web/calendar_feed.h"
#include "server/web/member_list.h"
#include "server/web/pages.h"
#include "server/web/route_preview.h"
#include "server/web/wire_json.h"

#include <stdlib.h>
#include <string.h>

#define API "/api/"
#define ADD_ROUTE API "add_route/"
#define CALENDAR "/calendar.ics"

enum { REQUESTS_A_TURN = 8, COOKIE_SIZE = 256 };

static const Rate requests_from_an_address = {.burst = 300, .interval_ms = 50};

typedef struct {
    WebService *service;
    WebExchange exchange;
    Caller *caller; /* let go at the next turn once answered, as a delivery may not do that */
    bool is_answered;
} Visit;

struct WebService {
    uv_async_t wake;
    Api *api;
    bool is_secure;
    WebQueues queues;
    Throttle *throttle;
    Visit visits[WEB_EXCHANGES_MAX];
};

static void respond_json(WebExchange *exchange, int status, json_t *json, const char *header)
{
    char *text = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(12));
    web_respond(exchange, (WebHead){status, "application/json", header}, text,
                text ? strlen(text) : 0);
    free(text);
    json_decref(json);
}

static void respond_error(WebExchange *exchange, const Error *err)
{
    int status = err->code == ERR_DENIED      ? 403
                 : err->code == ERR_NOT_FOUND ? 404
                 : err->code == ERR_CONFLICT  ? 409
                 : err->code == ERR_BUSY      ? 429
                 : err->code == ERR_IO        ? 500
                                              : 400;
    char clean[sizeof err->message];
    respond_json(exchange, status,
                 json_pack("{ss}", "error", text_copy_clean(clean, sizeof clean, err->message)),
                 NULL);
}

/* A token goes into a cookie that scripts cannot read, and nowhere else. */
static void respond_reply(Visit *visit, const Wire__Reply *reply)
{
    WebExchange *exchange = &visit->exchange;
    json_t *json = wire_to_json(&reply->done->base); /* every body is at the same place */
    char cookie[COOKIE_SIZE] = "";
    bool is_session = reply->body_case == WIRE__REPLY__BODY_SESSION;
    if (is_session || strcmp(exchange->path, API "log_out") == 0)
        text_format(cookie, sizeof cookie,
                    "Set-Cookie: paceline=%s; Max-Age=%d; Path=/; HttpOnly; SameSite=Strict%s\r\n",
                    is_session ? reply->session->token : "", is_session * TOKEN_LIFE_DAYS * 86400,
                    visit->service->is_secure ? "; Secure" : "");
    json_object_del(json, "token");
    respond_json(exchange, 200, json, cookie);
}

static void finish(Visit *visit)
{
    visit->is_answered = true;
    queue_push(visit->service->queues.responses, &visit->exchange);
    uv_async_send(&visit->service->wake);
}

static void on_delivery(void *context, Delivery *delivery)
{
    Visit *visit = context;
    if (delivery->answers) {
        Arena arena = {0};
        Error err = {ERR_IO, "the answer is too large"};
        const Wire__Reply *reply = wire_unpack(&arena, &wire__reply__descriptor,
                                               delivery->message.data, delivery->message.size);
        if (!reply || (reply->body_case == WIRE__REPLY__BODY_FAILURE &&
                       !wire_to_error(reply->failure, &err))) {
            respond_error(&visit->exchange, &err);
        } else if (strcmp(visit->exchange.path, CALENDAR) == 0) {
            Buffer feed = {0};
            calendar_feed_write(reply->events, &feed);
            web_respond(&visit->exchange, (WebHead){200, "text/calendar"}, feed.data, feed.size);
            buffer_free(&feed);
        } else {
            respond_reply(visit, reply);
        }
        arena_free(&arena);
        finish(visit);
    }
    buffer_free(&delivery->message);
}

static bool read_json(const WebExchange *exchange, Arena *arena, Wire__Request *request, Error *err)
{
    const ProtobufCFieldDescriptor *task = protobuf_c_message_descriptor_get_field_by_name(
        &wire__request__descriptor, exchange->path + strlen(API));
    if (!task || task->type != PROTOBUF_C_TYPE_MESSAGE || task->id == WIRE__REQUEST__BODY_INPUT)
        return error_set(err, ERR_NOT_FOUND, "there is no such task");
    json_error_t mistake;
    json_t *json = json_loadb(exchange->body.size ? (const char *)exchange->body.data : "",
                              exchange->body.size, 0, &mistake);
    if (!json)
        return error_set(err, ERR_MALFORMED, "the body is not JSON: %s", mistake.text);
    request->body_case = (Wire__Request__BodyCase)task->id;
    request->hello = wire_from_json(arena, task->descriptor, json, err); /* any body's place */
    json_decref(json);
    if (request->hello && request->body_case == WIRE__REQUEST__BODY_RESUME)
        request->resume->token = arena_text(arena, exchange->token);
    return request->hello;
}

/* A preview is answered here, and leaves the request empty. */
static bool read_route(Visit *visit, Arena *arena, Wire__Request *request, Error *err)
{
    WebExchange *exchange = &visit->exchange;
    bool keeps = text_starts_with(exchange->path, ADD_ROUTE);
    const char *name = keeps ? exchange->path + strlen(ADD_ROUTE) : "route";
    if (!keeps && strcmp(exchange->path, API "preview_route") != 0)
        return error_set(err, ERR_NOT_FOUND, "there is no such task");
    if (caller_role(visit->caller) < ROLE_ORGANISER)
        return error_set(err, ERR_DENIED, "only an organiser may do that");
    if (!text_is_clean(name) || strlen(name) >= COURSE_NAME_SIZE)
        return error_set(err, ERR_RANGE, "a course's name is plain text of at most %d bytes",
                         COURSE_NAME_SIZE - 1);
    Warnings warnings = {0};
    Course *course = route_decode(exchange->body.data, exchange->body.size, name, &warnings, err);
    if (!course)
        return false;
    if (keeps) {
        text_copy(course->name, sizeof course->name, name);
        request->body_case = WIRE__REQUEST__BODY_ADD_COURSE;
        request->add_course = wire_from_course(arena, course);
    } else {
        respond_json(exchange, 200, route_preview(course, &warnings), NULL);
    }
    course_destroy(course);
    return true;
}

static bool read_members(Visit *visit, Arena *arena, Wire__Request *request, Error *err)
{
    if (caller_role(visit->caller) < ROLE_ADMIN)
        return error_set(err, ERR_DENIED, "only an admin may do that");
    request->body_case = WIRE__REQUEST__BODY_IMPORT_USERS;
    return (request->import_users = member_list_decode(&visit->exchange.body, arena, err));
}

static bool read_request(Visit *visit, Arena *arena, Wire__Request *request, Error *err)
{
    WebExchange *exchange = &visit->exchange;
    bool only_looks = exchange->method <= WEB_HEAD,
         is_calendar = strcmp(exchange->path, CALENDAR) == 0;
    if (only_looks && pages_respond(exchange))
        return true;
    if (!rate_take(requests_from_an_address,
                   throttle_allowance(visit->service->throttle, exchange->address),
                   clock_monotonic_ms()))
        return error_set(err, ERR_BUSY, "too many requests; try again in a moment");
    if (is_calendar ? !only_looks : !text_starts_with(exchange->path, API))
        return error_set(err, ERR_NOT_FOUND, "there is no such page");
    visit->caller = api_connect(visit->service->api, &(CallerOptions){.address = exchange->address,
                                                                      .web_token = exchange->token,
                                                                      .deliver = on_delivery,
                                                                      .context = visit});
    if (is_calendar) {
        request->body_case = WIRE__REQUEST__BODY_LIST_EVENTS;
        request->list_events = WIRE_NEW(arena, wire__empty);
        return true;
    }
    if (exchange->method == WEB_POST_FILE)
        return strcmp(exchange->path, API "import_users") == 0
                   ? read_members(visit, arena, request, err)
                   : read_route(visit, arena, request, err);
    return exchange->method == WEB_POST_JSON
               ? read_json(exchange, arena, request, err)
               : error_set(err, ERR_MALFORMED, "send a POST with Content-Type: application/json");
}

static void receive(WebService *service, const WebExchange *exchange)
{
    Visit *visit = &service->visits[exchange->slot];
    api_disconnect(visit->caller);
    *visit = (Visit){service, *exchange};
    Arena arena = {0};
    Buffer packed = {0};
    Error err;
    Wire__Request request = WIRE__REQUEST__INIT;
    if (!read_request(visit, &arena, &request, &err))
        respond_error(&visit->exchange, &err);
    buffer_free(&visit->exchange.body);
    if (visit->exchange.response.size) {
        finish(visit);
    } else {
        wire_pack(&request.base, &packed);
        api_receive(visit->caller, packed.data, packed.size);
    }
    buffer_free(&packed);
    arena_free(&arena);
}

static void on_wake(uv_async_t *wake)
{
    WebService *service = wake->data;
    for (Visit *visit = service->visits; visit < service->visits + WEB_EXCHANGES_MAX; visit++)
        if (visit->is_answered) {
            api_disconnect(visit->caller);
            visit->caller = NULL;
        }
    WebExchange exchange;
    for (int taken = 0; taken < REQUESTS_A_TURN; taken++) {
        if (!queue_pop(service->queues.requests, &exchange))
            return;
        receive(service, &exchange);
    }
    uv_async_send(wake);
}

static void wake_club(void *context)
{
    uv_async_send(context);
}

WebService *web_service_start(uv_loop_t *loop, Api *api, bool is_secure, Error *err)
{
    (void)err;
    WebService *service = memory_zeroed(1, sizeof *service);
    service->api = api;
    service->is_secure = is_secure;
    service->queues = (WebQueues){queue_create(sizeof(WebExchange), WEB_EXCHANGES_MAX),
                                  queue_create(sizeof(WebExchange), WEB_EXCHANGES_MAX)};
    service->throttle = throttle_create();
    service->wake.data = service;
    uv_async_init(loop, &service->wake, on_wake);
    queue_set_wake(service->queues.requests, wake_club, &service->wake);
    return service;
}

WebQueues web_service_queues(const WebService *service)
{
    return service->queues;
}

static void on_closed(uv_handle_t *wake)
{
    free(wake->data);
}

void web_service_stop(WebService *service)
{
    if (!service)
        return;
    for (int i = 0; i < WEB_EXCHANGES_MAX; i++)
        api_disconnect(service->visits[i].caller);
    for (WebExchange exchange; queue_pop(service->queues.requests, &exchange);)
        buffer_free(&exchange.body);
    for (WebExchange exchange; queue_pop(service->queues.responses, &exchange);)
        buffer_free(&exchange.response);
    queue_destroy(service->queues.requests);
    queue_destroy(service->queues.responses);
    throttle_destroy(service->throttle);
    uv_close((uv_handle_t *)&service->wake, on_closed);
}
