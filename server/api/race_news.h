/* What the server tells the riders of a race without being asked, and who is there to hear it. */
#pragma once

#include "server/api/call.h"

/* From the race itself, as for training, which is not stored. */
void race_news_send_results(Caller *caller, const LiveView *live);
/* The riders and outcomes that it has not been told of. */
void race_news_catch_up(Caller *caller, const LiveView *live);
/* Speaker 0 is the organiser. */
void race_news_say(Api *api, RaceId race, RiderNumber speaker, const char *text);
/* To the speaker's team alone. */
void race_news_say_to_team(Api *api, const LiveView *live, RiderNumber speaker, const char *text);
/* Sends the event as it now is, to every WebSocket of an entrant. */
void race_news_tell_entrants(Api *api, const Event *event);
bool caller_rides(const Caller *caller, RaceId race, AccountId account);
/* `live` may be no race. */
Wire__Presence race_news_presence(const Api *api, const LiveView *live, AccountId account);
