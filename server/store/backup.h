/* A whole club in one file: its database, with the folder's other files in one more table. */
#pragma once

#include "server/store/data_folder.h"

/* Needs no lock, so a server may be running, and `is_server` if it is this process. An older backup
 * at `path` is replaced only once the new one is whole, and any other file is refused. */
bool backup_write(const DataFolder *folder, const char *path, bool is_server, Error *err);
/* Removes what killed backups left in any folder. Those still being written are left alone. */
void backup_clear_leftovers(const char *folder);
/* Checks a backup, and writes its files into an empty folder, with the database migrated. */
bool backup_unpack(const char *path, const char *folder, Error *err);
