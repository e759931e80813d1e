/* Accounts, their login tokens and their history, as stored. Secrets arrive hashed. A
 * look-up that finds nothing succeeds, and leaves the id 0. Lists are released with free(). */
#pragma once

#include "server/records/account.h"
#include "server/records/name_key.h"
#include "server/store/store.h"

enum { LOGINS_KEPT = 200, BODY_EDITS_KEPT = 1000 };

/* Sets account->id. */
bool store_add_account(Store *store, Account *account, const char *name_key, Error *err);
bool store_find_account(Store *store, const NameKey *key, Account *account, Error *err);
bool store_get_account(Store *store, AccountId id, Account *account, Error *err);
Account *store_list_accounts(Store *store, int *count, Error *err); /* by name */
/* Keeps a record of each change to a weight or height that had been given. Call this and the next
 * inside a transaction. */
bool store_set_body(Store *store, AccountId id, const Body *body, Error *err);
/* Its results take the new name too. */
bool store_rename_account(Store *store, const Account *account, const char *name_key, Error *err);
/* Says that the results of every event that it rode or marshalled have changed. */
bool store_revise_members_events(Store *store, AccountId id, Error *err);
bool store_set_look(Store *store, AccountId id, Look look, Error *err);
bool store_set_role(Store *store, AccountId id, Role role, Error *err);
/* A ban removes its entries to events still to come. Its tokens stay until the ban is lifted, so
 * that whoever has one can be told why it no longer works. */
bool store_set_ban(Store *store, AccountId id, bool banned, Error *err);
/* Also removes its tokens, and any link that could set another. */
bool store_set_password(Store *store, const Account *account, Error *err);
bool store_has_admin(Store *store, bool *has_admin, Error *err);

/* Adds a token or renews it, and clears out the expired ones. */
bool store_put_token(Store *store, const char *hash, AccountId id, int64_t expires_ms, Error *err);
bool store_find_token(Store *store, const char *hash, Account *account, int64_t *expires_ms,
                      Error *err);
SeatedLogin *store_list_seated_logins(Store *store, uint32_t event, int *count, Error *err);
bool store_remove_token(Store *store, const char *hash, Error *err);

/* Keeps an account's newest LOGINS_KEPT of each outcome, so that guesses cannot push out the
 * record of a real login. */
bool store_add_login(Store *store, AccountId id, const char *address, const char *outcome,
                     Error *err);
Login *store_list_logins(Store *store, AccountId id, int *count, Error *err); /* newest first */
