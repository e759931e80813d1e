/* Each channel is a stream with counters and credit of its own, as one trainer may send several. */
#include "client/devices/meter.h"

#include "client/devices/curves.h"
#include "client/protocols/fec.h"
#include "client/protocols/ftms.h"
#include "common/base/maths.h"

#include <string.h>

enum { CADENCE_MAX_RPM = 250, WHEEL_MAX_RPM = 1000 };

/* Where the values of the packet that is being decoded go. */
typedef struct {
    Meter *meter;
    Stream *stream;
    int64_t now_ms;
} Incoming;

Meter meter_make(int wheel_mm, int curve)
{
    return (Meter){.wheel_mm = wheel_mm, .curve = curve, .battery_pct = -1};
}

static void put(Incoming at, Metric metric, double value)
{
    merge_put(&at.stream->values, metric, value, at.now_ms);
}

static void put_power(Incoming at, double power_w, Strokes strokes)
{
    if (!at.stream->measures_power)
        at.stream->credit = (Credit){0}; /* it may hold estimates */
    at.stream->measures_power = true;
    credit_put(&at.stream->credit, power_w, strokes, at.now_ms);
}

/* Call it after put_power: a speed stands in for watts only where there never were any. */
static void put_speed(Incoming at, double speed_kmh)
{
    if (!merge_put(&at.stream->values, METRIC_SPEED, speed_kmh, at.now_ms))
        return;
    if (at.meter->curve && !at.stream->measures_power)
        credit_put(&at.stream->credit, curve_power_w(at.meter->curve, speed_kmh), (Strokes){0},
                   at.now_ms);
}

static void put_battery(Incoming at, int percent)
{
    if (percent >= 0)
        at.meter->battery_pct = percent;
}

static void take_cycling(Incoming at, CyclingData data, uint32_t wheel_mask, double wheel_clock_hz)
{
    Stream *stream = at.stream;
    Strokes strokes = {0};
    if (data.crank.present) {
        TurnsKind kind = {UINT16_MAX, 1024, CADENCE_MAX_RPM};
        /* A trainer measures at its flywheel, and only guesses at the cranks. */
        CounterReport report = rhythm_report_of_turns(&stream->crank, kind, data.crank, at.now_ms);
        report.has_power = data.has_power;
        report.power_w = data.power_w;
        if (!data.wheel.present)
            strokes = rhythm_take(&stream->rhythm, report, at.now_ms);
        if (stream->crank.has_rate)
            put(at, METRIC_CADENCE, stream->crank.rpm);
    }
    if (data.has_power)
        put_power(at, data.power_w, strokes);
    if (data.wheel.present) {
        TurnsKind kind = {wheel_mask, wheel_clock_hz, WHEEL_MAX_RPM};
        turns_take(&stream->wheel, kind, data.wheel, at.now_ms);
        if (stream->wheel.has_rate)
            put_speed(at, stream->wheel.rpm * 60 * at.meter->wheel_mm / 1e6);
    }
}

static void take_bike_data(Incoming at, FtmsBikeData data)
{
    if (data.present[FTMS_POWER_W])
        put_power(at, data.values[FTMS_POWER_W], (Strokes){0});
    if (data.present[FTMS_CADENCE_RPM])
        put(at, METRIC_CADENCE, data.values[FTMS_CADENCE_RPM]);
    if (data.present[FTMS_HEART_RATE_BPM])
        put(at, METRIC_HEART_RATE, data.values[FTMS_HEART_RATE_BPM]);
    if (data.present[FTMS_SPEED_KMH])
        put_speed(at, data.values[FTMS_SPEED_KMH]);
}

static void put_effort(Incoming at, AntEffort effort)
{
    put(at, METRIC_CADENCE, effort.cadence_rpm);
    if (effort.has_power)
        put_power(at, effort.power_w, effort.strokes);
}

static void take_ant_power(Incoming at, const uint8_t page[ANT_PAGE_SIZE])
{
    int offset_hz = ant_decode_offset_hz(page);
    put_effort(at, offset_hz > 0
                       ? ant_power_take_offset(&at.stream->ant, offset_hz, at.now_ms)
                       : ant_power_take(&at.stream->ant, ant_decode_power(page), at.now_ms));
    if (ant_offset_was_kept(page)) /* it is no sample of the rest that may follow */
        zero_offset_end_rest(&at.stream->ant.offset);
}

static void take_fec(Incoming at, FecPage page)
{
    AntPower power = {0};
    if (page.number == FEC_GENERAL) {
        put(at, METRIC_HEART_RATE, page.general.heart_rate_bpm);
        put_speed(at, page.general.speed_mps * KMH_PER_MPS);
    } else if (page.number == FEC_TRAINER) {
        put(at, METRIC_CADENCE, page.trainer.cadence_rpm);
        if (page.trainer.power_w >= 0)
            power = (AntPower){.page = ANT_PAGE_POWER,
                               .events = page.trainer.events,
                               .cadence_rpm = page.trainer.cadence_rpm,
                               .power_w = page.trainer.power_w,
                               .accumulated_w = page.trainer.accumulated_w};
    }
    put_effort(at, ant_power_take(&at.stream->ant, power, at.now_ms));
}

static void take_page(Incoming at, Channel channel, const uint8_t page[ANT_PAGE_SIZE])
{
    switch (channel) {
    case CHANNEL_ANT_HEART_RATE:
        put(at, METRIC_HEART_RATE, ant_decode_heart_rate(page).rate_bpm);
        put_battery(at, ant_decode_heart_rate(page).battery_pct);
        break;
    case CHANNEL_ANT_SPEED_CADENCE:
        take_cycling(at, ant_decode_speed_cadence(page), UINT16_MAX, 1024);
        break;
    case CHANNEL_ANT_CADENCE:
        take_cycling(at, (CyclingData){.crank = ant_decode_turns(page)}, UINT16_MAX, 1024);
        break;
    case CHANNEL_ANT_SPEED:
        take_cycling(at, (CyclingData){.wheel = ant_decode_turns(page)}, UINT16_MAX, 1024);
        break;
    case CHANNEL_ANT_POWER:
        take_ant_power(at, page);
        put_battery(at, ant_decode_battery(page));
        break;
    default:
        take_fec(at, fec_decode(page));
        put_battery(at, ant_decode_battery(page));
    }
}

bool meter_page(Channel channel, const uint8_t *bytes, size_t size, uint8_t out[ANT_PAGE_SIZE])
{
    const uint8_t *page = NULL;
    AntFrame frame;
    Reader stream = reader_over(bytes, size);
    if (channel_info(channel)->ant_type && size == ANT_PAGE_SIZE)
        page = bytes;
    else if (channel == CHANNEL_TACX_DATA && ant_frame_parse(&stream, &frame))
        page = ant_frame_page(&frame);
    if (page)
        memcpy(out, page, ANT_PAGE_SIZE);
    return page != NULL;
}

void meter_take(Meter *meter, Channel channel, const uint8_t *bytes, size_t size, int64_t now_ms)
{
    Incoming at = {.meter = meter, .now_ms = now_ms};
    if (channel == CHANNEL_BATTERY)
        put_battery(at, cycling_decode_battery(bytes, size));
    if (channel >= CHANNEL_MEASUREMENT_COUNT)
        return;
    at.stream = &meter->streams[channel];
    uint8_t page[ANT_PAGE_SIZE];
    if (meter_page(channel, bytes, size, page)) {
        take_page(at, channel, page);
    } else if (channel == CHANNEL_BIKE_DATA) {
        take_bike_data(at, ftms_decode_bike_data(bytes, size));
    } else if (channel == CHANNEL_CYCLING_POWER) {
        take_cycling(at, cycling_decode_power(bytes, size), UINT32_MAX, 2048);
    } else if (channel == CHANNEL_SPEED_CADENCE) {
        take_cycling(at, cycling_decode_speed_cadence(bytes, size), UINT32_MAX, 1024);
    } else if (channel == CHANNEL_HEART_RATE) {
        HeartData heart = cycling_decode_heart_rate(bytes, size);
        if (heart.present && (heart.has_contact || !heart.senses_contact))
            put(at, METRIC_HEART_RATE, heart.rate_bpm);
    }
}

SensorReading meter_read(const Meter *meter, int64_t now_ms)
{
    SensorReading merged = {0};
    for (const Stream *stream = meter->streams; stream < meter->streams + CHANNEL_MEASUREMENT_COUNT;
         stream++) {
        SensorReading power = credit_read(&stream->credit, now_ms);
        SensorReading others = merge_read(&stream->values, now_ms);
        power.estimated = power.has_power && !stream->measures_power;
        merge_fill(&merged, &power);
        merge_fill(&merged, &others);
    }
    return merged;
}

MeterHistory meter_history(const Meter *meter)
{
    MeterHistory history = {.offset_hz =
                                zero_offset_hz(&meter->streams[CHANNEL_ANT_POWER].ant.offset)};
    for (Channel channel = 0; channel < CHANNEL_MEASUREMENT_COUNT; channel++) {
        const Credit *credit = &meter->streams[channel].credit;
        history.has_had_power |= credit->seen;
        history.lacks_offset |= meter->streams[channel].ant.lacks_offset;
        history.gaps = (int)greater(history.gaps, credit->gaps);
        history.bridged_s = greater(history.bridged_s, credit->bridged_ms / 1000.0);
    }
    return history;
}

void meter_renew(Meter *meter)
{
    for (Channel channel = 0; channel < CHANNEL_MEASUREMENT_COUNT; channel++)
        credit_renew(&meter->streams[channel].credit);
}

void meter_forget_counts(Meter *meter)
{
    for (Channel channel = 0; channel < CHANNEL_MEASUREMENT_COUNT; channel++) {
        Stream *stream = &meter->streams[channel];
        stream->crank = stream->wheel = (Turns){0};
        rhythm_restart(&stream->rhythm);
        ant_power_forget_counts(&stream->ant);
    }
}
