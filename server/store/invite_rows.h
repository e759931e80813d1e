/* The codes behind links, as stored. They arrive hashed. */
#pragma once

#include "server/store/account_rows.h"

/* One for an account, or for an admin, ends those of its kind that came before. */
bool store_add_invite(Store *store, const char *hash, const Invite *invite, Error *err);
/* Leaves invite->uses 0 when it is unknown, expired or used up. */
bool store_find_invite(Store *store, const char *hash, Invite *invite, Error *err);
bool store_use_invite(Store *store, const char *hash, Error *err);
