/* What is settled before a race, with libm's help: the air, the entrants and the cut-off. */
#include "server/race/race.h"

#include "server/bots/field.h"
#include "server/sim/bunch.h"

static const struct {
    double mass_kg;
    double drag_share; /* of the same body on a road bike */
} BIKES[BIKE_COUNT] = {
    [BIKE_ROAD] = {8, 1},
    [BIKE_TRACK] = {7, 0.8},
};

RaceAir race_air(const Weather *weather, const Course *course)
{
    return air_over_course(weather, course);
}

double race_default_cutoff_s(const Course *course, int laps)
{
    const double grace_s = 900, slowest_mps = 10 / 3.6, slowest_ascent_mps = 150 / 3600.0;
    double lap_s =
        course->length_m / slowest_mps + course_summarise(course).ascent_m / slowest_ascent_mps;
    return grace_s + lap_s * (laps > 0 ? laps : course->usual_laps);
}

int race_grid_size(const Course *course)
{
    return bunch_grid_size(course);
}

Entrant race_person(const Body *body, const Course *course)
{
    return (Entrant){
        .mass_kg = body->mass_kg,
        .bike_mass_kg = BIKES[course->bike].mass_kg,
        .drag_area_m2 = body_drag_area_m2(body) * BIKES[course->bike].drag_share,
        .ftp_w = body->ftp_w,
    };
}

Entrant race_bot(uint64_t seed, int index, double threshold_wkg, const Course *course)
{
    Body body = field_body(seed, index, threshold_wkg);
    Entrant entrant = race_person(&body, course);
    entrant.bot = true;
    return entrant;
}

void race_bot_name(uint64_t seed, int index, char name[NAME_SIZE])
{
    field_name(seed, index, name);
}
