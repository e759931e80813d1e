#include "server/club/recorder.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { SYNC_INTERVAL_MS = 1000, IDLE_WAIT_MS = 100, CLUB_BUSY_WAIT_MS = 5 };

typedef struct OpenLog {
    struct OpenLog *next;
    EventId event;
    int descriptor; /* -1 once it has failed: a log with a hole would be worse than a short one */
    bool unsynced;
} OpenLog;

struct Recorder {
    const DataFolder *folder;
    Queue *reports, *durable;
    pthread_t thread;
    atomic_bool stopping;
    OpenLog *logs;
};

static void give_up(OpenLog *log, const Error *err)
{
    log_warning("event %u goes on, but cannot be verified: %s", log->event, err->message);
    if (log->descriptor >= 0)
        close(log->descriptor);
    log->descriptor = -1;
}

static void give_up_on_errno(OpenLog *log)
{
    Error err;
    file_error(&err, "write", "its log");
    give_up(log, &err);
}

static OpenLog **find_or_create(Recorder *recorder, EventId event)
{
    OpenLog **link = &recorder->logs;
    while (*link && (*link)->event != event)
        link = &(*link)->next;
    if (!*link) {
        Error err;
        *link = memory_zeroed(1, sizeof **link);
        (*link)->event = event;
        (*link)->descriptor = data_folder_create_race_log(recorder->folder, event, &err);
        if ((*link)->descriptor < 0)
            give_up(*link, &err);
    }
    return link;
}

static void sync_log(OpenLog *log)
{
    if (log->unsynced && log->descriptor >= 0 && fdatasync(log->descriptor) != 0)
        give_up_on_errno(log);
    log->unsynced = false;
}

static void close_log(OpenLog **link)
{
    OpenLog *log = *link;
    sync_log(log);
    if (log->descriptor >= 0)
        close(log->descriptor);
    *link = log->next;
    free(log);
}

static void record(Recorder *recorder, RaceReport *report)
{
    OpenLog **link = find_or_create(recorder, report->log), *log = *link;
    if (report->kind == REPORT_LOG) {
        if (log->descriptor >= 0 &&
            !file_write_all(log->descriptor, report->bytes.data, report->bytes.size))
            give_up_on_errno(log);
        log->unsynced = true;
        buffer_free(&report->bytes);
    } else if (report->kind == REPORT_OUTCOME) {
        sync_log(log);
    } else if (report->kind == REPORT_END) {
        close_log(link);
    }
}

static void pass_on(Recorder *recorder, RaceReport *report)
{
    while (!queue_push(recorder->durable, report)) {
        if (recorder->stopping || report->kind == REPORT_FRAME) {
            race_report_free(report);
            return;
        }
        clock_sleep_ms(CLUB_BUSY_WAIT_MS);
    }
}

static void *run(void *context)
{
    Recorder *recorder = context;
    int64_t synced_ms = clock_monotonic_ms();
    for (bool more = true; more;) {
        RaceReport report;
        bool stopping = recorder->stopping;
        bool got = queue_pop_within(recorder->reports, &report, stopping ? 0 : IDLE_WAIT_MS);
        more = got || !stopping;
        if (got && report.log)
            record(recorder, &report);
        if (got && report.kind != REPORT_LOG)
            pass_on(recorder, &report);
        if (clock_monotonic_ms() - synced_ms >= SYNC_INTERVAL_MS) {
            for (OpenLog *log = recorder->logs; log; log = log->next)
                sync_log(log);
            synced_ms = clock_monotonic_ms();
        }
    }
    while (recorder->logs)
        close_log(&recorder->logs);
    return NULL;
}

Recorder *recorder_start(const DataFolder *folder, Queue *reports, Queue *durable, Error *err)
{
    Recorder *recorder = memory_zeroed(1, sizeof *recorder);
    recorder->folder = folder;
    recorder->reports = reports;
    recorder->durable = durable;
    if (pthread_create(&recorder->thread, NULL, run, recorder) == 0)
        return recorder;
    free(recorder);
    error_set(err, ERR_IO, "cannot start the log thread");
    return NULL;
}

void recorder_stop(Recorder *recorder)
{
    if (!recorder)
        return;
    recorder->stopping = true;
    pthread_join(recorder->thread, NULL);
    free(recorder);
}
