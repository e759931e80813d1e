#include "server/api/api.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/rate.h"
#include "common/base/text.h"
#include "common/base/version.h"
#include "server/api/race_news.h"
#include "server/api/tasks.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { PASSWORDS_WAITING_MAX = 500, HASHING_NICENESS = 10 };

static const Rate requests_from_a_caller = {.burst = 100, .interval_ms = 100};

typedef enum {
    PUBLIC, /* over HTTP it needs no login, unless the pages are for members */
    OF_THE_CLUB,
    PERSONAL, /* it concerns the caller's own account, which a command does not have */
    RIDING,   /* personal, and it needs a link that lasts */
} Reach;

typedef struct Task {
    Wire__Request__BodyCase request;
    Role role; /* the least that may ask */
    Reach reach;
    TaskStep *run, *after_hashing;
} Task;

static TaskStep task_hello;

#define REQUEST(name) WIRE__REQUEST__BODY_##name

static const Task tasks[] = {
    {REQUEST(HELLO), ROLE_NONE, OF_THE_CLUB, task_hello},
    {REQUEST(SIGN_UP), ROLE_NONE, OF_THE_CLUB, task_sign_up, finish_sign_up},
    {REQUEST(LOG_IN), ROLE_NONE, OF_THE_CLUB, task_log_in, finish_log_in},
    {REQUEST(RESUME), ROLE_NONE, OF_THE_CLUB, task_resume},

    {REQUEST(LOG_OUT), ROLE_RIDER, PERSONAL, task_log_out},
    {REQUEST(CHANGE_PASSWORD), ROLE_RIDER, PERSONAL, task_change_password, finish_change_password},
    {REQUEST(EXPORT_ME), ROLE_RIDER, PERSONAL, task_export_me},
    {REQUEST(LIST_LOGINS), ROLE_RIDER, PERSONAL, task_list_logins},
    {REQUEST(SET_BODY), ROLE_RIDER, PERSONAL, task_set_body},
    {REQUEST(LIST_COURSES), ROLE_RIDER, PUBLIC, task_list_courses},
    {REQUEST(GET_COURSE), ROLE_RIDER, OF_THE_CLUB, task_get_course},
    {REQUEST(LIST_EVENTS), ROLE_RIDER, PUBLIC, task_list_events},
    {REQUEST(GET_RESULTS), ROLE_RIDER, PUBLIC, task_get_results},
    {REQUEST(LIST_SERIES), ROLE_RIDER, PUBLIC, task_list_series},
    {REQUEST(GET_STANDINGS), ROLE_RIDER, PUBLIC, task_get_standings},
    {REQUEST(GET_LIVE), ROLE_RIDER, PUBLIC, task_get_live},
    {REQUEST(GET_RIDER), ROLE_RIDER, PUBLIC, task_get_rider},
    {REQUEST(OPEN_QUICK_RACE), ROLE_RIDER, PERSONAL, task_open_quick_race},
    {REQUEST(ENTER), ROLE_RIDER, RIDING, task_enter},
    {REQUEST(WITHDRAW), ROLE_RIDER, PERSONAL, task_withdraw},
    {REQUEST(TRAIN), ROLE_RIDER, RIDING, task_train},
    {REQUEST(RESUME_TRAINING), ROLE_RIDER, RIDING, task_resume_training},
    {REQUEST(LEAVE), ROLE_RIDER, RIDING, task_leave},
    {REQUEST(PAUSE), ROLE_RIDER, RIDING, task_pause},
    {REQUEST(SAY), ROLE_RIDER, RIDING, task_say},
    {REQUEST(WATCH), ROLE_RIDER, RIDING, task_watch},
    {REQUEST(FOLLOW), ROLE_RIDER, RIDING, task_follow},
    {REQUEST(GET_REPLAY), ROLE_RIDER, PERSONAL, task_get_replay},

    {REQUEST(LIST_USERS), ROLE_ORGANISER, OF_THE_CLUB, task_list_users},
    {REQUEST(CREATE_INVITE), ROLE_ORGANISER, OF_THE_CLUB, task_create_invite},
    {REQUEST(ADD_COURSE), ROLE_ORGANISER, OF_THE_CLUB, task_add_course},
    {REQUEST(CREATE_EVENT), ROLE_ORGANISER, OF_THE_CLUB, task_create_event},
    {REQUEST(GET_ROSTER), ROLE_ORGANISER, OF_THE_CLUB, task_get_roster},
    {REQUEST(ANNOUNCE), ROLE_ORGANISER, OF_THE_CLUB, task_announce},
    {REQUEST(DELAY_EVENT), ROLE_ORGANISER, OF_THE_CLUB, task_delay_event},
    {REQUEST(REMOVE_RIDER), ROLE_ORGANISER, OF_THE_CLUB, task_remove_rider},
    {REQUEST(CANCEL_EVENT), ROLE_ORGANISER, OF_THE_CLUB, task_cancel_event},
    {REQUEST(ADD_RULING), ROLE_ORGANISER, OF_THE_CLUB, task_add_ruling},
    {REQUEST(UNDO_RULING), ROLE_ORGANISER, OF_THE_CLUB, task_undo_ruling},
    {REQUEST(CREATE_SERIES), ROLE_ORGANISER, OF_THE_CLUB, task_create_series},
    {REQUEST(SET_START), ROLE_ORGANISER, OF_THE_CLUB, task_set_start},
    {REQUEST(SET_FINAL), ROLE_ORGANISER, OF_THE_CLUB, task_set_final},
    {REQUEST(GET_TRACE), ROLE_ORGANISER, OF_THE_CLUB, task_get_trace},

    {REQUEST(ADD_USER), ROLE_ADMIN, OF_THE_CLUB, task_add_user, finish_add_user},
    {REQUEST(LIST_USER_LOGINS), ROLE_ADMIN, OF_THE_CLUB, task_list_user_logins},
    {REQUEST(SET_ROLE), ROLE_ADMIN, OF_THE_CLUB, task_set_role},
    {REQUEST(SET_BAN), ROLE_ADMIN, OF_THE_CLUB, task_set_ban},
    {REQUEST(RESET_PASSWORD), ROLE_ADMIN, OF_THE_CLUB, task_reset_password},
    {REQUEST(IMPORT_USERS), ROLE_ADMIN, OF_THE_CLUB, task_import_users},
    {REQUEST(EXPORT_USER), ROLE_ADMIN, OF_THE_CLUB, task_export_user},
    {REQUEST(DELETE_USER), ROLE_ADMIN, OF_THE_CLUB, task_delete_user},
};

Api *api_create(const ApiOptions *options)
{
    Api *api = memory_zeroed(1, sizeof *api);
    api->options = *options;
    return api;
}

void api_destroy(Api *api)
{
    free(api);
}

void api_set_races(Api *api, Races *races)
{
    api->races = races;
}

Caller *api_connect(Api *api, const CallerOptions *options)
{
    Caller *caller = memory_zeroed(1, sizeof *caller);
    *caller = (Caller){.next = api->callers,
                       .link = &api->callers,
                       .api = api,
                       .options = *options,
                       .greeted = options->owner || options->web_token};
    if (options->web_token && *options->web_token &&
        !accounts_resume(api->options.accounts, options->web_token, &caller->session, NULL))
        caller->session = (Session){0};
    caller->options.address = text_copy(caller->address, sizeof caller->address, options->address);
    if (caller->next)
        caller->next->link = &caller->next;
    api->callers = caller;
    return caller;
}

void api_disconnect(Caller *caller)
{
    if (!caller)
        return;
    *caller->link = caller->next;
    if (caller->next)
        caller->next->link = caller->link;
    caller->gone = true;
    if (!caller->waiting)
        free(caller);
}

Role caller_role(const Caller *caller)
{
    return caller->options.owner ? ROLE_ADMIN : caller->session.account.role;
}

static void deliver(Caller *caller, const Wire__Reply *reply, Delivery delivery)
{
    if (delivery.hang_up) {
        /* Whatever it had already asked for finds it a stranger. */
        caller->session = (Session){0};
        caller->race = 0;
        caller->greeted = false;
    }
    delivery.connection = caller->options.connection;
    delivery.logged_in = caller->session.account.id != 0;
    delivery.race = caller->race;
    delivery.rider = caller->rider;
    delivery.watching = caller->watching;
    if (reply)
        wire_pack(&reply->base, &delivery.message);
    caller->options.deliver(caller->options.context, &delivery);
}

void caller_send(Caller *caller, const Wire__Reply *reply)
{
    deliver(caller, reply, (Delivery){0});
}

void caller_hang_up(Caller *caller, ErrorCode code, const char *reason)
{
    Error err;
    error_set(&err, code, "%s", reason);
    Arena arena = {0};
    Wire__Reply reply = WIRE__REPLY__INIT;
    REPLY_WITH(&reply, FAILURE, failure) = wire_from_error(&arena, &err);
    deliver(caller, &reply, (Delivery){.hang_up = true});
    arena_free(&arena);
}

static bool task_hello(Call *call, Error *err)
{
    const ApiOptions *options = &call->api->options;
    uint32_t version = call->request->hello->protocol_version;
    if (version != PROTOCOL_VERSION) {
        call->hang_up = true;
        return error_set(err, ERR_UNSUPPORTED,
                         "the server speaks protocol version %d and the client %u; update the %s",
                         PROTOCOL_VERSION, version,
                         version > PROTOCOL_VERSION ? "server" : "client");
    }
    call->caller->greeted = true;
    Wire__Welcome *welcome = WIRE_NEW(&call->arena, wire__welcome);
    welcome->protocol_version = PROTOCOL_VERSION;
    welcome->program = "paceline-server " PACELINE_VERSION;
    welcome->registration = (Wire__Registration)options->registration;
    welcome->snapshot_hz = options->snapshot_hz;
    welcome->time_scale = options->time_scale;
    REPLY_WITH(&call->reply, WELCOME, welcome) = welcome;
    return true;
}

static void release(Call *call)
{
    explicit_bzero(&call->attempt, sizeof call->attempt);
    arena_free(&call->arena);
    free(call);
}

static void answer(Call *call, bool ok, const Error *err)
{
    if (!ok)
        REPLY_WITH(&call->reply, FAILURE, failure) = wire_from_error(&call->arena, err);
    deliver(call->caller, &call->reply,
            (Delivery){.answers = true,
                       .hang_up = call->hang_up,
                       .fresh_snapshots = call->fresh_snapshots});
    if (call->results_follow)
        race_news_send_results(call->caller, call->results_follow);
    release(call);
}

static void hash_password(uv_work_t *work)
{
    /* On Linux this is the worker thread alone, which then gives way to the tick. */
    setpriority(PRIO_PROCESS, gettid(), HASHING_NICENESS);
    attempt_work(&((Call *)work->data)->attempt);
}

static void after_hashing(uv_work_t *work, int status)
{
    (void)status;
    Call *call = work->data;
    call->api->passwords_waiting--;
    call->caller->waiting = false;
    Error err;
    bool ok = call->task->after_hashing(call, &err);
    if (call->caller->gone) {
        free(call->caller);
        release(call);
    } else {
        answer(call, ok, &err);
    }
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
    if (task->reach >= PERSONAL ? !caller->session.account.id || !call->api->races
                                : task->role > ROLE_NONE && caller_role(caller) == ROLE_NONE)
        return error_set(err, ERR_DENIED, "log in first");
    if (caller_role(caller) < task->role)
        return error_set(err, ERR_DENIED, "only %s may do that", who[task->role]);
    if (task->after_hashing && call->api->passwords_waiting >= PASSWORDS_WAITING_MAX)
        return error_set(err, ERR_BUSY, "many people are logging in; try again in a moment");
    return true;
}

static bool read_request(Call *call, const uint8_t *bytes, size_t size, Error *err)
{
    const Wire__Request *request =
        wire_unpack(&call->arena, &wire__request__descriptor, bytes, size);
    if (!request)
        return error_set(err, ERR_MALFORMED, "that message is not a Paceline request");
    if (!call->caller->greeted && request->body_case != REQUEST(HELLO))
        return error_set(err, ERR_MALFORMED, "the first message must be a hello");
    call->request = request;
    call->reply.id = request->id;
    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        if (tasks[i].request == request->body_case)
            call->task = &tasks[i];
    return true;
}

void api_receive(Caller *caller, const uint8_t *request, size_t size)
{
    Api *api = caller->api;
    Call *call = memory_zeroed(1, sizeof *call);
    *call = (Call){.api = api,
                   .caller = caller,
                   .store = api->options.store,
                   .reply = WIRE__REPLY__INIT,
                   .attempt.address = caller->address,
                   .work.data = call};
    REPLY_WITH(&call->reply, DONE, done) = WIRE_NEW(&call->arena, wire__empty);
    Error err;
    if (!read_request(call, request, size, &err)) {
        call->hang_up = true;
        answer(call, false, &err);
        return;
    }
    if (call->request->body_case == REQUEST(INPUT)) {
        /* The network thread takes those that matter, and an input is never answered. */
        deliver(caller, NULL, (Delivery){.answers = true});
        release(call);
        return;
    }
    bool ok = check_allowed(call, &err) && call->task->run(call, &err);
    if (!ok || !call->task->after_hashing) {
        answer(call, ok, &err);
        return;
    }
    caller->waiting = true;
    api->passwords_waiting++;
    uv_queue_work(api->options.loop, &call->work, hash_password, after_hashing);
}
