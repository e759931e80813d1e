/* Every parameter is a little-endian u16. */
#include "client/protocols/wahoo.h"

#include "client/protocols/feel.h"
#include "common/base/maths.h"

enum { OP_UNLOCK = 0x20, OP_TARGET_POWER = 0x42, OP_SIMULATE = 0x43, OP_GRADE = 0x46 };

static TrainerCommand with(TrainerCommand command, double value)
{
    /* Cut rather than rounded, as the programs known to work do; the nudge keeps 0.51 at 510. */
    unsigned whole = (unsigned)clamp(value + 1e-6, 0, UINT16_MAX);
    command.bytes[command.size++] = whole & 0xFF;
    command.bytes[command.size++] = whole >> 8;
    return command;
}

TrainerCommand wahoo_encode_unlock(void)
{
    return (TrainerCommand){{OP_UNLOCK, 0xEE, 0xFC}, 3};
}

TrainerCommand wahoo_encode_target_power(double power_w)
{
    return with((TrainerCommand){{OP_TARGET_POWER}, 1}, power_w);
}

TrainerCommand wahoo_encode_rider(double mass_kg)
{
    TrainerCommand command =
        with((TrainerCommand){{OP_SIMULATE}, 1}, (mass_kg + FEEL_BIKE_KG) * 100);
    command = with(command, feel_bounded((SensorRoad){0}).rolling_resistance * 10000);
    return with(command, FEEL_CLEAN_AIR_KG_PER_M * 1000);
}

TrainerCommand wahoo_encode_grade(double grade)
{
    grade = feel_bounded((SensorRoad){.grade = grade}).grade;
    return with((TrainerCommand){{OP_GRADE}, 1}, (grade + 1) * 32768);
}
