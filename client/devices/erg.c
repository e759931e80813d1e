/* Between the two cadences nothing changes, so that the resistance does not hunt. */
#include "client/devices/erg.h"

#include "common/base/maths.h"

#include <math.h>

#define EASED_SHARE 0.4
#define EASED_MAX_W 100.0

double erg_step(Erg *erg, double target_w, const SensorReading *reading, int64_t now_ms)
{
    double elapsed_ms = erg->running ? (double)(now_ms - erg->updated_ms) : 0;
    erg->running = true;
    erg->updated_ms = now_ms;

    /* A trainer that cannot sense cadence may report 0 for ever, so then only watts tell. */
    bool has_cadence = reading->has_cadence && reading->cadence_rpm > 0;
    bool stalled = has_cadence ? reading->cadence_rpm < ERG_STALL_RPM
                               : reading->has_power && reading->power_w <= 0;
    bool recovered = has_cadence ? reading->cadence_rpm >= ERG_RECOVERED_RPM : reading->power_w > 0;
    if (stalled)
        erg->ramp = 0;
    else if (recovered)
        erg->ramp = target_w > 0 ? lesser(erg->ramp + elapsed_ms / ERG_RAMP_MS, 1) : 1;
    return round(lerp(lesser(target_w * EASED_SHARE, EASED_MAX_W), target_w, erg->ramp));
}
