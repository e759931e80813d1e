/* The connections that follow each race, and its newest frame. */
#pragma once

#include "server/net/connection.h"

typedef struct Audience {
    struct Audience *next;
    RaceId race;
    bool is_visitors; /* they have an audience of their own, as they are shown less */
    Broadcast *broadcast;
    Connection *first;
} Audience;

/* Moves a connection to the audience of `race`, or of none when that is 0. */
void audiences_seat(Audience **audiences, Connection *connection, RaceId race);
/* Takes the frame, and marks a snapshot as due for everyone who follows its race. */
void audiences_show(Audience *audiences, RaceFrame *frame);
