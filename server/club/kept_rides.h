/* The rides that a member keeps in their account. A ride is known by its start, so keeping it again
 * replaces it. They are files, which only one thread may change, and never the club's own. */
#pragma once

#include "server/club/club.h"
#include "server/records/kept_ride.h"

enum { KEPT_RIDES_MAX = 5000, KEPT_FIT_MAX_BYTES = 1000 * 1000 * 1000, RIDE_STEM_SIZE = 100 };

/* A longer version that is there already stays, and that is success. ERR_CONFLICT if the member has
 * deleted this ride. */
bool club_keep_ride(Club *club, AccountId account, const char *summary, Reader fit, Error *err);
/* Deleting it twice is no error. */
bool club_delete_ride(Club *club, RideKey key, Error *err);

/* Newest first; release both with free(), also after a failure. */
typedef struct {
    KeptRide *kept, *deleted;
    int kept_count, deleted_count;
} RideList;

/* Unless `latest` is 0, only so many, and none of the deleted. */
bool club_list_rides(Club *club, AccountId account, uint32_t latest, RideList *list, Error *err);
/* These fill an empty buffer, as file_read does. ERR_NOT_FOUND if the account has no such ride. */
bool club_read_ride_summary(Club *club, RideKey key, Buffer *json, Error *err);
/* `stem` is a name for the file, by the rider's own clock: 2027-01-05-193000-club-race. */
bool club_read_ride_fit(Club *club, RideKey key, Buffer *fit, char stem[RIDE_STEM_SIZE],
                        Error *err);

/* An admin learns only how many there are. The member gets where to download each, and whoever has
 * the data folder gets where it lies. */
typedef enum { SHOW_RIDE_COUNT, SHOW_RIDE_ADDRESSES, SHOW_RIDE_PATHS } RidesShown;

/* Adds its keys to the member's export. */
bool club_export_rides(Club *club, AccountId account, RidesShown shown, json_t *member, Error *err);
