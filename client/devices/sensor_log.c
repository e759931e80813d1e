/* Each line is one unbuffered append, so a crash loses nothing. */
#include "client/devices/sensor_log.h"

#include "client/platform/loop.h"
#include "client/platform/storage.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct SensorLog {
    OpenFile *file;
    int64_t epoch_ms; /* makes monotonic time into Unix time that cannot jump during a ride */
    bool failed;
    int best_ranks[CHANNEL_MEASUREMENT_COUNT]; /* 0 until the channel is used */
};

SensorLog *sensor_log_open(const char *path, Error *err)
{
    SensorLog log = {storage_open_log(path, "write the sensor log", err),
                     loop_unix_ms() - loop_now_ms()};
    return log.file ? memory_copy(&log, sizeof log) : NULL;
}

void sensor_log_close(SensorLog *log)
{
    if (log)
        storage_close(log->file);
    free(log);
}

static bool gives_power(Channel channel)
{
    return channel_info(channel)->roles & ROLE_BIT(ROLE_POWER);
}

static bool ranks_first(SensorLog *log, int rank, Channel channel)
{
    int best = log->best_ranks[channel];
    if (best == 0 || rank < best)
        log->best_ranks[channel] = rank;
    /* A replay prefers watts without a rank by their channel, so a rank is also written where that
     * would pick the wrong device. */
    for (Channel later = channel + 1; gives_power(channel) && later < CHANNEL_MEASUREMENT_COUNT;
         later++)
        if (gives_power(later) && log->best_ranks[later] && log->best_ranks[later] < rank)
            return false;
    return best == 0 || rank <= best;
}

void sensor_log_write(SensorLog *log, int rank, RadioPacket packet, int64_t now_ms)
{
    if (!log || log->failed)
        return;
    char word[64];
    text_format(word, sizeof word, "%" PRId64 " %s ", log->epoch_ms + now_ms,
                channel_info(packet.channel)->name);
    Buffer line = {0};
    buffer_append(&line, word, strlen(word));
    text_from_bytes((char *)buffer_extend(&line, 2 * packet.size + 1), packet.bytes, packet.size);
    line.size--; /* the terminator */
    if (!ranks_first(log, rank, packet.channel)) {
        text_format(word, sizeof word, " %d", rank);
        buffer_append(&line, word, strlen(word));
    }
    write_u8(&line, '\n');
    Error err;
    log->failed = !storage_append(log->file, line.data, line.size, &err);
    if (log->failed)
        log_warning("the sensor log ends here: %s", err.message);
    buffer_free(&line);
}
