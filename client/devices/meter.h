/* One device's measurement packets in, and its reading of now out. The same code serves a live
 * device and a replayed log. It reads no clock and does no I/O. */
#pragma once

#include "client/devices/credit.h"
#include "client/devices/merge.h"
#include "client/protocols/ant_power.h"
#include "client/protocols/channel.h"

typedef struct {
    Merge values; /* all but power */
    Credit credit;
    bool measures_power;
    Turns crank, wheel;
    Rhythm rhythm; /* of `crank` */
    AntPowerMeter ant;
} Stream;

typedef struct {
    Stream streams[CHANNEL_MEASUREMENT_COUNT];
    int wheel_mm, curve; /* as in SensorSetup */
    int battery_pct;     /* -1 if unknown */
} Meter;

typedef struct {
    bool has_had_power;
    bool lacks_offset; /* as in AntPowerMeter */
    double offset_hz;  /* 0 if it has none */
    int gaps;          /* in the power, since the last meter_renew */
    double bridged_s;
} MeterHistory;

Meter meter_make(int wheel_mm, int curve);
/* Any bytes are safe. Packets of other channels are ignored. */
void meter_take(Meter *meter, Channel channel, const uint8_t *bytes, size_t size, int64_t now_ms);
SensorReading meter_read(const Meter *meter, int64_t now_ms);
MeterHistory meter_history(const Meter *meter);
void meter_renew(Meter *meter);
/* After a new connection, since a device's counters may have restarted. */
void meter_forget_counts(Meter *meter);
/* The ANT+ page in a packet, copied to `out`. False if it holds none. */
bool meter_page(Channel channel, const uint8_t *bytes, size_t size, uint8_t out[ANT_PAGE_SIZE]);
