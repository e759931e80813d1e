/* The Bluetooth Fitness Machine Service as pure functions of bytes, whatever carries them. */
#pragma once

#include "client/protocols/reading.h"

#include <stddef.h>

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
    bool truncated;
} FtmsBikeData;

/* Never fails: a packet that is cut short gives the fields that were complete. */
FtmsBikeData ftms_decode_bike_data(const uint8_t *bytes, size_t size);

/* The first byte of a value for the control point. */
typedef enum {
    FTMS_REQUEST_CONTROL = 0x00,
    FTMS_RESISTANCE_LEVEL = 0x04,
    FTMS_TARGET_POWER = 0x05,
    FTMS_START = 0x07,
    FTMS_SIMULATE = 0x11,
    FTMS_SPIN_DOWN = 0x13,
} FtmsOp;

/* For an op without parameters. */
TrainerCommand ftms_encode_op(FtmsOp op);
/* Values beyond a field's range are clamped. */
TrainerCommand ftms_encode_road(SensorRoad road);
TrainerCommand ftms_encode_target_power(double power_w);
TrainerCommand ftms_encode_resistance(double level, bool in_one_byte);
TrainerCommand ftms_encode_spin_down(void);

typedef struct {
    uint8_t op;
    CommandResult result;
    double spin_down_kmh; /* the speed to reach; 0 unless that is what it answers */
} FtmsReply;

bool ftms_decode_reply(const uint8_t *bytes, size_t size, FtmsReply *out);

enum { FTMS_SPIN_DOWN_REQUESTED = 1, FTMS_SPIN_DOWN_DONE = 2, FTMS_STOP_PEDALLING = 4 };

/* News from the machine. Only what its op carries is filled. */
typedef struct {
    uint8_t op;
    bool truncated;
    bool ends_control; /* control must be asked for again */
    int target_w, spin_down;
    SensorRoad road;
} FtmsStatus;

FtmsStatus ftms_decode_status(const uint8_t *bytes, size_t size);

/* What it claims, which is only a hint. All false if the value is short. */
typedef struct {
    bool cadence, power, sets_resistance, sets_power, simulates, spins_down;
} FtmsFeatures;

FtmsFeatures ftms_decode_features(const uint8_t *bytes, size_t size);

/* All zero if the value is short. */
typedef struct {
    double min, max, step;
} FtmsRange;

FtmsRange ftms_decode_resistance_range(const uint8_t *bytes, size_t size);
FtmsRange ftms_decode_power_range(const uint8_t *bytes, size_t size);
