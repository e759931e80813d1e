#include "server/net/audience.h"

#include "common/base/memory.h"

#include <stdlib.h>
#include <string.h>

static Audience **find(Audience **link, RaceId race, bool is_visitors)
{
    while (*link && ((*link)->race != race || (*link)->is_visitors != is_visitors))
        link = &(*link)->next;
    return link;
}

static void leave(Audience **audiences, Connection *connection)
{
    Audience *audience = connection->audience;
    connection->audience = NULL;
    *connection->audience_link = connection->next_in_audience;
    if (connection->next_in_audience)
        connection->next_in_audience->audience_link = connection->audience_link;
    if (audience->first)
        return;
    *find(audiences, audience->race, audience->is_visitors) = audience->next;
    broadcast_destroy(audience->broadcast);
    free(audience);
}

static void join(Audience **audiences, Connection *connection, RaceId race)
{
    Audience **link = find(audiences, race, !connection->logged_in);
    if (!*link) {
        *link = memory_zeroed(1, sizeof **link);
        (*link)->race = race;
        (*link)->is_visitors = !connection->logged_in;
        (*link)->broadcast = broadcast_create();
    }
    Audience *audience = connection->audience = *link;
    connection->next_in_audience = audience->first;
    connection->audience_link = &audience->first;
    if (audience->first)
        audience->first->audience_link = &connection->next_in_audience;
    audience->first = connection;
}

void audiences_seat(Audience **audiences, Connection *connection, RaceId race)
{
    const Audience *now = connection->audience;
    if (now && (now->race != race || now->is_visitors == connection->logged_in))
        leave(audiences, connection);
    if (!connection->audience && race)
        join(audiences, connection, race);
}

static RaceFrame *copy_for_visitors(const RaceFrame *frame)
{
    size_t size = sizeof *frame + frame->rider_count * sizeof(RiderView);
    RaceFrame *copy = memcpy(memory_zeroed(1, size + frame->past_size), frame, size);
    if (frame->past_size)
        copy->past = memcpy(&copy->riders[copy->rider_count], frame->past, frame->past_size);
    for (RiderView *rider = copy->riders; rider < copy->riders + copy->rider_count; rider++) {
        rider->power_w = rider->power_wkg = 0;
        rider->cadence_rpm = (float)snapshot_visitors_cadence_rpm(rider->cadence_rpm);
    }
    return copy;
}

static void show(const Audience *audience, RaceFrame *frame)
{
    broadcast_show(audience->broadcast, frame);
    for (Connection *one = audience->first; one; one = one->next_in_audience) {
        one->snapshot_due = true;
        lws_callback_on_writable(one->socket);
    }
}

void audiences_show(Audience *audiences, RaceFrame *frame)
{
    const Audience *visitors = *find(&audiences, frame->race, true);
    const Audience *members = *find(&audiences, frame->race, false);
    if (visitors)
        show(visitors, copy_for_visitors(frame));
    if (members)
        show(members, frame);
    else
        free(frame);
}
