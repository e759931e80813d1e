/* The inside of Races, shared by races.c, starter.c and training.c. */
#pragma once

#include "server/club/races.h"

struct Races {
    RacesOptions options;
    uv_timer_t timer;
    uv_async_t wake;
    RaceId last_id;
    int64_t clock_offset_ms, doubted_until_ms; /* wall less monotonic; and monotonic */
    LiveRace *first;
};

/* A pen whose gun is that far off. Takes `course`, also on failure. */
LiveRace *races_open(Races *races, const Event *event, Course *course, int64_t countdown_ms,
                     Error *err);
double races_scaled_countdown_ms(const Races *races, double real_ms);

/* Takes up the races and the starts that fell into the time when no server ran. */
void starter_catch_up(Races *races);
/* Returns the milliseconds until it should be called again. */
int64_t starter_do_what_is_due(Races *races);
