/* What a member's races add up to. */
#pragma once

#include "server/records/event.h"

/* Ratings are public, so they must not give a declared weight away. Power counts in these steps: a
 * tenth of a W/kg, which is what everybody sees on the road. Each category begins at a whole one.
 */
enum { RATING_STEP_POINTS = 25 };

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
    char event_name[EVENT_NAME_SIZE], series_name[EVENT_NAME_SIZE];
    int64_t start_ms;
    ResultStatus status; /* with rulings applied */
    int position, place, category, rating, rating_change;
} PastRide;
