/* What has just happened in a race, one thing at a time: attacks, catches, a wheel that is going,
 * the last kilometre, and the rider's place at a prime or a time trial's split. It reads no clock.
 * All zero has seen nothing. */
#pragma once

#include "client/hud/readout.h"

typedef enum { NEWS_PLAIN, NEWS_GOOD, NEWS_URGENT } NewsTone;

typedef struct {
    char text[WORDS_SIZE]; /* empty while there is none */
    NewsTone tone;
    int count; /* of all so far */

    double told_s, attack_told_s, wheel_told_s; /* race time */
    double wheel_held_s;                        /* when it was last not going */
    RiderNumber ahead, behind;                  /* of the nearest groups that were well clear */
    int line;
    bool was_far_out;
} Announcer;

/* After each readout_update. */
void announcer_update(Announcer *announcer, const Readout *readout, const RideView *view);
