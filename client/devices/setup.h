/* What a rider has set up once and expects to find again, as plain data. */
#pragma once

#include "client/platform/radio.h"

enum { SENSORS_MAX_SOURCES = 8, WHEEL_MIN_MM = 900, WHEEL_MAX_MM = 2600, NOTE_SIZE = 256 };

typedef enum {
    NOTE_HOST,           /* the `.local` name of a trainer that was paired by its IP address */
    NOTE_ZERO_OFFSET_HZ, /* of a crank torque frequency meter */
    NOTE_TOPIC_COUNT,
} NoteTopic;

/* What is learnt about a device and must outlast the program. Whoever stores the setup keeps them.
 * All zero keeps none. */
typedef struct {
    /* False if there is none. */
    bool (*recall)(int owner, NoteTopic topic, const char *source, char out[NOTE_SIZE]);
    /* NULL removes it. */
    void (*keep)(int owner, NoteTopic topic, const char *source, const char *text);
    int owner; /* whose notes they are; passed to both */
} DeviceNotes;

typedef struct {
    DeviceInfo devices[SENSORS_MAX_SOURCES];
    int device_count;
    int feel_pct; /* the share of a slope that the trainer is sent */
    int wheel_mm; /* circumference */
    int curve;    /* of a classic trainer, as in curves.h; 0 for none */
    AntSetup ant;
    DeviceNotes notes;
} SensorSetup;

#define SENSOR_SETUP_DEFAULT ((SensorSetup){.feel_pct = 100, .wheel_mm = 2105})

/* Takes the key as people paste it: with blanks, commas or 0x, or empty. */
bool setup_set_ant_key(SensorSetup *setup, const char *text, Error *err);
int setup_find(const SensorSetup *setup, const char *source); /* -1 if it is not paired */
/* A role belongs to one device, so these two take it from whichever had it. */
void setup_give_role(SensorSetup *setup, int device, SensorRole role);
bool setup_pair(SensorSetup *setup, const DeviceInfo *device, Error *err);
/* It goes to the trainer, if that is another device. */
void setup_take_role(SensorSetup *setup, int device, SensorRole role);
/* The roles to pair a new device in, given those that it announces, or 0 if that is not known. */
SensorRoles setup_suggest_roles(const SensorSetup *setup, SensorRoles offered);
/* Its roles go back to the trainer. */
void setup_forget(SensorSetup *setup, int device);
