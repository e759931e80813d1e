/* Keeps a browser's rides in the member's account, and the account's in the browser's history. It
 * is a step of the loop, and no call waits. The files and the account are all that it goes by, so
 * after a reload or a lost link it carries on by itself.
 *
 * It removes local files: those of a ride that was deleted in the account, and the FIT files of all
 * but the newest few rides once the account has them. So it is not for the native client, whose
 * files are the rider's own. */
#pragma once

#include "client/link/link.h"
#include "client/store/summary.h"

enum { LOCAL_FIT_FILES = 5 };

typedef struct AccountRides AccountRides;

/* Members who share a browser must not get each other's rides, so a profile belongs to the first
 * account that uses it. This gives that member's, or else claims a free one. */
bool account_rides_find_profile(const char *member, Profile *out, Error *err);

/* It begins once the link is logged in, and touches nothing if the profile is another member's.
 * Stop it before destroying the link. */
AccountRides *account_rides_start(Profile profile, Link *link);
void account_rides_stop(AccountRides *rides); /* accepts NULL */
/* After a ride has been saved or recovered. It also tries those again that were refused. */
void account_rides_look_again(AccountRides *rides);

typedef enum { ACCOUNT_RIDE_ON_ITS_WAY, ACCOUNT_RIDE_KEPT, ACCOUNT_RIDE_REFUSED } AccountRideState;

typedef struct {
    AccountRideState state;
    char sentence[ERROR_MESSAGE_SIZE + 64]; /* whole, with the cause of a delay or a refusal */
} AccountRideStatus;

/* Of a saved ride. */
AccountRideStatus account_rides_status(const AccountRides *rides, const RideSummary *ride);
/* The history and the account agree, as far as they can. */
bool account_rides_is_settled(const AccountRides *rides);
/* Goes up whenever it has changed the history, which is then worth loading again. */
int account_rides_history_changes(const AccountRides *rides);

/* Brings the ride's FIT file back to its `fit_path`. Call it in each frame until it is no longer
 * pending; it is done at once if the file is there. The file stays until another is fetched. */
LinkRequestState account_rides_fetch(AccountRides *rides, const RideSummary *ride, Error *err);
