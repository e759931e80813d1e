#include "server/store/store.h"

#include "common/base/file.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/store/query.h"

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

static bool back_up(Store *store, const char *path, int version, Error *err)
{
    char backup[PATH_SIZE + 32];
    text_format(backup, sizeof backup, "%s.version-%d", path, version);
    if (!create_private(backup, O_TRUNC, err) ||
        !query_run(store, "VACUUM INTO ?", SQL_VALUES(SQL_TEXT(backup)), err))
        return false;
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

static bool prepare(Store *store, const char *path, const char *const *migrations, int count,
                    Error *err)
{
    if (sqlite3_open(path ? path : ":memory:", &store->database) != SQLITE_OK)
        return query_error(store, err);
    sqlite3_busy_timeout(store->database, BUSY_TIMEOUT_MS);
    int version = 0;
    if (!read_version(store, count, &version, err) ||
        !run_script(store,
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                    "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
                    err))
        return false;
    if (version == count)
        return true;
    return (version == 0 || back_up(store, path, version, err)) &&
           migrate(store, migrations, version, count, err);
}

Store *store_open_with(const char *path, const char *const *migrations, int count, Error *err)
{
    if (path && !file_exists(path) && !create_private(path, 0, err))
        return NULL;
    if (path && access(path, R_OK | W_OK) != 0) {
        file_error(err, "write", path);
        return NULL;
    }
    Store *store = memory_zeroed(1, sizeof *store);
    if (prepare(store, path, migrations, count, err))
        return store;
    error_prefix(err, "cannot use %s", path ? path : "a database in memory");
    store_close(store);
    return NULL;
}

Store *store_open(const char *path, Error *err)
{
    return store_open_with(path, built_in_migrations, COUNT_OF(built_in_migrations), err);
}

bool store_is_in_memory(const Store *store)
{
    return !*sqlite3_db_filename(store->database, "main");
}

Store *store_open_another(const Store *store, bool writes, Error *err)
{
    Store *another = store_open(sqlite3_db_filename(store->database, "main"), err);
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

void store_close(Store *store)
{
    if (!store)
        return;
    sqlite3_close(store->database);
    free(store);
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

bool store_set_setting(Store *store, const char *name, const char *value, Error *err)
{
    return query_run(store, "REPLACE INTO settings VALUES (?, ?)",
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
