/* Verdicts on past races, and the erasures that are still to be done. */
#pragma once

#include "server/records/account.h"
#include "server/records/verdict.h"
#include "server/store/event_rows.h"

typedef struct {
    int64_t id;        /* 0 is none */
    EventId event;     /* whose log it is; 0 for earlier copies of the database's pages */
    AccountId account; /* unless 0, their rides' files go too */
} Erasure;

bool store_put_verdict(Store *store, EventId id, const Verdict *verdict, Error *err);
/* Leaves it zero when there is none. */
bool store_get_verdict(Store *store, EventId id, Verdict *verdict, Error *err);
/* The newest finished event with no verdict whose id is below `before`; or 0. */
bool store_find_unproved_event(Store *store, EventId before, EventId *id, Error *err);

/* The first after the id `after` that can be done now: a log only once its event is over. */
bool store_find_erasure(Store *store, int64_t after, Erasure *erasure, Error *err);
bool store_remove_erasure(Store *store, const Erasure *erasure, Error *err);
/* Empties the write-ahead log, and removes the copies that upgrades have kept. */
bool store_drop_old_pages(Store *store, Error *err);
