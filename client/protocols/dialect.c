/* A bike without slopes gets a resistance level in their place. */
#include "client/protocols/dialect.h"

#include "client/protocols/fec.h"
#include "client/protocols/feel.h"
#include "client/protocols/wahoo.h"
#include "common/base/maths.h"

#include <math.h>
#include <string.h>

#define LIGHTEST_GRADE (-0.04) /* the ends of a bike's range of resistance */
#define HEAVIEST_GRADE 0.16

enum { MAIN = DIALECT_ORDERS - 1 };

TrainerCommand dialect_opening(const Dialect *dialect, int index)
{
    /* Some bikes measure nothing until they are started. */
    if (dialect->protocol == PROTOCOL_FTMS && index < DIALECT_OPENINGS_MAX)
        return ftms_encode_op(index == 0 ? FTMS_REQUEST_CONTROL : FTMS_START);
    if (dialect->protocol == PROTOCOL_WAHOO && index == 0)
        return wahoo_encode_unlock();
    return (TrainerCommand){0};
}

static double resistance_share(const Demand *demand)
{
    double grade = feel_as_grade(demand->road, demand->mass_kg);
    return clamp((grade - LIGHTEST_GRADE) / (HEAVIEST_GRADE - LIGHTEST_GRADE), 0, 1);
}

static TrainerCommand ftms_order(const Dialect *dialect, const Demand *demand)
{
    if (demand->target_w > 0) {
        FtmsRange watts = dialect->watts;
        return ftms_encode_target_power(watts.max > watts.min
                                            ? clamp(demand->target_w, watts.min, watts.max)
                                            : demand->target_w);
    }
    if (dialect->lacks_slopes) {
        FtmsRange levels = dialect->levels;
        if (levels.max <= levels.min)
            levels = (FtmsRange){0, 10, 0.1};
        double step = greater(levels.step, 0.1);
        double steps = round(resistance_share(demand) * (levels.max - levels.min) / step);
        return ftms_encode_resistance(levels.min + steps * step, dialect->wants_short_levels);
    }
    /* The command has no field for the rider's weight. */
    SensorRoad road = demand->road;
    road.grade *= (demand->mass_kg + FEEL_BIKE_KG) / (FEEL_USUAL_RIDER_KG + FEEL_BIKE_KG);
    return ftms_encode_road(road);
}

static void fec_orders(const Dialect *dialect, const Demand *demand, TrainerCommand *out)
{
    out[0] = fec_encode_user(demand->mass_kg);
    if (demand->target_w > 0) {
        out[MAIN] = fec_encode_target_power(demand->target_w);
    } else if (dialect->lacks_slopes) {
        out[MAIN] = fec_encode_resistance(resistance_share(demand));
    } else {
        out[1] = fec_encode_wind(demand->road);
        out[MAIN] = fec_encode_track(demand->road);
    }
}

static void wahoo_orders(const Demand *demand, TrainerCommand *out)
{
    if (demand->target_w > 0) {
        out[MAIN] = wahoo_encode_target_power(demand->target_w);
        return;
    }
    /* Wind, draft and surface go into the slope, so that simulation is entered only once. */
    out[0] = wahoo_encode_rider(demand->mass_kg);
    out[MAIN] = wahoo_encode_grade(feel_as_grade(demand->road, demand->mass_kg));
}

void dialect_orders(const Dialect *dialect, const Demand *demand,
                    TrainerCommand out[DIALECT_ORDERS])
{
    Demand possible = *demand;
    if (dialect->lacks_targets)
        possible.target_w = 0;
    if (possible.mass_kg <= 0)
        possible.mass_kg = FEEL_USUAL_RIDER_KG;
    memset(out, 0, DIALECT_ORDERS * sizeof *out);
    if (dialect->protocol == PROTOCOL_FEC)
        fec_orders(dialect, &possible, out);
    else if (dialect->protocol == PROTOCOL_WAHOO)
        wahoo_orders(&possible, out);
    else
        out[MAIN] = ftms_order(dialect, &possible);
}

static bool learn(bool *fact)
{
    bool is_new = !*fact;
    *fact = true;
    return is_new;
}

bool dialect_adapt(Dialect *dialect, uint8_t op, CommandResult result)
{
    bool is_ftms = dialect->protocol == PROTOCOL_FTMS;
    if (result == COMMAND_UNSUPPORTED && op == (is_ftms ? FTMS_SIMULATE : FEC_TRACK))
        return learn(&dialect->lacks_slopes);
    if (result == COMMAND_UNSUPPORTED && op == (is_ftms ? FTMS_TARGET_POWER : FEC_TARGET_POWER))
        return learn(&dialect->lacks_targets);
    /* The first edition of FTMS gave a level one byte, and later ones two. */
    if (result == COMMAND_BAD_PARAMETER && is_ftms && op == FTMS_RESISTANCE_LEVEL)
        return learn(&dialect->wants_short_levels);
    return false;
}
