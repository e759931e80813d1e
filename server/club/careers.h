/* A member as a racer. */
#pragma once

#include "server/club/club.h"
#include "server/records/career.h"

typedef struct {
    AccountId account;
    char name[NAME_SIZE];
    Rating rating;
    Tally tally;
    PastRide *rides; /* the latest, newest first; release with free() */
    int ride_count;
} Career;

/* With `racers_only`, a member who has never raced is answered as a stranger's name is. */
bool club_get_career(Club *club, const char *name, bool racers_only, Career *career, Error *err);
