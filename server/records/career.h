/* What a member's races add up to. */
#pragma once

#include "server/records/event.h"

typedef struct {
    int points; /* what counts: the floor, where that is higher */
    int floor;
    int category;
} Rating;

typedef struct {
    int starts;
    int wins, podiums; /* among people */
} Tally;

typedef struct {
    EventId event;
    char event_name[EVENT_NAME_SIZE];
    int64_t start_ms;
    ResultStatus status; /* with rulings applied */
    int position, place, category, rating, rating_change;
} PastRide;
