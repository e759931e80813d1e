#include "server/club/log_writer.h"

#include "common/base/log.h"
#include "common/base/memory.h"
#include "server/race/log_format.h"
#include "server/store/log_files.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WAITING_MAX_BYTES = 64 * 1024 * 1024 };

struct LogWriter {
    const DataFolder *folder;
    EventId event;
    RaceId race;
    int descriptor;      /* -1 until the file is ready to be written */
    size_t synced_bytes; /* after a failure, all that follows these is written again */
    Buffer unsynced;
    size_t written_bytes; /* of those */
    Headcount field;
    int unwritten_finishes;
    bool has_started, has_ended, is_failing, is_given_up, is_short_of_room;
};

LogWriter *log_writer_create(const DataFolder *folder, const RaceReport *first)
{
    LogWriter *log = memory_zeroed(1, sizeof *log);
    *log = (LogWriter){.folder = folder,
                       .event = first->log,
                       .race = first->race,
                       .descriptor = -1,
                       .synced_bytes = first->log_kept_bytes};
    return log;
}

void log_writer_destroy(LogWriter *log)
{
    char path[PATH_SIZE];
    if (!log)
        return;
    if (log->descriptor >= 0)
        close(log->descriptor);
    if (log->has_ended)
        reserve_release(data_folder_race_log(log->folder, log->event, path));
    buffer_free(&log->unsynced);
    free(log);
}

/* A whole record from after the gun. It is looked for at every byte, since it may follow damage. */
static bool holds_racing(const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size;) {
        Reader in = reader_over(bytes + at, size - at);
        Record record;
        bool is_whole =
            bytes[at] >= RECORD_HEADER && bytes[at] <= RECORD_END && record_read(&in, &record);
        if (is_whole && record.tick > 0)
            return true;
        at += is_whole ? in.position : 1;
    }
    return false;
}

/* What follows the kept bytes is usually a pen from before a restart, or a half-written record. But
 * it may be real racing, if the database is older than the log or damage hides the rest, and then
 * it is saved first. */
static bool drop_what_follows(const LogWriter *log, int descriptor, Error *err)
{
    char path[PATH_SIZE];
    data_folder_race_log(log->folder, log->event, path);
    struct stat file;
    if (fstat(descriptor, &file) != 0)
        return file_error(err, "read", path);
    size_t kept = log->synced_bytes;
    if ((size_t)file.st_size <= kept) /* cutting off nothing would still free the reserve */
        return true;
    Buffer old = {0};
    bool ok = file_read(path, SIZE_MAX, &old, err) &&
              (old.size <= kept || !holds_racing(old.data + kept, old.size - kept) ||
               log_files_keep_earlier(log->folder, log->event, &old, err)) &&
              (ftruncate(descriptor, (off_t)kept) == 0 || file_error(err, "write", path));
    buffer_free(&old);
    return ok;
}

static bool open_file(LogWriter *log, Error *err)
{
    int descriptor = log_files_open(log->folder, log->event, err);
    if (descriptor < 0)
        return false;
    if (!drop_what_follows(log, descriptor, err)) {
        close(descriptor);
        return false;
    }
    log->descriptor = descriptor;
    reserve_for_race_log(descriptor, log->field);
    return true;
}

/* A second try writes the same bytes to the same place, and so keeps the blocks that it has. */
static bool write_waiting(LogWriter *log, bool syncs, Error *err)
{
    if (log->descriptor < 0 && !open_file(log, err))
        return false;
    off_t offset = (off_t)(log->synced_bytes + log->written_bytes);
    return (lseek(log->descriptor, offset, SEEK_SET) == offset &&
            file_write_all(log->descriptor, log->unsynced.data + log->written_bytes,
                           log->unsynced.size - log->written_bytes) &&
            (!syncs || fdatasync(log->descriptor) == 0)) ||
           file_error(err, "write", "it");
}

static void write_log(LogWriter *log, bool syncs)
{
    Error err;
    if (log->unsynced.size == 0)
        return;
    if (!write_waiting(log, syncs, &err)) {
        if (!log->is_failing)
            log_warning("event %u goes on, but its log is waiting to be written: %s", log->event,
                        err.message);
        if (log->descriptor >= 0)
            log_files_set_waiting(log->descriptor, true);
        log->written_bytes = 0;
        log->is_failing = true;
    } else if (syncs) {
        if (log->unwritten_finishes > 0)
            log_files_mark_finish_unwritten(log->folder, log->event, false);
        if (log->is_failing) {
            log_files_set_waiting(log->descriptor, false);
            log_info("event %u's log is whole again", log->event);
        }
        log->synced_bytes += log->unsynced.size;
        log->written_bytes = log->unsynced.size = 0;
        log->unwritten_finishes = 0;
        log->is_failing = false;
    } else {
        log->written_bytes = log->unsynced.size;
    }
}

static void count_rider(Headcount *field, bool is_bot)
{
    field->bots += is_bot;
    field->people += !is_bot;
}

/* A pen sends no frames, so its field is counted from who joins. */
static void count_joins(Headcount *field, const Buffer *bytes)
{
    Reader in = reader_over(bytes->data, bytes->size);
    read_bytes(&in, log_header_size(bytes->data, bytes->size));
    RaceInput input;
    for (Record record; record_read(&in, &record);)
        if (record.kind == RECORD_INPUT && record_read_input(&record.body, &input) &&
            input.kind == INPUT_JOIN)
            count_rider(field, input.entrant.bot);
}

static void append(LogWriter *log, const Buffer *bytes)
{
    if (log->is_given_up)
        return;
    if (!log->has_started)
        count_joins(&log->field, bytes);
    buffer_append(&log->unsynced, bytes->data, bytes->size);
    if (!log->is_failing) {
        write_log(log, false);
    } else if (log->unsynced.size > WAITING_MAX_BYTES) {
        log_warning("event %u's log stops short, so it cannot be verified", log->event);
        buffer_free(&log->unsynced);
        log->is_given_up = true;
    }
}

/* A pen that closes without a start leaves nobody's weight behind. */
static void empty(LogWriter *log)
{
    log->synced_bytes = log->written_bytes = log->unsynced.size = 0;
    if (log->descriptor >= 0 && ftruncate(log->descriptor, 0) != 0)
        log_warning("the log of event %u's pen cannot be emptied", log->event);
}

void log_writer_take(LogWriter *log, RaceReport *report)
{
    switch (report->kind) {
    case REPORT_LOG:
        append(log, &report->bytes);
        buffer_free(&report->bytes);
        break;
    case REPORT_FRAME:
        log->has_started = true;
        log->field = (Headcount){0};
        for (int i = 0; i < report->frame->rider_count; i++)
            count_rider(&log->field, report->frame->riders[i].bot);
        break;
    case REPORT_OUTCOME:
        write_log(log, true);
        const Result *result = &report->outcome->result;
        if (log->is_failing && !result->bot && result->status == RESULT_FINISHED &&
            log->unwritten_finishes++ == 0)
            log_files_mark_finish_unwritten(log->folder, log->event, true);
        break;
    case REPORT_END:
        if (report->ends_in_pen)
            empty(log);
        write_log(log, true);
        log->has_ended = true;
        break;
    case REPORT_LOST:
        write_log(log, true);
        break;
    case REPORT_STATE:
        break;
    }
}

void log_writer_sync(LogWriter *log)
{
    write_log(log, true);
    if (log->descriptor < 0 || log->has_ended ||
        reserve_for_race_log(log->descriptor, log->field) || log->is_short_of_room)
        return;
    log_warning("there is too little free space to keep a whole reserve for event %u", log->event);
    log->is_short_of_room = true;
}

LogState log_writer_state(const LogWriter *log)
{
    return (LogState){.event = log->event,
                      .race = log->race,
                      .field = log->field,
                      .is_failing = log->is_failing,
                      .is_done = log->has_ended && log->unsynced.size == 0,
                      .lacks_racing = log->is_failing && log->has_started,
                      .unwritten_finishes = log->unwritten_finishes};
}
