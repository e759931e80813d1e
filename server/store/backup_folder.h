/* The backups that a server keeps in its own data folder. Any thread may call these. */
#pragma once

#include "server/records/kept_backup.h"
#include "server/store/data_folder.h"

/* Newest first. Release it with free(). */
KeptBackup *backup_folder_list(const DataFolder *folder, int *count);
/* Once it is whole, all but the newest `kept` of its kind are removed. It is refused if it would
 * take the room that races need. */
bool backup_folder_add(const DataFolder *folder, bool is_nightly, int kept, Error *err);
