#include "server/api/visitors.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "server/api/task_table.h"

#include <string.h>

enum {
    WATCHING_MAX = 500,
    WATCHING_FROM_AN_ADDRESS_MAX = 100,
    WAITING_FROM_AN_ADDRESS_MAX = 100,
    TURN_BYTES = 50000, /* what even the smallest reply counts as */
    BURST_MS = 2000,
    BYTES_A_MS = 10000,
    BYTES_A_MS_TO_AN_ADDRESS = 4000,
};

static bool is_visitor(const Caller *caller)
{
    return !caller->options.web_token && caller_role(caller) == ROLE_NONE;
}

bool visitor_may_ask(const Call *call)
{
    return call->task->visitors != VISITORS_NEVER && is_visitor(call->caller) &&
           call->api->options.public_pages && club_has_races(call->club);
}

bool visitor_check_room_to_wait(const Call *call, Error *err)
{
    int count = 0;
    for (const Call *other = call->api->waiting; other; other = other->next)
        count += other->is_metered && strcmp(other->caller->address, call->caller->address) == 0;
    return count < WAITING_FROM_AN_ADDRESS_MAX ||
           error_set(err, ERR_BUSY,
                     "too many visitors at your address are waiting; log in, or try again later");
}

bool visitor_check_room_to_watch(const Call *call, Error *err)
{
    const Caller *caller = call->caller;
    if (!is_visitor(caller))
        return true;
    int count = 0, neighbours = 0;
    for (const Caller *other = call->api->callers; other; other = other->next)
        if (other != caller && other->race && is_visitor(other) &&
            club_view_race(call->club, other->race).id) {
            count++;
            neighbours += strcmp(other->address, caller->address) == 0;
        }
    if (count < WATCHING_MAX && neighbours < WATCHING_FROM_AN_ADDRESS_MAX)
        return true;
    return error_set(
        err, ERR_BUSY, "%d visitors%s are watching already; log in, or try again later",
        count < WATCHING_MAX ? neighbours : count, count < WATCHING_MAX ? " at your address" : "");
}

/* An allowance is the time at which it will be full again, as in rate.h. */
static double *address_allowance(const Call *call)
{
    return throttle_allowance(call->api->visitors.by_address, call->caller->address);
}

static void spend(const Call *call, double bytes)
{
    double now_ms = (double)clock_monotonic_ms();
    double *all = &call->api->visitors.full_at_ms, *own = address_allowance(call);
    *all = greater(*all, now_ms) + bytes / BYTES_A_MS;
    *own = greater(*own, now_ms) + bytes / BYTES_A_MS_TO_AN_ADDRESS;
}

bool visitor_take_turn(Call *call, Error *err)
{
    double limit_ms = (double)clock_monotonic_ms() + BURST_MS;
    if (call->api->visitors.full_at_ms > limit_ms || *address_allowance(call) > limit_ms)
        return error_set(err, ERR_BUSY,
                         "too many visitors are waiting; log in, or try again later");
    spend(call, TURN_BYTES);
    return true;
}

void visitor_count_reply(const Call *call)
{
    size_t size =
        call->packed.size ? call->packed.size : wire__reply__get_packed_size(&call->reply);
    spend(call, greater(0, (double)size - TURN_BYTES));
}
