/* Everything that the database holds about one member. */
#pragma once

#include "common/base/bytes.h"
#include "server/store/account_rows.h"

/* Appends it to `json` as one object, with a terminator. Secrets and results are left out. */
bool store_export_member(Store *store, AccountId id, Buffer *json, Error *err);
/* Results stay under FORMER_MEMBER with no watts, so that the others keep their places. What is in
 * other files is listed as erasures to be done. Call it inside a transaction. */
bool store_erase_member(Store *store, AccountId id, Error *err);
