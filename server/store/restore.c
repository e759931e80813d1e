#include "server/store/restore.h"

#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "server/store/backup.h"
#include "server/store/log_files.h"
#include "server/store/reserve.h"
#include "server/store/training_files.h"

#include <errno.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define UNPACKING_FOLDER "restoring"
#define UNPACKED_FOLDER "restored"
/* A marker in that subfolder. While it exists, the old club is being moved there. */
#define OUTGOING_FOLDER "outgoing"

static const char *const PARTS[] = {DATABASE_FILE, DATABASE_FILE "-wal",   DATABASE_FILE "-shm",
                                    RACES_FOLDER,  RIDES_FOLDER,           TLS_IDENTITY_FILE,
                                    CONFIG_FILE,   DOMAIN_CERTIFICATE_FILE};

static char *subfolder(char out[PATH_SIZE], const DataFolder *folder, const char *name)
{
    return text_format(out, PATH_SIZE, "%s/%s", folder->path, name);
}

/* Each step is on the disk before the next, so a power cut is no worse than a kill. */
static bool move(const char *from, const char *to, Error *err)
{
    if (rename(from, to) != 0)
        return errno == ENOENT || file_error(err, "move", from);
    file_sync_name(to);
    file_sync_name(from);
    return true;
}

static bool move_parts(const char *from, const char *to, Error *err)
{
    char old_path[PATH_SIZE], new_path[PATH_SIZE];
    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        if (!path_join(old_path, from, PARTS[i], err) || !path_join(new_path, to, PARTS[i], err) ||
            !move(old_path, new_path, err))
            return false;
    return true;
}

/* If a part cannot be moved, the others go back and the restore is called off. */
static bool move_old_club_out(const DataFolder *folder, char kept[PATH_SIZE], Error *err)
{
    char outgoing[PATH_SIZE], unpacked[PATH_SIZE], unpacking[PATH_SIZE];
    kept[0] = '\0';
    if (!file_exists(subfolder(outgoing, folder, UNPACKED_FOLDER "/" OUTGOING_FOLDER)))
        return true;
    if (!move_parts(folder->path, outgoing, err)) {
        if (move_parts(outgoing, folder->path, NULL) &&
            move(subfolder(unpacked, folder, UNPACKED_FOLDER),
                 subfolder(unpacking, folder, UNPACKING_FOLDER), NULL))
            folder_remove(unpacking);
        return false;
    }
    if (rmdir(outgoing) == 0) {
        file_sync_name(outgoing);
        return true;
    }
    text_format(kept, PATH_SIZE, "%s/" EARLIER_CLUB_PREFIX "%08x", folder->path,
                (unsigned)random_fresh_seed());
    return move(outgoing, kept, err);
}

/* May be repeated from any point. */
static bool change_clubs(const DataFolder *folder, char kept[PATH_SIZE], Error *err)
{
    char unpacked[PATH_SIZE];
    training_files_remove_all(folder);           /* their accounts' ids may now be other people's */
    int races = log_files_lock(folder, LOCK_EX); /* a backup must not see half of each */
    bool ok = move_old_club_out(folder, kept, err) &&
              move_parts(subfolder(unpacked, folder, UNPACKED_FOLDER), folder->path, err);
    if (races >= 0)
        close(races);
    if (!ok)
        return false;
    reserve_keep_spare(folder->path);
    folder_remove(unpacked);
    return true;
}

static bool is_decided(const DataFolder *folder)
{
    char unpacked[PATH_SIZE];
    return file_exists(subfolder(unpacked, folder, UNPACKED_FOLDER));
}

bool restore_was_begun(const DataFolder *folder)
{
    return folder_visit(folder->path, UNPACKING_FOLDER, NULL, NULL) > 0 ||
           folder_visit(folder->path, UNPACKING_FOLDER "-??????", NULL, NULL) > 0 ||
           is_decided(folder);
}

bool restore_finish_interrupted(const DataFolder *folder, Error *err)
{
    char kept[PATH_SIZE];
    if (!is_decided(folder))
        return true;
    if (!change_clubs(folder, kept, err))
        return error_prefix(err, "cannot finish an interrupted restore");
    log_warning("a restore into %s was interrupted, and is now finished%s%s", folder->path,
                *kept ? "; what was there before is in " : "", kept);
    return true;
}

bool restore_finish_if_begun(const DataFolder *folder, Error *err)
{
    if (!is_decided(folder))
        return true;
    DataFolder own = *folder;
    own.descriptor = -1;
    bool ok = data_folder_open(&own, err) && data_folder_lock(&own, err) &&
              restore_finish_interrupted(&own, err);
    data_folder_close(&own);
    return ok;
}

void restore_clear_leftovers(const DataFolder *folder)
{
    folder_visit(folder->path, UNPACKING_FOLDER, folder_remove_visited, NULL);
    /* As version 0.1 named them. */
    folder_visit(folder->path, UNPACKING_FOLDER "-??????", folder_remove_visited, NULL);
}

bool restore_backup(const DataFolder *folder, const char *path, char kept[PATH_SIZE], Error *err)
{
    char unpacking[PATH_SIZE], unpacked[PATH_SIZE], outgoing[PATH_SIZE];
    if (!restore_finish_interrupted(folder, err))
        return false;
    /* A killed restore's subfolder may be all that keeps a new club from being started here, so it
     * is emptied and not removed, and it stays if this one fails too. */
    bool is_second_try = file_exists(subfolder(unpacking, folder, UNPACKING_FOLDER));
    folder_visit(unpacking, "*", folder_remove_visited, NULL);
    bool ok = folder_make(subfolder(outgoing, folder, UNPACKING_FOLDER "/" OUTGOING_FOLDER), err) &&
              backup_unpack(path, unpacking, err) &&
              move(unpacking, subfolder(unpacked, folder, UNPACKED_FOLDER), err);
    if (!ok) {
        folder_visit(unpacking, "*", folder_remove_visited, NULL);
        if (!is_second_try)
            rmdir(unpacking);
        return false;
    }
    if (!change_clubs(folder, kept, err))
        return false;
    restore_clear_leftovers(folder);
    return true;
}
