/* What is worked out before a race: the air, the entrants and the cut-off. Unlike
 * a tick, this may use libm. */
#include "server/race/race.h"

#include "common/base/maths.h"
#include "server/bots/field.h"
#include "server/sim/bunch.h"

#include <math.h>

static const struct {
    double mass_kg;
    double drag_share;         /* of the same body on a road bike */
    double paper_drag_area_m2; /* with the spokes' share taken out, which physics adds */
} BIKES[BIKE_COUNT] = {
    [BIKE_ROAD] = {8, 1, 0.2925},
    [BIKE_TRACK] = {7, 0.8, 0.184},
};

static const double PAPER_RIDER_KG = 70, PAPER_POWER_MAX_W = 1300;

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

int race_grid_columns(const Course *course)
{
    return bunch_grid_columns(course);
}

int race_laps(const Setup *setup, const Course *course)
{
    if (!setup->minutes)
        return setup->laps;
    double enough = ceil(setup->minutes * 60 * SPEED_MAX_MPS / course->length_m);
    double allowed = lesser(TIMED_LAPS_MAX, RACE_DISTANCE_MAX_M / course->length_m);
    return course->loop ? (int)lesser(enough, allowed) : 1;
}

RaceOptions race_options_for(const Setup *setup, const Course *course, int capacity)
{
    const FormatRules *rules = &FORMATS[setup->format];
    bool has_pace = setup->company == COMPANY_PACE_GROUP || rules->score == SCORE_NOTHING;
    /* What was scored before the moment is not known, so a race taken up part-way is to the line.
     */
    bool is_plain = setup->from_s && rules->score != SCORE_TIME;
    return (RaceOptions){.course = course,
                         .seed = setup->seed,
                         .laps = race_laps(setup, course),
                         .capacity = capacity,
                         .air = race_air(&setup->weather, course),
                         .cutoff_s = setup->cutoff_s,
                         .duration_s = setup->minutes * 60,
                         .bots_wait = setup->bots_wait || setup->company != COMPANY_RACE,
                         .company = setup->company,
                         .pace_wkg = has_pace ? setup_threshold_wkg(setup) : 0,
                         .format = is_plain ? FORMAT_SCRATCH : setup->format,
                         .has_pens = setup->categories,
                         .counts = setup->counts,
                         .keep_together = setup->keep_together && !is_plain,
                         .trainers_only = setup->trainers_only,
                         .from_s = setup->from_s};
}

Entrant race_person(const Body *body, const Course *course)
{
    return (Entrant){
        .mass_kg = body->mass_kg,
        .bike_mass_kg = BIKES[course->bike].mass_kg,
        .drag_area_m2 = body_drag_area_m2(body) * BIKES[course->bike].drag_share,
        .ftp_w = body->ftp_w,
        .reserve_j = body_reserve_j(body),
        .sprint_w = body_sprint_w(body),
    };
}

Entrant race_bot(const Setup *setup, int index, const Course *course)
{
    /* Pacers must have the legs for whatever a workout asks. */
    bool paces = setup->company == COMPANY_PACE_GROUP || setup->company == COMPANY_WORKOUT ||
                 !format_is_scored(setup->format);
    FieldBot bot = field_bot(setup->seed, index, (paces ? 1.3 : 1) * setup_threshold_wkg(setup));
    Entrant entrant = race_person(&bot.body, course);
    entrant.bot = true;
    entrant.model = setup->model;
    entrant.character = bot.character;
    entrant.reserve_j = bot.reserve_j;
    entrant.sprint_w = paces ? POWER_MAX_W : bot.sprint_w;
    if (setup->model == MODEL_PAPER) {
        entrant.mass_kg = PAPER_RIDER_KG;
        entrant.drag_area_m2 = BIKES[course->bike].paper_drag_area_m2;
        entrant.ftp_w = setup_threshold_wkg(setup) * PAPER_RIDER_KG;
        entrant.sprint_w = PAPER_POWER_MAX_W;
    }
    return entrant;
}

void race_bot_name(uint64_t seed, int index, char name[NAME_SIZE])
{
    field_name(seed, index, name);
}
