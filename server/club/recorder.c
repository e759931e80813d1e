#include "server/club/recorder.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { SYNC_INTERVAL_MS = 500, IDLE_WAIT_MS = 100, CLUB_BUSY_WAIT_MS = 5 };
enum { WAITING_MAX_BYTES = 64 * 1024 * 1024 };

typedef struct OpenLog {
    struct OpenLog *next;
    EventId event;
    int descriptor;      /* -1 while it is failing */
    size_t synced_bytes; /* after a failure, all that follows these is written again */
    Buffer unsynced;
    size_t written_bytes; /* of those */
    bool is_failing, is_given_up, has_ended;
} OpenLog;

struct Recorder {
    const DataFolder *folder;
    Queue *reports, *durable;
    pthread_t thread;
    atomic_bool stopping;
    OpenLog *logs;
};

static void fail(OpenLog *log, const Error *err)
{
    if (!log->is_failing)
        log_warning("event %u goes on, but its log is waiting to be written: %s", log->event,
                    err->message);
    if (log->descriptor >= 0)
        close(log->descriptor);
    log->descriptor = -1;
    log->written_bytes = 0;
    log->is_failing = true;
}

static void give_up(OpenLog *log)
{
    log_warning("event %u's log stops short, so it cannot be verified", log->event);
    buffer_free(&log->unsynced);
    log->is_given_up = true;
}

static void write_log(const Recorder *recorder, OpenLog *log, bool syncs)
{
    Error err;
    if (log->unsynced.size == 0)
        return;
    if (log->descriptor < 0)
        log->descriptor =
            data_folder_open_race_log(recorder->folder, log->event, log->synced_bytes, &err);
    if (log->descriptor < 0) {
        fail(log, &err);
    } else if (!file_write_all(log->descriptor, log->unsynced.data + log->written_bytes,
                               log->unsynced.size - log->written_bytes) ||
               (syncs && fdatasync(log->descriptor) != 0)) {
        file_error(&err, "write", "it");
        fail(log, &err);
    } else if (syncs) {
        if (log->is_failing)
            log_info("event %u's log is whole again", log->event);
        log->synced_bytes += log->unsynced.size;
        log->written_bytes = log->unsynced.size = 0;
        log->is_failing = false;
    } else {
        log->written_bytes = log->unsynced.size;
    }
}

/* Also closes the logs that are done, or all of them. */
static void sync_logs(Recorder *recorder, bool closes_all)
{
    for (OpenLog **link = &recorder->logs, *log; (log = *link);) {
        write_log(recorder, log, true);
        if (closes_all && log->unsynced.size > 0)
            give_up(log);
        if (log->unsynced.size > 0 || !(log->has_ended || closes_all)) {
            link = &log->next;
            continue;
        }
        if (log->descriptor >= 0)
            close(log->descriptor);
        *link = log->next;
        buffer_free(&log->unsynced);
        free(log);
    }
}

static OpenLog *find_or_create(Recorder *recorder, const RaceReport *report)
{
    OpenLog **link = &recorder->logs;
    while (*link && (*link)->event != report->log)
        link = &(*link)->next;
    if (!*link) {
        *link = memory_zeroed(1, sizeof **link);
        **link = (OpenLog){
            .event = report->log, .descriptor = -1, .synced_bytes = report->log_kept_bytes};
    }
    return *link;
}

static void record(Recorder *recorder, RaceReport *report)
{
    OpenLog *log = find_or_create(recorder, report);
    if (report->kind == REPORT_LOG) {
        if (!log->is_given_up)
            buffer_append(&log->unsynced, report->bytes.data, report->bytes.size);
        buffer_free(&report->bytes);
        if (!log->is_failing)
            write_log(recorder, log, false);
        else if (log->unsynced.size > WAITING_MAX_BYTES)
            give_up(log);
    } else if (report->kind != REPORT_FRAME) {
        write_log(recorder, log, true);
        log->has_ended = report->kind == REPORT_END;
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
            sync_logs(recorder, false);
            synced_ms = clock_monotonic_ms();
        }
    }
    sync_logs(recorder, true);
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
