/* A page's number means different things in different profiles, so each has its own decoder. */
#include "client/protocols/ant_pages.h"

#include "common/base/maths.h"

#include <string.h>

enum { PAGE_CALIBRATION = 0x01, PAGE_STRAP_BATTERY = 0x07, PAGE_BATTERY = 0x52 };
enum { ZERO_REQUEST = 0xAA, ZERO_DONE = 0xAC, ZERO_FAILED = 0xAF };
enum { FREQUENCY_MESSAGE = 0x10, FREQUENCY_OFFSET = 0x01 };

/* Unlike the rest of ANT+, crank torque frequency puts the high byte first. */
static uint16_t high_first_u16(const uint8_t *bytes)
{
    return bytes[0] << 8 | bytes[1];
}

AntPower ant_decode_power(const uint8_t page[ANT_PAGE_SIZE])
{
    if (page[0] == ANT_PAGE_TORQUE_FREQUENCY)
        return (AntPower){.page = page[0],
                          .events = page[1],
                          .cadence_rpm = -1,
                          .slope_hz_per_nm = high_first_u16(page + 2) / 10.0,
                          .period = high_first_u16(page + 4),
                          .torque = high_first_u16(page + 6)};
    if (page[0] < ANT_PAGE_POWER || page[0] > ANT_PAGE_CRANK_TORQUE)
        return (AntPower){0};
    AntPower power = {.page = page[0], .events = page[1], .cadence_rpm = ant_optional(page[3])};
    if (page[0] == ANT_PAGE_POWER) {
        power.balance_pct = page[2] == 0xFF ? -1 : page[2] & 0x7F;
        power.accumulated_w = ant_u16(page + 4);
        power.power_w = ant_u16(page + 6);
    } else {
        power.ticks = page[2];
        power.period = ant_u16(page + 4);
        power.torque = ant_u16(page + 6);
    }
    return power;
}

double ant_torque_power_w(const AntPower *before, const AntPower *after)
{
    uint16_t period = after->period - before->period, torque = after->torque - before->torque;
    return period ? 128 * PI * torque / period : 0;
}

double ant_frequency_power_w(const AntPower *before, const AntPower *after, double offset_hz)
{
    uint8_t turns = after->events - before->events;
    uint16_t period = after->period - before->period, ticks = after->torque - before->torque;
    if (period == 0 || after->slope_hz_per_nm <= 0)
        return 0;
    double duration_s = (double)period / ANT_FREQUENCY_CLOCK_HZ;
    double torque_nm = (ticks / duration_s - offset_hz) / after->slope_hz_per_nm;
    return torque_nm * 2 * PI * turns / duration_s;
}

int ant_decode_offset_hz(const uint8_t page[ANT_PAGE_SIZE])
{
    bool is_offset =
        page[0] == PAGE_CALIBRATION && page[1] == FREQUENCY_MESSAGE && page[2] == FREQUENCY_OFFSET;
    return is_offset && high_first_u16(page + 6) != UINT16_MAX ? high_first_u16(page + 6) : -1;
}

enum { KEPT_MARK = 'K' };

bool ant_offset_was_kept(const uint8_t page[ANT_PAGE_SIZE])
{
    return ant_decode_offset_hz(page) > 0 && page[3] == KEPT_MARK;
}

void ant_encode_kept_offset(int offset_hz, uint8_t out[ANT_PAGE_SIZE])
{
    const uint8_t page[] = {
        PAGE_CALIBRATION, FREQUENCY_MESSAGE, FREQUENCY_OFFSET, KEPT_MARK, 0xFF, 0xFF,
        offset_hz >> 8,   offset_hz & 0xFF};
    memcpy(out, page, sizeof page);
}

AntHeart ant_decode_heart_rate(const uint8_t page[ANT_PAGE_SIZE])
{
    uint8_t number = page[0] & 0x7F;
    return (AntHeart){
        .page = number,
        .toggle = page[0] >> 7,
        .beat_time = ant_u16(page + 4),
        .beats = page[6],
        .rate_bpm = page[7],
        .battery_pct = number == PAGE_STRAP_BATTERY && page[1] <= 100 ? page[1] : -1,
    };
}

static TurnCount turns_at(const uint8_t *bytes)
{
    return (TurnCount){.present = true, .time = ant_u16(bytes), .turns = ant_u16(bytes + 2)};
}

CyclingData ant_decode_speed_cadence(const uint8_t page[ANT_PAGE_SIZE])
{
    return (CyclingData){.crank = turns_at(page), .wheel = turns_at(page + 4)};
}

TurnCount ant_decode_turns(const uint8_t page[ANT_PAGE_SIZE])
{
    return turns_at(page + 4);
}

int ant_decode_battery(const uint8_t page[ANT_PAGE_SIZE])
{
    /* New, good, fair, low and critical. */
    static const int percents[8] = {-1, 100, 80, 50, 15, 5, -1, -1};
    return page[0] == PAGE_BATTERY ? percents[page[7] >> 4 & 7] : -1;
}

TrainerCommand ant_encode_zero_offset(void)
{
    return (TrainerCommand){{PAGE_CALIBRATION, ZERO_REQUEST, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF},
                            ANT_PAGE_SIZE};
}

CommandResult ant_decode_zero_offset(const uint8_t page[ANT_PAGE_SIZE])
{
    if (page[0] != PAGE_CALIBRATION || (page[1] != ZERO_DONE && page[1] != ZERO_FAILED))
        return COMMAND_UNANSWERED;
    return page[1] == ZERO_DONE ? COMMAND_DONE : COMMAND_FAILED;
}
