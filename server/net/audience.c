#include "server/net/audience.h"

#include "common/base/memory.h"

#include <stdlib.h>
#include <string.h>

static Audience **find(Audiences *audiences, RaceId race, bool is_visitors)
{
    Audience **link = &audiences->first;
    while (*link && ((*link)->race != race || (*link)->is_visitors != is_visitors))
        link = &(*link)->next;
    return link;
}

static void report(Audiences *audiences, const Audience *audience, int change)
{
    if (!*find(audiences, audience->race, !audience->is_visitors))
        audiences->on_change(audiences->context, audience->race, change);
}

static void leave(Audiences *audiences, Connection *connection)
{
    Audience *audience = connection->audience;
    connection->audience = NULL;
    *connection->audience_link = connection->next_in_audience;
    if (connection->next_in_audience)
        connection->next_in_audience->audience_link = connection->audience_link;
    if (audience->first)
        return;
    *find(audiences, audience->race, audience->is_visitors) = audience->next;
    report(audiences, audience, -1);
    broadcast_destroy(audience->broadcast);
    free(audience);
}

static void join(Audiences *audiences, Connection *connection, RaceId race)
{
    Audience **link = find(audiences, race, !connection->logged_in);
    if (!*link) {
        *link = memory_zeroed(1, sizeof **link);
        (*link)->race = race;
        (*link)->is_visitors = !connection->logged_in;
        (*link)->broadcast = broadcast_create();
        report(audiences, *link, +1);
    }
    Audience *audience = connection->audience = *link;
    connection->next_in_audience = audience->first;
    connection->audience_link = &audience->first;
    if (audience->first)
        audience->first->audience_link = &connection->next_in_audience;
    audience->first = connection;
}

void audiences_seat(Audiences *audiences, Connection *connection, RaceId race)
{
    const Audience *now = connection->audience;
    if (now && (now->race != race || now->is_visitors == connection->logged_in))
        leave(audiences, connection);
    if (!connection->audience && race)
        join(audiences, connection, race);
}

static SharedBytes *copy_for_visitors(const RaceFrame *frame)
{
    size_t size = sizeof *frame + frame->rider_count * sizeof(RiderView);
    RaceFrame *copy = memcpy(memory_zeroed(1, size + frame->past_size), frame, size);
    if (frame->past_size)
        copy->past = memcpy(&copy->riders[copy->rider_count], frame->past, frame->past_size);
    for (RiderView *rider = copy->riders; rider < copy->riders + copy->rider_count; rider++) {
        rider->power_w = rider->power_wkg = 0;
        rider->cadence_rpm = (float)snapshot_visitors_cadence_rpm(rider->cadence_rpm);
    }
    return shared_bytes_adopt(copy, sizeof *copy);
}

static void show(const Audience *audience, SharedBytes *frame)
{
    broadcast_show(audience->broadcast, frame);
    for (Connection *one = audience->first; one; one = one->next_in_audience) {
        one->snapshot_due = true;
        lws_callback_on_writable(one->socket);
    }
}

void audiences_show(Audiences *audiences, SharedBytes *frame)
{
    const RaceFrame *content = (const RaceFrame *)frame->data;
    const Audience *visitors = *find(audiences, content->race, true);
    const Audience *members = *find(audiences, content->race, false);
    if (visitors)
        show(visitors, copy_for_visitors(content));
    if (members)
        show(members, frame);
    else
        shared_bytes_release(frame);
}
