#include "server/club/invites.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/club/parts.h"
#include "server/store/account_rows.h"
#include "server/store/invite_rows.h"

#include <stdlib.h>
#include <string.h>

enum { ADMIN_LINK_DAYS = 7, RESET_LINK_DAYS = 3, WELCOME_LINK_DAYS = 30 };

bool club_set_server_url(Club *club, const char *url, Error *err)
{
    return store_set_setting(club->store, SETTING_SERVER_URL, url, err);
}

bool club_get_server_url(Club *club, char url[SERVER_URL_SIZE], Error *err)
{
    return store_get_setting(club->store, SETTING_SERVER_URL, url, SERVER_URL_SIZE, err);
}

/* False if the folder has none. */
static bool read_key(const Club *club, char key[SECRET_SIZE])
{
    char path[PATH_SIZE];
    Buffer saved = {0};
    if (!path_join(path, club->folder->path, INVITE_KEY_FILE, NULL) ||
        !file_read(path, SECRET_SIZE, &saved, NULL))
        return false;
    text_copy(key, SECRET_SIZE, (const char *)saved.data);
    buffer_free(&saved);
    return strlen(key) == SECRET_SIZE - 1;
}

static bool read_or_make_key(const Club *club, char key[SECRET_SIZE], Error *err)
{
    char path[PATH_SIZE];
    return read_key(club, key) || (secret_create(key, TOKEN_BYTES, err) &&
                                   path_join(path, club->folder->path, INVITE_KEY_FILE, err) &&
                                   file_replace(path, key, strlen(key), 0600, err));
}

static bool make_link(Club *club, Invite invite, int days, InviteLink *link, Error *err)
{
    char key[SECRET_SIZE], seed[SECRET_SIZE], hash[SECRET_SIZE];
    invite.expires_ms = clock_unix_ms() + days * MS_PER_DAY;
    *link = (InviteLink){
        .account = invite.account, .expires_ms = invite.expires_ms, .uses = invite.uses};
    if (!club_get_server_url(club, link->server_url, err))
        return false;
    if (!link->server_url[0])
        return error_set(err, ERR_CONFLICT,
                         "a link needs the server's address, so run `serve` on this folder first");
    /* The first admin's is never listed, and must be made on a full disk too. */
    bool has_key = invite.role == ROLE_ADMIN ? secret_create(key, TOKEN_BYTES, err)
                                             : read_or_make_key(club, key, err);
    if (!has_key || !secret_create(seed, INVITE_BYTES, err))
        return false;
    secret_derive(link->code, key, text_copy(invite.seed, sizeof invite.seed, seed));
    bool ok = store_add_invite(club->store, secret_hash(hash, link->code), &invite, err);
    link->id = invite.id;
    return ok;
}

bool club_invite_riders(Club *club, uint32_t uses, uint32_t days, InviteLink *link, Error *err)
{
    if (uses < 1 || uses > INVITE_USES_MAX || days < 1 || days > INVITE_DAYS_MAX)
        return error_set(err, ERR_RANGE, "an invite has 1 to %d uses and lasts 1 to %d days",
                         INVITE_USES_MAX, INVITE_DAYS_MAX);
    return make_link(club, (Invite){ROLE_RIDER, .uses = (int)uses}, (int)days, link, err);
}

bool club_invite_member(Club *club, const Account *account, InviteLink *link, Error *err)
{
    bool has_password = account->password_hash[0];
    bool ok = make_link(club, (Invite){ROLE_NONE, account->id, 1},
                        has_password ? RESET_LINK_DAYS : WELCOME_LINK_DAYS, link, err);
    text_copy(link->name, sizeof link->name, account->name);
    link->has_password = has_password;
    return ok;
}

bool club_invite_first_admin(Club *club, InviteLink *link, Error *err)
{
    bool has_admin;
    *link = (InviteLink){0};
    return store_has_admin(club->store, &has_admin, err) &&
           (has_admin ||
            make_link(club, (Invite){ROLE_ADMIN, .uses = 1}, ADMIN_LINK_DAYS, link, err));
}

static InviteLink link_of(const InviteRow *row)
{
    const Invite *invite = &row->invite;
    InviteLink link = {invite->id, invite->account, .expires_ms = invite->expires_ms,
                       .uses = invite->uses, .has_password = row->has_password};
    text_copy(link.name, sizeof link.name, row->name);
    return link;
}

InviteLink *club_list_invites(Club *club, Role asking, int *count, Error *err)
{
    char url[SERVER_URL_SIZE], key[SECRET_SIZE] = "", hash[SECRET_SIZE];
    InviteRow *rows = club_get_server_url(club, url, err)
                          ? store_list_invites(club->store, asking >= ROLE_ADMIN, count, err)
                          : NULL;
    if (!rows)
        return NULL;
    if (*count > 0)
        read_key(club, key);
    InviteLink *links = memory_zeroed(*count, sizeof *links);
    for (int i = 0; i < *count; i++) {
        InviteLink *link = &links[i];
        *link = link_of(&rows[i]);
        text_copy(link->server_url, sizeof link->server_url, url);
        secret_hash(hash, secret_derive(link->code, key, rows[i].invite.seed));
        if (strcmp(hash, rows[i].hash) != 0)
            link->code[0] = '\0';
    }
    free(rows);
    return links;
}

bool club_revoke_invite(Club *club, Role asking, uint32_t id, InviteLink *link, Error *err)
{
    InviteRow row;
    if (!store_get_invite(club->store, id, &row, err))
        return false;
    if (!row.invite.uses || (row.invite.role != ROLE_RIDER && asking < ROLE_ADMIN))
        return error_set(err, ERR_NOT_FOUND, "there is no invite %u that still works", id);
    *link = link_of(&row);
    return store_remove_invite(club->store, id, err);
}
