/* FTMS packets in and commands out. */
#include "client/sensors/ftms.h"

#include "common/base/bytes.h"
#include "common/base/maths.h"

#include <math.h>

enum { FLAG_MORE_DATA = 1 << 0, FLAG_CADENCE = 1 << 2 };
enum { OP_REPLY = 0x80, STATUS_RESET = 0x01, STATUS_CONTROL_LOST = 0xFF };

#define ASPHALT_ROLLING_RESISTANCE 0.004
#define CLEAN_AIR_DRAG_KG_PER_M 0.51 /* what trainers are used to from other programs */
#define GRADE_LIMIT 0.4              /* steeper than any road, and than any trainer goes */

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
    return data;
}

FtmsCommand ftms_encode_op(FtmsOp op)
{
    return (FtmsCommand){.bytes = {op}, .size = 1};
}

static double bounded(double value, double low, double high)
{
    return isnan(value) ? 0 : clamp(value, low, high);
}

FtmsCommand ftms_encode_road(SensorRoad road)
{
    uint16_t wind = lround(bounded(road.headwind_mps * 1000, INT16_MIN, INT16_MAX));
    uint16_t grade = lround(bounded(road.grade, -GRADE_LIMIT, GRADE_LIMIT) * 10000);
    double rolling =
        road.rolling_resistance > 0 ? road.rolling_resistance : ASPHALT_ROLLING_RESISTANCE;
    /* The command has no field for shelter, so a draft is sent as thinner air. */
    double drag = CLEAN_AIR_DRAG_KG_PER_M * (1 - bounded(road.draft, 0, 1));
    return (FtmsCommand){
        .bytes = {FTMS_SIMULATE, wind & 0xFF, wind >> 8, grade & 0xFF, grade >> 8,
                  lround(lesser(rolling * 10000, UINT8_MAX)), lround(drag * 100)},
        .size = 7,
    };
}

bool ftms_decode_reply(const uint8_t *bytes, size_t size, FtmsReply *out)
{
    if (size < 3 || bytes[0] != OP_REPLY)
        return false;
    *out = (FtmsReply){.op = bytes[1], .result = bytes[2]};
    return true;
}

bool ftms_status_ends_control(const uint8_t *bytes, size_t size)
{
    return size > 0 && (bytes[0] == STATUS_CONTROL_LOST || bytes[0] == STATUS_RESET);
}
