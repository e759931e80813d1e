/* The people who share a computer. Each has their own settings, logins and rides. The program works
 * for one of them at a time, whom the variable PACELINE_PROFILE names, and all of this folder's
 * files are that person's. */
#pragma once

#include "common/base/file.h"
#include "common/event/rules.h"

enum { PROFILES_MAX = 20, PROFILE_ID_SIZE = 16 };

typedef struct {
    char id[PROFILE_ID_SIZE]; /* "1", "2"...: its folders' name, which a new name leaves alone */
    char name[NAME_SIZE];     /* empty until somebody has given one */
    bool current;
} ListedProfile;

/* Call once, before any thread starts. Takes the profile with this name or id; with NULL, the one
 * that PACELINE_PROFILE names, or else the one last chosen. */
bool profiles_begin(const char *wanted, Error *err);
/* Never fewer than one: the current one is listed even before it has a file. */
int profiles_list(ListedProfile out[PROFILES_MAX]);

/* After each of these three, load the settings again. None may be called during a ride. */
bool profiles_choose(const char *name_or_id, Error *err);
/* Adds one and chooses it. It starts with the current one's screen, sound and sensors. */
bool profiles_add(const char *name, Error *err);
/* Forgets its settings and logins, and keeps its ride files. Refuses the current one. */
bool profiles_remove(const char *name_or_id, Error *err);

/* The current profile's folders, which may not exist yet. */
bool profile_config_folder(char out[PATH_SIZE], Error *err);
bool profile_data_folder(char out[PATH_SIZE], Error *err);
