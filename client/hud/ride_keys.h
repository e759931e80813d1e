/* The keys that several screens of a ride share. Each function acts on those that apply, and adds
 * them to the line of keys. */
#pragma once

#include "client/hud/shown_ride.h"
#include "client/toolkit/widgets.h"

/* How hard the ride is: the keyboard's watts, gears and fixed power. */
void ride_keys_effort(Ui *ui, const ShownRide *shown);
void ride_keys_camera(Ui *ui, ShownRide *shown);
