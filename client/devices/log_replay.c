/* Logs come by mail and through editors, so blanks, comments and any line ending are taken. */
#include "client/devices/log_replay.h"

#include "client/devices/meter.h"
#include "client/devices/sensor_log.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

/* Lines may be slightly out of order. A larger step back in time begins another ride. */
enum { LINE_SIZE = 2 * SENSOR_PACKET_MAX + 128, OUT_OF_TURN_MS = 1000 };

#define TIME_MAX_MS 1e15
#define BLANKS " \t"

typedef struct {
    int64_t time_ms;
    Channel channel; /* CHANNEL_NONE: a line without a packet */
    uint8_t bytes[SENSOR_PACKET_MAX];
    size_t size;
    int rank; /* 0 unless it is from a second device on its channel */
} Packet;

typedef struct {
    const SensorSetup *setup;
    Meter meters[SENSOR_LOG_RANKS + 1];
    bool is_used[SENSOR_LOG_RANKS + 1];
    int64_t now_ms;
} LogReplay;

static bool parse_words(char *line, Packet *out, Error *err)
{
    char *rest, *time = strtok_r(line, BLANKS, &rest);
    if (!time)
        return true;
    char *channel = strtok_r(NULL, BLANKS, &rest), *hex = strtok_r(NULL, BLANKS, &rest);
    char *rank = strtok_r(NULL, BLANKS, &rest);
    double time_ms;
    int64_t number = 0;
    if (!hex || !text_to_number(time, &time_ms) || time_ms < 0 || time_ms > TIME_MAX_MS)
        return error_set(err, ERR_MALFORMED,
                         "a line must be TIME_MS CHANNEL HEX, as in 1000 2a37 0048");
    out->time_ms = (int64_t)time_ms;
    out->channel = channel_named(channel);
    out->size = strlen(hex) / 2;
    if (out->channel == CHANNEL_NONE)
        return error_set(
            err, ERR_MALFORMED,
            "\"%.40s\" is not a channel; use 2ad2, 2a63, 2a5b, 2a37, fec-ble, ant-fec, "
            "ant-power, ant-hr, ant-speed-cadence, ant-speed or ant-cadence",
            channel);
    if (out->size > SENSOR_PACKET_MAX || !text_to_bytes(hex, out->bytes, out->size))
        return error_set(err, ERR_MALFORMED,
                         "the packet must be up to %d pairs of hexadecimal digits",
                         SENSOR_PACKET_MAX);
    if (rank && (!text_to_integer(rank, &number) || number < 1 || number > SENSOR_LOG_RANKS ||
                 rank[0] == '0' || strtok_r(NULL, BLANKS, &rest)))
        return error_set(err, ERR_MALFORMED, "the packet must be one word, without blanks");
    if (channel_info(out->channel)->ant_type && out->size != ANT_PAGE_SIZE)
        return error_set(err, ERR_MALFORMED, "an ANT+ page has %d bytes, not %zu", ANT_PAGE_SIZE,
                         out->size);
    out->rank = (int)number;
    return true;
}

static bool parse_line(const char *text, size_t length, Packet *out, Error *err)
{
    const char *comment = memchr(text, '#', length);
    length = comment ? (size_t)(comment - text) : length;
    char line[LINE_SIZE];
    out->channel = CHANNEL_NONE;
    if (length >= sizeof line)
        return error_set(err, ERR_RANGE, "a packet can be at most %d bytes long",
                         SENSOR_PACKET_MAX);
    memcpy(line, text, length);
    line[length] = '\0';
    return parse_words(line, out, err);
}

static SensorReading play(LogReplay *replay, const Packet *packet)
{
    if (packet->time_ms < replay->now_ms - OUT_OF_TURN_MS) {
        memset(replay->is_used, 0, sizeof replay->is_used);
        replay->now_ms = 0;
    }
    if (packet->time_ms > replay->now_ms)
        replay->now_ms = packet->time_ms;
    Meter *meter = &replay->meters[packet->rank];
    if (!replay->is_used[packet->rank])
        *meter = meter_make(replay->setup->wheel_mm, replay->setup->curve);
    replay->is_used[packet->rank] = true;
    int64_t now_ms = replay->now_ms + 1; /* to a meter, time 0 is never */
    meter_take(meter, packet->channel, packet->bytes, packet->size, now_ms);

    SensorReading merged = {0};
    for (int rank = 0; rank <= SENSOR_LOG_RANKS; rank++)
        if (replay->is_used[rank]) {
            SensorReading reading = meter_read(&replay->meters[rank], now_ms);
            merge_fill(&merged, &reading);
        }
    return merged;
}

/* With no `replay`, it only checks. */
static bool walk(const char *text, LogReplay *replay, ReplayedLine *each, void *context, Error *err)
{
    Packet packet = {0};
    for (int number = 1; *text; number++) {
        size_t length = strcspn(text, "\r\n");
        bool is_good = parse_line(text, length, &packet, err);
        text += length;
        if (!is_good && (*text || number == 1))
            return error_prefix(err, "line %d", number);
        if (!is_good && replay) /* as a power cut leaves it */
            log_warning("line %d, the last, is cut short and left out", number);
        if (is_good && replay && packet.channel != CHANNEL_NONE) {
            SensorReading reading = play(replay, &packet);
            each(context, packet.time_ms, &reading);
        }
        text += text_starts_with(text, "\r\n") ? 2 : *text != '\0';
    }
    return true;
}

bool log_replay(const char *text, size_t size, const SensorSetup *setup, ReplayedLine *each,
                void *context, Error *err)
{
    if (memchr(text, '\0', size))
        return error_set(err, ERR_MALFORMED, "it is not text, so it is not a sensor log");
    if (!walk(text, NULL, NULL, NULL, err))
        return false;
    LogReplay *replay = memory_zeroed(1, sizeof *replay);
    replay->setup = setup;
    walk(text, replay, each, context, NULL);
    free(replay);
    return true;
}
