/* A whole club in one file: its database, with the folder's other files in one more table. */
#pragma once

#include "server/store/data_folder.h"

/* Needs no lock, so a server may be running. An older backup at `path` is replaced only once the
 * new one is whole, and any other file is refused. */
bool backup_write(const DataFolder *folder, const char *path, Error *err);
/* The folder must be locked. What it held is moved to `kept`, which is "" if that was nothing. */
bool backup_restore(const DataFolder *folder, const char *path, char kept[PATH_SIZE], Error *err);
