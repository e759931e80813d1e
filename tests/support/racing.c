/* Roads and races for tests of the simulation. */
#include "tests/support/racing.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum { CAPACITY = 256 };

Course *plain_road(RoadPlan plan)
{
    int count = (int)(plan.length_m / 5) + 1;
    Course *course = course_create(count, 0);
    text_copy(course->name, sizeof(course->name), "Test road");
    course->length_m = plan.length_m;
    course->loop = plan.loop;
    course->usual_laps = 1;
    for (int i = 0; i < count; i++) {
        double distance_m = i * plan.length_m / (count - 1);
        course->samples[i] = (CoursePoint){
            .y_m = plan.loop ? fmin(distance_m, plan.length_m - distance_m) : distance_m,
            .elevation_m = distance_m * plan.grade,
            .north = 1,
            .grade = plan.grade,
            .width_m = plan.width_m > 0 ? plan.width_m : 8,
        };
    }
    if (plan.loop)
        course->samples[count - 1] = course->samples[0];
    return course;
}

Course *rolling_road(void)
{
    const double hill_m = 2500, steepest = 0.045;
    Course *course = plain_road((RoadPlan){4 * hill_m, .loop = true});
    for (int i = 0; i < course->sample_count; i++) {
        double phase_rad = 2 * PI * i * 5 / hill_m;
        course->samples[i].grade = steepest * sin(phase_rad);
        course->samples[i].elevation_m = steepest * hill_m / (2 * PI) * (1 - cos(phase_rad));
    }
    return course;
}

void bend_road(Course *course, double from_m, double to_m, double radius_m)
{
    for (int i = (int)(from_m / 5); i <= (int)(to_m / 5); i++)
        course->samples[i].curvature_per_m = 1 / radius_m;
}

Race *pen_create(const Course *course, int laps, uint64_t seed)
{
    Race *race = race_create(
        &(RaceOptions){course, seed, laps, CAPACITY, {1.225, .temperature_c = 15}}, NULL);
    assert(race);
    return race;
}

static RiderNumber join(Race *race, Entrant entrant)
{
    RiderNumber number = (RiderNumber)(race_rider_count(race) + 1);
    return race_apply(race, &(RaceInput){INPUT_JOIN, number, .entrant = entrant}) ? number : 0;
}

void join_bots(Race *race, int count, double threshold_wkg)
{
    const RaceOptions *options = race_options(race);
    for (int index = 0; index < count; index++)
        join(race, race_bot(&(Setup){.seed = options->seed, .wkg = threshold_wkg}, index,
                            options->course));
}

RiderNumber join_person(Race *race, int power_w)
{
    RiderNumber rider = join(race, race_person(&(Body){75, 180, 240}, race_options(race)->course));
    pedal_at(race, rider, power_w);
    return rider;
}

bool pedal_at(Race *race, RiderNumber rider, int power_w)
{
    return race_apply(race, &(RaceInput){INPUT_POWER, rider, .pedalling = {power_w, 90, true}});
}

bool tell(Race *race, RaceInputKind kind, RiderNumber rider)
{
    return race_apply(race, &(RaceInput){kind, rider});
}

double gap_ahead_m(const Race *race, RiderNumber rider)
{
    double own_m = race_rider(race, rider).distance_m, ahead_m = INFINITY;
    for (int other = 1; other <= race_rider_count(race); other++)
        if (race_rider(race, other).distance_m > own_m)
            ahead_m = lesser(ahead_m, race_rider(race, other).distance_m - own_m);
    return ahead_m - 1.8;
}

int power_to_follow_w(const Race *race, RiderNumber rider)
{
    double gap_m = gap_ahead_m(race, rider);
    if (race_rider(race, rider).spare_w > 10)
        return 170;
    return gap_m < 1.7 ? 215 : gap_m < 4.2 ? 290 : gap_m < 23 ? 380 : 230;
}

void ride_for_s(Race *race, double duration_s)
{
    for (int tick = 0; tick < duration_s * TICK_HZ; tick++)
        race_step(race);
}

void ride_to_the_end(Race *race)
{
    while (race_phase(race) == PHASE_RACING)
        race_step(race);
}

Result result_of(const Race *race, RiderNumber rider)
{
    int count = race_outcome_count(race);
    Result *results = memory_zeroed(count + 1, sizeof *results), found = {0};
    for (int i = 0; i < count; i++)
        results[i] = race_outcome(race, i);
    results_rank(results, count);
    for (int i = 0; i < count; i++)
        if (results[i].rider == rider)
            found = results[i];
    free(results);
    return found;
}

typedef struct {
    double lap_m, offset_m;
} TestPlace;

int count_fouls(const Race *race)
{
    const double length_m = 1.8, width_m = 0.6;
    const Course *course = race_options(race)->course;
    TestPlace solid[CAPACITY];
    int count = 0, fouls = 0;
    for (int number = 1; number <= race_rider_count(race); number++) {
        RiderView view = race_rider(race, (RiderNumber)number);
        if (view.flags & (RIDER_OFF_ROAD | RIDER_OUT))
            continue;
        double laps = course->loop ? floor(view.distance_m / course->length_m) : 0;
        solid[count++] = (TestPlace){view.distance_m - laps * course->length_m, view.offset_m};
        fouls +=
            fabsf(view.offset_m) + width_m / 2 > course_at(course, view.distance_m).width_m / 2;
    }
    double round_the_lap_m = course->loop ? course->length_m - length_m : INFINITY;
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < i; j++) {
            double apart_m = fabs(solid[i].lap_m - solid[j].lap_m);
            fouls += (apart_m < length_m || apart_m > round_the_lap_m) &&
                     fabs(solid[i].offset_m - solid[j].offset_m) < width_m;
        }
    }
    return fouls;
}

void weaving_note(Weaving *weaving, double offset_m)
{
    double moved_m = offset_m - weaving->turned_at_m;
    if (moved_m * weaving->direction > 0) {
        weaving->turned_at_m = offset_m;
    } else if (fabs(moved_m) >= 0.05) {
        weaving->reversals += weaving->direction != 0;
        weaving->direction = moved_m > 0 ? 1 : -1;
        weaving->turned_at_m = offset_m;
    }
}
