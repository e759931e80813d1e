/* Pairing a device, from whichever screen. */
#pragma once

#include "client/screens/screen.h"

/* In the roles that suit what it announces, which may be nothing. */
bool pairing_add(App *app, DeviceInfo device, Error *err);
/* Call every frame, after shown_ride_update. It pairs what has been picked in a browser's list, and
 * corrects a newcomer's roles. */
void pairing_update(App *app);
/* The first device in use, with one of these roles, that has yet to be picked on this visit; or
 * NULL. Power comes first. */
const DeviceInfo *pairing_awaited(App *app, SensorRoles roles);
/* For such a device, or with no trainer in reach, a button over the road that opens the browser's
 * list. */
void pairing_offer_choice(App *app, SensorRoles roles);
