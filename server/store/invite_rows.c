#include "server/store/invite_rows.h"

#include "common/base/clock.h"
#include "server/store/query.h"

bool store_add_invite(Store *store, const char *hash, const Invite *invite, Error *err)
{
    bool is_admins = invite->role == ROLE_ADMIN;
    return query_run(store,
                     is_admins ? "DELETE FROM invites WHERE role = ?"
                               : "DELETE FROM invites WHERE account = ?",
                     SQL_VALUES(SQL_INT(is_admins ? ROLE_ADMIN : invite->account)), err) &&
           query_run(store, "INSERT INTO invites VALUES (?, ?, ?, ?, nullif(?, 0))",
                     SQL_VALUES(SQL_TEXT(hash), SQL_INT(invite->uses), SQL_INT(invite->expires_ms),
                                SQL_INT(invite->role), SQL_INT(invite->account)),
                     err);
}

static void read_invite(Query *query, void *row)
{
    Invite *invite = row;
    invite->role = (Role)query_int(query);
    invite->account = query_int(query);
    invite->uses = (int)query_int(query);
    invite->expires_ms = query_int(query);
}

bool store_find_invite(Store *store, const char *hash, Invite *invite, Error *err)
{
    /* The link for the first admin dies as soon as there is one, however they came. */
    Query query = query_start(
        store,
        "SELECT role, account, uses_left, expires_ms FROM invites WHERE hash = ?1 AND"
        " expires_ms > ?2 AND NOT (role = ?3 AND EXISTS (SELECT 1 FROM accounts WHERE role = ?3))",
        SQL_VALUES(SQL_TEXT(hash), SQL_INT(clock_unix_ms()), SQL_INT(ROLE_ADMIN)));
    return query_one_row(&query, read_invite, invite, sizeof *invite, err);
}

bool store_use_invite(Store *store, const char *hash, Error *err)
{
    return query_run(store, "UPDATE invites SET uses_left = uses_left - 1 WHERE hash = ?",
                     SQL_VALUES(SQL_TEXT(hash)), err);
}
