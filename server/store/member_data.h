/* Everything that the database holds about one member. */
#pragma once

#include "common/base/bytes.h"
#include "server/store/account_rows.h"

#define FORMER_MEMBER "Former member"

/* Appends it to `json` as one object, with a terminator. Secrets are left out. */
bool store_export_member(Store *store, AccountId id, Buffer *json, Error *err);
/* Results stay under FORMER_MEMBER, so that the others keep their places and can be verified. */
bool store_erase_member(Store *store, AccountId id, Error *err);
