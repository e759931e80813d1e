/* Signing up, logging in, and changing one's own account. */
#include "server/api/tasks.h"

#include "server/api/messages.h"
#include "server/club/members.h"

#include <string.h>

enum { CONNECTIONS_AN_ACCOUNT_MAX = 32 };

bool task_hello(Call *call, Error *err)
{
    uint32_t version = call->request->hello->protocol_version;
    if (version != PROTOCOL_VERSION) {
        call->hang_up = true;
        return error_set(err, ERR_UNSUPPORTED,
                         "the server speaks protocol version %d and the client %u; update the %s",
                         PROTOCOL_VERSION, version,
                         version > PROTOCOL_VERSION ? "server" : "client");
    }
    call->caller->greeted = true;
    REPLY_WITH(&call->reply, WELCOME, welcome) = message_welcome(&call->arena, &call->api->options);
    return true;
}

/* A connection that logs in to another account must stop riding as the first one. */
static bool reply_with_session(Call *call, const Session *session, Error *err)
{
    Caller *caller = call->caller;
    int others = 0;
    AccountId id = session->account.id;
    for (Caller *other = caller_first_of(call->api, id); other; other = caller_next_of(other, id))
        others += other != caller && !other->options.web_token;
    if (others >= CONNECTIONS_AN_ACCOUNT_MAX)
        return error_set(err, ERR_BUSY, "this account already has %d connections", others);
    if (caller->session.account.id != session->account.id)
        caller->race = 0;
    caller->session = *session;
    caller->is_banned = false;
    REPLY_WITH(&call->reply, SESSION, session) = message_session(&call->arena, session);
    return true;
}

bool task_sign_up(Call *call, Error *err)
{
    const Wire__SignUp *request = call->request->sign_up;
    bool is_body_later = request->body_later || call->caller->options.web_token;
    Body left_out = is_body_later ? (Body){0} : BODY_DEFAULT;
    NewAccount wanted = {request->name, request->password, ROLE_RIDER,
                         wire_to_body(request->body, left_out)};
    return club_begin_sign_up(call->club, &wanted, request->invite, &call->attempt, err);
}

static bool reply_with_only_session(Call *call, const Session *session, Error *err)
{
    call_hang_up_member(call, session->account.id, "the password has been changed; log in again");
    return reply_with_session(call, session, err);
}

bool finish_sign_up(Call *call, Error *err)
{
    Session session;
    return club_finish_sign_up(call->club, &call->attempt, &session, err) &&
           reply_with_only_session(call, &session, err);
}

bool task_change_password(Call *call, Error *err)
{
    const Wire__ChangePassword *request = call->request->change_password;
    return club_begin_change_password(call->club, call->caller->session.account.name,
                                      request->old_password, request->new_password, &call->attempt,
                                      err);
}

bool finish_change_password(Call *call, Error *err)
{
    Session session;
    return club_finish_log_in(call->club, &call->attempt, &session, err) &&
           reply_with_only_session(call, &session, err);
}

bool task_log_in(Call *call, Error *err)
{
    const Wire__LogIn *request = call->request->log_in;
    return club_begin_log_in(call->club, request->name, request->password, &call->attempt, err);
}

bool wait_to_guess(Call *call, Error *err)
{
    return club_take_turn_to_guess(call->club, &call->attempt, err);
}

bool finish_log_in(Call *call, Error *err)
{
    Session session;
    return club_finish_log_in(call->club, &call->attempt, &session, err) &&
           reply_with_session(call, &session, err);
}

static bool resume(Call *call, const char *token, Error *err)
{
    Session session = {0};
    if (club_resume(call->club, token, &session, err))
        return reply_with_session(call, &session, err);
    call->caller->is_banned = session.account.banned;
    return false;
}

static bool resume_by_cookie(Call *call, Error *err)
{
    const Cookie *cookie = &call->caller->options.cookie;
    if (cookie->is_from_elsewhere)
        return error_set(
            err, ERR_DENIED,
            "this page's origin is not the club's address, so its login does not count");
    if (!cookie->token[0])
        return error_set(err, ERR_DENIED, "log in first");
    if (!resume(call, cookie->token, err))
        return false;
    call->reply.session->token = COOKIE_TOKEN; /* scripts must never read the secret */
    return true;
}

bool task_resume(Call *call, Error *err)
{
    const char *token = call->request->resume->token;
    return strcmp(token, COOKIE_TOKEN) == 0 ? resume_by_cookie(call, err)
                                            : resume(call, token, err);
}

bool task_log_out(Call *call, Error *err)
{
    Caller *caller = call->caller;
    if (!club_log_out(call->club, &caller->session, caller->address, err))
        return false;
    for (Caller *other = call->api->callers; other; other = other->next)
        if (other != caller && !strcmp(other->session.token, caller->session.token))
            caller_hang_up(other, ERR_DENIED, "this login has ended; log in again");
    caller->session = (Session){0};
    caller->race = 0;
    return true;
}

bool task_set_look(Call *call, Error *err)
{
    return club_set_look(call->club, call->asker.account,
                         look_unpack(call->request->set_look->look), err);
}
