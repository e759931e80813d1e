/* What posix/storage.c needs, and Emscripten's files in memory do not have. */
#include "client/platform/storage.h"

#include "client/platform/web/host.h"

#include <sys/file.h>

/* Tabs have files of their own in memory, so only asking whether another has one makes sense. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
int flock(int descriptor, int operation)
{
    return !(operation & LOCK_NB) || host_lock(descriptor) ? 0 : -1;
}

bool storage_hand_over(const char *file_or_folder, Error *err)
{
    if (storage_kind(file_or_folder) != STORED_FILE)
        return error_set(err, ERR_NOT_FOUND, "this ride's file is not in this browser");
    host_download(file_or_folder);
    return true;
}
