/* FTMS packets in and commands out. */
#include "client/protocols/ftms.h"

#include "client/protocols/feel.h"
#include "common/base/bytes.h"
#include "common/base/maths.h"

#include <math.h>

enum { FLAG_MORE_DATA = 1 << 0, FLAG_CADENCE = 1 << 2 };
enum { OP_REPLY = 0x80 };
enum {
    STATUS_RESET = 0x01,
    STATUS_TARGET_POWER = 0x08,
    STATUS_SIMULATING = 0x12,
    STATUS_SPIN_DOWN = 0x14,
    STATUS_CONTROL_LOST = 0xFF,
};

typedef enum { UNSIGNED, SIGNED, ALL_ONES_UNKNOWN } Coding;

static const struct {
    uint8_t flag_bit, size;
    Coding coding;
    double steps_per_unit;
} layout[FTMS_FIELD_COUNT] = {
    [FTMS_SPEED_KMH] = {0, 2, UNSIGNED, 100},
    [FTMS_AVERAGE_SPEED_KMH] = {1, 2, UNSIGNED, 100},
    [FTMS_CADENCE_RPM] = {2, 2, UNSIGNED, 2},
    [FTMS_AVERAGE_CADENCE_RPM] = {3, 2, UNSIGNED, 2},
    [FTMS_DISTANCE_M] = {4, 3, UNSIGNED, 1},
    [FTMS_RESISTANCE] = {5, 2, SIGNED, 1},
    [FTMS_POWER_W] = {6, 2, SIGNED, 1},
    [FTMS_AVERAGE_POWER_W] = {7, 2, SIGNED, 1},
    [FTMS_ENERGY_KCAL] = {8, 2, ALL_ONES_UNKNOWN, 1},
    [FTMS_KCAL_PER_HOUR] = {8, 2, ALL_ONES_UNKNOWN, 1},
    [FTMS_KCAL_PER_MINUTE] = {8, 1, ALL_ONES_UNKNOWN, 1},
    [FTMS_HEART_RATE_BPM] = {9, 1, UNSIGNED, 1},
    [FTMS_METABOLIC_EQUIVALENT] = {10, 1, UNSIGNED, 10},
    [FTMS_ELAPSED_S] = {11, 2, UNSIGNED, 1},
    [FTMS_REMAINING_S] = {12, 2, UNSIGNED, 1},
};

/* One bit for each field that is really there. */
static unsigned fields_present(unsigned flags, size_t packet_size)
{
    /* Life Fitness bikes send cadence without its flag, which shifts every later field. */
    if ((flags == 0x09FA && packet_size == 26) || (flags == 0x0BFA && packet_size == 27))
        flags |= FLAG_CADENCE;
    return flags ^ FLAG_MORE_DATA; /* speed is there when this bit is clear */
}

FtmsBikeData ftms_decode_bike_data(const uint8_t *bytes, size_t size)
{
    FtmsBikeData data = {0};
    Reader in = reader_over(bytes, size);
    unsigned present = fields_present(read_u16(&in), size);
    for (int field = 0; field < FTMS_FIELD_COUNT; field++) {
        if (!(present >> layout[field].flag_bit & 1))
            continue;
        int raw = 0, range = 1;
        for (int i = 0; i < layout[field].size; i++, range *= 256)
            raw += read_u8(&in) * range;
        if (in.failed)
            break;
        if (layout[field].coding == ALL_ONES_UNKNOWN && raw == range - 1)
            continue;
        if (layout[field].coding == SIGNED && raw >= range / 2)
            raw -= range;
        data.present[field] = true;
        data.values[field] = raw / layout[field].steps_per_unit;
    }
    data.truncated = in.failed;
    return data;
}

TrainerCommand ftms_encode_op(FtmsOp op)
{
    return (TrainerCommand){.bytes = {op}, .size = 1};
}

TrainerCommand ftms_encode_road(SensorRoad road)
{
    road = feel_bounded(road);
    uint16_t wind = lround(road.headwind_mps * 1000), grade = lround(road.grade * 10000);
    /* The command has no field for shelter, so a draft is sent as thinner air. */
    double drag = FEEL_CLEAN_AIR_KG_PER_M * (1 - road.draft);
    return (TrainerCommand){
        .bytes = {FTMS_SIMULATE, wind & 0xFF, wind >> 8, grade & 0xFF, grade >> 8,
                  lround(road.rolling_resistance * 10000), lround(drag * 100)},
        .size = 7,
    };
}

static TrainerCommand with_s16(FtmsOp op, double value)
{
    uint16_t whole = lround(clamp(value, INT16_MIN, INT16_MAX));
    return (TrainerCommand){{op, whole & 0xFF, whole >> 8}, 3};
}

TrainerCommand ftms_encode_target_power(double power_w)
{
    return with_s16(FTMS_TARGET_POWER, power_w);
}

TrainerCommand ftms_encode_resistance(double level, bool in_one_byte)
{
    if (in_one_byte)
        return (TrainerCommand){{FTMS_RESISTANCE_LEVEL, lround(clamp(level * 10, 0, UINT8_MAX))},
                                2};
    return with_s16(FTMS_RESISTANCE_LEVEL, level * 10);
}

TrainerCommand ftms_encode_spin_down(void)
{
    return (TrainerCommand){{FTMS_SPIN_DOWN, 1}, 2};
}

bool ftms_decode_reply(const uint8_t *bytes, size_t size, FtmsReply *out)
{
    if (size < 3 || bytes[0] != OP_REPLY)
        return false;
    bool is_known = bytes[2] >= COMMAND_DONE && bytes[2] <= COMMAND_NOT_PERMITTED;
    *out = (FtmsReply){.op = bytes[1], .result = is_known ? bytes[2] : COMMAND_FAILED};
    if (out->op == FTMS_SPIN_DOWN) {
        Reader in = reader_over(bytes + 3, size - 3);
        double low = read_u16(&in), high = read_u16(&in);
        out->spin_down_kmh = greater(low, high) / 100;
    }
    return true;
}

FtmsStatus ftms_decode_status(const uint8_t *bytes, size_t size)
{
    Reader in = reader_over(bytes, size);
    FtmsStatus status = {.op = read_u8(&in)};
    status.ends_control = status.op == STATUS_CONTROL_LOST || status.op == STATUS_RESET;
    if (status.op == STATUS_TARGET_POWER)
        status.target_w = (int16_t)read_u16(&in);
    if (status.op == STATUS_SPIN_DOWN)
        status.spin_down = read_u8(&in);
    if (status.op == STATUS_SIMULATING) {
        status.road.headwind_mps = (int16_t)read_u16(&in) / 1000.0;
        status.road.grade = (int16_t)read_u16(&in) / 10000.0;
        status.road.rolling_resistance = read_u8(&in) / 10000.0;
        status.road.draft = 1 - read_u8(&in) / 100.0 / FEEL_CLEAN_AIR_KG_PER_M;
    }
    status.truncated = in.failed;
    return status;
}

FtmsFeatures ftms_decode_features(const uint8_t *bytes, size_t size)
{
    Reader in = reader_over(bytes, size);
    uint32_t machine = read_u32(&in), targets = read_u32(&in);
    return (FtmsFeatures){
        .cadence = machine >> 1 & 1,
        .power = machine >> 14 & 1,
        .sets_resistance = targets >> 2 & 1,
        .sets_power = targets >> 3 & 1,
        .simulates = targets >> 13 & 1,
        .spins_down = targets >> 15 & 1,
    };
}

FtmsRange ftms_decode_power_range(const uint8_t *bytes, size_t size)
{
    Reader in = reader_over(bytes, size);
    FtmsRange range = {.min = (int16_t)read_u16(&in)};
    range.max = (int16_t)read_u16(&in);
    range.step = read_u16(&in);
    return in.failed ? (FtmsRange){0} : range;
}

FtmsRange ftms_decode_resistance_range(const uint8_t *bytes, size_t size)
{
    FtmsRange tenths = ftms_decode_power_range(bytes, size);
    return (FtmsRange){tenths.min / 10, tenths.max / 10, tenths.step / 10};
}
