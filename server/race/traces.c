#include "server/race/traces.h"

#include "common/base/memory.h"

#include <math.h>
#include <stdlib.h>

WattsSoFar *traces_create(const Race *race)
{
    return memory_zeroed(race_options(race)->capacity + 1, sizeof(WattsSoFar));
}

void traces_destroy(WattsSoFar *traces, const Race *race)
{
    for (int rider = 1; traces && rider <= race_rider_count(race); rider++)
        buffer_free(&traces[rider].watts);
    free(traces);
}

static uint16_t second_of(const Race *race, RiderNumber rider, uint32_t end_tick, int mark)
{
    if (mark == TRACE_SENSOR_SILENT)
        return TRACE_SENSOR_SILENT;
    long power_w = lround(race_rider_watts(race, rider, end_tick));
    if (mark == TRACE_LINK_LOST)
        return (uint16_t)(power_w ? TRACE_WATTS_IN_GAP + power_w : TRACE_LINK_LOST);
    return (uint16_t)power_w;
}

/* Settled watts belong to the seconds in which they were pedalled, or they would look like a
 * spike. */
static void revise(WattsSoFar *trace, const Race *race, RiderNumber rider)
{
    uint16_t *watts = (uint16_t *)trace->watts.data;
    int count = (int)(trace->watts.size / sizeof *watts);
    for (int ago_s = 0; ago_s <= RACE_SETTLES_S && ago_s < count; ago_s++) {
        uint16_t *second = &watts[count - 1 - ago_s];
        *second = second_of(race, rider, trace->end_tick - ago_s * TICK_HZ, trace_mark(*second));
    }
    trace->settlements = race_rider_settlements(race, rider);
}

void traces_extend(WattsSoFar *traces, const Race *race)
{
    /* A settlement does not wait for the second to end: the ride may end first. */
    bool ends_second = race_tick(race) % TICK_HZ == 0;
    if (!ends_second && traces[0].settlements == race_settlements(race))
        return;
    traces[0].settlements = race_settlements(race);
    for (int rider = 1; rider <= race_rider_count(race); rider++) {
        WattsSoFar *trace = &traces[rider];
        if (trace->settlements != race_rider_settlements(race, rider))
            revise(trace, race, rider);
        int mark;
        if (!ends_second || !race_rider_is_pedalling(race, rider, &mark))
            continue;
        trace->end_tick = race_tick(race);
        uint16_t watts = second_of(race, rider, trace->end_tick, mark);
        buffer_append(&trace->watts, &watts, sizeof watts);
    }
}
