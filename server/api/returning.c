/* A connection that has stayed open on a node while it could not reach this server. Nothing that it
 * had is taken on trust. Whoever cannot simply go on is hung up on, and so reconnects as after any
 * lost link. */
#include "server/api/race_news.h"

static bool has_twin(Caller *caller, const char *reason)
{
    AccountId account = caller->session.account.id;
    bool found = false;
    for (Caller *other = caller_first_of(caller->api, account), *next; other; other = next) {
        next = caller_next_of(other, account);
        if (other != caller && caller_rides(other, caller->race, account)) {
            caller_hang_up(other, ERR_BUSY, reason);
            found = true;
        }
    }
    return found;
}

void api_restore(Caller *caller, const CallerState *state)
{
    const char *const reason = "the server was away; connect again";
    Club *club = caller->api->options.club;
    Error err;
    caller->greeted = true;
    caller->is_spectator = state->is_spectator;
    if (state->logged_in && !club_resume(club, state->token, &caller->session, &err)) {
        caller_hang_up(caller, err.code, err.message);
        return;
    }
    LiveView live = club_view_race(club, state->race);
    caller->race = live.id;
    caller->rider = state->rider;
    caller->watching = state->watching;
    caller->seats_told = state->seats_told;
    caller->outcomes_told = state->outcomes_told;
    bool goes_on = live.id && live.event->state != EVENT_FINISHED &&
                   state->rider <= live.seat_count && state->seats_told <= live.seat_count;
    /* Of two that ride one seat, nothing says which is the newer. The live one will be back. */
    if (goes_on && !state->watching)
        goes_on = state->logged_in &&
                  live_view_find(&live, caller->session.account.id) == state->rider &&
                  !has_twin(caller, reason);
    if (state->race && !goes_on) {
        caller_hang_up(caller, ERR_BUSY, reason);
        return;
    }
    caller_deliver(caller, NULL, (Delivery){0});
    if (live.id)
        race_news_catch_up(caller, &live);
}
