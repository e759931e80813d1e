/* Looking after members: roles, bans, links for new passwords, lists of them, and their data. */
#include "server/api/tasks.h"

#include "common/base/clock.h"
#include "proto/address.h"
#include "server/store/member_data.h"

#include <string.h>

enum { RESET_LINK_DAYS = 3, WELCOME_LINK_DAYS = 30, IMPORTED_MAX = 10000 };

bool find_member(Call *call, const char *name, Account *account, Error *err)
{
    char key[NAME_KEY_SIZE];
    return store_find_account(call->store, name_key(key, name), account, err) &&
           (account->id ||
            error_set(err, ERR_NOT_FOUND, "there is no account called \"%.200s\"", name));
}

/* So that a club cannot lose its last admin by a slip. */
static bool find_other_member(Call *call, const char *name, Account *account, Error *err)
{
    return find_member(call, name, account, err) &&
           (account->id != call->caller->session.account.id ||
            error_set(err, ERR_CONFLICT, "another admin must do that to your own account"));
}

void hang_up_member(Call *call, AccountId account, const char *reason)
{
    for (Caller *other = call->api->callers; other; other = other->next)
        if (other != call->caller && other->session.account.id == account)
            caller_hang_up(other, ERR_DENIED, reason);
}

bool read_role(Wire__Role sent, Role *role, Error *err)
{
    *role = sent == WIRE__ROLE__ROLE_NONE ? ROLE_RIDER : (Role)sent;
    return (*role >= ROLE_RIDER && *role <= ROLE_ADMIN) ||
           error_set(err, ERR_RANGE, "the role must be rider, organiser or admin");
}

bool task_set_role(Call *call, Error *err)
{
    const Wire__User *request = call->request->set_role;
    Account account;
    if (!find_other_member(call, request->name, &account, err) ||
        !read_role(request->role, &account.role, err) ||
        !store_set_standing(call->store, &account, err))
        return false;
    for (Caller *other = call->api->callers; other; other = other->next)
        if (other->session.account.id == account.id)
            other->session.account.role = account.role;
    return true;
}

bool task_set_ban(Call *call, Error *err)
{
    const Wire__User *request = call->request->set_ban;
    Account account;
    if (!find_other_member(call, request->name, &account, err) || !store_begin(call->store, err))
        return false;
    account.banned = request->banned;
    if (!store_end(call->store, store_set_standing(call->store, &account, err), err))
        return false;
    if (account.banned && call->api->races)
        races_take_out(call->api->races, account.id);
    if (account.banned)
        hang_up_member(call, account.id, BANNED_SENTENCE);
    return true;
}

Wire__Invite *make_invite(Call *call, Invite wanted, int days, Error *err)
{
    char url[ADDRESS_TEXT_SIZE];
    Wire__Invite *invite = WIRE_NEW(&call->arena, wire__invite);
    invite->code = arena_zeroed(&call->arena, SECRET_SIZE, 1);
    invite->expires_unix_ms = wanted.expires_ms = clock_unix_ms() + days * MS_PER_DAY;
    if (!store_get_setting(call->store, SETTING_SERVER_URL, url, sizeof url, err))
        return NULL;
    if (!url[0]) {
        error_set(err, ERR_CONFLICT,
                  "a link needs the server's address, so run `serve` on this folder first");
        return NULL;
    }
    invite->server_url = arena_text(&call->arena, url);
    return accounts_create_invite(call->api->options.accounts, &wanted, invite->code, err) ? invite
                                                                                           : NULL;
}

static Wire__Invite *make_personal_link(Call *call, const Account *account, int days, Error *err)
{
    Wire__Invite *invite = make_invite(call, (Invite){ROLE_NONE, account->id, 1}, days, err);
    if (invite)
        invite->name = arena_text(&call->arena, account->name);
    return invite;
}

bool task_reset_password(Call *call, Error *err)
{
    Account account;
    return find_member(call, call->request->reset_password->name, &account, err) &&
           (REPLY_WITH(&call->reply, INVITE, invite) =
                make_personal_link(call, &account, RESET_LINK_DAYS, err));
}

/* `first_new` is the id of the first account that this list has made. */
static bool import_member(Call *call, const Wire__Member *member, AccountId *first_new,
                          Wire__Invites *links, Error *err)
{
    Account account = {.body = wire_to_body(member->body, BODY_DEFAULT)}, known;
    char key[NAME_KEY_SIZE];
    if (!name_tidy(account.name, NAME_LENGTH_MAX, member->name, "a rider's name", err) ||
        !read_role(member->role, &account.role, err) || !body_check(&account.body, err) ||
        !store_find_account(call->store, name_key(key, account.name), &known, err))
        return false;
    if (known.id)
        return !*first_new || known.id < *first_new ||
               error_set(err, ERR_CONFLICT, "\"%s\" is in the list twice", known.name);
    if (!store_add_account(call->store, &account, key, err))
        return false;
    *first_new = *first_new ? *first_new : account.id;
    return (links->invites[links->n_invites++] =
                make_personal_link(call, &account, WELCOME_LINK_DAYS, err));
}

bool task_import_users(Call *call, Error *err)
{
    const Wire__Members *list = call->request->import_users;
    if (list->n_members > IMPORTED_MAX)
        return error_set(err, ERR_RANGE, "a list may have at most %d members", IMPORTED_MAX);
    Wire__Invites *links = WIRE_NEW(&call->arena, wire__invites);
    links->invites = arena_zeroed(&call->arena, list->n_members, sizeof *links->invites);
    REPLY_WITH(&call->reply, INVITES, invites) = links;
    if (!store_begin(call->store, err))
        return false;
    bool ok = true;
    AccountId first_new = 0;
    for (size_t i = 0; ok && i < list->n_members; i++)
        ok = import_member(call, list->members[i], &first_new, links, err) ||
             error_prefix(err, "row %u", list->members[i]->row);
    return store_end(call->store, ok, err);
}

static bool reply_with_export(Call *call, AccountId account, Error *err)
{
    Buffer json = {0};
    bool ok = store_export_member(call->store, account, &json, err);
    Wire__Document *document = WIRE_NEW(&call->arena, wire__document);
    document->json = arena_text(&call->arena, (const char *)json.data);
    REPLY_WITH(&call->reply, DOCUMENT, document) = document;
    buffer_free(&json);
    return ok;
}

bool task_export_me(Call *call, Error *err)
{
    return reply_with_export(call, call->caller->session.account.id, err);
}

bool task_export_user(Call *call, Error *err)
{
    Account account;
    return find_member(call, call->request->export_user->name, &account, err) &&
           reply_with_export(call, account.id, err);
}

bool task_delete_user(Call *call, Error *err)
{
    Account account;
    if (!find_other_member(call, call->request->delete_user->name, &account, err))
        return false;
    const LiveRace *live = call->api->races ? races_find_seat(call->api->races, account.id) : NULL;
    if (live)
        return error_set(err, ERR_CONFLICT, "%s is in event %u; delete the account once it is over",
                         account.name, live->event.id);
    if (!store_erase_member(call->store, account.id, err))
        return false;
    hang_up_member(call, account.id, "this account has been deleted");
    return true;
}
