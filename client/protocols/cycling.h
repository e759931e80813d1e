/* Bluetooth's Cycling Power, Speed and Cadence, Heart Rate and Battery services as pure functions
 * of bytes. A packet that is cut short gives the fields that were complete. */
#pragma once

#include "client/protocols/reading.h"

#include <stddef.h>

/* A count of turns, and the time of the last one on the sensor's own clock. */
typedef struct {
    bool present;
    uint32_t turns;
    uint16_t time;
} TurnCount;

typedef struct {
    bool has_power, has_torque;
    int power_w;
    double accumulated_torque_nm;
    TurnCount wheel, crank;
} CyclingData;

enum { BEAT_INTERVALS_MAX = 9 };

typedef struct {
    bool present, senses_contact, has_contact;
    int rate_bpm;
    uint16_t intervals[BEAT_INTERVALS_MAX]; /* between beats, in 1/1024 s */
    int interval_count;
} HeartData;

CyclingData cycling_decode_power(const uint8_t *bytes, size_t size);
CyclingData cycling_decode_speed_cadence(const uint8_t *bytes, size_t size);
HeartData cycling_decode_heart_rate(const uint8_t *bytes, size_t size);
int cycling_decode_battery(const uint8_t *bytes, size_t size); /* percent, or -1 */
/* Whether a sensor location is one crank or one pedal. */
bool cycling_is_one_sided(const uint8_t *bytes, size_t size);

/* For a power meter's control point. The reply is COMMAND_UNANSWERED if it is about another op. */
TrainerCommand cycling_encode_zero_offset(void);
CommandResult cycling_decode_zero_offset(const uint8_t *bytes, size_t size);
