/* Flags say which fields follow, in the order of their bits. */
#include "client/protocols/cycling.h"

#include "common/base/bytes.h"

enum { OP_ZERO_OFFSET = 0x0C, OP_REPLY = 0x20, LEFT_CRANK = 5, RIGHT_PEDAL = 8 };

static bool flagged(unsigned flags, int bit)
{
    return flags >> bit & 1;
}

static TurnCount read_turns(Reader *in, bool wide)
{
    TurnCount count = {.turns = wide ? read_u32(in) : read_u16(in)};
    count.time = read_u16(in);
    count.present = !in->failed;
    return count;
}

CyclingData cycling_decode_power(const uint8_t *bytes, size_t size)
{
    Reader in = reader_over(bytes, size);
    unsigned flags = read_u16(&in);
    CyclingData data = {.power_w = (int16_t)read_u16(&in)};
    data.has_power = !in.failed;
    if (flagged(flags, 0))
        read_u8(&in); /* balance */
    if (flagged(flags, 2)) {
        data.accumulated_torque_nm = read_u16(&in) / 32.0;
        data.has_torque = !in.failed;
    }
    if (flagged(flags, 4))
        data.wheel = read_turns(&in, true);
    if (flagged(flags, 5))
        data.crank = read_turns(&in, false);
    return data;
}

CyclingData cycling_decode_speed_cadence(const uint8_t *bytes, size_t size)
{
    Reader in = reader_over(bytes, size);
    unsigned flags = read_u8(&in);
    CyclingData data = {0};
    if (flagged(flags, 0))
        data.wheel = read_turns(&in, true);
    if (flagged(flags, 1))
        data.crank = read_turns(&in, false);
    return data;
}

HeartData cycling_decode_heart_rate(const uint8_t *bytes, size_t size)
{
    Reader in = reader_over(bytes, size);
    unsigned flags = read_u8(&in);
    HeartData data = {.senses_contact = flagged(flags, 2), .has_contact = flagged(flags, 1)};
    data.rate_bpm = flagged(flags, 0) ? read_u16(&in) : read_u8(&in);
    data.present = !in.failed;
    if (flagged(flags, 3))
        read_u16(&in); /* energy */
    while (flagged(flags, 4) && !in.failed && reader_remaining(&in) >= 2 &&
           data.interval_count < BEAT_INTERVALS_MAX)
        data.intervals[data.interval_count++] = read_u16(&in);
    return data;
}

int cycling_decode_battery(const uint8_t *bytes, size_t size)
{
    return size > 0 && bytes[0] <= 100 ? bytes[0] : -1;
}

bool cycling_is_one_sided(const uint8_t *bytes, size_t size)
{
    return size > 0 && bytes[0] >= LEFT_CRANK && bytes[0] <= RIGHT_PEDAL;
}

TrainerCommand cycling_encode_zero_offset(void)
{
    return (TrainerCommand){{OP_ZERO_OFFSET}, 1};
}

CommandResult cycling_decode_zero_offset(const uint8_t *bytes, size_t size)
{
    if (size < 3 || bytes[0] != OP_REPLY || bytes[1] != OP_ZERO_OFFSET)
        return COMMAND_UNANSWERED;
    return bytes[2] == COMMAND_DONE || bytes[2] == COMMAND_UNSUPPORTED ? bytes[2] : COMMAND_FAILED;
}
