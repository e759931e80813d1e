/* The rider's trainer and sensors, remembered in sensors.ini in the configuration folder. */
#pragma once

#include "client/sensors/sensors.h"

/* With no file, gives the defaults. A broken file gives them too, and false with the line. */
bool equipment_load(SensorSetup *out, Error *err);
/* Keeps comments and unknown keys, and never replaces a file that it cannot read. */
bool equipment_save(const SensorSetup *setup, Error *err);
/* Whether the source SENSORS_PAIRED has any device to offer. */
bool equipment_is_paired(void);
/* sensors_open with the remembered set-up. With no sources, it opens the paired devices. */
Sensors *equipment_open(const SensorsOptions *options, Error *err);
