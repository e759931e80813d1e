#include "server/store/invite_rows.h"

#include "common/base/clock.h"
#include "server/store/query.h"

/* ?1 is now, and ?2 is ROLE_ADMIN. The link for the first admin dies as soon as there is one,
 * however they came. */
#define SELECT_WORKING                                                                             \
    "SELECT invites.id, invites.role, account, uses_left, expires_ms, seed, hash, name,"           \
    " password_hash != '' FROM invites LEFT JOIN accounts ON accounts.id = account"                \
    " WHERE uses_left > 0 AND expires_ms > ?1"                                                     \
    " AND NOT (invites.role = ?2 AND EXISTS (SELECT 1 FROM accounts WHERE role = ?2)) "
#define WORKING_VALUES(last) SQL_VALUES(SQL_INT(clock_unix_ms()), SQL_INT(ROLE_ADMIN), last)

bool store_add_invite(Store *store, const char *hash, Invite *invite, Error *err)
{
    bool is_admins = invite->role == ROLE_ADMIN;
    bool ok = query_run(store,
                        is_admins ? "DELETE FROM invites WHERE role = ?"
                                  : "DELETE FROM invites WHERE account = ?",
                        SQL_VALUES(SQL_INT(is_admins ? ROLE_ADMIN : invite->account)), err) &&
              query_run(store, "INSERT INTO invites VALUES (NULL, ?, ?, ?, ?, nullif(?, 0), ?)",
                        SQL_VALUES(SQL_TEXT(hash), SQL_INT(invite->uses),
                                   SQL_INT(invite->expires_ms), SQL_INT(invite->role),
                                   SQL_INT(invite->account), SQL_TEXT(invite->seed)),
                        err);
    invite->id = ok ? (uint32_t)sqlite3_last_insert_rowid(store->database) : 0;
    return ok;
}

static void read_invite(Query *query, void *out)
{
    InviteRow *row = out;
    Invite *invite = &row->invite;
    invite->id = (uint32_t)query_int(query);
    invite->role = (Role)query_int(query);
    invite->account = query_int(query);
    invite->uses = (int)query_int(query);
    invite->expires_ms = query_int(query);
    query_text(query, invite->seed, sizeof invite->seed);
    query_text(query, row->hash, sizeof row->hash);
    query_text(query, row->name, sizeof row->name);
    row->has_password = query_int(query);
}

bool store_find_invite(Store *store, const char *hash, InviteRow *row, Error *err)
{
    Query query =
        query_start(store, SELECT_WORKING "AND hash = ?3", WORKING_VALUES(SQL_TEXT(hash)));
    return query_one_row(&query, read_invite, row, sizeof *row, err);
}

bool store_get_invite(Store *store, uint32_t id, InviteRow *row, Error *err)
{
    Query query =
        query_start(store, SELECT_WORKING "AND invites.id = ?3", WORKING_VALUES(SQL_INT(id)));
    return query_one_row(&query, read_invite, row, sizeof *row, err);
}

InviteRow *store_list_invites(Store *store, bool with_personal, int *count, Error *err)
{
    Query query = query_start(store,
                              SELECT_WORKING "AND invites.role != ?2 AND (?3 OR account IS NULL)"
                                             " ORDER BY name_key, invites.id DESC",
                              WORKING_VALUES(SQL_INT(with_personal)));
    return query_all_rows(&query, read_invite, sizeof(InviteRow), count, err);
}

bool store_use_invite(Store *store, uint32_t id, Error *err)
{
    return query_run(store, "UPDATE invites SET uses_left = uses_left - 1 WHERE id = ?",
                     SQL_VALUES(SQL_INT(id)), err);
}

bool store_remove_invite(Store *store, uint32_t id, Error *err)
{
    return query_run(store, "DELETE FROM invites WHERE id = ?", SQL_VALUES(SQL_INT(id)), err);
}
