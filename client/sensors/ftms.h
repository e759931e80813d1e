/* The Bluetooth Fitness Machine Service as pure functions of bytes, whatever carries them. */
#pragma once

#include "client/sensors/sensors.h"

#include <stddef.h>
#include <stdint.h>

/* 16-bit Bluetooth UUIDs. */
enum {
    FTMS_SERVICE = 0x1826,
    FTMS_BIKE_DATA = 0x2AD2,
    FTMS_CONTROL_POINT = 0x2AD9,
    FTMS_MACHINE_STATUS = 0x2ADA,
};

/* In the order of the packet. */
typedef enum {
    FTMS_SPEED_KMH,
    FTMS_AVERAGE_SPEED_KMH,
    FTMS_CADENCE_RPM,
    FTMS_AVERAGE_CADENCE_RPM,
    FTMS_DISTANCE_M,
    FTMS_RESISTANCE,
    FTMS_POWER_W,
    FTMS_AVERAGE_POWER_W,
    FTMS_ENERGY_KCAL,
    FTMS_KCAL_PER_HOUR,
    FTMS_KCAL_PER_MINUTE,
    FTMS_HEART_RATE_BPM,
    FTMS_METABOLIC_EQUIVALENT,
    FTMS_ELAPSED_S,
    FTMS_REMAINING_S,
    FTMS_FIELD_COUNT,
} FtmsField;

typedef struct {
    bool present[FTMS_FIELD_COUNT];
    double values[FTMS_FIELD_COUNT];
} FtmsBikeData;

/* Never fails: a packet that is cut short gives the fields that were complete. */
FtmsBikeData ftms_decode_bike_data(const uint8_t *bytes, size_t size);

typedef enum { FTMS_REQUEST_CONTROL = 0x00, FTMS_START = 0x07, FTMS_SIMULATE = 0x11 } FtmsOp;

typedef enum {
    FTMS_SUCCESS = 1,
    FTMS_UNSUPPORTED,
    FTMS_BAD_PARAMETER,
    FTMS_FAILED,
    FTMS_NOT_PERMITTED,
} FtmsResult;

/* A value for the control point. The first byte is its FtmsOp; unused bytes are zero. */
typedef struct {
    uint8_t bytes[7];
    uint8_t size;
} FtmsCommand;

typedef struct {
    uint8_t op, result;
} FtmsReply;

/* For an op without parameters. */
FtmsCommand ftms_encode_op(FtmsOp op);
/* Values beyond a field's range are clamped, and one that is not a number counts as 0. */
FtmsCommand ftms_encode_road(SensorRoad road);
bool ftms_decode_reply(const uint8_t *bytes, size_t size, FtmsReply *out);
/* Whether a machine status says that control must be asked for again. */
bool ftms_status_ends_control(const uint8_t *bytes, size_t size);
