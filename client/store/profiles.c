/* The first profile lives in the program's own folders, so that a lone rider never meets the idea.
 * The others are in profiles/ID under each. The file `profile` holds the id last chosen. */
#include "client/store/profiles.h"

#include "client/store/config_folder.h"
#include "client/store/settings.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define VARIABLE "PACELINE_PROFILE"
#define FIRST_ID "1"
#define CHOICE_FILE "profile"

enum { ID_MAX = 200 };

typedef bool HomeFinder(char out[PATH_SIZE], Error *err);

static const char *current_id(void)
{
    const char *id = getenv(VARIABLE);
    return id && *id && !id[strspn(id, "0123456789")] ? id : FIRST_ID;
}

static bool folder_of(HomeFinder *find_home, const char *id, char out[PATH_SIZE], Error *err)
{
    return find_home(out, err) &&
           (strcmp(id, FIRST_ID) == 0 ||
            (path_join(out, out, "profiles", err) && path_join(out, out, id, err)));
}

static bool file_of(const char *id, const char *name, char out[PATH_SIZE], Error *err)
{
    return folder_of(path_config_home, id, out, err) && path_join(out, out, name, err);
}

bool profile_config_folder(char out[PATH_SIZE], Error *err)
{
    return folder_of(path_config_home, current_id(), out, err);
}

bool profile_data_folder(char out[PATH_SIZE], Error *err)
{
    return folder_of(path_data_home, current_id(), out, err);
}

int profiles_list(ListedProfile out[PROFILES_MAX])
{
    int count = 0;
    for (int number = 1; number <= ID_MAX && count < PROFILES_MAX; number++) {
        ListedProfile profile = {0};
        char path[PATH_SIZE];
        text_format(profile.id, sizeof profile.id, "%d", number);
        bool stored = file_of(profile.id, SETTINGS_FILE, path, NULL) && file_exists(path);
        if (stored)
            settings_read_name(path, profile.name);
        profile.current = strcmp(profile.id, current_id()) == 0;
        if (stored || profile.current)
            out[count++] = profile;
    }
    return count;
}

static bool find(const char *wanted, ListedProfile *found, Error *err)
{
    ListedProfile profiles[PROFILES_MAX];
    int count = profiles_list(profiles);
    for (int i = 0; i < count; i++) {
        *found = profiles[i];
        if (strcmp(found->id, wanted) == 0 || (*wanted && strcasecmp(found->name, wanted) == 0))
            return true;
    }
    return error_set(err, ERR_NOT_FOUND,
                     "this computer has no profile called \"%s\"; `paceline profile list` shows "
                     "those it has",
                     wanted);
}

/* After the first call this only swaps a pointer, which other threads' getenv can stand. */
static void become(const char *id)
{
    setenv(VARIABLE, id, true);
}

static bool find_last_chosen(ListedProfile *found)
{
    char path[PATH_SIZE];
    Buffer text = {0};
    if (!file_of(FIRST_ID, CHOICE_FILE, path, NULL) || !file_read(path, NAME_SIZE, &text, NULL))
        return false;
    char *id = (char *)text.data;
    id[strcspn(id, "\r\n")] = '\0';
    bool exists = find(id, found, NULL);
    buffer_free(&text);
    return exists;
}

bool profiles_begin(const char *wanted, Error *err)
{
    const char *inherited = getenv(VARIABLE);
    if (!wanted && inherited && *inherited)
        wanted = inherited;
    ListedProfile profile;
    if (wanted && !find(wanted, &profile, err))
        return false;
    become(wanted || find_last_chosen(&profile) ? profile.id : FIRST_ID);
    return true;
}

bool profiles_choose(const char *name_or_id, Error *err)
{
    ListedProfile profile;
    if (!find(name_or_id, &profile, err))
        return false;
    become(profile.id);
    char path[PATH_SIZE];
    return path_config_home(path, err) && folder_make(path, err) &&
           path_join(path, path, CHOICE_FILE, err) &&
           file_replace(path, profile.id, strlen(profile.id), 0600, err);
}

static bool check_new_name(const char *name, Error *err)
{
    if (!text_is_clean(name) || !name[strspn(name, " 0123456789")] ||
        text_length(name) > NAME_LENGTH_MAX)
        return error_set(err, ERR_RANGE, "a name needs a letter, and has at most %d characters",
                         NAME_LENGTH_MAX);
    ListedProfile profiles[PROFILES_MAX];
    if (find(name, profiles, NULL))
        return error_set(err, ERR_CONFLICT, "there is a profile called %s already", name);
    return profiles_list(profiles) < PROFILES_MAX ||
           error_set(err, ERR_RANGE, "a computer may have at most %d profiles", PROFILES_MAX);
}

/* A removed profile leaves its folder, so that nobody new inherits its rides. */
static bool claim_id(char id[PROFILE_ID_SIZE], Error *err)
{
    char path[PATH_SIZE];
    if (!file_of(FIRST_ID, "profiles", path, err) || !folder_make(path, err))
        return false;
    for (int number = 2; number <= ID_MAX; number++) {
        text_format(id, PROFILE_ID_SIZE, "%d", number);
        if (!folder_of(path_config_home, id, path, err))
            return false;
        if (mkdir(path, 0700) == 0)
            return true;
        if (errno != EEXIST)
            break;
    }
    return file_error(err, "create", path);
}

bool profiles_add(const char *name, Error *err)
{
    if (!check_new_name(name, err))
        return false;
    Settings shared, blank = settings_defaults(), added = blank;
    settings_load(&shared, NULL);
    settings_copy_computer(&added, &shared);
    text_copy(added.name, sizeof added.name, name);

    char before[PROFILE_ID_SIZE], id[PROFILE_ID_SIZE], path[PATH_SIZE];
    text_copy(before, sizeof before, current_id());
    text_copy(id, sizeof id, FIRST_ID);
    bool first_is_unused = strcmp(before, FIRST_ID) == 0 &&
                           file_of(FIRST_ID, SETTINGS_FILE, path, NULL) && !file_exists(path);
    if (!first_is_unused && !claim_id(id, err))
        return false;
    become(id);
    if (settings_save(&blank, &added, err))
        return profiles_choose(id, err);
    become(before);
    return false;
}

bool profiles_remove(const char *name_or_id, Error *err)
{
    ListedProfile profile;
    if (!find(name_or_id, &profile, err))
        return false;
    if (profile.current)
        return error_set(err, ERR_CONFLICT, "choose another profile before removing this one");
    const char *const files[] = {TOKENS_FILE, SETTINGS_FILE};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char path[PATH_SIZE];
        if (!file_of(profile.id, files[i], path, err))
            return false;
        if (unlink(path) != 0 && errno != ENOENT)
            return file_error(err, "remove", path);
    }
    return true;
}
