/* Files here are replaced by rename, so the lock is taken on the folder itself. */
#include "client/store/config_folder.h"

#include "client/store/profiles.h"

#include <fcntl.h>
#include <sys/file.h>

bool config_folder_path(char out[PATH_SIZE], const char *name, Error *err)
{
    char home[PATH_SIZE];
    return profile_config_folder(home, profile_current(), err) && path_join(out, home, name, err);
}

int config_folder_lock(Error *err)
{
    char home[PATH_SIZE];
    if (!profile_config_folder(home, profile_current(), err) || !folder_make(home, err))
        return -1;
    int descriptor = open(home, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        file_error(err, "open", home);
    else
        flock(descriptor, LOCK_EX); /* a file system without locks is no reason to refuse */
    return descriptor;
}
