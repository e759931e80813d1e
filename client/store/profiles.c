#include "client/store/profiles.h"

#include "common/base/text.h"

#include <assert.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

#define VARIABLE "PACELINE_PROFILE"
#define LAST_FILE "profile"

enum { NAME_MAX_SIZE = 32 };

static int parse(const char *text)
{
    long number = text ? strtol(text, NULL, 10) : 0;
    return number >= 1 && number <= PROFILES_MAX ? (int)number : 0;
}

Profile profile_at_start(void)
{
    int profile = parse(getenv(VARIABLE));
    char home[PATH_SIZE], path[PATH_SIZE];
    Buffer last = {0};
    if (!profile && path_config_home(home, NULL) && path_join(path, home, LAST_FILE, NULL) &&
        file_read(path, NAME_MAX_SIZE, &last, NULL)) {
        profile = parse((const char *)last.data);
        buffer_free(&last);
    }
    return (Profile){profile ? profile : 1};
}

static bool folder_in(char out[PATH_SIZE], const char *home, Profile profile, Error *err)
{
    assert(profile.number >= 1);
    char name[NAME_MAX_SIZE];
    if (profile.number == 1)
        return text_copy(out, PATH_SIZE, home);
    return path_join(out, home, text_format(name, sizeof name, "profiles/%d", profile.number), err);
}

static bool config_folder(Profile profile, char out[PATH_SIZE], Error *err)
{
    char home[PATH_SIZE];
    return path_config_home(home, err) && folder_in(out, home, profile, err);
}

bool profile_choose(Profile profile, Error *err)
{
    char home[PATH_SIZE], path[PATH_SIZE], number[NAME_MAX_SIZE];
    text_format(number, sizeof number, "%d\n", profile.number);
    return config_folder(profile, path, err) && folder_make(path, err) &&
           path_config_home(home, err) && path_join(path, home, LAST_FILE, err) &&
           file_replace(path, number, strlen(number), 0600, err);
}

int profile_count(void)
{
    char folder[PATH_SIZE];
    int count = PROFILES_MAX;
    while (count > 1 && !(config_folder((Profile){count}, folder, NULL) && file_exists(folder)))
        count--;
    return count;
}

bool profile_config_path(Profile profile, char out[PATH_SIZE], const char *name, Error *err)
{
    char folder[PATH_SIZE];
    return config_folder(profile, folder, err) && path_join(out, folder, name, err);
}

bool profile_data_path(Profile profile, char out[PATH_SIZE], const char *name, Error *err)
{
    char home[PATH_SIZE], folder[PATH_SIZE];
    return path_data_home(home, err) && folder_in(folder, home, profile, err) &&
           path_join(out, folder, name, err);
}

/* Files here are replaced by rename, so the lock is taken on the folder itself. */
int profile_lock_config(Profile profile, Error *err)
{
    char folder[PATH_SIZE];
    if (!config_folder(profile, folder, err) || !folder_make(folder, err))
        return -1;
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        file_error(err, "open", folder);
    else
        flock(descriptor, LOCK_EX); /* a file system without locks is no reason to refuse */
    return descriptor;
}
