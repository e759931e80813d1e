/* A series, and its rounds. */
#pragma once

#include "server/records/event.h"

enum { SCORING_PLACES_MAX = 100, PRIME_PLACES = 10, POINTS_MAX = 10000, ROUNDS_MAX = 104 };

typedef struct {
    int64_t id;
    char name[EVENT_NAME_SIZE];
    int best;                       /* how many of a rider's rounds count; 0 is all */
    int points[SCORING_PLACES_MAX]; /* from first place; 0 beyond the table */
    int prime_points[PRIME_PLACES];
} Series;

typedef struct {
    EventId event;
    uint32_t revision; /* goes up whenever its results, as they count, change */
    EventState state;
    int64_t start_ms;
    char name[EVENT_NAME_SIZE];
} Round;
