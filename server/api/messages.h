/* Between the club's records and wire messages. This is where privacy is decided. */
#pragma once

#include "server/api/call.h"

/* Keeps the seed of a race to come from riders, who could otherwise rehearse its bots. */
Wire__Event *message_event(Arena *arena, const Caller *reader, const Event *event);
/* A person's watts are for that person and for organisers. */
Wire__Result *message_result(Arena *arena, const Caller *reader, const ResultRow *row);
Wire__Results *message_results(Arena *arena, const Caller *reader, const Event *event,
                               const ResultRow *rows, int count);
Wire__Rider *message_rider(Arena *arena, const Seat *seat, RiderNumber rider);
/* The whole race so far, for a reader who is in it or watches it. */
Wire__Entry *message_entry(Arena *arena, const Caller *reader, const LiveRace *live,
                           const Event *event);

/* The course that was sent along, or else the one that the setup names. */
Course *course_from_request(Store *store, const Wire__Setup *setup, const Wire__Course *sent,
                            CourseId *id, Error *err);
