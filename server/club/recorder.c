#include "server/club/recorder.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/club/log_writer.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SYNC_INTERVAL_MS = 500, IDLE_WAIT_MS = 100, CLUB_BUSY_WAIT_MS = 5 };

struct Recorder {
    RecorderOptions options;
    pthread_t thread;
    atomic_bool stopping;
    LogWriter **logs;
    size_t log_count, log_capacity;
};

static LogWriter *find_or_create(Recorder *recorder, const RaceReport *report)
{
    for (size_t i = 0; i < recorder->log_count; i++)
        if (log_writer_state(recorder->logs[i]).event == report->log)
            return recorder->logs[i];
    recorder->logs = memory_reserve(recorder->logs, &recorder->log_capacity,
                                    recorder->log_count + 1, sizeof(LogWriter *));
    return recorder->logs[recorder->log_count++] =
               log_writer_create(recorder->options.folder, report->log, report->log_kept_bytes);
}

static void watch_the_disk(const RecorderOptions *options, Headcount racing)
{
    char database[PATH_SIZE];
    if (!options->folder)
        return;
    bool is_full = !reserve_renew(data_folder_database(options->folder, database));
    if (!is_full)
        reserve_for_results(database, racing);
    if (is_full && !options->vitals->disk_is_full)
        log_warning("the disk is full under %s; races under way go on in the space kept for them, "
                    "and other changes are refused until you make room",
                    options->folder->path);
    else if (!is_full && options->vitals->disk_is_full)
        log_info("the disk has room again");
    options->vitals->disk_is_full = is_full;
}

/* Also closes the logs that are done. */
static void sync_logs(Recorder *recorder)
{
    Headcount racing = {0};
    int failing = 0;
    size_t still_open = 0;
    for (size_t i = 0; i < recorder->log_count; i++) {
        LogWriter *log = recorder->logs[i];
        log_writer_sync(log);
        LogState state = log_writer_state(log);
        if (state.is_done) {
            log_writer_destroy(log);
            continue;
        }
        recorder->logs[still_open++] = log;
        racing.people += state.field.people;
        racing.bots += state.field.bots;
        failing += state.is_failing;
    }
    recorder->log_count = still_open;
    recorder->options.vitals->unwritten_logs = failing;
    watch_the_disk(&recorder->options, racing);
}

static void pass_on(Recorder *recorder, RaceReport *report)
{
    while (!queue_push(recorder->options.durable, report)) {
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
        bool got =
            queue_pop_within(recorder->options.reports, &report, stopping ? 0 : IDLE_WAIT_MS);
        more = got || !stopping;
        if (got && report.log)
            log_writer_take(find_or_create(recorder, &report), &report);
        if (got && report.kind != REPORT_LOG)
            pass_on(recorder, &report);
        if (clock_monotonic_ms() - synced_ms >= SYNC_INTERVAL_MS) {
            sync_logs(recorder);
            synced_ms = clock_monotonic_ms();
        }
    }
    sync_logs(recorder);
    return NULL;
}

Recorder *recorder_start(const RecorderOptions *options, Error *err)
{
    Recorder *recorder = memory_zeroed(1, sizeof *recorder);
    recorder->options = *options;
    watch_the_disk(options, (Headcount){0});
    if (pthread_create(&recorder->thread, NULL, run, recorder) == 0)
        return recorder;
    free(recorder);
    error_set(err, ERR_IO, "cannot start the log thread");
    return NULL;
}

/* Adds a log's loss to those that `losses` lists. */
static void add_loss(char losses[ERROR_MESSAGE_SIZE], LogState log)
{
    char before[ERROR_MESSAGE_SIZE], finishes[64] = "";
    if (log.unwritten_finishes > 0)
        text_format(finishes, sizeof finishes, ", with %d %s", log.unwritten_finishes,
                    log.unwritten_finishes == 1 ? "finish" : "finishes");
    text_copy(before, sizeof before, losses);
    text_format(losses, ERROR_MESSAGE_SIZE, "%s%sthe end of event %u's log%s", before,
                *before ? "; " : "", log.event, finishes);
}

bool recorder_stop(Recorder *recorder, Error *err)
{
    char losses[ERROR_MESSAGE_SIZE] = "";
    if (!recorder)
        return true;
    recorder->stopping = true;
    pthread_join(recorder->thread, NULL);
    for (size_t i = 0; i < recorder->log_count; i++) {
        LogState state = log_writer_state(recorder->logs[i]);
        if (state.lacks_racing)
            add_loss(losses, state);
        log_writer_destroy(recorder->logs[i]);
    }
    free(recorder->logs);
    free(recorder);
    return !*losses ||
           error_set(err, ERR_IO, "the stop has lost what could not be written: %s", losses);
}
