#include "server/club/live_view.h"

#include "server/club/parts.h"

LiveView club_view_race(Club *club, RaceId id)
{
    return live_race_view(club->races ? races_find(club->races, id) : NULL);
}

LiveView club_view_event(Club *club, EventId id)
{
    return live_race_view(club->races ? races_find_event(club->races, id) : NULL);
}

RiderNumber live_view_find(const LiveView *live, AccountId account)
{
    for (int i = 0; i < live->seat_count; i++)
        if (live->seats[i].account == account)
            return i + 1;
    return 0;
}

bool live_view_is_racing(const LiveView *live, RiderNumber rider)
{
    return live->event->state != EVENT_SCHEDULED && !live->seats[rider - 1].has_outcome;
}
