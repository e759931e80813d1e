/* Every sentence about trouble says what to do, or that it is being done. */
#include "client/sensors/device_status.h"

#include "common/base/text.h"

static const char *live_ending(const DeviceStatus *status)
{
    static const char *const endings[] = {
        [CONTROL_DENIED] = "gives watts but refuses control; close any other app that uses it",
        [CONTROL_UNSUPPORTED] = "gives watts but cannot simulate slopes",
        [CONTROL_FAILING] = "gives watts but is not taking the slope; trying again",
    };
    if (status->trouble != CONTROL_FINE)
        return endings[status->trouble];
    if (status->battery_pct >= 0 && status->battery_pct <= BATTERY_LOW_PCT)
        return "is connected, but its battery is low";
    if (status->is_one_sided)
        return "measures one leg; if the watts look halved, join both sides in its maker's app";
    if (status->asks_for_calibration)
        return "is connected, and asks to be calibrated";
    return status->reading.estimated ? "is connected; the watts are estimated from its speed"
                                     : "is connected";
}

static const char *silent_ending(const DeviceStatus *status)
{
    if (status->history.lacks_offset)
        return "has not sent its zero offset; take your feet off the pedals for ten seconds";
    if (status->reading.has_speed && !status->history.has_had_power)
        return "gives speed but no watts; choose a power curve for it";
    if (status->offers & ROLE_BIT(ROLE_POWER))
        return "sends no power; pedal to wake it";
    return status->offers == ROLE_BIT(ROLE_PULSE) ? "finds no pulse; wet the strap and put it on"
                                                  : "sends nothing; pedal to wake it";
}

char *device_status_sentence(char out[SENSORS_SENTENCE_SIZE], const DeviceStatus *status)
{
    if (status->state == SENSORS_CONNECTING)
        return text_format(out, SENSORS_SENTENCE_SIZE, "connecting to %s", status->name);
    if (status->state == SENSORS_LOST)
        return text_format(out, SENSORS_SENTENCE_SIZE, "no link to %s: %s; trying again",
                           status->name, status->cause);
    return text_format(out, SENSORS_SENTENCE_SIZE, "%s %s", status->name,
                       status->state == SENSORS_LIVE ? live_ending(status) : silent_ending(status));
}

bool device_status_is_troubled(const DeviceStatus *status)
{
    /* A bike without slopes is no fault: its rider can do nothing about it. */
    return status->state != SENSORS_LIVE || status->trouble == CONTROL_DENIED ||
           status->trouble == CONTROL_FAILING;
}
