/* How much a club has of each thing. */
#pragma once

#include "server/store/store.h"

typedef struct {
    int64_t founded_ms; /* when its oldest account was made; 0 with none */
    int members;
    bool has_invite, has_course, has_series, has_event;
} Census;

bool store_take_census(Store *store, Census *census, Error *err);
