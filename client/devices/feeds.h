/* The sources of a ride, spelt out one device at a time, and what they add up to. */
#pragma once

#include "client/devices/connector.h"
#include "client/devices/sensors.h"
#include "common/formats/activity.h"

enum { FEEDS_MAX = SENSOR_LOG_RANKS / 2 };

typedef struct {
    Source source;
    char name[SENSORS_NAME_SIZE];
    Activity *activity; /* file: */
    Device *device;     /* real devices, once they are started */
    Connector *connector;
} Feed;

typedef struct {
    Feed items[FEEDS_MAX];
    int count;
    SensorSetup setup;
    double ftp_w;
    int64_t now_ms;        /* of the last step, which is what they read as */
    bool lacks_ant_choice; /* why planning failed: a source named no device, and none is paired */
} Feeds;

/* Does all that bad input can make fail, and touches no device. Fills a zeroed `out`, which needs
 * feeds_free_files either way. */
bool feeds_plan(const SensorsOptions *options, Feeds *out, Error *err);
void feeds_free_files(Feeds *feeds);
Feed *feeds_find(Feeds *feeds, const Source *device); /* NULL if it is not there */

SensorReading feeds_read(const Feeds *feeds, double race_time_s, double keyboard_w);
/* All but what the rider sets. */
SensorsStatus feeds_status(const Feeds *feeds);
