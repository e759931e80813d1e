#include "server/club/invites.h"

#include "common/base/clock.h"
#include "common/base/text.h"
#include "server/club/parts.h"
#include "server/store/account_rows.h"

enum { ADMIN_LINK_DAYS = 7 };

bool club_set_server_url(Club *club, const char *url, Error *err)
{
    return store_set_setting(club->store, SETTING_SERVER_URL, url, err);
}

static bool make_link(Club *club, Invite invite, int days, InviteLink *link, Error *err)
{
    char hash[SECRET_SIZE];
    *link = (InviteLink){.expires_ms = clock_unix_ms() + days * MS_PER_DAY};
    invite.expires_ms = link->expires_ms;
    if (!store_get_setting(club->store, SETTING_SERVER_URL, link->server_url,
                           sizeof link->server_url, err))
        return false;
    if (!link->server_url[0])
        return error_set(err, ERR_CONFLICT,
                         "a link needs the server's address, so run `serve` on this folder first");
    return secret_create(link->code, INVITE_BYTES, err) &&
           store_add_invite(club->store, secret_hash(hash, link->code), &invite, err);
}

bool club_invite_riders(Club *club, uint32_t uses, uint32_t days, InviteLink *link, Error *err)
{
    if (uses < 1 || uses > INVITE_USES_MAX || days < 1 || days > INVITE_DAYS_MAX)
        return error_set(err, ERR_RANGE, "an invite has 1 to %d uses and lasts 1 to %d days",
                         INVITE_USES_MAX, INVITE_DAYS_MAX);
    return make_link(club, (Invite){ROLE_RIDER, .uses = (int)uses}, (int)days, link, err);
}

bool club_invite_member(Club *club, const Account *account, int days, InviteLink *link, Error *err)
{
    bool ok = make_link(club, (Invite){ROLE_NONE, account->id, 1}, days, link, err);
    text_copy(link->name, sizeof link->name, account->name);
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
