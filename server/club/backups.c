#include "server/club/backups.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "server/club/parts.h"
#include "server/club/worker.h"
#include "server/store/backup_folder.h"
#include "server/store/census.h"

#include <stdlib.h>
#include <time.h>

enum {
    NIGHT_HOUR = 3, /* by the server's own clocks */
    CHECK_EVERY_MS = 10000,
    TRY_AGAIN_AFTER_MS = 3600 * 1000,
    WAITS_FOR_RACES_MAX_MS = 6 * 3600 * 1000,
};

struct Backups {
    uv_timer_t timer;
    Club *club;
    Worker *worker;
    WorkItem work;
    int nights_kept;
    int64_t done_night_ms;        /* the last that needs no backup, on the wall clock */
    int64_t due_ms, try_again_ms; /* monotonic; the first is 0 unless one waits */
    bool is_writing, is_nightly;
    Error outcome; /* the worker's while it is writing */
    Error failure;
};

static void write_backup(void *context)
{
    Backups *backups = context;
    backups->outcome = (Error){0};
    Error err;
    if (!backup_folder_add(backups->club->folder, backups->is_nightly,
                           backups->is_nightly ? backups->nights_kept : 1, &err))
        backups->outcome = err;
}

static void after_writing(void *context, bool has_run)
{
    Backups *backups = context;
    backups->is_writing = false;
    backups->failure = has_run ? backups->outcome : (Error){0};
    if (backups->failure.code == ERR_NONE)
        return;
    log_warning("the club could not be backed up: %s", backups->failure.message);
    backups->try_again_ms = clock_monotonic_ms() + TRY_AGAIN_AFTER_MS;
}

static void begin(Backups *backups, bool is_nightly)
{
    backups->is_writing = true;
    backups->is_nightly = is_nightly;
    backups->work = (WorkItem){write_backup, after_writing, backups};
    worker_add(backups->worker, &backups->work);
}

static int64_t last_night_ms(int64_t now_ms)
{
    struct tm local = {0};
    localtime_r(&(time_t){now_ms / 1000}, &local);
    local.tm_mday -= local.tm_hour < NIGHT_HOUR;
    local.tm_hour = NIGHT_HOUR;
    local.tm_min = local.tm_sec = 0;
    local.tm_isdst = -1;
    return INT64_C(1000) * mktime(&local);
}

static bool needs_backup(Club *club, int64_t night_ms, int64_t now_ms)
{
    Census census;
    int count;
    bool is_needed = store_take_census(club->store, &census, NULL) && census.members > 0 &&
                     census.founded_ms < night_ms;
    KeptBackup *all = backup_folder_list(club->folder, &count);
    for (const KeptBackup *backup = all; backup < all + count; backup++)
        is_needed &= !backup->is_nightly || backup->time_ms < night_ms || backup->time_ms > now_ms;
    free(all);
    return is_needed;
}

/* A server that was off in the night catches up, but leaves the disk to races while it can. */
static void on_timer(uv_timer_t *timer)
{
    Backups *backups = timer->data;
    int64_t now_ms = clock_monotonic_ms(), unix_ms = clock_unix_ms();
    int64_t night_ms = last_night_ms(unix_ms);
    if (backups->is_writing || night_ms == backups->done_night_ms || now_ms < backups->try_again_ms)
        return;
    if (!needs_backup(backups->club, night_ms, unix_ms)) {
        backups->done_night_ms = night_ms;
        backups->due_ms = 0;
        return;
    }
    backups->due_ms = backups->due_ms ? backups->due_ms : now_ms;
    if (!races_has_event(backups->club->races) || now_ms - backups->due_ms > WAITS_FOR_RACES_MAX_MS)
        begin(backups, true);
}

Backups *backups_start(uv_loop_t *loop, Club *club, int nights_kept, Error *err)
{
    Worker *worker = worker_start(loop, "backups", err);
    if (!worker)
        return NULL;
    Backups *backups = memory_zeroed(1, sizeof *backups);
    *backups = (Backups){
        .timer.data = backups, .club = club, .worker = worker, .nights_kept = nights_kept};
    uv_timer_init(loop, &backups->timer);
    if (nights_kept > 0)
        uv_timer_start(&backups->timer, on_timer, CHECK_EVERY_MS, CHECK_EVERY_MS);
    return backups;
}

static void on_closed(uv_handle_t *timer)
{
    free(timer->data);
}

void backups_stop(Backups *backups)
{
    if (!backups)
        return;
    worker_stop(backups->worker);
    uv_close((uv_handle_t *)&backups->timer, on_closed);
}

BackupsStatus backups_status(const Backups *backups)
{
    return (BackupsStatus){backups->nights_kept,
                           backups->failure.code != ERR_NONE ? &backups->failure : NULL};
}

KeptBackup *club_list_backups(Club *club, int *count)
{
    return backup_folder_list(club_is_in_memory(club) ? NULL : club->folder, count);
}

bool club_check_backup_has_ended(Club *club, Error *err)
{
    return !club->backups || !club->backups->is_writing ||
           error_set(err, ERR_BUSY, "a backup is being written; it will be in the list soon");
}

bool club_begin_backup(Club *club, Error *err)
{
    if (!club->backups)
        return error_set(err, ERR_CONFLICT, "the server is not running; use `backup FILE`");
    if (!club_check_backup_has_ended(club, err))
        return false;
    begin(club->backups, false);
    return true;
}

bool club_check_backup_was_written(Club *club, Error *err)
{
    const Error *failure = club->backups ? backups_status(club->backups).failure : NULL;
    return !failure || error_set(err, failure->code, "the backup failed: %s", failure->message);
}

bool club_check_backup_may_be_sent(Club *club, Error *err)
{
    return !club->races || !races_has_event(club->races) ||
           error_set(err, ERR_BUSY, "a download could hold up the race; try again once it is over");
}
