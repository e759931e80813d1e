#include "server/api/tasks.h"

#include <stdlib.h>
#include <string.h>

enum { CONNECTIONS_AN_ACCOUNT_MAX = 32 };

/* A connection that becomes somebody else must not keep the first one's rider. */
static bool reply_with_session(Call *call, const Session *session, Error *err)
{
    Caller *caller = call->caller;
    int others = 0;
    for (const Caller *other = call->api->callers; other; other = other->next)
        others += other != caller && other->session.account.id == session->account.id;
    if (others >= CONNECTIONS_AN_ACCOUNT_MAX)
        return error_set(err, ERR_BUSY, "this account already has %d connections", others);
    if (caller->session.account.id != session->account.id)
        caller->race = 0;
    caller->session = *session;
    Wire__Session *message = WIRE_NEW(&call->arena, wire__session);
    message->token = arena_text(&call->arena, session->token);
    message->name = arena_text(&call->arena, session->account.name);
    message->role = (Wire__Role)session->account.role;
    message->body = wire_from_body(&call->arena, &session->account.body);
    REPLY_WITH(&call->reply, SESSION, session) = message;
    return true;
}

bool task_sign_up(Call *call, Error *err)
{
    const Wire__SignUp *request = call->request->sign_up;
    NewAccount wanted = {request->name, request->password, ROLE_RIDER,
                         wire_to_body(request->body, BODY_DEFAULT)};
    return accounts_begin_sign_up(call->api->options.accounts, &wanted, request->invite,
                                  &call->attempt, err);
}

static bool reply_with_only_session(Call *call, const Session *session, Error *err)
{
    hang_up_member(call, session->account.id, "the password has been changed; log in again");
    return reply_with_session(call, session, err);
}

bool finish_sign_up(Call *call, Error *err)
{
    Session session;
    return accounts_finish_sign_up(call->api->options.accounts, &call->attempt, &session, err) &&
           reply_with_only_session(call, &session, err);
}

bool task_change_password(Call *call, Error *err)
{
    const Wire__ChangePassword *request = call->request->change_password;
    return accounts_begin_change(call->api->options.accounts, call->caller->session.account.name,
                                 request->old_password, request->new_password, &call->attempt, err);
}

bool finish_change_password(Call *call, Error *err)
{
    Session session;
    return accounts_finish_log_in(call->api->options.accounts, &call->attempt, &session, err) &&
           reply_with_only_session(call, &session, err);
}

bool task_log_in(Call *call, Error *err)
{
    const Wire__LogIn *request = call->request->log_in;
    return accounts_begin_log_in(call->api->options.accounts, request->name, request->password,
                                 &call->attempt, err);
}

bool finish_log_in(Call *call, Error *err)
{
    Session session;
    return accounts_finish_log_in(call->api->options.accounts, &call->attempt, &session, err) &&
           reply_with_session(call, &session, err);
}

bool task_resume(Call *call, Error *err)
{
    Session session;
    return accounts_resume(call->api->options.accounts, call->request->resume->token, &session,
                           err) &&
           reply_with_session(call, &session, err);
}

bool task_log_out(Call *call, Error *err)
{
    Caller *caller = call->caller;
    if (!accounts_log_out(call->api->options.accounts, &caller->session, caller->address, err))
        return false;
    for (Caller *other = call->api->callers; other; other = other->next)
        if (other != caller && !strcmp(other->session.token, caller->session.token))
            caller_hang_up(other, ERR_DENIED, "this login has ended; log in again");
    caller->session = (Session){0};
    caller->race = 0;
    return true;
}

static bool reply_with_logins(Call *call, AccountId account, Error *err)
{
    int count;
    Login *logins = store_list_logins(call->store, account, &count, err);
    if (!logins)
        return false;
    Wire__Logins *list = WIRE_NEW(&call->arena, wire__logins);
    list->logins = arena_zeroed(&call->arena, count, sizeof *list->logins);
    for (int i = 0; i < count; i++) {
        Wire__Login *login = list->logins[list->n_logins++] = WIRE_NEW(&call->arena, wire__login);
        login->time_unix_ms = logins[i].time_ms;
        login->address = arena_text(&call->arena, logins[i].address);
        login->outcome = arena_text(&call->arena, logins[i].outcome);
    }
    free(logins);
    REPLY_WITH(&call->reply, LOGINS, logins) = list;
    return true;
}

bool task_list_logins(Call *call, Error *err)
{
    return reply_with_logins(call, call->caller->session.account.id, err);
}

bool task_list_user_logins(Call *call, Error *err)
{
    Account account;
    return find_member(call, call->request->list_user_logins->name, &account, err) &&
           reply_with_logins(call, account.id, err);
}

bool task_set_body(Call *call, Error *err)
{
    Account account;
    if (!store_get_account(call->store, call->caller->session.account.id, &account, err))
        return false;
    Body body = wire_to_body(call->request->set_body, account.body);
    return body_check(&body, err) && store_set_body(call->store, account.id, &body, err);
}

bool task_add_user(Call *call, Error *err)
{
    const Wire__AddUser *request = call->request->add_user;
    Role role;
    if (!read_role(request->role, &role, err))
        return false;
    NewAccount wanted = {request->name, request->password, role,
                         wire_to_body(request->body, BODY_DEFAULT)};
    return accounts_begin_add(call->api->options.accounts, &wanted, &call->attempt, err);
}

bool finish_add_user(Call *call, Error *err)
{
    return accounts_finish_add(call->api->options.accounts, &call->attempt, err);
}

bool task_list_users(Call *call, Error *err)
{
    int count;
    Account *accounts = store_list_accounts(call->store, &count, err);
    if (!accounts)
        return false;
    Wire__Users *list = WIRE_NEW(&call->arena, wire__users);
    list->users = arena_zeroed(&call->arena, count, sizeof *list->users);
    for (int i = 0; i < count; i++) {
        Wire__User *user = list->users[list->n_users++] = WIRE_NEW(&call->arena, wire__user);
        user->name = arena_text(&call->arena, accounts[i].name);
        user->role = (Wire__Role)accounts[i].role;
        user->banned = accounts[i].banned;
    }
    free(accounts);
    REPLY_WITH(&call->reply, USERS, users) = list;
    return true;
}

bool task_create_invite(Call *call, Error *err)
{
    const Wire__CreateInvite *request = call->request->create_invite;
    if (request->uses < 1 || request->uses > INVITE_USES_MAX || request->days < 1 ||
        request->days > INVITE_DAYS_MAX)
        return error_set(err, ERR_RANGE, "an invite has 1 to %d uses and lasts 1 to %d days",
                         INVITE_USES_MAX, INVITE_DAYS_MAX);
    return (REPLY_WITH(&call->reply, INVITE, invite) = make_invite(
                call, (Invite){ROLE_RIDER, .uses = (int)request->uses}, (int)request->days, err));
}
