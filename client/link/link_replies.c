/* The greeting, the session, and handing each reply to whoever waits for it. */
#include "client/link/link_state.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/base/version.h"

#include <string.h>

static void become_ready(Link *link)
{
    link_enter_stage(link, STAGE_READY);
    link->status.state = LINK_UP;
    link->status.error = (Error){0};
}

static void take_session(Link *link, const Wire__Session *session)
{
    LinkStatus *status = &link->status;
    status->logged_in = true;
    text_copy_clean(status->name, sizeof status->name, session->name);
    if (session->token[0])
        text_copy_clean(status->token, sizeof status->token, session->token);
    status->body = wire_to_body(session->body, BODY_DEFAULT);
    if (!body_check(&status->body, NULL))
        status->body = BODY_DEFAULT;
}

static void forget_session(Link *link)
{
    link->status.logged_in = false;
    link->status.name[0] = '\0';
    explicit_bzero(link->status.token, sizeof link->status.token);
}

static void take_welcome(Link *link, const Wire__Welcome *welcome)
{
    if (welcome->protocol_version != PROTOCOL_VERSION) {
        Error why;
        error_set(&why, ERR_UNSUPPORTED,
                  "the server speaks version %u of the protocol and this program version %d; "
                  "update the older of the two",
                  welcome->protocol_version, PROTOCOL_VERSION);
        link_fail(link, &why);
        return;
    }
    link->status.sign_up = (SignUpRule)clamp_int(welcome->registration, 0, SIGN_UP_OPEN);
    link->status.time_scale =
        welcome->time_scale > 0 ? lesser(welcome->time_scale, TIME_SCALE_MAX) : 1;
    link->snapshot_hz =
        welcome->snapshot_hz ? (int)lesser(welcome->snapshot_hz, TICK_HZ) : SNAPSHOT_HZ_DEFAULT;
    if (!link->status.token[0]) {
        become_ready(link);
        return;
    }
    Wire__Resume resume = WIRE__RESUME__INIT;
    resume.token = link->status.token;
    Wire__Request message = WIRE__REQUEST__INIT;
    message.id = RESUME_ID;
    message.body_case = WIRE__REQUEST__BODY_RESUME;
    message.resume = &resume;
    link_send(link, &message);
    link_enter_stage(link, STAGE_RESUMING);
}

/* A failure that answers no request of the user's. */
static void take_refusal(Link *link, const Wire__Reply *reply)
{
    Error why;
    wire_to_error(reply->failure, &why);
    if (reply->id == RESUME_ID && why.code == ERR_DENIED) {
        forget_session(link);
        become_ready(link);
    } else if (why.code == ERR_CONFLICT || why.code == ERR_UNSUPPORTED) {
        link_fail(link, &why);
    } else {
        /* Sending it again would only bring the same hang-up. */
        bool to_blame = why.code == ERR_MALFORMED || why.code == ERR_RANGE;
        if (to_blame && link->requests.first && link->requests.first->sent)
            request_line_fail(&link->requests, &why);
        link_redial(link, &why);
    }
}

static void take_answer(Link *link, Wire__Reply *reply)
{
    const LinkRequest *request = link->requests.first;
    if (reply->body_case == request->expected) {
        if (reply->body_case == WIRE__REPLY__BODY_SESSION)
            take_session(link, reply->session);
        else if (request->kind == WIRE__REQUEST__BODY_LOG_OUT)
            forget_session(link);
        else if (request->kind == WIRE__REQUEST__BODY_SET_BODY)
            link->status.body = request->body;
    }
    request_line_answer(&link->requests, reply);
    link_step_listener(link);
}

/* Returns whether a request has taken the reply. */
static bool take_reply(Link *link, Wire__Reply *reply)
{
    const LinkRequest *request = link->requests.first;
    Wire__Reply__BodyCase kind = reply->body_case;
    if (link->stage == STAGE_READY && request && request->sent && reply->id == request->id) {
        take_answer(link, reply);
        return true;
    }
    if (kind == WIRE__REPLY__BODY_FAILURE && reply->id <= RESUME_ID) {
        take_refusal(link, reply);
    } else if (link->stage == STAGE_GREETING && kind == WIRE__REPLY__BODY_WELCOME) {
        take_welcome(link, reply->welcome);
    } else if (link->stage == STAGE_RESUMING && kind == WIRE__REPLY__BODY_SESSION) {
        take_session(link, reply->session);
        become_ready(link);
    } else if (link->stage == STAGE_READY && reply->id == 0 && link->listener.pushed) {
        link->listener.pushed(link->listener.context, reply);
    }
    return false;
}

void link_on_received(void *context, const uint8_t *data, size_t size)
{
    Link *link = context;
    Wire__Reply *reply = wire__reply__unpack(NULL, size, data);
    link_lock(link);
    if (!reply) {
        Error why;
        error_set(&why, ERR_MALFORMED, "the server sent something that is not a Paceline message");
        link_redial(link, &why);
    } else if (!take_reply(link, reply)) {
        wire__reply__free_unpacked(reply, NULL);
    }
    link_unlock(link);
}

void link_on_opened(void *context)
{
    Link *link = context;
    Wire__Hello hello = WIRE__HELLO__INIT;
    hello.protocol_version = PROTOCOL_VERSION;
    hello.program = "paceline " PACELINE_VERSION;
    Wire__Request message = WIRE__REQUEST__INIT;
    message.id = HELLO_ID;
    message.body_case = WIRE__REQUEST__BODY_HELLO;
    message.hello = &hello;
    link_lock(link);
    if (link->stage == STAGE_DIALLING) {
        link_send(link, &message);
        link_enter_stage(link, STAGE_GREETING);
    }
    link_unlock(link);
}
