#include "server/store/backup.h"

#include "common/base/text.h"
#include "server/store/log_files.h"
#include "server/store/query.h"
#include "server/store/ride_files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A backup is built in a staging folder of this name beside its final path, locked by its
 * writer. */
#define STAGING_PREFIX "paceline-backup.partial-"

enum { PIECE_BYTES = 1 << 20, BUSY_TIMEOUT_MS = 10000, APPLICATION_ID_OFFSET = 68 };

/* NULL unless the file is a Paceline backup. */
static Store *open_backup(const char *path)
{
    Store *store = store_connect(path, SQLITE_OPEN_READONLY, NULL);
    if (store && query_run(store, "SELECT piece FROM backup_files LIMIT 0", NULL, NULL))
        return store;
    store_close(store);
    return NULL;
}

/* Only these, so that no backup can name a file outside the folder. */
static bool is_club_file(const char *name)
{
    return strcmp(name, TLS_IDENTITY_FILE) == 0 || strcmp(name, CONFIG_FILE) == 0 ||
           strcmp(name, DOMAIN_CERTIFICATE_FILE) == 0 || ride_files_is_name(name) ||
           (text_starts_with(name, RACES_FOLDER "/") &&
            log_files_is_log_name(name + strlen(RACES_FOLDER "/")));
}

static bool pack_file(Store *backup, const DataFolder *folder, const char *name, Error *err)
{
    int file = openat(folder->descriptor, name, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT || file_error(err, "read", name);
    Buffer piece = {0};
    buffer_extend(&piece, PIECE_BYTES);
    bool ok = true;
    for (ssize_t got; ok && (got = read(file, piece.data, PIECE_BYTES)) != 0;) {
        piece.size = got > 0 ? got : 0;
        ok = got < 0 ? file_error(err, "read", name)
                     : query_run(backup, "INSERT INTO backup_files VALUES (?, ?)",
                                 SQL_VALUES(SQL_TEXT(name), SQL_BLOB(piece)), err);
    }
    buffer_free(&piece);
    close(file);
    return ok;
}

/* Only those that the copy of the database lists. One that has since been deleted leaves it. */
static bool pack_rides(Store *backup, const DataFolder *folder, Error *err)
{
    if (!query_run(backup, "SELECT 1 FROM rides LIMIT 0", NULL, NULL))
        return true; /* from before there were any */
    char name[PATH_SIZE];
    bool ok = true;
    Query rides = query_start(backup, "SELECT account, start_s FROM rides", NULL);
    while (ok && query_next_row(&rides)) {
        RideKey key = {.account = query_int(&rides)};
        key.start_unix_s = query_int(&rides);
        for (RidePart part = 0; ok && part < RIDE_PART_COUNT; part++)
            ok = pack_file(backup, folder, ride_files_name(name, key, part), err);
    }
    return query_finish(&rides, ok ? err : NULL) && ok &&
           query_run(backup,
                     "DELETE FROM rides WHERE '" RIDES_FOLDER "/' || account || '/' || start_s"
                     " || '.fit' NOT IN (SELECT name FROM backup_files)",
                     NULL, err);
}

typedef struct {
    Store *backup;
    const DataFolder *folder;
    Error *err;
    bool ok;
} Packing;

static void pack_log(const char *path, void *context)
{
    Packing *packing = context;
    const char *name = path + strlen(packing->folder->path) + 1;
    if (packing->ok && is_club_file(name))
        packing->ok = pack_file(packing->backup, packing->folder, name, packing->err);
}

/* After the database, so that every result in it has its log. */
static bool pack_files(Store *backup, const DataFolder *folder, Error *err)
{
    char races[PATH_SIZE];
    if (access(data_folder_races(folder, races), R_OK) != 0 && errno != ENOENT)
        return file_error(err, "read", races);
    Packing logs = {backup, folder, err};
    logs.ok = store_begin(backup, err) &&
              query_run(backup, "CREATE TABLE backup_files (name TEXT, piece BLOB)", NULL, err) &&
              pack_file(backup, folder, TLS_IDENTITY_FILE, err) &&
              pack_file(backup, folder, DOMAIN_CERTIFICATE_FILE, err) &&
              pack_file(backup, folder, CONFIG_FILE, err) && pack_rides(backup, folder, err);
    folder_visit(races, "*", pack_log, &logs);
    return store_end(backup, logs.ok, err);
}

static void remove_if_unlocked(const char *staging, void *context)
{
    (void)context;
    int lock = open(staging, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (lock < 0)
        return;
    if (flock(lock, LOCK_EX | LOCK_NB) == 0)
        folder_remove(staging);
    close(lock);
}

/* Version 0.1 wrote to FILE.partial-PID. Other programs use such names too, so one is removed only
 * if it is a Paceline database, or is named after the backup in hand. */
static void remove_if_old_partial(const char *path, void *backup_name)
{
    char mark[4] = "", journal[PATH_SIZE];
    const char *name = strrchr(path, '/') + 1, *suffix = strrchr(name, '.');
    const char *number = suffix + strlen(".partial-");
    if (!text_starts_with(suffix, ".partial-") || number[strspn(number, "0123456789")])
        return;
    int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return;
    bool is_ours = pread(file, mark, sizeof mark, APPLICATION_ID_OFFSET) == sizeof mark &&
                   memcmp(mark, "PACE", sizeof mark) == 0;
    close(file);
    if (is_ours || (backup_name && text_starts_with(name, backup_name) &&
                    name + strlen(backup_name) == suffix)) {
        unlink(text_format(journal, sizeof journal, "%s-journal", path));
        unlink(path);
    }
}

static void clear_leftovers(const char *folder, char *backup_name)
{
    folder_visit(folder, STAGING_PREFIX "??????", remove_if_unlocked, NULL);
    folder_visit(folder, "*.partial-[0-9]*", remove_if_old_partial, backup_name);
}

void backup_clear_leftovers(const char *folder)
{
    clear_leftovers(folder, NULL);
}

/* Returns the descriptor that holds its lock, or -1. */
static int make_staging_folder(char out[PATH_SIZE], const char *path, Error *err)
{
    char folder_copy[PATH_SIZE], name_copy[PATH_SIZE];
    const char *folder = dirname(text_copy(folder_copy, sizeof folder_copy, path));
    clear_leftovers(folder, basename(text_copy(name_copy, sizeof name_copy, path)));
    /* Until it is locked, another backup may take it for a leftover. */
    while (mkdtemp(text_format(out, PATH_SIZE, "%s/" STAGING_PREFIX "XXXXXX", folder))) {
        int lock = open(out, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (lock < 0 && errno != ENOENT)
            break;
        if (lock < 0)
            continue;
        flock(lock, LOCK_EX);
        if (file_exists(out))
            return lock;
        close(lock);
    }
    file_error(err, "write", path);
    return -1;
}

static bool write_draft(const DataFolder *folder, const char *draft, bool is_server, Error *err)
{
    char database[PATH_SIZE];
    /* Logs are rewritten when a member is deleted, and must be of one moment with the database. */
    int races = log_files_lock(folder, LOCK_SH);
    Store *live = store_open_to_copy(data_folder_database(folder, database), is_server, err);
    if (live)
        sqlite3_busy_timeout(live->database, BUSY_TIMEOUT_MS);
    bool ok = live && store_copy(live, draft, err);
    store_close(live);
    Store *backup = ok ? store_connect(draft, SQLITE_OPEN_READWRITE, err) : NULL;
    /* Damage can be copied, and such a copy must not take the place of a good backup. */
    ok = backup &&
         (store_check_whole(backup, err) || error_prefix(err, "cannot use %s", database)) &&
         pack_files(backup, folder, err);
    store_close(backup);
    if (races >= 0)
        close(races);
    return ok;
}

bool backup_write(const DataFolder *folder, const char *path, bool is_server, Error *err)
{
    char staging[PATH_SIZE], draft[PATH_SIZE];
    Store *earlier = open_backup(path);
    bool may_replace = earlier || !file_exists(path);
    store_close(earlier);
    if (!may_replace)
        return error_set(err, ERR_CONFLICT, "%s exists and is not a backup; choose another name",
                         path);
    int lock = make_staging_folder(staging, path, err);
    if (lock < 0)
        return false;
    bool ok = path_join(draft, staging, "draft", err) &&
              write_draft(folder, draft, is_server, err) &&
              (rename(draft, path) == 0 || file_error(err, "write", path));
    folder_remove(staging);
    close(lock);
    file_sync_name(path);
    return ok;
}

static bool unpack_piece(const char *folder, const char *name, Reader piece, Error *err)
{
    char path[PATH_SIZE], parent[PATH_SIZE];
    if (!is_club_file(name))
        return error_set(err, ERR_MALFORMED, "it holds a file that is not a club's");
    if (!path_join(path, folder, name, err) || !folder_make(path_parent(parent, path), err))
        return false;
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    bool ok = (file >= 0 && file_write_all(file, piece.data, piece.size)) ||
              file_error(err, "write", path);
    if (file >= 0)
        close(file);
    return ok;
}

static bool unpack_files(Store *backup, const char *folder, Error *err)
{
    char races[PATH_SIZE], name[PATH_SIZE];
    if (!path_join(races, folder, RACES_FOLDER, err) || !folder_make(races, err))
        return false;
    bool ok = true;
    Query query = query_start(backup, "SELECT name, piece FROM backup_files ORDER BY rowid", NULL);
    while (ok && query_next_row(&query)) {
        query_text(&query, name, sizeof name);
        ok = unpack_piece(folder, name, query_blob(&query), err);
    }
    return query_finish(&query, ok ? err : NULL) && ok;
}

static bool unpack_database(Store *backup, const char *folder, Error *err)
{
    char path[PATH_SIZE];
    Store *copy = path_join(path, folder, DATABASE_FILE, err) && store_copy(backup, path, err)
                      ? store_open_to_copy(path, false, err)
                      : NULL;
    bool ok = copy && query_run(copy, "DROP TABLE backup_files", NULL, err) &&
              query_run(copy, "VACUUM", NULL, err);
    store_close(copy);
    return ok && store_make_current(path, err);
}

static bool sync_all_in(const char *folder, Error *err)
{
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = (descriptor >= 0 && syncfs(descriptor) == 0) || file_error(err, "write in", folder);
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

bool backup_unpack(const char *path, const char *folder, Error *err)
{
    if (access(path, R_OK) != 0)
        return file_error(err, "read", path);
    Store *backup = open_backup(path);
    if (!backup)
        return error_set(err, ERR_MALFORMED, "%s is not a whole Paceline backup", path);
    bool ok = store_check_whole(backup, err) && unpack_files(backup, folder, err) &&
              unpack_database(backup, folder, err) && sync_all_in(folder, err);
    store_close(backup);
    return ok || error_prefix(err, "cannot restore %s", path);
}
