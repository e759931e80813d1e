/* Invites, as stored: by the hash of their code. */
#pragma once

#include "server/records/account.h"
#include "server/store/store.h"

enum { INVITE_HASH_SIZE = 65 };

typedef struct {
    Invite invite; /* with no uses when it is unknown, expired or used up */
    char hash[INVITE_HASH_SIZE];
    char name[NAME_SIZE]; /* these two of its account */
    bool has_password;
} InviteRow;

/* Sets invite->id. One for an existing account, or for an admin, cancels earlier ones of its kind.
 */
bool store_add_invite(Store *store, const char *hash, Invite *invite, Error *err);
bool store_find_invite(Store *store, const char *hash, InviteRow *row, Error *err);
bool store_get_invite(Store *store, uint32_t id, InviteRow *row, Error *err);
/* Those that still work, but for the first admin's: the club's, and then personal ones by name.
 * Release it with free(). */
InviteRow *store_list_invites(Store *store, bool with_personal, int *count, Error *err);
bool store_use_invite(Store *store, uint32_t id, Error *err);
bool store_remove_invite(Store *store, uint32_t id, Error *err);
