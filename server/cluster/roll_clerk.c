#include "server/cluster/roll_clerk.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "server/api/roll.h"
#include "server/race/nodes.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    LOOK_EVERY_MS = 500,
    REST_FOR_WORK = 20, /* so that large fields take a twentieth of the loop's time at most */
};

typedef struct {
    RaceId race;
    unsigned long checksum;
} Posted;

struct RollClerk {
    uv_timer_t timer;
    Club *club;
    Api *api;
    Dispatch *dispatch;
    int64_t revision; /* of the club, when the rolls were last made */
    Posted posted[NODE_EVENTS_MAX];
    int count;
};

static Posted post_if_changed(const RollClerk *clerk, RaceId race, bool club_has_changed)
{
    Posted last = {race};
    for (int i = 0; i < clerk->count; i++)
        last = clerk->posted[i].race == race ? clerk->posted[i] : last;
    Buffer roll = {0};
    Posted now = last;
    if (club_has_changed || !last.checksum)
        now.checksum = roll_write(clerk->api, race, &roll) ? crc32_z(0, roll.data, roll.size) : 0;
    if (now.checksum && now.checksum != last.checksum)
        dispatch_post_roll(clerk->dispatch, race, &roll);
    buffer_free(&roll);
    return now;
}

static void on_timer(uv_timer_t *timer)
{
    RollClerk *clerk = timer->data;
    int64_t began_ms = clock_monotonic_ms(), revision = club_revision(clerk->club);
    RaceId races[NODE_EVENTS_MAX];
    Posted posted[NODE_EVENTS_MAX];
    int count = club_list_races_at_hand(clerk->club, races, NODE_EVENTS_MAX);
    for (int i = 0; i < count; i++)
        posted[i] = post_if_changed(clerk, races[i], revision != clerk->revision);
    memcpy(clerk->posted, posted, count * sizeof *posted);
    clerk->count = count;
    clerk->revision = revision;
    uv_update_time(timer->loop);
    uv_timer_start(timer, on_timer,
                   LOOK_EVERY_MS + REST_FOR_WORK * (clock_monotonic_ms() - began_ms), 0);
}

RollClerk *roll_clerk_start(uv_loop_t *loop, Club *club, Api *api, Dispatch *dispatch)
{
    RollClerk *clerk = memory_zeroed(1, sizeof *clerk);
    *clerk = (RollClerk){.timer.data = clerk, .club = club, .api = api, .dispatch = dispatch};
    uv_timer_init(loop, &clerk->timer);
    uv_timer_start(&clerk->timer, on_timer, LOOK_EVERY_MS, 0);
    return clerk;
}

static void on_closed(uv_handle_t *timer)
{
    free(timer->data);
}

void roll_clerk_stop(RollClerk *clerk)
{
    if (clerk)
        uv_close((uv_handle_t *)&clerk->timer, on_closed);
}
