/* The connections of one thread that follow each race, and its newest frame. */
#pragma once

#include "server/net/connection.h"

typedef struct Audience {
    struct Audience *next;
    RaceId race;
    bool is_visitors; /* they have an audience of their own, as they are shown less */
    Broadcast *broadcast;
    Connection *first;
    bool has_news;
    int64_t shown_ms, inputs_due_ms; /* the second is 0 once they have been read */
} Audience;

typedef struct {
    /* With +1 when a race gains its first follower here, and -1 when it loses its last. */
    void (*on_change)(void *context, RaceId race, int change);
    void *context;
    Audience *first;
} Audiences;

/* Moves a connection to the audience of `race`, or of none when that is 0. */
void audiences_seat(Audiences *audiences, Connection *connection, RaceId race);
/* Takes the hold on a RaceFrame. */
void audiences_show(Audiences *audiences, SharedBytes *frame, int64_t now_ms);
/* Sends each audience the newest frame that it has been shown since the last call. */
void audiences_send(Audiences *audiences);
/* When to read the sockets, for inputs to be just in time for a race's next frame; or 0. */
int64_t audiences_inputs_due_ms(const Audiences *audiences);
void audiences_note_reading(Audiences *audiences, int64_t now_ms);
