#include "server/store/backup_folder.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/store/backup.h"
#include "server/store/reserve.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A name has its time, which a copy of the folder would not keep for the file itself. */
#define STAMP "%Y-%m-%dT%H%M%SZ"
#define NIGHTLY "-nightly.backup"
#define ASKED "-asked.backup"

typedef struct {
    KeptBackup *items;
    size_t count, capacity;
} Found;

static void take_backup(const char *path, void *context)
{
    Found *found = context;
    struct tm utc = {0};
    struct stat file;
    const char *name = strrchr(path, '/') + 1, *ending = strptime(name, STAMP, &utc);
    if (!ending || (strcmp(ending, NIGHTLY) != 0 && strcmp(ending, ASKED) != 0) ||
        lstat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return;
    found->items =
        memory_reserve(found->items, &found->capacity, found->count + 1, sizeof(KeptBackup));
    KeptBackup *backup = &found->items[found->count++];
    *backup = (KeptBackup){.time_ms = INT64_C(1000) * timegm(&utc),
                           .size_bytes = file.st_size,
                           .is_nightly = strcmp(ending, NIGHTLY) == 0};
    text_copy(backup->name, sizeof backup->name, name);
    text_copy(backup->path, sizeof backup->path, path);
}

static int compare_newest_first(const void *left, const void *right)
{
    return strcmp(((const KeptBackup *)right)->name, ((const KeptBackup *)left)->name);
}

KeptBackup *backup_folder_list(const DataFolder *folder, int *count)
{
    char path[PATH_SIZE];
    Found found = {memory_zeroed(1, sizeof(KeptBackup)), .capacity = 1};
    if (folder && path_join(path, folder->path, BACKUPS_FOLDER, NULL))
        folder_visit(path, "*.backup", take_backup, &found);
    qsort(found.items, found.count, sizeof *found.items, compare_newest_first);
    *count = (int)found.count;
    return found.items;
}

static void add_size(const char *path, void *total_bytes)
{
    struct stat file;
    if (lstat(path, &file) != 0)
        return;
    *(int64_t *)total_bytes += file.st_size;
    if (S_ISDIR(file.st_mode))
        folder_visit(path, "*", add_size, total_bytes);
}

static bool check_room(const DataFolder *folder, Error *err)
{
    int64_t bytes = 0;
    folder_visit(folder->path, DATABASE_FILE, add_size, &bytes);
    folder_visit(folder->path, RACES_FOLDER, add_size, &bytes);
    folder_visit(folder->path, RIDES_FOLDER, add_size, &bytes);
    return reserve_leaves_room_for(folder->path, bytes) ||
           error_set(err, ERR_IO, "its %.0f MB would leave the disk too little room for races",
                     (double)bytes / 1e6);
}

/* The new one stays whatever its name, since the clock may have been wrong before. */
static void remove_oldest(const DataFolder *folder, const char *new_path, bool is_nightly, int kept)
{
    int count;
    KeptBackup *all = backup_folder_list(folder, &count);
    for (const KeptBackup *backup = all; backup < all + count; backup++)
        if (backup->is_nightly == is_nightly && strcmp(backup->path, new_path) != 0 && --kept <= 0)
            unlink(backup->path);
    free(all);
}

bool backup_folder_add(const DataFolder *folder, bool is_nightly, int kept, Error *err)
{
    char stamp[CLOCK_TEXT_SIZE], parent[PATH_SIZE], path[PATH_SIZE];
    struct tm utc = {0};
    gmtime_r(&(time_t){clock_unix_ms() / 1000}, &utc);
    strftime(stamp, sizeof stamp, STAMP, &utc);
    if (!path_join(parent, folder->path, BACKUPS_FOLDER, err) || !check_room(folder, err) ||
        !folder_make(parent, err) ||
        !backup_write(
            folder,
            text_format(path, sizeof path, "%s/%s%s", parent, stamp, is_nightly ? NIGHTLY : ASKED),
            true, err))
        return false;
    remove_oldest(folder, path, is_nightly, kept);
    return true;
}
