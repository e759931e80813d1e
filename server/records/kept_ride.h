/* A ride in a member's account. */
#pragma once

#include "common/athlete/ride_summary.h"
#include "server/records/account.h"

typedef struct {
    AccountId account;
    int64_t start_unix_s;
} RideKey;

/* Of one that is deleted, only the start and the duration are left. */
typedef struct {
    int64_t start_unix_s;
    int duration_s; /* 0: there is no such ride */
    char title[RIDE_TITLE_SIZE];
    double distance_m, avg_power_w;
    int fit_bytes;
    int utc_offset_s; /* of the rider's clock */
} KeptRide;
