/* The hardware that several devices share: the Bluetooth adapter's attention, and ANT+ sticks.
 * Safe from any thread. */
#pragma once

#include "client/sensors/ant_stick.h"
#include "client/sensors/worker.h"

typedef struct Radios Radios;

Radios *radios_create(void);
/* After every link and scan has ended. */
void radios_destroy(Radios *radios);

/* Takes the stick's port and the network key; PACELINE_ANT_KEY stands instead of the latter. */
bool radios_configure(Radios *radios, const SensorSetup *setup, Error *err);
/* False with where to get one. */
bool radios_have_ant_key(Radios *radios, Error *err);
/* Opens a channel on the stick at `port`, or if that is empty on the usual one. */
bool radios_open_ant(Radios *radios, const char *port, AntWish wish, AntChannel *out, Error *err);

/* An adapter makes one connection at a time. False if halted before our turn came. */
bool radios_take_bluetooth_turn(Radios *radios, Halt halt);
void radios_end_bluetooth_turn(Radios *radios);
