/* Putting a backup in the place of a folder's club, all or nothing.
 *
 * The backup is unpacked into a subfolder, and one rename of that subfolder is the moment of
 * decision. Killed before it, a restore has changed nothing. Killed after it, it is finished by
 * whoever next holds the folder's lock. */
#pragma once

#include "server/store/data_folder.h"

#define EARLIER_CLUB_PREFIX "before-restore-"

/* The folder must be locked. What it held is moved to `kept`, which is "" if that was nothing. */
bool restore_backup(const DataFolder *folder, const char *path, char kept[PATH_SIZE], Error *err);

/* Whether a restore is running or was killed, at any step. The folder need not be open. */
bool restore_was_begun(const DataFolder *folder);
/* These two need the lock. The second is for a folder whose club is whole. */
bool restore_finish_interrupted(const DataFolder *folder, Error *err);
void restore_clear_leftovers(const DataFolder *folder);
/* For those who read a folder without its lock: this takes it only if there is work to finish. */
bool restore_finish_if_begun(const DataFolder *folder, Error *err);
