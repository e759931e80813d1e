/* The link's thread: it dials, greets, logs in again after a drop, and then sends the requests.
 * Other threads only change the state under the lock and wake it. */
#include "client/link/link.h"

#include "client/link/link_state.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

#include <stdlib.h>

enum {
    STEP_MS = 50,
    STARTING_STEP_MS = 5,
    GREETING_TIMEOUT_MS = 10000,
    REQUEST_TIMEOUT_MS = 25000,
    PASSWORD_TIMEOUT_MS = 100000, /* at a crowded address, a password may wait 90 s for its turn */
    BACK_OFF_FIRST_MS = 200,
    BACK_OFF_MAX_MS = 3000, /* every second off the link costs places */
    STEADY_AFTER_MS = 5000, /* a connection that lasted this long starts the back-off afresh */
    GIVE_UP_AFTER_MINUTES = 10,
};

void link_enter_stage(Link *link, LinkStage stage)
{
    link->stage = stage;
    link->stage_ms = clock_monotonic_ms();
}

void link_step_listener(Link *link)
{
    if (link->listener.step)
        link->listener.step(link->listener.context);
}

void link_fail(Link *link, const Error *why)
{
    link_enter_stage(link, STAGE_FAILED);
    link->status.state = LINK_FAILED;
    link->status.error = *why;
    while (link->requests.first)
        request_line_fail(&link->requests, why);
    if (link->socket)
        websocket_hang_up(link->socket, why);
}

void link_send(Link *link, const Wire__Request *message)
{
    Buffer bytes = {0};
    wire_pack(&message->base, &bytes);
    websocket_send(link->socket, &bytes);
}

void link_send_input_now(Link *link, Wire__Input *input)
{
    Wire__Request message = WIRE__REQUEST__INIT;
    message.body_case = WIRE__REQUEST__BODY_INPUT;
    message.input = input;
    link_send(link, &message);
}

/* ---- Losing the connection ---- */

static void note_loss(Link *link, const Error *why)
{
    link->status.error = *why;
    if (link->stage != STAGE_READY)
        return;
    link->status.state = LINK_RECONNECTING;
    link->lost_ms = clock_monotonic_ms();
    if (link->lost_ms - link->stage_ms > STEADY_AFTER_MS)
        link->back_off_ms = BACK_OFF_FIRST_MS;
    link->input_waiting = false;

    /* Every request may be repeated but this one, which would find its own name taken. */
    LinkRequest *request = link->requests.first;
    if (request && request->sent && request->kind == WIRE__REQUEST__BODY_SIGN_UP)
        request_line_fail(&link->requests, why);
    else if (request)
        request->sent = false;
    if (link->listener.dropped)
        link->listener.dropped(link->listener.context);
}

void link_redial(Link *link, const Error *why)
{
    if (link->stage < STAGE_GREETING || link->stage > STAGE_READY)
        return;
    note_loss(link, why);
    link_enter_stage(link, STAGE_CLOSING);
    websocket_hang_up(link->socket, why);
}

static void back_off(Link *link, const Error *why)
{
    note_loss(link, why);
    if (link->status.state == LINK_CONNECTING) {
        link_fail(link, why);
    } else if (clock_monotonic_ms() - link->lost_ms > GIVE_UP_AFTER_MINUTES * 60000) {
        Error last = *why;
        error_prefix(&last, "gave up after %d minutes", GIVE_UP_AFTER_MINUTES);
        link_fail(link, &last);
    } else {
        /* The jitter keeps a whole field from coming back in the same instant. */
        link_enter_stage(link, STAGE_BACKING_OFF);
        link->dial_ms =
            link->stage_ms + (int64_t)(link->back_off_ms * random_between(&link->jitter, 0.5, 1));
        link->back_off_ms = (int)lesser(2 * link->back_off_ms, BACK_OFF_MAX_MS);
    }
}

static void on_closed(void *context, const Error *why)
{
    Link *link = context;
    link_lock(link);
    if (link->stage != STAGE_FAILED)
        back_off(link, why);
    link_unlock(link);
}

/* ---- The thread ---- */

static void watch_private_server(Link *link)
{
    Error why;
    if (!private_server_poll(link->server, &why))
        link_fail(link, &why);
    else if (link->stage == STAGE_STARTING &&
             private_server_login(link->server, &link->status.address, link->status.token))
        link_enter_stage(link, STAGE_BACKING_OFF);
}

static void watch_deadlines(Link *link, int64_t now_ms)
{
    Error silent;
    error_set(&silent, ERR_IO, "the server at %s does not answer", link->status.address.host);
    if ((link->stage == STAGE_GREETING || link->stage == STAGE_RESUMING) &&
        now_ms - link->stage_ms > GREETING_TIMEOUT_MS)
        link_redial(link, &silent);

    /* A long course on a slow line may take as long as it needs. */
    if (websocket_is_mid_message(link->socket))
        for (LinkRequest *request = link->requests.first; request; request = request->next)
            request->deadline_ms = now_ms + REQUEST_TIMEOUT_MS;
    while (link->requests.first && now_ms > link->requests.first->deadline_ms)
        request_line_fail(&link->requests, link->status.error.code ? &link->status.error : &silent);
}

static void send_waiting(Link *link)
{
    if (link->input_waiting && !websocket_has_unsent(link->socket)) {
        link_send_input_now(link, &link->input);
        link->input_waiting = false;
    }
    if (link->left_event) {
        Wire__EventId event = WIRE__EVENT_ID__INIT;
        event.id = link->left_event;
        link_request_destroy(LINK_SUBMIT(link, leave, LEAVE, &event, DONE));
        link->left_event = 0;
    }
    LinkRequest *request = link->requests.first;
    if (request && !request->sent) {
        Buffer copy = {0};
        buffer_append(&copy, request->message.data, request->message.size);
        websocket_send(link->socket, &copy);
        request->sent = true;
    }
}

static void step(Link *link)
{
    int64_t now_ms = clock_monotonic_ms();
    if (link->server && link->stage != STAGE_FAILED)
        watch_private_server(link);
    watch_deadlines(link, now_ms);
    link_step_listener(link);
    if (link->stage == STAGE_READY)
        send_waiting(link);
    if (link->stage == STAGE_BACKING_OFF && now_ms >= link->dial_ms) {
        link_enter_stage(link, STAGE_DIALLING);
        link_unlock(link); /* looking up a name can take seconds */
        websocket_dial(link->socket, &link->status.address);
        link_lock(link);
    }
}

static void *run(void *context)
{
    Link *link = context;
    link_lock(link);
    while (!link->stopping) {
        step(link);
        int timeout_ms = link->stage == STAGE_STARTING ? STARTING_STEP_MS : STEP_MS;
        link_unlock(link);
        websocket_service(link->socket, timeout_ms);
        link_lock(link);
    }
    link_unlock(link);
    return NULL;
}

/* ---- For other threads ---- */

static Link *create(LinkStage stage)
{
    Link *link = memory_zeroed(1, sizeof *link);
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&link->lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
    link->stage = stage;
    link->back_off_ms = BACK_OFF_FIRST_MS;
    link->jitter = random_stream(random_fresh_seed(), 0);
    link->last_id = RESUME_ID;
    link->status.time_scale = 1;
    link->snapshot_hz = SNAPSHOT_HZ_DEFAULT;
    return link;
}

static void start(Link *link)
{
    Error why;
    WebSocketHandlers handlers = {link_on_opened, link_on_received, on_closed, link};
    link->socket = websocket_create(&link->status.address, handlers, &why);
    if (link->socket) {
        error_set(&why, ERR_IO, "cannot start a thread for the network");
        link->running = pthread_create(&link->thread, NULL, run, link) == 0;
    }
    if (!link->running)
        link_fail(link, &why);
}

Link *link_connect(const ServerAddress *address)
{
    Link *link = create(STAGE_BACKING_OFF);
    link->status.address = *address;
    start(link);
    return link;
}

Link *link_start_private(double time_scale)
{
    Link *link = create(STAGE_STARTING);
    link->status.is_private = true;
    Error why;
    link->server = private_server_start(time_scale, &why);
    if (link->server)
        start(link);
    else
        link_fail(link, &why);
    return link;
}

void link_destroy(Link *link)
{
    if (!link)
        return;
    if (link->running) {
        link_lock(link);
        link->stopping = true;
        link_unlock(link);
        websocket_wake(link->socket);
        pthread_join(link->thread, NULL);
    }
    while (link->requests.first)
        request_line_fail(&link->requests, &(Error){.code = ERR_IO});
    websocket_destroy(link->socket);
    private_server_stop(link->server);
    pthread_mutex_destroy(&link->lock);
    free(link);
}

void link_lock(Link *link)
{
    pthread_mutex_lock(&link->lock);
}

void link_unlock(Link *link)
{
    pthread_mutex_unlock(&link->lock);
}

LinkStatus link_status(Link *link)
{
    link_lock(link);
    LinkStatus status = link->status;
    link_unlock(link);
    return status;
}

LinkRequest *link_submit(Link *link, Wire__Request *message, Wire__Reply__BodyCase expected)
{
    LinkRequest *request = memory_zeroed(1, sizeof *request);
    request->link = link;
    request->kind = message->body_case;
    request->expected = expected;
    bool checks_password = request->kind == WIRE__REQUEST__BODY_LOG_IN ||
                           request->kind == WIRE__REQUEST__BODY_CHANGE_PASSWORD;
    request->deadline_ms =
        clock_monotonic_ms() + (checks_password ? PASSWORD_TIMEOUT_MS : REQUEST_TIMEOUT_MS);

    link_lock(link);
    request->id = message->id = ++link->last_id;
    wire_pack(&message->base, &request->message);
    if (request->kind == WIRE__REQUEST__BODY_SET_BODY)
        request->body = wire_to_body(message->set_body, link->status.body);
    request_line_add(&link->requests, request);
    if (link->stage == STAGE_FAILED)
        request_line_fail(&link->requests, &link->status.error);
    else
        websocket_wake(link->socket);
    link_unlock(link);
    return request;
}

void link_send_input(Link *link, const Wire__Input *input)
{
    link_lock(link);
    if (link->stage == STAGE_READY) {
        int unsent_nudge = link->input_waiting ? link->input.nudge : 0;
        link->input = *input;
        if (!input->nudge)
            link->input.nudge = unsent_nudge;
        link->input_waiting = true;
        websocket_wake(link->socket);
    }
    link_unlock(link);
}

void link_leave_later(Link *link, uint32_t event_id)
{
    link_lock(link);
    link->left_event = event_id;
    link_unlock(link);
}

void link_listen(Link *link, LinkListener listener)
{
    link_lock(link);
    link->listener = listener;
    link_unlock(link);
}

int64_t link_silence_ms(Link *link)
{
    return clock_monotonic_ms() - websocket_last_heard_ms(link->socket);
}

int link_snapshot_hz(Link *link)
{
    return link->snapshot_hz;
}
