#include "client/store/profiles.h"

#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

#define VARIABLE "PACELINE_PROFILE"
#define LAST_FILE "profile"

enum { NAME_MAX_SIZE = 32 };

static int parse(const char *text)
{
    long number = text ? strtol(text, NULL, 10) : 0;
    return number >= 1 && number <= PROFILES_MAX ? (int)number : 0;
}

int profile_current(void)
{
    int profile = parse(getenv(VARIABLE));
    char home[PATH_SIZE], path[PATH_SIZE];
    Buffer last = {0};
    if (!profile && path_config_home(home, NULL) && path_join(path, home, LAST_FILE, NULL) &&
        file_read(path, NAME_MAX_SIZE, &last, NULL)) {
        profile = parse((const char *)last.data);
        buffer_free(&last);
    }
    return profile ? profile : 1;
}

static void hold(int profile)
{
    char number[NAME_MAX_SIZE];
    setenv(VARIABLE, text_format(number, sizeof number, "%d", profile), 1);
}

void profile_hold(void)
{
    hold(profile_current());
}

static bool folder_in(char out[PATH_SIZE], const char *home, int profile, Error *err)
{
    char name[NAME_MAX_SIZE];
    if (profile == 1)
        return text_copy(out, PATH_SIZE, home);
    return path_join(out, home, text_format(name, sizeof name, "profiles/%d", profile), err);
}

bool profile_config_folder(char out[PATH_SIZE], int profile, Error *err)
{
    char home[PATH_SIZE];
    return path_config_home(home, err) && folder_in(out, home, profile, err);
}

bool profile_data_folder(char out[PATH_SIZE], Error *err)
{
    char home[PATH_SIZE];
    return path_data_home(home, err) && folder_in(out, home, profile_current(), err);
}

bool profile_choose(int profile, Error *err)
{
    char home[PATH_SIZE], path[PATH_SIZE], number[NAME_MAX_SIZE];
    text_format(number, sizeof number, "%d\n", profile);
    if (!profile_config_folder(path, profile, err) || !folder_make(path, err) ||
        !path_config_home(home, err) || !path_join(path, home, LAST_FILE, err) ||
        !file_replace(path, number, strlen(number), 0600, err))
        return false;
    hold(profile);
    return true;
}

int profile_count(void)
{
    char folder[PATH_SIZE];
    int count = PROFILES_MAX;
    while (count > 1 && !(profile_config_folder(folder, count, NULL) && file_exists(folder)))
        count--;
    return count;
}

bool profile_data_subfolder(char out[PATH_SIZE], const char *name, Error *err)
{
    char home[PATH_SIZE];
    return profile_data_folder(home, err) && path_join(out, home, name, err);
}
