/* Opening the club in a data folder. A new club is made only where nothing shows that there ever
 * was one, so a lost database is refused, and never quietly replaced. */
#pragma once

#include "server/store/data_folder.h"
#include "server/store/store.h"

/* There is no club, and no trace of one. The folder need not be open, or exist. */
bool club_folder_is_unused(const DataFolder *folder);
/* False, with what to do, if the folder has held a club and its database is missing or empty. */
bool club_folder_check(const DataFolder *folder, Error *err);
/* If the database's contents caused the error, adds advice on how to recover. Returns false. */
bool club_folder_add_advice(Error *err);

typedef enum { CHECK_HEADER, CHECK_EVERY_PAGE } DatabaseCheck;

/* The folder must be locked. Also finishes or clears away what a killed program left in it. */
Store *club_folder_open_store(const DataFolder *folder, DatabaseCheck check, Error *err);
