/* A finished race, fetched page by page, with every rider at any moment of it. */
#pragma once

#include "client/link/field.h"
#include "client/link/link.h"

enum { REPLAY_MAX_BYTES = 256 << 20 };

typedef struct Replay Replay;

typedef struct {
    Error error; /* why no more will come, if that is a fault */
    bool is_whole;
    double loaded_s;
    const Course *course; /* NULL until the first page; the rest is set from then on */
    ListedEvent event;
    const Result *results; /* in order */
    int result_count;
} ReplayProgress;

/* `link` is borrowed. */
Replay *replay_fetch(Link *link, uint32_t event_id);
void replay_destroy(Replay *replay);
/* Call often: it also asks for the next page. */
ReplayProgress replay_update(Replay *replay, int64_t now_ms);
/* By rising number, without those who are out. They last until the next call. */
const FieldRider *replay_riders(Replay *replay, double time_s, int *count);
/* Where everybody had been by then. It lasts until the next call. */
const Passings *replay_passings(Replay *replay, double time_s);
