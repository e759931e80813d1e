/* What a rider has set up once and expects to find again, as plain data. */
#pragma once

#include "client/sensors/notes.h"
#include "common/base/error.h"

enum {
    SENSORS_MAX_SOURCES = 8,
    SENSORS_SOURCE_SIZE = 320,
    SENSORS_NAME_SIZE = 64,
    ROLES_TEXT_SIZE = 48,
    ANT_KEY_SIZE = 8,
    WHEEL_MIN_MM = 900,
    WHEEL_MAX_MM = 2600,
};

typedef enum {
    ROLE_POWER,
    ROLE_RESISTANCE,
    ROLE_CADENCE,
    ROLE_PULSE,
    ROLE_SPEED,
    SENSOR_ROLE_COUNT,
} SensorRole;

/* A set of roles: bit N stands for SensorRole N. */
typedef unsigned SensorRoles;
#define ROLE_BIT(role) (1U << (role))
#define ROLES_ALL (ROLE_BIT(SENSOR_ROLE_COUNT) - 1)

typedef struct {
    char source[SENSORS_SOURCE_SIZE]; /* `ble:`, `ant:` or `dircon:`, without roles */
    char name[SENSORS_NAME_SIZE];     /* as the device announces itself; may be empty */
    SensorRoles roles;
} PairedDevice;

typedef struct {
    PairedDevice devices[SENSORS_MAX_SOURCES];
    int device_count;
    int feel_pct;                       /* the share of a slope that the trainer is sent */
    int wheel_mm;                       /* circumference */
    int curve;                          /* of a classic trainer, as in curves.h; 0 for none */
    char ant_key[2 * ANT_KEY_SIZE + 1]; /* hexadecimal; empty if not set */
    char ant_stick[256];                /* its serial port; empty to look for it */
    DeviceNotes notes;
} SensorSetup;

#define SENSOR_SETUP_DEFAULT ((SensorSetup){.feel_pct = 100, .wheel_mm = 2105})

const char *role_name(SensorRole role);
/* As in "power,cadence". */
bool roles_parse(const char *text, SensorRoles *out, Error *err);
char *roles_format(char out[ROLES_TEXT_SIZE], SensorRoles roles);

/* Takes the key as people paste it: with blanks, commas or 0x, or empty. */
bool setup_set_ant_key(SensorSetup *setup, const char *text, Error *err);
int setup_find(const SensorSetup *setup, const char *source); /* -1 if it is not paired */
/* A role belongs to one device, so these two take it from whichever had it. */
void setup_give_role(SensorSetup *setup, int device, SensorRole role);
bool setup_pair(SensorSetup *setup, const PairedDevice *device, Error *err);
/* It goes to the trainer, if that is another device. */
void setup_take_role(SensorSetup *setup, int device, SensorRole role);
/* The roles to pair a new device in, given those that it announces, or 0 if that is not known. */
SensorRoles setup_suggest_roles(const SensorSetup *setup, SensorRoles offered);
/* Its roles go back to the trainer. */
void setup_forget(SensorSetup *setup, int device);
