/* Looking after members: roles, bans, links, lists of them, and their data. */
#include "server/api/tasks.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/club/members.h"

#include <stdlib.h>

/* If no role is given, it is ROLE_RIDER. */
static bool read_role(Wire__Role sent, Role *role, Error *err)
{
    *role = sent == WIRE__ROLE__ROLE_NONE ? ROLE_RIDER : (Role)sent;
    return (*role >= ROLE_RIDER && *role <= ROLE_ADMIN) ||
           error_set(err, ERR_RANGE, "the role must be rider, organiser or admin");
}

bool task_add_user(Call *call, Error *err)
{
    const Wire__AddUser *request = call->request->add_user;
    Role role;
    if (!read_role(request->role, &role, err))
        return false;
    NewAccount wanted = {request->name, request->password, role,
                         wire_to_body(request->body, BODY_DEFAULT)};
    return club_begin_add_account(call->club, &wanted, &call->attempt, err);
}

bool finish_add_user(Call *call, Error *err)
{
    return club_finish_add_account(call->club, &call->attempt, err);
}

bool report_users(Call *call, Error *err)
{
    int count;
    Account *accounts = club_list_members(call->club, &count, err);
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

static bool reply_with_logins(Call *call, AccountId account, Error *err)
{
    int count;
    Login *logins = club_list_logins(call->club, account, &count, err);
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

bool report_logins(Call *call, Error *err)
{
    return reply_with_logins(call, call->asker.account, err);
}

bool report_user_logins(Call *call, Error *err)
{
    Account account;
    return club_find_member(call->club, call->request->list_user_logins->name, &account, err) &&
           reply_with_logins(call, account.id, err);
}

bool task_set_role(Call *call, Error *err)
{
    const Wire__User *request = call->request->set_role;
    Account account;
    Role role;
    if (!read_role(request->role, &role, err) ||
        !club_set_role(call->club, call->asker.account, request->name, role, &account, err))
        return false;
    for (Caller *other = call->api->callers; other; other = other->next)
        if (other->session.account.id == account.id)
            other->session.account.role = role;
    return true;
}

bool task_set_ban(Call *call, Error *err)
{
    const Wire__User *request = call->request->set_ban;
    Account account;
    if (!club_set_ban(call->club, call->asker.account, request->name, request->banned, &account,
                      err))
        return false;
    if (account.banned)
        call_hang_up_member(call, account.id, BANNED_SENTENCE);
    return true;
}

static Wire__Invite *message_invite(Arena *arena, const InviteLink *link)
{
    Wire__Invite *invite = WIRE_NEW(arena, wire__invite);
    invite->code = arena_text(arena, link->code);
    invite->server_url = arena_text(arena, link->server_url);
    invite->expires_unix_ms = link->expires_ms;
    invite->name = arena_text(arena, link->name);
    return invite;
}

bool task_create_invite(Call *call, Error *err)
{
    const Wire__CreateInvite *request = call->request->create_invite;
    InviteLink link;
    return club_invite_riders(call->club, request->uses, request->days, &link, err) &&
           (REPLY_WITH(&call->reply, INVITE, invite) = message_invite(&call->arena, &link));
}

bool task_reset_password(Call *call, Error *err)
{
    InviteLink link;
    return club_reset_password(call->club, call->request->reset_password->name, &link, err) &&
           (REPLY_WITH(&call->reply, INVITE, invite) = message_invite(&call->arena, &link));
}

static Wire__Invites *message_imported(Arena *arena, const Wire__Members *list,
                                       const ImportedMember *members)
{
    char note[ERROR_MESSAGE_SIZE];
    Wire__Invites *links = WIRE_NEW(arena, wire__invites);
    links->invites = arena_zeroed(arena, list->n_members, sizeof *links->invites);
    links->notes = arena_zeroed(arena, list->n_notes + list->n_members, sizeof *links->notes);
    for (size_t i = 0; i < list->n_notes; i++)
        links->notes[links->n_notes++] = list->notes[i];
    for (const ImportedMember *member = members; member < members + list->n_members; member++)
        if (member->link.code[0])
            links->invites[links->n_invites++] = message_invite(arena, &member->link);
        else
            links->notes[links->n_notes++] =
                arena_text(arena, text_format(note, sizeof note,
                                              "Row %u is skipped: \"%s\" is a member already. A "
                                              "namesake needs a name that tells them apart.",
                                              member->row, member->link.name));
    return links;
}

bool finish_import_users(Call *call, Error *err)
{
    const Wire__Members *list = call->request->import_users;
    if (list->n_members > IMPORTED_MAX)
        return error_set(err, ERR_RANGE, "a list may have at most %d members", IMPORTED_MAX);
    ImportedMember *members = arena_zeroed(&call->arena, list->n_members, sizeof *members);
    for (size_t i = 0; i < list->n_members; i++) {
        const Wire__Member *sent = list->members[i];
        members[i] = (ImportedMember){{sent->name, .body = wire_to_body(sent->body, BODY_DEFAULT)},
                                      sent->row};
        if (!read_role(sent->role, &members[i].wanted.role, err))
            return error_prefix(err, "row %u", sent->row);
    }
    return club_import_members(call->club, members, list->n_members, err) &&
           (REPLY_WITH(&call->reply, INVITES, invites) =
                message_imported(&call->arena, list, members));
}

static bool reply_with_export(Call *call, AccountId account, Error *err)
{
    RidesShown shown = call->asker.is_owner             ? SHOW_RIDE_PATHS
                       : call->asker.account == account ? SHOW_RIDE_ADDRESSES
                                                        : SHOW_RIDE_COUNT;
    char *json = club_export_member(call->club, account, shown, err);
    if (!json)
        return false;
    REPLY_WITH(&call->reply, DOCUMENT, document) = WIRE_NEW(&call->arena, wire__document);
    call->reply.document->json = arena_text(&call->arena, json);
    free(json);
    return true;
}

bool report_export_me(Call *call, Error *err)
{
    return reply_with_export(call, call->asker.account, err);
}

bool report_export_user(Call *call, Error *err)
{
    Account account;
    return club_find_member(call->club, call->request->export_user->name, &account, err) &&
           reply_with_export(call, account.id, err);
}

bool task_delete_user(Call *call, Error *err)
{
    Account account;
    if (!club_delete_member(call->club, call->asker.account, call->request->delete_user->name,
                            &account, err))
        return false;
    call_hang_up_member(call, account.id, "this account has been deleted");
    return true;
}

bool wait_for_erasure(Call *call, Error *err)
{
    return !club_is_erasing(call->club) ||
           error_set(err, ERR_BUSY,
                     "the account is deleted, but some files still hold its data; the server goes "
                     "on erasing it, and its log says what is in the way");
}
