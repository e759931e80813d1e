/* Rows that are worked out from others, and so must follow when the way of doing that changes. */
#pragma once

#include "server/store/store.h"

/* The keys of names, and members' places. It costs nothing when they are up to date. */
bool upgrade_derived_rows(Store *store, Error *err);
