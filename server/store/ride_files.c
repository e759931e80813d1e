#include "server/store/ride_files.h"

#include "common/base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define DIGITS "0123456789"

static const char *const ENDINGS[RIDE_PART_COUNT] = {".fit", ".json"};

char *ride_files_name(char out[PATH_SIZE], RideKey key, RidePart part)
{
    return text_format(out, PATH_SIZE, RIDES_FOLDER "/%" PRId64 "/%" PRId64 "%s", key.account,
                       key.start_unix_s, ENDINGS[part]);
}

char *ride_files_path(char out[PATH_SIZE], const DataFolder *folder, RideKey key, RidePart part)
{
    char name[PATH_SIZE];
    return text_format(out, PATH_SIZE, "%s/%s", folder->path, ride_files_name(name, key, part));
}

bool ride_files_is_name(const char *name)
{
    if (!text_starts_with(name, RIDES_FOLDER))
        return false;
    name += strlen(RIDES_FOLDER);
    for (int numbers = 0; numbers < 2; numbers++) {
        if (*name != '/' || strspn(name + 1, DIGITS) == 0)
            return false;
        name += 1 + strspn(name + 1, DIGITS);
    }
    return strcmp(name, ENDINGS[RIDE_PART_FIT]) == 0 ||
           strcmp(name, ENDINGS[RIDE_PART_SUMMARY]) == 0;
}

static char *member_folder(char out[PATH_SIZE], const DataFolder *folder, AccountId account)
{
    return text_format(out, PATH_SIZE, "%s/" RIDES_FOLDER "/%" PRId64, folder->path, account);
}

static void clear_drafts(const char *own)
{
    folder_visit(own, "*" FILE_DRAFT_PATTERN, folder_remove_visited, NULL);
}

static bool make_member_folder(const char *own, Error *err)
{
    char parent[PATH_SIZE];
    if (file_exists(own))
        return true;
    if (!folder_make(own, err))
        return false;
    file_sync_name(own);
    file_sync_name(path_parent(parent, own));
    return true;
}

bool ride_files_write(const DataFolder *folder, RideKey key, Reader fit, const char *summary,
                      Error *err)
{
    char path[PATH_SIZE];
    clear_drafts(member_folder(path, folder, key.account));
    return make_member_folder(path, err) &&
           file_replace(ride_files_path(path, folder, key, RIDE_PART_FIT), fit.data, fit.size, 0600,
                        err) &&
           file_replace(ride_files_path(path, folder, key, RIDE_PART_SUMMARY), summary,
                        strlen(summary), 0600, err);
}

bool ride_files_read(const DataFolder *folder, RideKey key, RidePart part, Buffer *out, Error *err)
{
    char path[PATH_SIZE];
    return file_read(ride_files_path(path, folder, key, part),
                     part == RIDE_PART_FIT ? RIDE_FIT_MAX_BYTES : RIDE_SUMMARY_MAX_BYTES, out, err);
}

bool ride_files_remove(const DataFolder *folder, RideKey key, Error *err)
{
    char path[PATH_SIZE];
    clear_drafts(member_folder(path, folder, key.account));
    for (RidePart part = 0; part < RIDE_PART_COUNT; part++)
        if (unlink(ride_files_path(path, folder, key, part)) != 0 && errno != ENOENT)
            return file_error(err, "remove", path);
    file_sync_name(path);
    return true;
}

bool ride_files_remove_all(const DataFolder *folder, AccountId account, Error *err)
{
    char own[PATH_SIZE];
    folder_remove(member_folder(own, folder, account));
    if (rmdir(own) != 0 && errno != ENOENT)
        return file_error(err, "remove", own);
    file_sync_name(own);
    return true;
}
