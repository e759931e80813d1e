#include "server/store/backup.h"

#include "common/base/text.h"
#include "server/store/query.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 1 << 20, BUSY_TIMEOUT_MS = 10000, PLAIN_PATH_SIZE = PATH_SIZE + 2 };

/* All that is a club's, in the order in which it is moved. */
static const char *const PARTS[] = {"paceline.db", "paceline.db-wal", "paceline.db-shm",
                                    "races",       TLS_IDENTITY_FILE, CONFIG_FILE,
                                    NULL};

/* SQLite would read a relative path that starts with "file:" as a URI. */
static const char *plain_path(char out[PLAIN_PATH_SIZE], const char *path)
{
    return text_format(out, PLAIN_PATH_SIZE, "%s%s", *path == '/' ? "" : "./", path);
}

static bool open_database(Store *store, const char *path, int flags, Error *err)
{
    char plain[PLAIN_PATH_SIZE];
    if (sqlite3_open_v2(plain_path(plain, path), &store->database, flags, NULL) != SQLITE_OK)
        return query_error(store, err);
    sqlite3_busy_timeout(store->database, BUSY_TIMEOUT_MS);
    return true;
}

static bool copy_database(Store *from, const char *path, Error *err)
{
    char plain[PLAIN_PATH_SIZE];
    return file_replace(path, "", 0, 0600, err) &&
           query_run(from, "VACUUM INTO ?", SQL_VALUES(SQL_TEXT(plain_path(plain, path))), err);
}

static bool is_backup(const char *path)
{
    Store store = {0};
    bool has_files = open_database(&store, path, SQLITE_OPEN_READONLY, NULL) &&
                     query_run(&store, "SELECT piece FROM backup_files LIMIT 0", NULL, NULL);
    sqlite3_close(store.database);
    return has_files;
}

/* Only these, so that no backup can name a file outside the folder. */
static bool is_club_file(const char *name)
{
    size_t digits = text_starts_with(name, "races/") ? strspn(name + 6, "0123456789") : 0;
    return strcmp(name, TLS_IDENTITY_FILE) == 0 || strcmp(name, CONFIG_FILE) == 0 ||
           (digits > 0 && strcmp(name + 6 + digits, ".log") == 0);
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

/* After the database, so that every result in it has its log. */
static bool pack_files(Store *backup, const DataFolder *folder, Error *err)
{
    char name[PATH_SIZE];
    DIR *races = opendir(text_format(name, sizeof name, "%s/races", folder->path));
    if (!races && errno != ENOENT)
        return file_error(err, "read", name);
    bool ok = store_begin(backup, err) &&
              query_run(backup, "CREATE TABLE backup_files (name TEXT, piece BLOB)", NULL, err) &&
              pack_file(backup, folder, TLS_IDENTITY_FILE, err) &&
              pack_file(backup, folder, CONFIG_FILE, err);
    for (const struct dirent *entry; ok && races && (entry = readdir(races));)
        ok = !is_club_file(text_format(name, sizeof name, "races/%s", entry->d_name)) ||
             pack_file(backup, folder, name, err);
    if (races)
        closedir(races);
    return store_end(backup, ok, err);
}

bool backup_write(const DataFolder *folder, const char *path, Error *err)
{
    char database[PATH_SIZE], partial[PATH_SIZE];
    if (file_exists(path) && !is_backup(path))
        return error_set(err, ERR_CONFLICT, "%s exists and is not a backup; choose another name",
                         path);
    text_format(partial, sizeof partial, "%s.partial-%d", path, (int)getpid());
    Store live = {0}, backup = {0};
    bool ok =
        open_database(&live, data_folder_database(folder, database), SQLITE_OPEN_READWRITE, err) &&
        copy_database(&live, partial, err) &&
        open_database(&backup, partial, SQLITE_OPEN_READWRITE, err) &&
        pack_files(&backup, folder, err);
    sqlite3_close(live.database);
    sqlite3_close(backup.database);
    ok = ok && (rename(partial, path) == 0 || file_error(err, "write", path));
    if (ok)
        file_sync_name(path);
    else
        unlink(partial);
    return ok;
}

static bool unpack_piece(const char *folder, const char *name, Reader piece, Error *err)
{
    char path[PATH_SIZE];
    if (!is_club_file(name))
        return error_set(err, ERR_MALFORMED, "it holds a file that is not a club's");
    if (!path_join(path, folder, name, err))
        return false;
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    bool ok = (file >= 0 && file_write_all(file, piece.data, piece.size)) ||
              file_error(err, "write", path);
    if (file >= 0)
        close(file);
    return ok;
}

static bool unpack(Store *backup, const char *folder, Error *err)
{
    char path[PATH_SIZE], name[PATH_SIZE];
    if (!store_check_whole(backup, err) || !path_join(path, folder, "races", err) ||
        !folder_make(path, err))
        return false;
    bool ok = true;
    Query query = query_start(backup, "SELECT name, piece FROM backup_files ORDER BY rowid", NULL);
    while (ok && query_next_row(&query)) {
        query_text(&query, name, sizeof name);
        ok = unpack_piece(folder, name, query_blob(&query), err);
    }
    if (!query_finish(&query, ok ? err : NULL) || !ok || !path_join(path, folder, PARTS[0], err) ||
        !copy_database(backup, path, err))
        return false;
    Store *store = store_open(path, err);
    ok = store && query_run(store, "DROP TABLE backup_files", NULL, err) &&
         query_run(store, "VACUUM", NULL, err);
    store_close(store);
    return ok;
}

static bool move_parts(const char *from, const char *to, Error *err)
{
    char old_path[PATH_SIZE], new_path[PATH_SIZE];
    for (const char *const *part = PARTS; *part; part++) {
        if (!path_join(old_path, from, *part, err) || !path_join(new_path, to, *part, err))
            return false;
        if (rename(old_path, new_path) != 0 && errno != ENOENT)
            return file_error(err, "move", old_path);
    }
    return true;
}

static bool make_subfolder(char out[PATH_SIZE], const DataFolder *folder, const char *name,
                           Error *err)
{
    return mkdtemp(text_format(out, PATH_SIZE, "%s/%s-XXXXXX", folder->path, name)) ||
           file_error(err, "write in", folder->path);
}

bool backup_restore(const DataFolder *folder, const char *path, char kept[PATH_SIZE], Error *err)
{
    char fresh[PATH_SIZE];
    if (access(path, R_OK) != 0)
        return file_error(err, "read", path);
    if (!is_backup(path))
        return error_set(err, ERR_MALFORMED, "%s is not a whole Paceline backup", path);
    if (!make_subfolder(fresh, folder, "restoring", err))
        return false;
    Store backup = {0};
    bool ok =
        (open_database(&backup, path, SQLITE_OPEN_READONLY, err) && unpack(&backup, fresh, err)) ||
        error_prefix(err, "cannot restore %s", path);
    sqlite3_close(backup.database);
    syncfs(folder->descriptor);
    ok = ok && make_subfolder(kept, folder, "before-restore", err) &&
         move_parts(folder->path, kept, err) && move_parts(fresh, folder->path, err);
    fsync(folder->descriptor);
    folder_remove(fresh);
    if (ok && rmdir(kept) == 0)
        kept[0] = '\0';
    return ok;
}
