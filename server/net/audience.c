#include "server/net/audience.h"

#include "common/base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    USUAL_GAP_MS = 50, /* between frames */
    READING_MS = 12,   /* for the inputs of thousands, and the tick that makes the next frame */
    EARLY_MS = 3,      /* so that races whose frames come together share a reading */
};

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

static void show(Audience *audience, SharedBytes *frame, int64_t now_ms)
{
    broadcast_show(audience->broadcast, frame);
    audience->has_news = true;
    int64_t gap_ms = now_ms - audience->shown_ms;
    audience->shown_ms = now_ms;
    if (!audience->inputs_due_ms)
        audience->inputs_due_ms =
            now_ms + (gap_ms < USUAL_GAP_MS ? gap_ms : USUAL_GAP_MS) - READING_MS;
}

void audiences_show(Audiences *audiences, SharedBytes *frame, int64_t now_ms)
{
    const RaceFrame *content = (const RaceFrame *)frame->data;
    Audience *visitors = *find(audiences, content->race, true);
    Audience *members = *find(audiences, content->race, false);
    if (visitors)
        show(visitors, copy_for_visitors(content), now_ms);
    if (members)
        show(members, frame, now_ms);
    else
        shared_bytes_release(frame);
}

/* A crowd's connections have left the cache since the last frame, so each is fetched while those
 * before it are written to. */
static void send_news(Audience *audience)
{
    audience->has_news = false;
    for (Connection *one = audience->first, *next; one; one = next) {
        next = one->next_in_audience;
        if (next && next->next_in_audience)
            memory_prefetch(next->next_in_audience, sizeof *next);
        if (next)
            connection_prefetch(next);
        connection_show(one, audience->broadcast);
    }
}

void audiences_send(Audiences *audiences)
{
    for (Audience *audience = audiences->first; audience; audience = audience->next)
        if (audience->has_news)
            send_news(audience);
}

int64_t audiences_inputs_due_ms(const Audiences *audiences)
{
    int64_t due_ms = 0;
    for (const Audience *audience = audiences->first; audience; audience = audience->next)
        if (audience->inputs_due_ms && (!due_ms || audience->inputs_due_ms < due_ms))
            due_ms = audience->inputs_due_ms;
    return due_ms;
}

void audiences_note_reading(Audiences *audiences, int64_t now_ms)
{
    for (Audience *audience = audiences->first; audience; audience = audience->next)
        if (audience->inputs_due_ms <= now_ms + EARLY_MS)
            audience->inputs_due_ms = 0;
}
