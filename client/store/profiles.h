/* Several riders on one computer. The first has Paceline's folders themselves, and each later one
 * a folder profiles/N inside them, for settings, logins, devices and rides of their own. */
#pragma once

#include "common/base/file.h"

enum { PROFILES_MAX = 20 };

/* From 1: PACELINE_PROFILE, or else the one that was chosen last. */
int profile_current(void);
/* Keeps this program on its profile, whatever another chooses. Call before any thread starts. */
void profile_hold(void);
/* For this program, and for those that start later. No other thread may be using a profile. */
bool profile_choose(int profile, Error *err);
/* How many there are. One more comes into being when it is chosen. */
int profile_count(void);
/* These may not exist yet. */
bool profile_config_folder(char out[PATH_SIZE], int profile, Error *err);
bool profile_data_folder(char out[PATH_SIZE], Error *err);
bool profile_data_subfolder(char out[PATH_SIZE], const char *name, Error *err);
