#include "server/store/log_files.h"

#include "common/base/log.h"
#include "common/base/text.h"
#include "server/store/query.h"
#include "server/store/reserve.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define DIGITS "0123456789"
#define EARLIER ".earlier-"
#define UNWRITTEN ".finish-unwritten"

/* A file with a higher number is no race's, and must not use up the events' numbers. */
enum { EVENT_ID_MAX = 1000 * 1000 * 1000 };

int log_files_open(const DataFolder *folder, EventId id, Error *err)
{
    char path[PATH_SIZE];
    if (!folder_make(data_folder_races(folder, path), err))
        return -1;
    file_sync_name(path);
    int descriptor =
        open(data_folder_race_log(folder, id, path), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0)
        file_error(err, "write", path);
    else
        file_sync_name(path);
    return descriptor;
}

bool log_files_keep_earlier(const DataFolder *folder, EventId id, const Buffer *log, Error *err)
{
    char path[PATH_SIZE];
    int number = 0;
    do
        text_format(path, sizeof path, "%s/" RACES_FOLDER "/%u" EARLIER "%d.log", folder->path, id,
                    ++number);
    while (file_exists(path));
    if (!file_replace(path, log->data, log->size, 0600, err))
        return false;
    log_warning("event %u's log held racing that the event does not go on from; it is kept as %s",
                id, path);
    return true;
}

bool log_files_is_log_name(const char *name)
{
    const char *rest = name + strspn(name, DIGITS);
    if (rest == name)
        return false;
    if (text_starts_with(rest, EARLIER))
        rest += strlen(EARLIER) + strspn(rest + strlen(EARLIER), DIGITS);
    return strcmp(rest, ".log") == 0;
}

void log_files_set_waiting(int descriptor, bool is_waiting)
{
    flock(descriptor, is_waiting ? LOCK_EX : LOCK_UN);
}

bool log_files_check_not_waiting(const DataFolder *folder, EventId id, Error *err)
{
    char path[PATH_SIZE];
    int log = open(data_folder_race_log(folder, id, path), O_RDONLY | O_CLOEXEC);
    if (log < 0)
        return true;
    bool is_waiting = flock(log, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(log);
    return !is_waiting || error_set(err, ERR_BUSY, "event %u's log is waiting to be written", id);
}

static char *mark_path(const DataFolder *folder, EventId id, char out[PATH_SIZE])
{
    return text_format(out, PATH_SIZE, "%s/" RACES_FOLDER "/%u" UNWRITTEN, folder->path, id);
}

void log_files_mark_finish_unwritten(const DataFolder *folder, EventId id, bool is_unwritten)
{
    char mark[PATH_SIZE], log[PATH_SIZE];
    mark_path(folder, id, mark);
    int made = is_unwritten ? open(mark, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (made >= 0)
        close(made);
    else if (is_unwritten) /* a second name needs no inode */
        (void)!link(data_folder_race_log(folder, id, log), mark);
    else
        unlink(mark);
    file_sync_name(mark);
}

bool log_files_has_unwritten_finish(const DataFolder *folder, EventId id)
{
    char mark[PATH_SIZE];
    return file_exists(mark_path(folder, id, mark));
}

int log_files_lock(const DataFolder *folder, int operation)
{
    char path[PATH_SIZE];
    int races = open(data_folder_races(folder, path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (races >= 0 && flock(races, operation) != 0)
        if (errno == EWOULDBLOCK) {
            close(races);
            return -1;
        } else if (errno != EINTR) {
            break;
        }
    return races;
}

typedef struct {
    EventId *open_events; /* scheduled or racing */
    int open_count;
    EventId highest;
} Stock;

static void take_stock_of(const char *path, void *context)
{
    Stock *stock = context;
    char *suffix;
    unsigned long id = strtoul(strrchr(path, '/') + 1, &suffix, 10);
    bool is_log = strcmp(suffix, ".log") == 0 && id <= EVENT_ID_MAX;
    if (is_log && id > stock->highest)
        stock->highest = (EventId)id;
    for (int i = 0; i < stock->open_count; i++)
        if (stock->open_events[i] == id)
            return;
    if (is_log)
        reserve_release(path);
    else if (strcmp(suffix, UNWRITTEN) == 0)
        unlink(path);
}

static bool number_events_beyond(Store *store, EventId highest, Error *err)
{
    EventId last;
    Query query = query_start(store, "SELECT seq FROM sqlite_sequence WHERE name = 'events'", NULL);
    if (!query_one_row(&query, query_read_event_id, &last, sizeof last, err))
        return false;
    if (last >= highest)
        return true;
    log_warning(
        "the database is older than the race logs: it knows of %u events, and they go up to "
        "%u. The logs are kept, and the next event is number %u",
        last, highest, highest + 1);
    bool was_allowed = store_allow_reserve(store, true);
    bool ok = store_begin(store, err) &&
              store_end(store,
                        query_run(store, "DELETE FROM sqlite_sequence WHERE name = 'events'", NULL,
                                  err) &&
                            query_run(store, "INSERT INTO sqlite_sequence VALUES ('events', ?)",
                                      SQL_VALUES(SQL_INT(highest)), err),
                        err);
    store_allow_reserve(store, was_allowed);
    return ok;
}

bool log_files_scan(const DataFolder *folder, Store *store, Error *err)
{
    char races[PATH_SIZE];
    Stock stock = {0};
    Query query = query_start(store, "SELECT id FROM events WHERE state < ?",
                              SQL_VALUES(SQL_INT(EVENT_FINISHED)));
    stock.open_events =
        query_all_rows(&query, query_read_event_id, sizeof(EventId), &stock.open_count, err);
    if (!stock.open_events)
        return false;
    data_folder_races(folder, races);
    folder_visit(races, "[0-9]*.log" FILE_DRAFT_PATTERN, folder_remove_visited, NULL);
    folder_visit(races, "[0-9]*", take_stock_of, &stock);
    free(stock.open_events);
    return number_events_beyond(store, stock.highest, err);
}
