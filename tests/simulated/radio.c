/* Simulated devices, which answer every order at once. */
#include "tests/simulated/simulated.h"

#include "client/protocols/ftms.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { PACKET_EVERY_MS = 250, FTMS_RESPONSE = 0x80, CADENCE_AND_POWER = 0x44 };

#define TRAINER_CHANNELS (CHANNEL_BIT(CHANNEL_BIKE_DATA) | CHANNEL_BIT(CHANNEL_CONTROL_POINT))

SimulatedDevice simulated_devices[SIMULATED_DEVICES];

typedef struct {
    RadioLink radio;
    SimulatedDevice *device; /* NULL until it is up */
    Channels subscribed;
} SimulatedLink;

static Channels channels_of(const SimulatedDevice *device)
{
    return device->is_strap ? CHANNEL_BIT(CHANNEL_HEART_RATE) : TRAINER_CHANNELS;
}

static const char *name_of(const SimulatedDevice *device)
{
    return device->is_strap ? "Strap" : "Trainer";
}

RadioLink *radio_connect(const RadioTarget *target)
{
    SimulatedLink *link = memory_zeroed(1, sizeof *link);
    link->radio = (RadioLink){*target, .signal_pct = -1};
    return &link->radio;
}

void radio_disconnect(RadioLink *link)
{
    SimulatedLink *simulated = (SimulatedLink *)link;
    if (simulated && simulated->device)
        simulated->device->is_connected = false;
    if (simulated)
        buffer_free(&link->packets);
    free(simulated);
}

static void connect_device(SimulatedLink *link)
{
    char source[SENSORS_SOURCE_SIZE];
    source_format(source, &link->radio.target.source);
    for (SimulatedDevice *device = simulated_devices;
         device < simulated_devices + SIMULATED_DEVICES; device++) {
        if (!device->source || strcmp(device->source, source) != 0 || device->is_away)
            continue;
        link->device = device;
        link->radio.state = RADIO_UP;
        link->radio.channels = channels_of(device);
        text_copy(link->radio.name, sizeof link->radio.name, name_of(device));
        device->is_connected = true;
        device->connections++;
    }
}

static void obey(SimulatedLink *link, const RadioOrder *order, int64_t now_ms)
{
    SimulatedDevice *device = link->device;
    Reader in = reader_over(order->bytes, order->size);
    uint8_t op = read_u8(&in);
    if (op == FTMS_SIMULATE) {
        read_u16(&in); /* the wind */
        device->grade_pct = (int16_t)read_u16(&in) / 100.0;
        device->steepest_pct = greater(device->steepest_pct, device->grade_pct);
        device->target_w = 0;
    } else if (op == FTMS_TARGET_POWER) {
        device->target_w = read_u16(&in);
        device->targets_w[device->target_count++ % TARGETS_KEPT] = device->target_w;
    }
    device->ordered_ms = now_ms;
    radio_add_packet(&link->radio, CHANNEL_CONTROL_POINT,
                     (uint8_t[]){FTMS_RESPONSE, op, COMMAND_DONE}, 3);
}

static void measure(SimulatedLink *link, int64_t now_ms)
{
    SimulatedDevice *device = link->device;
    Channel channel = device->is_strap ? CHANNEL_HEART_RATE : CHANNEL_BIKE_DATA;
    if (device->is_silent || now_ms - device->packet_ms < PACKET_EVERY_MS ||
        !(link->subscribed & CHANNEL_BIT(channel)))
        return;
    Buffer packet = {0};
    if (device->is_strap) {
        write_u16(&packet, device->heart_rate_bpm << 8);
    } else {
        write_u16(&packet, CADENCE_AND_POWER);
        write_u16(&packet, device->cadence_rpm ? 3000 : 0); /* the speed */
        write_u16(&packet, 2 * device->cadence_rpm);
        write_u16(&packet, device->power_w);
    }
    radio_add_packet(&link->radio, channel, packet.data, packet.size);
    buffer_free(&packet);
    device->packet_ms = now_ms;
}

Reader radio_poll(RadioLink *link, int64_t now_ms)
{
    SimulatedLink *simulated = (SimulatedLink *)link;
    link->packets.size = 0;
    if (!simulated->device)
        connect_device(simulated);
    if (!simulated->device || simulated->device->is_away || simulated_has_crashed()) {
        radio_lose(link, ERR_NOT_FOUND, "it is not in reach");
        return reader_over(NULL, 0);
    }
    RadioOrder *order = &link->order;
    if (order->state == ORDER_NEW && order->verb == ORDER_WRITE)
        obey(simulated, order, now_ms);
    if (order->state == ORDER_NEW && order->verb == ORDER_SUBSCRIBE)
        simulated->subscribed |= CHANNEL_BIT(order->channel);
    order->state = order->state == ORDER_NEW ? ORDER_DONE : order->state;
    measure(simulated, now_ms);
    return reader_over(link->packets.data, link->packets.size);
}

RadioSearch *radio_search_start(const AntSetup *ant)
{
    return memory_copy(ant, sizeof *ant);
}

void radio_search_stop(RadioSearch *search)
{
    free(search);
}

void radio_search_poll(RadioSearch *search, int64_t now_ms, FindList *finds)
{
    (void)search, (void)now_ms;
    for (const SimulatedDevice *device = simulated_devices;
         device < simulated_devices + SIMULATED_DEVICES; device++) {
        if (!device->source || device->is_away)
            continue;
        Find find = {.device.roles = channels_roles(channels_of(device)), .signal_pct = 70};
        text_copy(find.device.source, sizeof find.device.source, device->source);
        text_copy(find.device.name, sizeof find.device.name, name_of(device));
        radio_add_find(finds, &find);
    }
}
