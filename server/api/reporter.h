/* Where reports are made: a thread with its own connection to the club, so that what grows with the
 * club's history never holds up a starting gun. All zero has neither, and its reports are made on
 * the loop. */
#pragma once

#include "common/base/bytes.h"
#include "server/club/standings.h"
#include "server/club/worker.h"

enum { STANDINGS_KEPT = 8 };

typedef struct {
    Season season;
    bool leaders_only;
    Buffer reply;
} KeptStandings;

typedef struct {
    Worker *worker;
    Club *club;
    KeptStandings standings[STANDINGS_KEPT];
    int oldest_standings;
} Reporter;

bool reporter_start(Reporter *reporter, uv_loop_t *loop, const Club *club, Error *err);
void reporter_stop(Reporter *reporter);
