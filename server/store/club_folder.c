#include "server/store/club_folder.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/store/backup.h"
#include "server/store/log_files.h"
#include "server/store/reserve.h"
#include "server/store/restore.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#define FOUNDING_FOLDER "founding"

/* These files are all made after the database. server.ini is not one, as an owner may write it
 * before the first start. */
static bool has_traces_of_a_club(const DataFolder *folder)
{
    static const char *const patterns[] = {DATABASE_FILE "-*", DATABASE_FILE ".version-*",
                                           RESERVE_SPARE_FILE, TLS_IDENTITY_FILE,
                                           BACKUPS_FOLDER,     EARLIER_CLUB_PREFIX "*"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (folder_visit(folder->path, patterns[i], NULL, NULL) > 0)
            return true;
    char races[PATH_SIZE];
    return folder_visit(data_folder_races(folder, races), "*.log", NULL, NULL) > 0;
}

bool club_folder_is_unused(const DataFolder *folder)
{
    char path[PATH_SIZE];
    struct stat status;
    return lstat(data_folder_database(folder, path), &status) != 0 && errno == ENOENT &&
           !has_traces_of_a_club(folder) && !restore_was_begun(folder);
}

bool club_folder_add_advice(Error *err)
{
    Error why = *err;
    return why.code == ERR_MALFORMED &&
           error_set(err, why.code,
                     "%s; `paceline-server restore` brings back a backup, and a new club needs an "
                     "empty folder",
                     why.message);
}

bool club_folder_check(const DataFolder *folder, Error *err)
{
    char path[PATH_SIZE];
    struct stat status;
    bool exists = stat(data_folder_database(folder, path), &status) == 0;
    if (!exists && errno != ENOENT)
        return file_error(err, "read", path);
    if (exists ? status.st_size > 0 : club_folder_is_unused(folder))
        return true;
    if (restore_was_begun(folder))
        return error_set(err, ERR_CONFLICT,
                         "a restore into %s did not finish; run `paceline-server restore` again",
                         folder->path);
    error_set(err, ERR_MALFORMED, "%s is %s", path,
              exists ? "empty" : "missing, but the folder has held a club");
    return club_folder_add_advice(err);
}

/* The database is completed under another name and then renamed, so that a killed first start never
 * leaves an empty one. */
static bool found_club(const DataFolder *folder, Error *err)
{
    char database[PATH_SIZE], staging[PATH_SIZE], draft[PATH_SIZE];
    data_folder_database(folder, database);
    bool ok = path_join(staging, folder->path, FOUNDING_FOLDER, err) &&
              path_join(draft, staging, DATABASE_FILE, err) && folder_make(staging, err) &&
              store_make_current(draft, err) &&
              (rename(draft, database) == 0 || file_error(err, "write", database));
    folder_remove(staging);
    file_sync_name(database);
    return ok;
}

static void clear_leftovers(const DataFolder *folder)
{
    folder_visit(folder->path, FOUNDING_FOLDER, folder_remove_visited, NULL);
    folder_visit(folder->path, TLS_IDENTITY_FILE FILE_DRAFT_PATTERN, folder_remove_visited, NULL);
    folder_visit(folder->path, DOMAIN_CERTIFICATE_FILE FILE_DRAFT_PATTERN, folder_remove_visited,
                 NULL);
    folder_visit(folder->path, CONFIG_FILE FILE_DRAFT_PATTERN, folder_remove_visited, NULL);
    restore_clear_leftovers(folder);
    backup_clear_leftovers(folder->path);
}

Store *club_folder_open_store(const DataFolder *folder, DatabaseCheck check, Error *err)
{
    char path[PATH_SIZE];
    if (!restore_finish_interrupted(folder, err) || !club_folder_check(folder, err))
        return NULL;
    clear_leftovers(folder);
    reserve_spend_spare_if_full(folder->path);
    if (!file_exists(data_folder_database(folder, path)) && !found_club(folder, err))
        return NULL;
    Store *store = store_open_existing(path, check == CHECK_EVERY_PAGE, err);
    if (!store) {
        club_folder_add_advice(err);
        return NULL;
    }
    reserve_keep_spare(folder->path);
    if (log_files_scan(folder, store, err))
        return store;
    store_close(store);
    return NULL;
}
