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

/* Settled watts belong to the seconds in which they were pedalled, or they would look like a
 * spike. */
static void revise(WattsSoFar *trace, const Race *race, RiderNumber rider)
{
    uint16_t *watts = (uint16_t *)trace->watts.data;
    int count = (int)(trace->watts.size / sizeof *watts);
    for (int ago_s = 1; ago_s <= RACE_SETTLES_S + 1 && ago_s <= count; ago_s++)
        if (watts[count - ago_s] < TRACE_SENSOR_SILENT)
            watts[count - ago_s] = (uint16_t)lround(race_rider_watts(race, rider, ago_s));
    trace->settlements = race_rider_settlements(race, rider);
}

void traces_extend(WattsSoFar *traces, const Race *race)
{
    if (race_tick(race) % TICK_HZ != 0)
        return;
    for (int rider = 1; rider <= race_rider_count(race); rider++) {
        WattsSoFar *trace = &traces[rider];
        int mark;
        if (!race_rider_is_pedalling(race, rider, &mark))
            continue;
        if (trace->settlements != race_rider_settlements(race, rider))
            revise(trace, race, rider);
        uint16_t watts = (uint16_t)(mark ? mark : lround(race_rider_watts(race, rider, 0)));
        buffer_append(&trace->watts, &watts, sizeof watts);
    }
}
