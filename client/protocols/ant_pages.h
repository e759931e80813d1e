/* The pages of ANT+ power meters, straps, and speed and cadence sensors, as pure functions. A
 * value that a page marks as missing is -1. */
#pragma once

#include "client/protocols/ant_frame.h"
#include "client/protocols/cycling.h"

enum {
    ANT_PAGE_POWER = 0x10,
    ANT_PAGE_WHEEL_TORQUE = 0x11,
    ANT_PAGE_CRANK_TORQUE = 0x12,
    ANT_PAGE_TORQUE_FREQUENCY = 0x20,
};
enum { ANT_TORQUE_CLOCK_HZ = 2048, ANT_FREQUENCY_CLOCK_HZ = 2000 };

/* The counters wrap, and only their differences mean anything. */
typedef struct {
    uint8_t page; /* 0 if it carries no power */
    uint8_t events;
    int cadence_rpm;
    int balance_pct, power_w; /* ANT_PAGE_POWER only */
    uint16_t accumulated_w;
    uint8_t ticks;           /* torque pages only, as are: */
    uint16_t period, torque; /* in 1/2048 s and 1/32 Nm; or else in 1/2000 s and in ticks, with: */
    double slope_hz_per_nm;
} AntPower;

typedef struct {
    uint8_t page, beats;
    bool toggle;
    uint16_t beat_time; /* in 1/1024 s */
    int rate_bpm, battery_pct;
} AntHeart;

static inline uint16_t ant_u16(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8;
}

static inline int ant_optional(uint8_t byte)
{
    return byte == 0xFF ? -1 : byte;
}

AntPower ant_decode_power(const uint8_t page[ANT_PAGE_SIZE]);
/* The mean between two torque pages of one kind. */
double ant_torque_power_w(const AntPower *before, const AntPower *after);
/* The same for ANT_PAGE_TORQUE_FREQUENCY. */
double ant_frequency_power_w(const AntPower *before, const AntPower *after, double offset_hz);
/* The zero offset that such a meter sends, or -1 for any other page. */
int ant_decode_offset_hz(const uint8_t page[ANT_PAGE_SIZE]);
/* Such a page for an offset from an earlier ride, marked in a byte that meters leave at 0xFF. */
void ant_encode_kept_offset(int offset_hz, uint8_t out[ANT_PAGE_SIZE]);
bool ant_offset_was_kept(const uint8_t page[ANT_PAGE_SIZE]);
AntHeart ant_decode_heart_rate(const uint8_t page[ANT_PAGE_SIZE]);
CyclingData ant_decode_speed_cadence(const uint8_t page[ANT_PAGE_SIZE]);
/* Of a sensor that measures only one of the two. */
TurnCount ant_decode_turns(const uint8_t page[ANT_PAGE_SIZE]);
/* A rough percentage from the page that power meters and trainers share. */
int ant_decode_battery(const uint8_t page[ANT_PAGE_SIZE]);

TrainerCommand ant_encode_zero_offset(void);
/* COMMAND_UNANSWERED for any other page. */
CommandResult ant_decode_zero_offset(const uint8_t page[ANT_PAGE_SIZE]);
