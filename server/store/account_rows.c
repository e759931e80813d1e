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
    account->given.mass_kg = query_real(query);
    account->given.height_cm = query_real(query);
    account->given.ftp_w = query_real(query);
    account->body = body_with_fallback(account->given, BODY_DEFAULT);
    query_text(query, account->password_hash, sizeof account->password_hash);
    account->banned = query_int(query);
    account->look = look_unpack((uint32_t)query_int(query));
}

bool store_add_account(Store *store, Account *account, const char *name_key, Error *err)
{
    const Body *body = &account->given;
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
    bool ok =
        query_run(store,
                  "INSERT INTO body_edits SELECT id, ?1, mass_kg, height_cm, ?2, ?3"
                  " FROM accounts WHERE id = ?4"
                  " AND (mass_kg NOT IN (0, ?2) OR height_cm NOT IN (0, ?3))",
                  SQL_VALUES(SQL_INT(clock_unix_ms()), SQL_REAL(body->mass_kg),
                             SQL_REAL(body->height_cm), SQL_INT(id)),
                  err) &&
        query_run(store, "UPDATE accounts SET mass_kg = ?, height_cm = ?, ftp_w = ? WHERE id = ?",
                  SQL_VALUES(SQL_REAL(body->mass_kg), SQL_REAL(body->height_cm),
                             SQL_REAL(body->ftp_w), SQL_INT(id)),
                  err);
    return ok && query_run(store,
                           "DELETE FROM body_edits WHERE rowid IN (SELECT rowid FROM body_edits"
                           " WHERE account = ? ORDER BY time_ms DESC LIMIT -1 OFFSET ?)",
                           SQL_VALUES(SQL_INT(id), SQL_INT(BODY_EDITS_KEPT)), err);
}

bool store_rename_account(Store *store, const Account *account, const char *name_key, Error *err)
{
    return store_keep_former_name(store, NAMED_ACCOUNTS, account->id, name_key, err) &&
           query_run(store, "UPDATE accounts SET name = ?, name_key = ? WHERE id = ?",
                     SQL_VALUES(SQL_TEXT(account->name), SQL_TEXT(name_key), SQL_INT(account->id)),
                     err) &&
           query_run(store, "UPDATE results SET name = ? WHERE account = ?",
                     SQL_VALUES(SQL_TEXT(account->name), SQL_INT(account->id)), err) &&
           store_revise_members_events(store, account->id, err);
}

bool store_revise_members_events(Store *store, AccountId id, Error *err)
{
    return query_run(store,
                     "UPDATE events SET revision = revision + 1"
                     " WHERE id IN (SELECT event FROM results WHERE account = ?1"
                     " UNION SELECT event FROM marshals WHERE account = ?1)",
                     SQL_VALUES(SQL_INT(id)), err);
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

bool store_set_role(Store *store, AccountId id, Role role, Error *err)
{
    return query_run(store, "UPDATE accounts SET role = ? WHERE id = ?",
                     SQL_VALUES(SQL_INT(role), SQL_INT(id)), err);
}

bool store_set_ban(Store *store, AccountId id, bool banned, Error *err)
{
    if (!query_run(store, "UPDATE accounts SET banned = ?1 WHERE id = ?2 AND banned != ?1",
                   SQL_VALUES(SQL_INT(banned), SQL_INT(id)), err))
        return false;
    if (!banned)
        return sqlite3_changes(store->database) == 0 || remove_tokens(store, id, err);
    return query_run(store,
                     "DELETE FROM entries WHERE account = ?"
                     " AND event IN (SELECT id FROM events WHERE state = ?)",
                     SQL_VALUES(SQL_INT(id), SQL_INT(EVENT_SCHEDULED)), err);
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
    int64_t admin;
    bool ok = query_number(store, "SELECT id FROM accounts WHERE role = ? LIMIT 1",
                           SQL_VALUES(SQL_INT(ROLE_ADMIN)), &admin, err);
    *has_admin = admin != 0;
    return ok;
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

static void read_seated_login(Query *query, void *row)
{
    SeatedLogin *login = row;
    read_account(query, &login->account);
    query_text(query, login->token_hash, sizeof login->token_hash);
}

SeatedLogin *store_list_seated_logins(Store *store, uint32_t event, int *count, Error *err)
{
    Query query = query_start(store,
                              "SELECT " ACCOUNT_COLUMNS ", hash FROM tokens"
                              " JOIN accounts ON id = account WHERE NOT banned AND +expires_ms > ?"
                              " AND account IN (SELECT account FROM seats WHERE event = ?)",
                              SQL_VALUES(SQL_INT(clock_unix_ms()), SQL_INT(event)));
    return query_all_rows(&query, read_seated_login, sizeof(SeatedLogin), count, err);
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
