#include "server/club/log_thread.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/club/log_writer.h"
#include "server/store/training_files.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SYNC_INTERVAL_MS = 500, IDLE_WAIT_MS = 100, CLUB_BUSY_WAIT_MS = 5 };

struct LogThread {
    LogThreadOptions options;
    pthread_t thread;
    atomic_bool stopping;
    LogWriter **logs;
    size_t log_count, log_capacity;
};

static LogWriter *find_or_create(LogThread *log_thread, const RaceReport *report)
{
    size_t i = 0;
    while (i < log_thread->log_count && log_writer_state(log_thread->logs[i]).event != report->log)
        i++;
    if (i == log_thread->log_count)
        log_thread->logs = memory_reserve(log_thread->logs, &log_thread->log_capacity,
                                          ++log_thread->log_count, sizeof(LogWriter *));
    else if (log_writer_state(log_thread->logs[i]).race == report->race)
        return log_thread->logs[i];
    else /* the event was edited, and has a new pen */
        log_writer_destroy(log_thread->logs[i]);
    return log_thread->logs[i] = log_writer_create(log_thread->options.folder, report);
}

static void watch_the_disk(const LogThreadOptions *options, Headcount racing)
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
static void sync_logs(LogThread *log_thread)
{
    Headcount racing = {0};
    int failing = 0;
    size_t still_open = 0;
    for (size_t i = 0; i < log_thread->log_count; i++) {
        LogWriter *log = log_thread->logs[i];
        log_writer_sync(log);
        LogState state = log_writer_state(log);
        if (state.is_done) {
            log_writer_destroy(log);
            continue;
        }
        log_thread->logs[still_open++] = log;
        racing.people += state.field.people;
        racing.bots += state.field.bots;
        failing += state.is_failing;
    }
    log_thread->log_count = still_open;
    log_thread->options.vitals->unwritten_logs = failing;
    watch_the_disk(&log_thread->options, racing);
}

static void pass_on(LogThread *log_thread, RaceReport *report)
{
    while (!queue_push(log_thread->options.durable, report)) {
        if (log_thread->stopping || report->kind == REPORT_FRAME) {
            race_report_free(report);
            return;
        }
        clock_sleep_ms(CLUB_BUSY_WAIT_MS);
    }
}

static void *run(void *context)
{
    LogThread *log_thread = context;
    int64_t synced_ms = clock_monotonic_ms();
    for (bool more = true; more;) {
        RaceReport report;
        bool stopping = log_thread->stopping;
        bool got =
            queue_pop_within(log_thread->options.reports, &report, stopping ? 0 : IDLE_WAIT_MS);
        more = got || !stopping;
        if (got && report.log)
            log_writer_take(find_or_create(log_thread, &report), &report);
        if (got && report.training_log && report.kind == REPORT_LOG) {
            training_file_append(log_thread->options.folder, report.training_log, &report.bytes);
            race_report_free(&report);
        }
        if (got && report.kind != REPORT_LOG)
            pass_on(log_thread, &report);
        if (clock_monotonic_ms() - synced_ms >= SYNC_INTERVAL_MS) {
            sync_logs(log_thread);
            synced_ms = clock_monotonic_ms();
        }
    }
    sync_logs(log_thread);
    return NULL;
}

LogThread *log_thread_start(const LogThreadOptions *options, Error *err)
{
    LogThread *log_thread = memory_zeroed(1, sizeof *log_thread);
    log_thread->options = *options;
    watch_the_disk(options, (Headcount){0});
    if (pthread_create(&log_thread->thread, NULL, run, log_thread) == 0)
        return log_thread;
    free(log_thread);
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

bool log_thread_stop(LogThread *log_thread, Error *err)
{
    char losses[ERROR_MESSAGE_SIZE] = "";
    if (!log_thread)
        return true;
    log_thread->stopping = true;
    pthread_join(log_thread->thread, NULL);
    for (size_t i = 0; i < log_thread->log_count; i++) {
        LogState state = log_writer_state(log_thread->logs[i]);
        if (state.lacks_racing)
            add_loss(losses, state);
        log_writer_destroy(log_thread->logs[i]);
    }
    free(log_thread->logs);
    free(log_thread);
    return !*losses ||
           error_set(err, ERR_IO, "the stop has lost what could not be written: %s", losses);
}
