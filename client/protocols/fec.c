/* Bytes that a page does not use are sent as FF. */
#include "client/protocols/fec.h"

#include "client/protocols/feel.h"
#include "common/base/maths.h"

#include <math.h>
#include <string.h>

enum { SPIN_DOWN = 0x80, SPEED_IS_RIGHT = 2, NO_POWER = 0xFFF, WHEEL_DIAMETER_CM = 70 };

static double optional_speed_mps(const uint8_t *bytes)
{
    return ant_u16(bytes) == 0xFFFF ? -1 : ant_u16(bytes) / 1000.0;
}

FecPage fec_decode(const uint8_t page[ANT_PAGE_SIZE])
{
    FecPage out = {.number = page[0]};
    int power_w = ant_u16(page + 5) & NO_POWER, state = page[7] >> 4 & 7;
    switch (page[0]) {
    case FEC_GENERAL:
        out.general.type = page[1] & 0x1F;
        out.general.elapsed_s = page[2] / 4.0;
        out.general.distance_m = page[3];
        out.general.speed_mps = optional_speed_mps(page + 4);
        out.general.heart_rate_bpm = ant_optional(page[6]);
        out.general.state = state;
        break;
    case FEC_TRAINER:
        out.trainer.events = page[1];
        out.trainer.cadence_rpm = ant_optional(page[2]);
        out.trainer.accumulated_w = ant_u16(page + 3);
        out.trainer.power_w = power_w == NO_POWER ? -1 : power_w;
        out.trainer.needs = page[6] >> 4;
        out.trainer.limit = page[7] & 3;
        out.trainer.state = state;
        break;
    case FEC_COMMAND_STATUS:
        out.command.page = page[1];
        out.command.sequence = page[2];
        out.command.status = page[3];
        memcpy(out.command.echo, page + 4, sizeof out.command.echo);
        break;
    case FEC_PRODUCT:
        out.product.software = page[3];
        out.product.serial = ant_u16(page + 4) | (uint32_t)ant_u16(page + 6) << 16;
        break;
    case FEC_CALIBRATION:
        out.calibration.succeeded = page[1] & SPIN_DOWN;
        break;
    case FEC_CALIBRATING:
        out.calibration.fast_enough = page[2] >> 6 == SPEED_IS_RIGHT;
        out.calibration.target_kmh = optional_speed_mps(page + 4) * KMH_PER_MPS;
        break;
    default:
        break;
    }
    return out;
}

static TrainerCommand blank(FecPageNumber number)
{
    return (TrainerCommand){{number, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF}, ANT_PAGE_SIZE};
}

static uint8_t byte_of(double value)
{
    return lround(clamp(value, 0, 0xFE));
}

static void put_u16(uint8_t *bytes, double value)
{
    long whole = lround(clamp(value, 0, 0xFFFE));
    bytes[0] = whole & 0xFF;
    bytes[1] = whole >> 8;
}

TrainerCommand fec_encode_resistance(double share)
{
    TrainerCommand command = blank(FEC_RESISTANCE);
    command.bytes[7] = byte_of(lesser(share, 1) * 200);
    return command;
}

TrainerCommand fec_encode_target_power(double power_w)
{
    TrainerCommand command = blank(FEC_TARGET_POWER);
    put_u16(command.bytes + 6, power_w * 4);
    return command;
}

TrainerCommand fec_encode_wind(SensorRoad road)
{
    road = feel_bounded(road);
    TrainerCommand command = blank(FEC_WIND);
    command.bytes[5] = byte_of(FEEL_CLEAN_AIR_KG_PER_M * 100);
    command.bytes[6] = byte_of(road.headwind_mps * KMH_PER_MPS + 127);
    command.bytes[7] = byte_of((1 - road.draft) * 100);
    return command;
}

TrainerCommand fec_encode_track(SensorRoad road)
{
    road = feel_bounded(road);
    TrainerCommand command = blank(FEC_TRACK);
    put_u16(command.bytes + 5, (road.grade * 100 + 200) * 100);
    command.bytes[7] = byte_of(road.rolling_resistance / 0.00005);
    return command;
}

TrainerCommand fec_encode_user(double mass_kg)
{
    TrainerCommand command = blank(FEC_USER);
    put_u16(command.bytes + 1, mass_kg * 100);
    /* Twelve bits of bike, above four that say that the wheel has no odd millimetres. */
    put_u16(command.bytes + 4, FEEL_BIKE_KG / 0.05 * 16 + 0xF);
    command.bytes[6] = WHEEL_DIAMETER_CM;
    command.bytes[7] = 0;
    return command;
}

TrainerCommand fec_encode_request(FecPageNumber wanted)
{
    TrainerCommand command = blank(FEC_REQUEST);
    command.bytes[5] = 2; /* answers, in case the air loses one */
    command.bytes[6] = wanted;
    command.bytes[7] = 1;
    return command;
}

TrainerCommand fec_encode_spin_down(void)
{
    TrainerCommand command = blank(FEC_CALIBRATION);
    command.bytes[1] = SPIN_DOWN;
    command.bytes[2] = 0;
    return command;
}
