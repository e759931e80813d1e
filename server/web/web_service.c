#include "server/web/web_service.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/rate.h"
#include "common/base/text.h"
#include "server/club/throttle.h"
#include "server/club/worker.h"
#include "server/web/renderer.h"
#include "server/web/requests.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* After this long the loop does its other work, so that many requests cannot delay a start. */
    TURN_NS = 1000 * 1000,
    /* How many requests one lane runs at once. Each tier has a lane for each task and one for
       uploads, so a slow task delays only its own kind, and few large replies exist before they are
       shared. */
    CALLS_AT_ONCE = 8,
    UPLOADS_AT_ONCE = 1,
};

/* Limits are for each client: a login, or else an address, which a whole clubhouse may share. */
static const struct {
    Rate rate;
    int visits_a_client_max, visits_max;
} LIMITS[TIER_COUNT] = {
    [TIER_VISITOR] = {{.burst = 10000, .interval_ms = 1}, 1500, 3000},
    [TIER_MEMBER] = {{.burst = 1000, .interval_ms = 10}, 250, 2000},
    [TIER_ORGANISER] = {{.burst = 1000, .interval_ms = 10}, 250, 1000},
};

/* One HTTP request, from when it is admitted until it is answered. */
typedef struct Visit {
    struct Visit *next;
    enum { VISIT_WAITING, VISIT_READING, VISIT_READ, VISIT_CALLED, VISIT_ANSWERED } stage;
    Tier tier;
    double client_full_at_ms; /* grows with what the client has asked of late */
    int *lane_room;
    bool is_in_lane;
    char client[SECRET_SIZE + PEER_ADDRESS_SIZE];

    WebService *service;
    WebExchange *exchange; /* NULL once answered */
    WebTask task;
    WorkItem reading;
    Buffer request;
    Caller *caller; /* disconnected a turn after the answer, as a delivery may not call the api */
    RenderOrder rendering;
} Visit;

struct WebService {
    uv_async_t wake;
    Api *api;
    WebQueues queues;
    Worker *requests, *uploads;
    Renderer *renderer;
    Visit *visits;
    struct {
        Throttle *throttle;
        int *task_room; /* by the task's field in Request */
        int upload_room;
    } tiers[TIER_COUNT];
};

static void leave_lane(Visit *visit)
{
    *visit->lane_room += visit->is_in_lane;
    visit->is_in_lane = false;
}

static void send_back(Visit *visit)
{
    leave_lane(visit);
    web_return(visit->exchange);
    visit->exchange = NULL;
    visit->stage = VISIT_ANSWERED;
    uv_async_send(&visit->service->wake);
}

static void on_rendered(void *context, const WebResponse *response)
{
    Visit *visit = context;
    visit->exchange->response = *response;
    send_back(visit);
}

static void on_delivery(void *context, Delivery *delivery)
{
    Visit *visit = context;
    if (visit && delivery->answers)
        renderer_add(visit->service->renderer, &delivery->message, visit->task.form,
                     &visit->rendering);
    buffer_free(&delivery->message);
}

static Caller *connect_caller(Api *api, const WebExchange *exchange, Visit *visit)
{
    return api_connect(api, &(CallerOptions){.address = exchange->address,
                                             .web_token = exchange->token,
                                             .deliver = on_delivery,
                                             .context = visit});
}

static void call(Visit *visit)
{
    visit->stage = VISIT_CALLED;
    /* The api limits these itself, and one that waits must not block the lane. */
    if (web_task_waits_long(&visit->task))
        leave_lane(visit);
    visit->caller = connect_caller(visit->service->api, visit->exchange, visit);
    api_receive(visit->caller, visit->request.data, visit->request.size);
    buffer_free(&visit->request);
}

static void read_request(void *context)
{
    Visit *visit = context;
    web_task_read(&visit->task, visit->exchange, &visit->request);
}

static void after_reading(void *context, bool has_run)
{
    Visit *visit = context;
    if (has_run && visit->exchange->response.status) {
        send_back(visit);
    } else if (has_run) {
        visit->stage = VISIT_READ;
        uv_async_send(&visit->service->wake);
    }
}

static bool is_upload(const WebExchange *exchange)
{
    return exchange->method == WEB_POST_FILE || exchange->body.size > REQUEST_MAX_BYTES;
}

static void begin_reading(Visit *visit)
{
    WebService *service = visit->service;
    visit->stage = VISIT_READING;
    visit->is_in_lane = true;
    --*visit->lane_room;
    worker_add(is_upload(visit->exchange) ? service->uploads : service->requests, &visit->reading);
}

static void remove_first(Visit **list)
{
    Visit *visit = *list;
    *list = visit->next;
    api_disconnect(visit->caller);
    web_exchange_destroy(visit->exchange);
    buffer_free(&visit->request);
    free(visit);
}

static bool goes_before(const Visit *visit, const Visit *other)
{
    return visit->tier != other->tier ? visit->tier > other->tier
                                      : visit->client_full_at_ms <= other->client_full_at_ms;
}

/* Takes one visit a step further. False if none can move. */
static bool advance_one(WebService *service)
{
    Visit *next = NULL;
    for (Visit **link = &service->visits, *visit; (visit = *link);) {
        if (visit->stage == VISIT_ANSWERED) {
            remove_first(link);
            continue;
        }
        bool can_go_on =
            visit->stage == VISIT_READ || (visit->stage == VISIT_WAITING && *visit->lane_room > 0);
        if (can_go_on && (!next || goes_before(visit, next)))
            next = visit;
        link = &visit->next;
    }
    if (next)
        (next->stage == VISIT_READ ? call : begin_reading)(next);
    return next;
}

static bool check_limits(WebService *service, Tier tier, const char *client, double *full_at_ms,
                         Error *err)
{
    int of_tier = 0, of_client = 0;
    for (const Visit *other = service->visits; other; other = other->next)
        if (other->tier == tier && other->stage != VISIT_ANSWERED) {
            of_tier++;
            of_client += strcmp(other->client, client) == 0;
        }
    if (of_tier >= LIMITS[tier].visits_max || of_client >= LIMITS[tier].visits_a_client_max)
        return error_set(err, ERR_BUSY, "too many requests are waiting; try again in a moment");
    double *allowance = throttle_allowance(service->tiers[tier].throttle, client);
    if (!rate_take(LIMITS[tier].rate, allowance, clock_monotonic_ms()))
        return error_set(err, ERR_BUSY, "too many requests; try again in a moment");
    *full_at_ms = *allowance;
    return true;
}

static Role find_role(Api *api, const WebExchange *exchange)
{
    Caller *caller = connect_caller(api, exchange, NULL);
    Role role = caller_role(caller);
    api_disconnect(caller);
    return role;
}

static int *lane_room_of(WebService *service, const WebExchange *exchange, const WebTask *task)
{
    const ProtobufCMessageDescriptor *tasks = &wire__request__descriptor;
    ptrdiff_t index = protobuf_c_message_descriptor_get_field(tasks, task->request) - tasks->fields;
    return is_upload(exchange) ? &service->tiers[exchange->tier].upload_room
                               : &service->tiers[exchange->tier].task_room[index];
}

/* Takes one new request from the queue. False if it is empty. */
static bool admit_one(WebService *service)
{
    WebExchange *exchange;
    if (!queue_pop(service->queues.requests, &exchange))
        return false;
    Role role = find_role(service->api, exchange);
    Tier tier = exchange->tier = role >= ROLE_ORGANISER ? TIER_ORGANISER
                                 : role >= ROLE_RIDER   ? TIER_MEMBER
                                                        : TIER_VISITOR;
    const char *client = tier == TIER_VISITOR ? exchange->address : exchange->token;
    double full_at_ms = 0;
    WebTask task;
    Error err;
    bool ok = check_limits(service, tier, client, &full_at_ms, &err) &&
              web_task_find(exchange, role, &task, &err);
    if (!ok)
        exchange->response = web_response_from_error(&err);
    if (!ok || exchange->body_is_pending) {
        web_return(exchange);
        return true;
    }
    Visit *visit = memory_zeroed(1, sizeof *visit);
    *visit = (Visit){.next = service->visits,
                     .tier = tier,
                     .client_full_at_ms = full_at_ms,
                     .lane_room = lane_room_of(service, exchange, &task),
                     .service = service,
                     .exchange = exchange,
                     .task = task,
                     .reading = {read_request, after_reading, visit},
                     .rendering = {on_rendered, visit}};
    text_copy(visit->client, sizeof visit->client, client);
    service->visits = visit;
    return true;
}

static void repeat_for_a_turn(WebService *service, bool (*step)(WebService *))
{
    for (int64_t until_ns = clock_monotonic_ns() + TURN_NS; step(service);)
        if (clock_monotonic_ns() >= until_ns) {
            uv_async_send(&service->wake);
            return;
        }
}

static void on_wake(uv_async_t *wake)
{
    repeat_for_a_turn(wake->data, admit_one);
    repeat_for_a_turn(wake->data, advance_one);
}

static void wake_club(void *context)
{
    uv_async_send(context);
}

WebService *web_service_start(uv_loop_t *loop, Api *api, WebQueues queues, bool is_secure,
                              Error *err)
{
    WebService *service = memory_zeroed(1, sizeof *service);
    service->api = api;
    service->queues = queues;
    unsigned task_count = wire__request__descriptor.n_fields;
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        service->tiers[tier].throttle = throttle_create();
        service->tiers[tier].upload_room = UPLOADS_AT_ONCE;
        service->tiers[tier].task_room = memory_zeroed(task_count, sizeof(int));
        for (unsigned i = 0; i < task_count; i++)
            service->tiers[tier].task_room[i] = CALLS_AT_ONCE;
    }
    service->wake.data = service;
    uv_async_init(loop, &service->wake, on_wake);
    queue_set_wake(service->queues.requests, wake_club, &service->wake);
    if ((service->requests = worker_start(loop, "small requests", err)) &&
        (service->uploads = worker_start(loop, "uploads", err)) &&
        (service->renderer = renderer_start(loop, is_secure, err)))
        return service;
    web_service_stop(service);
    return NULL;
}

static void on_closed(uv_handle_t *wake)
{
    free(wake->data);
}

void web_service_stop(WebService *service)
{
    if (!service)
        return;
    queue_set_wake(service->queues.requests, NULL, NULL);
    worker_stop(service->requests);
    worker_stop(service->uploads);
    renderer_stop(service->renderer);
    while (service->visits)
        remove_first(&service->visits);
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        throttle_destroy(service->tiers[tier].throttle);
        free(service->tiers[tier].task_room);
    }
    uv_close((uv_handle_t *)&service->wake, on_closed);
}
