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

void traces_extend(WattsSoFar *traces, const Race *race)
{
    if (race_tick(race) % TICK_HZ != 0)
        return;
    for (int rider = 1; rider <= race_rider_count(race); rider++) {
        WattsSoFar *trace = &traces[rider];
        double work_j;
        int mark;
        if (!race_rider_work(race, rider, &work_j, &mark))
            continue;
        uint16_t watts = (uint16_t)(mark ? mark : lround(work_j - trace->work_j));
        buffer_append(&trace->watts, &watts, sizeof watts);
        trace->work_j = work_j;
    }
}
