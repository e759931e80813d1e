/* Several riders on one computer. The first has Paceline's folders themselves, and each later one
 * a folder profiles/N inside them, for settings, logins, devices and rides of their own. */
#pragma once

#include "client/platform/storage.h"
#include "common/formats/ini_file.h"

#include <jansson.h>

enum { PROFILES_MAX = 20 };

typedef struct {
    int number; /* from 1 */
} Profile;

/* PACELINE_PROFILE, or else the one that was chosen last. Ask once and pass it on: another program
 * may choose differently at any time. */
Profile profile_at_start(void);
/* For programs that start later. */
bool profile_choose(Profile profile, Error *err);
/* How many there are. One more comes into being when it is chosen. */
int profile_count(void);
/* Of a file or folder that may not exist yet. */
bool profile_config_path(Profile profile, char out[PATH_SIZE], const char *name, Error *err);
bool profile_data_path(Profile profile, char out[PATH_SIZE], const char *name, Error *err);
/* Makes the configuration folder, and waits until no other client is changing a file in it. Close
 * it afterwards. */
OpenFile *profile_lock_config(Profile profile, Error *err);

/* A missing file is an empty one. Free it in any case. */
bool stored_ini_read(const char *path, IniFile *file, Error *err);
bool stored_ini_write(const char *path, const IniFile *file, Error *err);
/* NULL if it is missing or broken. */
json_t *stored_json_read(const char *path);
/* Releases `json`. `flags` are jansson's. */
bool stored_json_write(const char *path, json_t *json, size_t flags, Error *err);
