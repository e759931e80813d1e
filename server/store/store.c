#include "server/store/store.h"

#include "common/base/file.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/store/query.h"
#include "server/store/reserve.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    APPLICATION_ID = 0x50414345, /* "PACE" */
    BUSY_TIMEOUT_MS = 1000,      /* for an owner who has the file open in sqlite3 */
};

static const char *const built_in_migrations[] = {
#include "migrations.inc"
};

static bool run_script(Store *store, const char *sql, Error *err)
{
    return sqlite3_exec(store->database, sql, NULL, NULL, NULL) == SQLITE_OK ||
           query_error(store, err);
}

static bool read_version(Store *store, int newest, int *version, Error *err)
{
    Query query = query_start(store,
                              "SELECT user_version, application_id,"
                              " (SELECT count(*) FROM sqlite_schema)"
                              " FROM pragma_user_version, pragma_application_id",
                              NULL);
    bool ours = false;
    if (query_next_row(&query)) {
        *version = (int)query_int(&query);
        bool marked = query_int(&query) == APPLICATION_ID;
        ours = marked ? *version > 0 : query_int(&query) == 0 && *version == 0;
    }
    if (!query_finish(&query, err))
        return false;
    if (*version > newest)
        return error_set(err, ERR_UNSUPPORTED,
                         "it has version %d, from a newer Paceline; this one reads up to %d",
                         *version, newest);
    return ours || error_set(err, ERR_MALFORMED, "it is not a Paceline database");
}

/* It holds password hashes, and SQLite would make it readable by everyone. */
static bool create_private(const char *path, int flags, Error *err)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0600);
    if (descriptor < 0)
        return file_error(err, "open", path);
    close(descriptor);
    return true;
}

/* SQLite would read a relative path that starts with "file:" as a URI. */
static const char *plain_path(char out[PATH_SIZE], const char *path)
{
    return text_starts_with(path, "file:") ? text_format(out, PATH_SIZE, "./%s", path) : path;
}

bool store_copy(Store *store, const char *path, Error *err)
{
    char plain[PATH_SIZE];
    return create_private(path, O_TRUNC, err) &&
           query_run(store, "VACUUM INTO ?", SQL_VALUES(SQL_TEXT(plain_path(plain, path))), err);
}

static bool back_up(Store *store, const char *path, int version, Error *err)
{
    char backup[PATH_SIZE + 32];
    text_format(backup, sizeof backup, "%s.version-%d", path, version);
    if (!store_copy(store, backup, err)) {
        unlink(backup);
        return error_prefix(err, "it must be copied before it is upgraded");
    }
    log_info("upgrading the database; the old one is kept as %s", backup);
    return true;
}

/* All in one transaction, so that a failure leaves a file that the older program still opens. */
static bool migrate(Store *store, const char *const *migrations, int from, int to, Error *err)
{
    if (!store_begin(store, err))
        return false;
    bool ok = true;
    for (int i = from; ok && i < to; i++)
        ok = run_script(store, migrations[i], err);
    char stamp[128];
    text_format(stamp, sizeof stamp, "PRAGMA user_version = %d; PRAGMA application_id = %d", to,
                APPLICATION_ID);
    return store_end(store, ok && run_script(store, stamp, err), err);
}

Store *store_connect(const char *path, int flags, Error *err)
{
    char plain[PATH_SIZE];
    Store *store = memory_zeroed(1, sizeof *store);
    store->index_descriptor = -1;
    if (sqlite3_open_v2(path ? plain_path(plain, path) : ":memory:", &store->database, flags,
                        NULL) == SQLITE_OK) {
        sqlite3_busy_timeout(store->database, BUSY_TIMEOUT_MS);
        return store;
    }
    query_error(store, err);
    store_close(store);
    return NULL;
}

typedef struct {
    const char *const *migrations;
    int count;
    bool must_exist, checks_every_page;
    bool holds_index; /* at most one connection of a process may */
    enum { UPGRADE_WITH_COPY, UPGRADE_WITHOUT_COPY, UPGRADE_NEVER } upgrade;
} Opening;

#define BUILT_IN .migrations = built_in_migrations, .count = COUNT_OF(built_in_migrations)

static bool prepare(Store *store, const char *path, const Opening *how, Error *err)
{
    int version = 0;
    if (!read_version(store, how->count, &version, err))
        return false;
    if (version == 0 && how->must_exist)
        return error_set(err, ERR_MALFORMED, "it holds no club");
    if (how->checks_every_page && !store_check_whole(store, err))
        return false;
    if (how->upgrade == UPGRADE_NEVER)
        return true;
    /* Temporary files would need room on a disk that may be full. */
    if (!run_script(store,
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                    "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                    "PRAGMA temp_store = MEMORY",
                    err))
        return false;
    if (version == how->count)
        return true;
    return (version == 0 || how->upgrade == UPGRADE_WITHOUT_COPY ||
            back_up(store, path, version, err)) &&
           migrate(store, how->migrations, version, how->count, err);
}

/* The write-ahead log and its index hold the reserve, so they must outlive the connection. */
static void keep_side_files(Store *store)
{
    sqlite3_file_control(store->database, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){true});
}

static Store *open_store(const char *path, Opening how, Error *err)
{
    if (path && !how.must_exist && !file_exists(path) && !create_private(path, 0, err))
        return NULL;
    if (path && access(path, R_OK | W_OK) != 0) {
        file_error(err, "write", path);
        return NULL;
    }
    Store *store = store_connect(path, SQLITE_OPEN_READWRITE, err);
    if (store && how.holds_index && (store->index_descriptor = reserve_hold_index(path)) >= 0)
        keep_side_files(store);
    if (store && prepare(store, path, &how, err))
        return store;
    error_prefix(err, "cannot use %s", path ? path : "a database in memory");
    if (store && store->index_descriptor >= 0)
        sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true, NULL);
    store_close(store);
    return NULL;
}

Store *store_open_with(const char *path, const char *const *migrations, int count, Error *err)
{
    return open_store(path, (Opening){.migrations = migrations, .count = count}, err);
}

Store *store_open(const char *path, Error *err)
{
    return open_store(path, (Opening){BUILT_IN}, err);
}

static const char *path_of(const Store *store)
{
    return sqlite3_db_filename(store->database, "main");
}

static int refuses_commit(void *context)
{
    const Store *store = context;
    return !reserve_renew(path_of(store)) && !store->may_use_reserve;
}

Store *store_open_existing(const char *path, bool checks_every_page, Error *err)
{
    Store *store = open_store(path,
                              (Opening){BUILT_IN, .must_exist = true, .holds_index = true,
                                        .checks_every_page = checks_every_page},
                              err);
    if (!store)
        return NULL;
    keep_side_files(store);
    /* A read makes both files, in case this opening was the one that turned the log on. */
    run_script(store, "PRAGMA user_version", NULL);
    if (store->index_descriptor < 0)
        store->index_descriptor = reserve_hold_index(path);
    reserve_for_index(store->index_descriptor);
    reserve_renew(path);
    store->keeps_reserve = true;
    sqlite3_commit_hook(store->database, refuses_commit, store);
    return store;
}

Store *store_open_to_copy(const char *path, bool is_open_here, Error *err)
{
    return open_store(path,
                      (Opening){BUILT_IN, .must_exist = true, .holds_index = !is_open_here,
                                .upgrade = UPGRADE_NEVER},
                      err);
}

bool store_make_current(const char *path, Error *err)
{
    Store *store = open_store(path, (Opening){BUILT_IN, .upgrade = UPGRADE_WITHOUT_COPY}, err);
    /* Closing would do the same, but tells of no failure. */
    bool ok = store && run_script(store, "PRAGMA wal_checkpoint(TRUNCATE)", err);
    store_close(store);
    return ok;
}

bool store_is_in_memory(const Store *store)
{
    return !*path_of(store);
}

Store *store_open_another(const Store *store, bool writes, Error *err)
{
    Store *another = open_store(path_of(store), (Opening){BUILT_IN, .must_exist = true}, err);
    if (another && store->keeps_reserve) {
        keep_side_files(another);
        sqlite3_commit_hook(another->database, refuses_commit, another);
    }
    if (!another || writes || run_script(another, "PRAGMA query_only = ON", err))
        return another;
    store_close(another);
    return NULL;
}

bool store_check_whole(Store *store, Error *err)
{
    char verdict[16] = "";
    Query query = query_start(store, "PRAGMA integrity_check(1)", NULL);
    if (query_next_row(&query))
        query_text(&query, verdict, sizeof verdict);
    bool is_damaged = query.status == SQLITE_CORRUPT || (*verdict && strcmp(verdict, "ok") != 0);
    bool ok = query_finish(&query, err);
    return is_damaged ? error_set(err, ERR_MALFORMED, "it is damaged") : ok;
}

bool store_empty_wal(Store *store, Error *err)
{
    if (store_is_in_memory(store))
        return true;
    if (!reserve_renew(path_of(store)))
        return error_set(err, ERR_IO, "the server's disk is full");
    /* Emptying keeps writers out, so the copying is done before it, and it waits for no reader. */
    sqlite3_wal_checkpoint_v2(store->database, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
    sqlite3_busy_timeout(store->database, 0);
    int status =
        sqlite3_wal_checkpoint_v2(store->database, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    bool ok = status == SQLITE_OK ||
              (status == SQLITE_BUSY ? error_set(err, ERR_BUSY, "something is reading the database")
                                     : query_error(store, err));
    sqlite3_busy_timeout(store->database, BUSY_TIMEOUT_MS);
    reserve_renew(path_of(store));
    return ok;
}

/* An empty log cannot be played over another database that is put in this one's place. On a full
 * disk it stays as a crash would leave it. */
static void leave_reserve(Store *store)
{
    if (!store_empty_wal(store, NULL))
        return;
    int64_t seats;
    query_number(store, "SELECT count(*) FROM seats", NULL, &seats, NULL);
    reserve_for_results(path_of(store), (Headcount){.people = (int)seats});
}

void store_close(Store *store)
{
    if (!store)
        return;
    if (store->keeps_reserve)
        leave_reserve(store);
    for (int i = 0; i < STATEMENTS_KEPT; i++)
        sqlite3_finalize(store->statements[i]);
    sqlite3_close(store->database);
    /* Only now, because closing any descriptor of a file ends the process's locks on it. */
    if (store->index_descriptor >= 0)
        close(store->index_descriptor);
    free(store);
}

bool store_allow_reserve(Store *store, bool is_allowed)
{
    bool was_allowed = store->may_use_reserve;
    store->may_use_reserve = is_allowed;
    return was_allowed;
}

bool store_begin(Store *store, Error *err)
{
    return run_script(store, "BEGIN IMMEDIATE", err);
}

bool store_begin_reading(Store *store, Error *err)
{
    return run_script(store, "BEGIN", err);
}

bool store_end(Store *store, bool ok, Error *err)
{
    if (ok && run_script(store, "COMMIT", err))
        return true;
    run_script(store, "ROLLBACK", NULL);
    return false;
}

int64_t store_revision(Store *store)
{
    int64_t by_others;
    query_number(store, "PRAGMA data_version", NULL, &by_others, NULL);
    return by_others + sqlite3_total_changes64(store->database);
}

bool store_set_setting(Store *store, const char *name, const char *value, Error *err)
{
    /* An unchanged value is not written, so that many starts do not use up the reserve. */
    return query_run(store,
                     "REPLACE INTO settings SELECT ?1, ?2 WHERE NOT EXISTS"
                     " (SELECT 1 FROM settings WHERE name = ?1 AND value = ?2)",
                     SQL_VALUES(SQL_TEXT(name), SQL_TEXT(value)), err);
}

bool store_get_setting(Store *store, const char *name, char *value, size_t size, Error *err)
{
    Query query =
        query_start(store, "SELECT value FROM settings WHERE name = ?", SQL_VALUES(SQL_TEXT(name)));
    value[0] = '\0';
    if (query_next_row(&query))
        query_text(&query, value, size);
    return query_finish(&query, err);
}
