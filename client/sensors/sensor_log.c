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

void sensor_log_write(SensorLog *log, const char *channel, const uint8_t *bytes, size_t size)
{
    if (!log || size == 0 || log->failed)
        return;
    char start[64];
    text_format(start, sizeof start, "%" PRId64 " %s ", log->epoch_ms + clock_monotonic_ms(),
                channel);
    Buffer line = {0};
    buffer_append(&line, start, strlen(start));
    for (size_t i = 0; i < size; i++) {
        static const char digits[] = "0123456789abcdef";
        write_u8(&line, digits[bytes[i] >> 4]);
        write_u8(&line, digits[bytes[i] & 15]);
    }
    write_u8(&line, '\n');
    if (!file_write_all(log->descriptor, line.data, line.size) &&
        !atomic_exchange(&log->failed, true))
        log_warning("the sensor log ends here: %s", strerror(errno));
    buffer_free(&line);
}
