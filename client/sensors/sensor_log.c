/* Each line is one unbuffered append, so threads do not mix and a crash loses nothing. */
#include "client/sensors/sensor_log.h"

#include "common/base/clock.h"
#include "common/base/file.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct SensorLog {
    int descriptor;
    int64_t epoch_ms; /* makes monotonic time into Unix time that cannot jump during a ride */
    atomic_bool failed;
    atomic_int best_ranks[CHANNEL_MEASUREMENT_COUNT]; /* 0 until the channel is used */
};

SensorLog *sensor_log_open(const char *path, Error *err)
{
    /* Private, since it holds pulse and watts; non-blocking, in case it is a pipe. */
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0600);
    if (descriptor < 0) {
        error_set(err, ERR_IO, "cannot write the sensor log %s: %s", path, strerror(errno));
        return NULL;
    }
    SensorLog *log = memory_zeroed(1, sizeof *log);
    log->descriptor = descriptor;
    log->epoch_ms = clock_unix_ms() - clock_monotonic_ms();
    return log;
}

void sensor_log_close(SensorLog *log)
{
    if (log)
        close(log->descriptor);
    free(log);
}

static bool gives_power(Channel channel)
{
    return channel_info(channel)->roles & ROLE_BIT(ROLE_POWER);
}

static bool ranks_first(SensorLog *log, int rank, Channel channel)
{
    int best = log->best_ranks[channel];
    while ((best == 0 || rank < best) &&
           !atomic_compare_exchange_weak(&log->best_ranks[channel], &best, rank))
        continue;
    /* A replay takes unnumbered watts in the order of their channels, so that must be right too. */
    for (Channel later = channel + 1; gives_power(channel) && later < CHANNEL_MEASUREMENT_COUNT;
         later++)
        if (gives_power(later) && log->best_ranks[later] && log->best_ranks[later] < rank)
            return false;
    return best == 0 || rank <= best;
}

void sensor_log_write(SensorLog *log, int rank, Channel channel, const uint8_t *bytes, size_t size)
{
    if (!log || size == 0 || log->failed)
        return;
    char word[64];
    text_format(word, sizeof word, "%" PRId64 " %s ", log->epoch_ms + clock_monotonic_ms(),
                channel_info(channel)->name);
    Buffer line = {0};
    buffer_append(&line, word, strlen(word));
    text_from_bytes((char *)buffer_extend(&line, 2 * size + 1), bytes, size);
    line.size--; /* the terminator */
    if (!ranks_first(log, rank, channel)) {
        text_format(word, sizeof word, " %d", rank);
        buffer_append(&line, word, strlen(word));
    }
    write_u8(&line, '\n');
    if (!file_write_all(log->descriptor, line.data, line.size) &&
        !atomic_exchange(&log->failed, true))
        log_warning("the sensor log ends here: %s", strerror(errno));
    buffer_free(&line);
}
