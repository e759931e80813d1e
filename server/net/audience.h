/* The connections of one thread that follow each race, and its newest frame. */
#pragma once

#include "server/net/connection.h"

typedef struct Audience {
    struct Audience *next;
    RaceId race;
    bool is_visitors; /* they have an audience of their own, as they are shown less */
    Broadcast *broadcast;
    Connection *first;
} Audience;

typedef struct {
    /* With +1 when a race gains its first follower here, and -1 when it loses its last. */
    void (*on_change)(void *context, RaceId race, int change);
    void *context;
    Audience *first;
} Audiences;

/* Moves a connection to the audience of `race`, or of none when that is 0. */
void audiences_seat(Audiences *audiences, Connection *connection, RaceId race);
/* Takes the hold on a RaceFrame, and marks a snapshot as due for everyone who follows its race. */
void audiences_show(Audiences *audiences, SharedBytes *frame);
