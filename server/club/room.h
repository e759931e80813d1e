/* How many pens, races and training rides a server holds at once. Each has its own copy of its
 * road, so without these limits they could use up its memory. What riders open for themselves
 * leaves the club's own races room. */
#pragma once

#include "server/club/live_race.h"

enum { QUICK_RACES_A_CLUB_MAX = 20 };

/* Beside the list from `first`, of which `replaced`, unless NULL, is about to go. ERR_BUSY. */
bool room_check(const LiveRace *first, const LiveRace *replaced, const Event *event,
                const Course *course, Error *err);
