/* Between the club's records and wire messages. This is where privacy is decided. */
#pragma once

#include "server/api/call.h"
#include "server/club/results.h"

/* Weight, watts and the reasons for rulings are for their rider and for organisers. */
bool asker_may_see_private(const Asker *asker, AccountId owner);

/* If no role is given, it is ROLE_RIDER. */
bool message_read_role(Wire__Role sent, Role *role, Error *err);

Wire__Welcome *message_welcome(Arena *arena, const ApiOptions *options);
Wire__Session *message_session(Arena *arena, const Session *session);
/* Keeps the seed of a race to come from riders, who could otherwise rehearse its bots. */
Wire__Event *message_event(Arena *arena, const Asker *asker, const Event *event);
Wire__Wording *message_wording(Arena *arena, ResultWords words);
Wire__Result *message_result(Arena *arena, const Asker *asker, const ResultRow *row);
Wire__Result **message_rows(Arena *arena, const Asker *asker, const EventResults *results);
Wire__TeamResult **message_teams(Arena *arena, const EventResults *results);
Wire__Results *message_results(Arena *arena, const Asker *asker, const EventResults *results);
Wire__Course *message_course(Arena *arena, const Asker *asker, const Course *course);
Wire__Rider *message_rider(Arena *arena, const Seat *seat, RiderNumber rider);
/* The seats from index `first` on. */
Wire__Rider **message_riders(Arena *arena, const LiveView *live, int first);
/* With no course, riders or outcomes. */
Wire__Entry *message_own_entry(Arena *arena, const Caller *caller, const LiveView *live,
                               const Event *event);
/* The whole race so far, for a caller who is in it or watches it. */
Wire__Entry *message_entry(Arena *arena, const Caller *caller, const LiveView *live,
                           const Event *event);
