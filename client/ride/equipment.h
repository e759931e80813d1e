/* The rider's trainer and sensors, remembered in sensors.ini in the configuration folder. */
#pragma once

#include "client/devices/curves.h"
#include "client/devices/sensors.h"
#include "client/store/settings.h"

#include <jansson.h>

enum { FEEL_AS_STORED = -1 };

/* clang-format off */
/* Rows for an Option table. */
#define FEEL_OPTION(feel_pct)                                                                      \
    {"--feel", "PERCENT", "how much of a slope the trainer is sent; it never changes your speed",  \
     .integer = &(feel_pct), .max = 100}
#define CLASSIC_TRAINER_OPTIONS(setup)                                                             \
    {"--curve", "NAME", "a classic trainer's power curve", .choice = &(setup).curve,               \
     .choices = curve_keys()},                                                                     \
    {"--wheel", "MM", "the wheel's circumference (2105 is 700x25)", .integer = &(setup).wheel_mm,  \
     .min = WHEEL_MIN_MM, .max = WHEEL_MAX_MM}
/* clang-format on */

/* With no file, gives the defaults. A broken file gives them too, and false with the line. */
bool equipment_load(Profile profile, SensorSetup *out, Error *err);
/* Keeps comments and unknown keys, and never replaces a file that it cannot read. */
bool equipment_save(Profile profile, const SensorSetup *setup, Error *err);
/* After pairing or forgetting: makes the paired devices the usual source, if there are any. */
void equipment_prefer(const SensorSetup *setup, Settings *settings);
/* sensors_open with the remembered set-up. With no sources, it opens the paired devices. */
Sensors *equipment_open(Profile profile, const SensorsOptions *options, int feel_pct, Error *err);
json_t *equipment_device_to_json(const DeviceInfo *device);
