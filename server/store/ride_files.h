/* Members' rides in the data folder: rides/ACCOUNT/START.fit, and the summary in START.json. Only
 * those that the database lists count. One thread at a time may write them. */
#pragma once

#include "server/records/kept_ride.h"
#include "server/store/data_folder.h"

typedef enum { RIDE_PART_FIT, RIDE_PART_SUMMARY, RIDE_PART_COUNT } RidePart;

/* These return `out`. A name is a path within the data folder. */
char *ride_files_name(char out[PATH_SIZE], RideKey key, RidePart part);
char *ride_files_path(char out[PATH_SIZE], const DataFolder *folder, RideKey key, RidePart part);
bool ride_files_is_name(const char *name);

/* On return both survive a power cut. */
bool ride_files_write(const DataFolder *folder, RideKey key, Reader fit, const char *summary,
                      Error *err);
/* As file_read. */
bool ride_files_read(const DataFolder *folder, RideKey key, RidePart part, Buffer *out, Error *err);
/* It is no error if they are gone already. */
bool ride_files_remove(const DataFolder *folder, RideKey key, Error *err);
bool ride_files_remove_all(const DataFolder *folder, AccountId account, Error *err);
