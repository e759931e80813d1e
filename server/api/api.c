/* Checks each request, and runs the steps of its task in order. */
#include "server/api/call.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/rate.h"
#include "server/api/entry_reply.h"
#include "server/api/race_news.h"
#include "server/api/receipts.h"
#include "server/api/task_table.h"
#include "server/api/visitors.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    PASSWORDS_WAITING_MAX = 500,
    HASHING_NICENESS = 10,
    POLL_MS = 20,
    WAIT_MAX_MS = 90000,
    WAITING_FROM_AN_ADDRESS_MAX = 250,
    WRITING_MAX = 500,
    WRITING_MAX_BYTES = 40 * 1000 * 1000,
    WRITING_FOR_AN_ACCOUNT_MAX = 4,
};

static const Rate requests_from_a_caller = {.burst = 100, .interval_ms = 100};

static void release(Call *call)
{
    call->caller->has_call = false;
    if (call->caller->gone)
        free(call->caller);
    explicit_bzero(&call->attempt, sizeof call->attempt);
    buffer_free(&call->packed);
    shared_bytes_release(call->bulk.bytes);
    arena_free(&call->arena);
    free(call);
}

static void deliver_answer(Call *call)
{
    Delivery delivery = {
        .answers = true, .hang_up = call->hang_up, .fresh_snapshots = call->fresh_snapshots};
    if (call->is_ok && call->is_metered) {
        call->caller->is_spectator = true;
        visitor_count_reply(call);
    }
    if (!call->is_ok) {
        REPLY_WITH(&call->reply, FAILURE, failure) = wire_from_error(&call->arena, &call->err);
        call->reply.failure->enter_event = call->enter_event;
    } else if (call->packed.size) {
        /* Protobuf reads two messages in a row as one, so the id can follow the body. */
        call->reply.body_case = WIRE__REPLY__BODY__NOT_SET;
        delivery.message = call->packed;
    }
    if (!call->caller->gone) {
        call->packed.data = delivery.message.data ? NULL : call->packed.data;
        delivery.bulk = call->bulk;
        call->bulk = (Bulk){0};
        caller_deliver(call->caller, delivery.bulk.bytes ? NULL : &call->reply, delivery);
        LiveView ended = club_view_race(call->club, call->results_follow);
        if (ended.id)
            race_news_send_results(call->caller, &ended);
    }
    release(call);
}

static void answer(Call *call)
{
    Call *repeat = receipts_settle(call);
    deliver_answer(call);
    for (Call *next; repeat; repeat = next) {
        next = repeat->next;
        deliver_answer(repeat);
    }
}

static void take_step(Call *call, TaskStep *step)
{
    call->is_ok = call->is_ok && (!step || step(call, &call->err));
}

static void finish(Call *call)
{
    take_step(call, call->task->finish);
    answer(call);
}

static void make_report(void *context)
{
    Call *call = context;
    take_step(call, call->task->report);
    if (!call->is_ok || call->task->finish)
        return;
    /* Packing and freeing a large reply are slow too. */
    call_pack_reply(call);
    call->request = NULL;
    arena_free(&call->arena);
}

static void after_report(void *context, bool has_run)
{
    Call *call = context;
    for (Call **link = &call->api->writing; call->task->writes_rides && *link;)
        if (*link == call)
            *link = call->next;
        else
            link = &(*link)->next;
    call->club = call->api->options.club;
    call->is_ok = has_run ? call->is_ok : error_set(&call->err, ERR_BUSY, "the server is stopping");
    finish(call);
}

static void report(Call *call)
{
    Api *api = call->api;
    call->reporter = call->task->writes_rides        ? &api->for_rides
                     : call->asker.role == ROLE_NONE ? &api->for_visitors
                                                     : &api->for_members;
    if (!call->is_ok || !call->task->report) {
        finish(call);
    } else if (call->reporter->worker) {
        if (call->task->writes_rides) {
            call->next = api->writing;
            api->writing = call;
        }
        call->club = call->reporter->club;
        call->reporting = (WorkItem){make_report, after_report, call};
        worker_add(call->reporter->worker, &call->reporting);
    } else {
        make_report(call);
        finish(call);
    }
}

static void hash_password(uv_work_t *work)
{
    /* On Linux this lowers the priority of this thread alone, so hashing never delays a race. */
    setpriority(PRIO_PROCESS, gettid(), HASHING_NICENESS);
    attempt_work(&((Call *)work->data)->attempt);
}

static void after_hashing(uv_work_t *work, int status)
{
    (void)status;
    Call *call = work->data;
    call->api->passwords_waiting--;
    report(call);
}

static void hash(Call *call)
{
    if (!call->is_ok || !call->task->hashes) {
        report(call);
        return;
    }
    call->api->passwords_waiting++;
    uv_queue_work(call->api->options.loop, &call->hashing, hash_password, after_hashing);
}

/* Tries the task's `wait` step. False if the call must go on waiting. */
static bool try_turn(Call *call)
{
    if (call->caller->gone || call->api->is_stopping)
        call->is_ok = error_set(&call->err, ERR_BUSY, "the server is stopping");
    else
        call->is_ok = (call->is_metered ? visitor_take_turn : call->task->wait)(call, &call->err);
    return call->is_ok || call->caller->gone || call->api->is_stopping ||
           clock_monotonic_ms() - call->began_ms > WAIT_MAX_MS;
}

static void poll_waiting(Api *api)
{
    for (Call **link = &api->waiting, *call; (call = *link);) {
        if (!try_turn(call)) {
            link = &call->next;
            continue;
        }
        *link = call->next;
        hash(call);
    }
    if (!api->waiting)
        uv_timer_stop(&api->poll);
}

static void on_poll(uv_timer_t *timer)
{
    poll_waiting(timer->data);
}

static void wait_for_turn(Call *call)
{
    Api *api = call->api;
    if (!call->is_ok || !(call->task->wait || call->is_metered)) {
        hash(call);
        return;
    }
    int neighbours = 0;
    Call **end = &api->waiting;
    for (; *end; end = &(*end)->next)
        neighbours +=
            (*end)->task->hashes && strcmp((*end)->caller->address, call->caller->address) == 0;
    if (call->task->hashes && neighbours >= WAITING_FROM_AN_ADDRESS_MAX) {
        call->is_ok = error_set(&call->err, ERR_BUSY, "too many attempts; try again in a minute");
        answer(call);
    } else if (neighbours == 0 && try_turn(call)) {
        hash(call);
    } else {
        Call **link = call->attempt.follows_a_wrong_guess ? &api->waiting : end;
        call->next = *link;
        *link = call;
        if (!uv_is_active((uv_handle_t *)&api->poll))
            uv_timer_start(&api->poll, on_poll, POLL_MS, POLL_MS);
    }
}

static bool is_a_large_request_waiting(const Api *api)
{
    for (const Call *call = api->waiting; call; call = call->next)
        if (call->task->kept_max_bytes)
            return true;
    return false;
}

/* A whole field sends its rides within a minute, and a slow disk must not turn them into memory. */
static bool check_room_to_write(const Call *call, Error *err)
{
    size_t bytes = 0;
    int count = 0, own_count = 0;
    for (const Call *other = call->api->writing; other; other = other->next) {
        bytes += other->request_bytes;
        count++;
        own_count += other->asker.account == call->asker.account;
    }
    return (count < WRITING_MAX && own_count < WRITING_FOR_AN_ACCOUNT_MAX &&
            bytes + call->request_bytes <= WRITING_MAX_BYTES) ||
           error_set(err, ERR_BUSY, "many rides are being stored; try again in a moment");
}

static bool check_allowed(Call *call, Error *err)
{
    static const char *const who[] = {[ROLE_ORGANISER] = "an organiser", [ROLE_ADMIN] = "an admin"};
    Caller *caller = call->caller;
    const Task *task = call->task;
    if (!caller->options.owner &&
        !rate_take(requests_from_a_caller, &caller->requests_full_at_ms, clock_monotonic_ms()))
        return error_set(err, ERR_BUSY, "too many requests; send at most %.0f a second",
                         1000 / requests_from_a_caller.interval_ms);
    if (!task)
        return error_set(err, ERR_UNSUPPORTED, "this server does not know that request");
    if (caller->options.web_token && task->reach == RIDING)
        return error_set(err, ERR_DENIED, "only a WebSocket may do that");
    if (caller->options.web_token && call->api->options.public_pages && task->reach == PUBLIC)
        return true;
    if (visitor_may_ask(call)) {
        call->is_metered = task->visitors == VISITORS_METERED;
        return !call->is_metered || visitor_check_room_to_wait(call, err);
    }
    if (task->reach >= PERSONAL ? !caller->session.account.id || !club_has_races(call->club)
                                : task->role > ROLE_NONE && caller_role(caller) == ROLE_NONE)
        return error_set(err, ERR_DENIED, "%s",
                         caller->is_banned ? BANNED_SENTENCE : "log in first");
    if (caller_role(caller) < task->role)
        return error_set(err, ERR_DENIED, "only %s may do that", who[task->role]);
    if (task->hashes && call->api->passwords_waiting >= PASSWORDS_WAITING_MAX)
        return error_set(err, ERR_BUSY, "many people are logging in; try again in a moment");
    if (task->writes_rides)
        return check_room_to_write(call, err);
    if (task->kept_max_bytes && is_a_large_request_waiting(call->api))
        return error_set(err, ERR_BUSY, "races are starting; try again in a moment");
    return true;
}

static bool read_request(Call *call, const uint8_t *bytes, size_t size, Error *err)
{
    const Wire__Request *request =
        wire_unpack(&call->arena, &wire__request__descriptor, bytes, size);
    if (!request)
        return error_set(err, ERR_MALFORMED, "that message is not a Paceline request");
    if (!call->caller->greeted && request->body_case != WIRE__REQUEST__BODY_HELLO)
        return error_set(err, ERR_MALFORMED, "the first message must be a hello");
    call->request = request;
    call->reply.id = request->id;
    call->task = task_find(request->body_case);
    return true;
}

void api_receive(Caller *caller, const uint8_t *request, size_t size)
{
    Api *api = caller->api;
    Call *call = memory_zeroed(1, sizeof *call);
    *call = (Call){.api = api,
                   .caller = caller,
                   .club = api->options.club,
                   .asker = caller_asker(caller),
                   .began_ms = clock_monotonic_ms(),
                   .request_bytes = size,
                   .reply = WIRE__REPLY__INIT,
                   .attempt.address = caller->address,
                   .hashing.data = call};
    caller->has_call = true;
    REPLY_WITH(&call->reply, DONE, done) = WIRE_NEW(&call->arena, wire__empty);
    call->hang_up = !read_request(call, request, size, &call->err);
    if (!call->hang_up && call->request->body_case == WIRE__REQUEST__BODY_INPUT) {
        /* The network thread has already passed on any input that counts. Inputs get no reply. */
        caller_deliver(caller, NULL, (Delivery){.answers = true});
        release(call);
        return;
    }
    call->is_ok = !call->hang_up && check_allowed(call, &call->err);
    ReceiptVerdict verdict = call->is_ok ? receipts_admit(call) : RECEIPT_ANSWERED;
    if (verdict == RECEIPT_ANSWERED) {
        answer(call);
    } else if (verdict == RECEIPT_GO_ON) {
        take_step(call, call->task->run);
        wait_for_turn(call);
    }
}

/* ---- Starting and stopping ---- */

static bool reporter_start(Api *api, Reporter *reporter, Error *err)
{
    bool writes = reporter == &api->for_rides;
    return (reporter->club = club_open_another(api->options.club, writes, err)) &&
           (reporter->worker = worker_start(api->options.loop, writes ? "rides" : "reports", err));
}

static void reporter_stop(Reporter *reporter)
{
    worker_stop(reporter->worker);
    club_close_another(reporter->club);
    for (int i = 0; i < STANDINGS_KEPT; i++)
        kept_standings_free(&reporter->standings[i]);
    *reporter = (Reporter){0};
}

Api *api_create(const ApiOptions *options)
{
    Api *api = memory_zeroed(1, sizeof *api);
    api->options = *options;
    api->poll.data = api;
    api->visitors.by_address = throttle_create();
    uv_timer_init(options->loop, &api->poll);
    return api;
}

bool api_start_reporters(Api *api, Error *err)
{
    return club_is_in_memory(api->options.club) || (reporter_start(api, &api->for_visitors, err) &&
                                                    reporter_start(api, &api->for_members, err) &&
                                                    reporter_start(api, &api->for_rides, err));
}

void api_stop(Api *api)
{
    if (!api)
        return;
    api->is_stopping = true;
    poll_waiting(api);
    reporter_stop(&api->for_visitors);
    reporter_stop(&api->for_members);
    reporter_stop(&api->for_rides);
    uv_close((uv_handle_t *)&api->poll, NULL);
}

void api_destroy(Api *api)
{
    if (!api)
        return;
    throttle_destroy(api->visitors.by_address);
    receipts_free(api);
    entry_replies_forget(api, 0);
    free(api);
}
