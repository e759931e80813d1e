/* How one device is doing, as plain data and as a sentence. */
#pragma once

#include "client/sensors/calibration.h"
#include "client/sensors/control.h"
#include "client/sensors/meter.h"

enum { SENSORS_SENTENCE_SIZE = 400, BATTERY_LOW_PCT = 15 };

/* From best to worst. */
typedef enum {
    SENSORS_LIVE,
    SENSORS_CONNECTING, /* on its way, and nothing has gone wrong yet */
    SENSORS_SILENT,     /* connected, but does not send what it is there for */
    SENSORS_LOST,       /* unreachable or dropped; being tried again */
} SensorsState;

typedef struct {
    char name[SENSORS_NAME_SIZE];
    SensorsState state;
    char cause[ERROR_MESSAGE_SIZE]; /* of the last loss */
    SensorRoles offers;             /* 0 until it has been connected once */
    SensorReading reading;
    MeterHistory history;
    int battery_pct, signal_pct; /* -1 if unknown */
    bool is_controlled, holds_targets;
    ControlTrouble trouble;
    bool is_one_sided, asks_for_calibration, can_calibrate;
    Calibration calibration;
} DeviceStatus;

/* Lower case and no full stop, like an Error's message. Returns `out`. */
char *device_status_sentence(char out[SENSORS_SENTENCE_SIZE], const DeviceStatus *status);
/* Not live, or refusing orders. */
bool device_status_is_troubled(const DeviceStatus *status);
