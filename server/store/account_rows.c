#include "server/store/account_rows.h"

#include "common/base/clock.h"
#include "common/event/listing.h"
#include "server/store/name_rows.h"
#include "server/store/query.h"

#define ACCOUNT_COLUMNS "id, name, role, mass_kg, height_cm, ftp_w, password_hash, banned, look"

static void read_account(Query *query, void *row)
{
    Account *account = row;
    account->id = query_int(query);
    query_text(query, account->name, sizeof account->name);
    account->role = (Role)query_int(query);
    account->body.mass_kg = query_real(query);
    account->body.height_cm = query_real(query);
    account->body.ftp_w = query_real(query);
    query_text(query, account->password_hash, sizeof account->password_hash);
    account->banned = query_int(query);
    account->look = look_unpack((uint32_t)query_int(query));
}

bool store_add_account(Store *store, Account *account, const char *name_key, Error *err)
{
    const Body *body = &account->body;
    bool ok = query_run(store,
                        "INSERT INTO accounts (name, name_key, role, password_hash, mass_kg,"
                        " height_cm, ftp_w, created_ms) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                        SQL_VALUES(SQL_TEXT(account->name), SQL_TEXT(name_key),
                                   SQL_INT(account->role), SQL_TEXT(account->password_hash),
                                   SQL_REAL(body->mass_kg), SQL_REAL(body->height_cm),
                                   SQL_REAL(body->ftp_w), SQL_INT(clock_unix_ms())),
                        err);
    account->id = ok ? sqlite3_last_insert_rowid(store->database) : 0;
    return ok;
}

bool store_find_account(Store *store, const NameKey *key, Account *account, Error *err)
{
    Query query = query_start(store, "SELECT " ACCOUNT_COLUMNS " FROM accounts" WHERE_NAME_KEY,
                              SQL_VALUES(SQL_TEXT(key->exact), SQL_TEXT(key->folded)));
    return query_one_row(&query, read_account, account, sizeof *account, err);
}

bool store_get_account(Store *store, AccountId id, Account *account, Error *err)
{
    Query query = query_start(store, "SELECT " ACCOUNT_COLUMNS " FROM accounts WHERE id = ?",
                              SQL_VALUES(SQL_INT(id)));
    return query_one_row(&query, read_account, account, sizeof *account, err);
}

Account *store_list_accounts(Store *store, int *count, Error *err)
{
    Query query = query_start(
        store, "SELECT " ACCOUNT_COLUMNS " FROM accounts ORDER BY ltrim(name_key, char(1))", NULL);
    return query_all_rows(&query, read_account, sizeof(Account), count, err);
}

bool store_set_body(Store *store, AccountId id, const Body *body, Error *err)
{
    if (!store_begin(store, err))
        return false;
    bool ok =
        query_run(store,
                  "INSERT INTO body_edits SELECT id, ?1, mass_kg, height_cm, ?2, ?3"
                  " FROM accounts WHERE id = ?4 AND (mass_kg != ?2 OR height_cm != ?3)",
                  SQL_VALUES(SQL_INT(clock_unix_ms()), SQL_REAL(body->mass_kg),
                             SQL_REAL(body->height_cm), SQL_INT(id)),
                  err) &&
        query_run(store, "UPDATE accounts SET mass_kg = ?, height_cm = ?, ftp_w = ? WHERE id = ?",
                  SQL_VALUES(SQL_REAL(body->mass_kg), SQL_REAL(body->height_cm),
                             SQL_REAL(body->ftp_w), SQL_INT(id)),
                  err);
    ok = ok && query_run(store,
                         "DELETE FROM body_edits WHERE rowid IN (SELECT rowid FROM body_edits"
                         " WHERE account = ? ORDER BY time_ms DESC LIMIT -1 OFFSET ?)",
                         SQL_VALUES(SQL_INT(id), SQL_INT(BODY_EDITS_KEPT)), err);
    return store_end(store, ok, err);
}

bool store_set_look(Store *store, AccountId id, Look look, Error *err)
{
    return query_run(store, "UPDATE accounts SET look = ? WHERE id = ?",
                     SQL_VALUES(SQL_INT(look_pack(look)), SQL_INT(id)), err);
}

static bool remove_tokens(Store *store, AccountId id, Error *err)
{
    return query_run(store, "DELETE FROM tokens WHERE account = ?", SQL_VALUES(SQL_INT(id)), err);
}

bool store_set_role_and_ban(Store *store, const Account *account, Error *err)
{
    if (!query_run(
            store, "UPDATE accounts SET role = ?, banned = ? WHERE id = ?",
            SQL_VALUES(SQL_INT(account->role), SQL_INT(account->banned), SQL_INT(account->id)),
            err))
        return false;
    return !account->banned ||
           (remove_tokens(store, account->id, err) &&
            query_run(store,
                      "DELETE FROM entries WHERE account = ?"
                      " AND event IN (SELECT id FROM events WHERE state = ?)",
                      SQL_VALUES(SQL_INT(account->id), SQL_INT(EVENT_SCHEDULED)), err));
}

bool store_set_password(Store *store, const Account *account, Error *err)
{
    return query_run(store, "UPDATE accounts SET password_hash = ? WHERE id = ?",
                     SQL_VALUES(SQL_TEXT(account->password_hash), SQL_INT(account->id)), err) &&
           query_run(store, "DELETE FROM invites WHERE account = ?",
                     SQL_VALUES(SQL_INT(account->id)), err) &&
           remove_tokens(store, account->id, err);
}

bool store_has_admin(Store *store, bool *has_admin, Error *err)
{
    Query query = query_start(store, "SELECT 1 FROM accounts WHERE role = ? LIMIT 1",
                              SQL_VALUES(SQL_INT(ROLE_ADMIN)));
    *has_admin = query_next_row(&query);
    return query_finish(&query, err);
}

bool store_put_token(Store *store, const char *hash, AccountId id, int64_t expires_ms, Error *err)
{
    return query_run(store, "DELETE FROM tokens WHERE expires_ms <= ?",
                     SQL_VALUES(SQL_INT(clock_unix_ms())), err) &&
           query_run(store, "REPLACE INTO tokens VALUES (?, ?, ?)",
                     SQL_VALUES(SQL_TEXT(hash), SQL_INT(id), SQL_INT(expires_ms)), err);
}

bool store_find_token(Store *store, const char *hash, Account *account, int64_t *expires_ms,
                      Error *err)
{
    Query query = query_start(store,
                              "SELECT " ACCOUNT_COLUMNS ", expires_ms FROM tokens"
                              " JOIN accounts ON id = account WHERE hash = ? AND expires_ms > ?",
                              SQL_VALUES(SQL_TEXT(hash), SQL_INT(clock_unix_ms())));
    *account = (Account){0};
    if (query_next_row(&query)) {
        read_account(&query, account);
        *expires_ms = query_int(&query);
    }
    return query_finish(&query, err);
}

bool store_remove_token(Store *store, const char *hash, Error *err)
{
    return query_run(store, "DELETE FROM tokens WHERE hash = ?", SQL_VALUES(SQL_TEXT(hash)), err);
}

bool store_add_login(Store *store, AccountId id, const char *address, const char *outcome,
                     Error *err)
{
    return query_run(store,
                     "INSERT INTO logins (account, time_ms, address, outcome) VALUES (?, ?, ?, ?)",
                     SQL_VALUES(SQL_INT(id), SQL_INT(clock_unix_ms()), SQL_TEXT(address),
                                SQL_TEXT(outcome)),
                     err) &&
           query_run(store,
                     "DELETE FROM logins WHERE id IN (SELECT id FROM logins"
                     " WHERE account = ? AND outcome = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
                     SQL_VALUES(SQL_INT(id), SQL_TEXT(outcome), SQL_INT(LOGINS_KEPT)), err);
}

static void read_login(Query *query, void *row)
{
    Login *login = row;
    login->time_ms = query_int(query);
    query_text(query, login->address, sizeof login->address);
    query_text(query, login->outcome, sizeof login->outcome);
}

Login *store_list_logins(Store *store, AccountId id, int *count, Error *err)
{
    Query query = query_start(
        store, "SELECT time_ms, address, outcome FROM logins WHERE account = ? ORDER BY id DESC",
        SQL_VALUES(SQL_INT(id)));
    return query_all_rows(&query, read_login, sizeof(Login), count, err);
}

/* ---- Invites ---- */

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
