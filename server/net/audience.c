#include "server/net/audience.h"

#include "common/base/memory.h"

#include <stdlib.h>

static Audience **find(Audience **link, RaceId race)
{
    while (*link && (*link)->race != race)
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
    *find(audiences, audience->race) = audience->next;
    broadcast_destroy(audience->broadcast);
    free(audience);
}

static void join(Audience **audiences, Connection *connection, RaceId race)
{
    Audience **link = find(audiences, race);
    if (!*link) {
        *link = memory_zeroed(1, sizeof **link);
        (*link)->race = race;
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
    if (connection->audience && connection->audience->race != race)
        leave(audiences, connection);
    if (!connection->audience && race)
        join(audiences, connection, race);
}

void audiences_show(Audience *audiences, RaceFrame *frame)
{
    Audience *audience = *find(&audiences, frame->race);
    if (!audience) {
        free(frame);
        return;
    }
    broadcast_show(audience->broadcast, frame);
    for (Connection *one = audience->first; one; one = one->next_in_audience) {
        one->snapshot_due = true;
        lws_callback_on_writable(one->socket);
    }
}
