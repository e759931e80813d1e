/* Only measurements are needed. Watts are worth having when all else is refused, and commands are
 * tried even so. */
#include "client/sensors/gatt.h"

/* Trainers refuse commands until their answers have a subscriber, so this comes first. */
static bool subscribe(Attempt *attempt, Channels channels, const GattCarrier *carrier, void *link)
{
    bool measures = false;
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (channel == CHANNEL_MEASUREMENT_COUNT && !measures)
            return error_set(&attempt->cause, ERR_DENIED, "it refuses to share its data");
        if (!(channels & CHANNEL_BIT(channel)) || !channel_info(channel)->notifies)
            continue;
        GattOutcome outcome = carrier->subscribe(link, channel);
        if (outcome == GATT_LOST)
            return false;
        measures |= outcome == GATT_DONE;
    }
    return true;
}

static bool step(Attempt *attempt, const GattCarrier *carrier, void *link)
{
    if (device_is_stalled(attempt->device))
        return error_set(&attempt->cause, ERR_IO, "it sends no data (pedal to wake it)");
    DeviceWrite write;
    if (!device_next_write(attempt->device, &write))
        return carrier->listen(link) != GATT_LOST;
    GattOutcome outcome = carrier->write(link, &write);
    device_written(attempt->device, outcome == GATT_DONE);
    return outcome != GATT_LOST;
}

void gatt_serve(Attempt *attempt, Channels channels, const GattCarrier *carrier, void *link)
{
    if (!(channels & CHANNELS_MEASURING)) {
        error_set(&attempt->cause, ERR_UNSUPPORTED,
                  "it offers no power, speed, cadence or pulse (newer firmware may add them)");
        return;
    }
    if (!subscribe(attempt, channels, carrier, link))
        return;
    device_connected(attempt->device, channels);
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
        if ((channels & CHANNEL_BIT(channel)) && channel_info(channel)->is_read &&
            carrier->read(link, channel) == GATT_LOST)
            return;
    while (!halt_is_due(attempt->halt) && step(attempt, carrier, link))
        continue;
}
