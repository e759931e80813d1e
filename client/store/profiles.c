#include "client/store/profiles.h"

#include "common/base/text.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define VARIABLE "PACELINE_PROFILE"
#define LAST_FILE "profile"

enum { NAME_MAX_SIZE = 32, JSON_MAX_BYTES = 16 << 20 };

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
    if (!profile && storage_home(STORAGE_SETTINGS, home, NULL) &&
        path_join(path, home, LAST_FILE, NULL) && storage_read(path, NAME_MAX_SIZE, &last, NULL)) {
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
    return storage_home(STORAGE_SETTINGS, home, err) && folder_in(out, home, profile, err);
}

bool profile_choose(Profile profile, Error *err)
{
    char home[PATH_SIZE], path[PATH_SIZE], number[NAME_MAX_SIZE];
    text_format(number, sizeof number, "%d\n", profile.number);
    return config_folder(profile, path, err) && storage_make_folder(path, err) &&
           storage_home(STORAGE_SETTINGS, home, err) && path_join(path, home, LAST_FILE, err) &&
           storage_write(path, number, strlen(number), err);
}

int profile_count(void)
{
    char folder[PATH_SIZE];
    int count = PROFILES_MAX;
    while (count > 1 && !(config_folder((Profile){count}, folder, NULL) &&
                          storage_kind(folder) == STORED_FOLDER))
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
    return storage_home(STORAGE_DATA, home, err) && folder_in(folder, home, profile, err) &&
           path_join(out, folder, name, err);
}

OpenFile *profile_lock_config(Profile profile, Error *err)
{
    char folder[PATH_SIZE];
    return config_folder(profile, folder, err) && storage_make_folder(folder, err)
               ? storage_lock_folder(folder, err)
               : NULL;
}

bool stored_ini_read(const char *path, IniFile *file, Error *err)
{
    Buffer saved = {0};
    bool is_read = storage_kind(path) == STORED_NOTHING ||
                   (storage_read(path, INI_FILE_MAX_BYTES, &saved, err) &&
                    ini_file_parse(path, &saved, file, err));
    buffer_free(&saved);
    return is_read;
}

bool stored_ini_write(const char *path, const IniFile *file, Error *err)
{
    Buffer bytes = {0};
    ini_file_encode(file, &bytes);
    bool is_written = storage_write(path, bytes.data, bytes.size, err);
    buffer_free(&bytes);
    return is_written;
}

json_t *stored_json_read(const char *path)
{
    Buffer bytes = {0};
    json_t *json = storage_read(path, JSON_MAX_BYTES, &bytes, NULL)
                       ? json_loadb((const char *)bytes.data, bytes.size, 0, NULL)
                       : NULL;
    buffer_free(&bytes);
    return json;
}

bool stored_json_write(const char *path, json_t *json, size_t flags, Error *err)
{
    char *text = json_dumps(json, flags);
    json_decref(json);
    bool is_written = text ? storage_write(path, text, strlen(text), err)
                           : error_set(err, ERR_IO, "cannot write %s", path);
    free(text);
    return is_written;
}
