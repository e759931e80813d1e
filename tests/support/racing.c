/* Roads and races for tests of the simulation. */
#include "tests/support/racing.h"

#include "common/base/text.h"

#include <assert.h>
#include <math.h>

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

void bend_road(Course *course, double from_m, double to_m, double radius_m)
{
    for (int i = (int)(from_m / 5); i <= (int)(to_m / 5); i++)
        course->samples[i].curvature_per_m = 1 / radius_m;
}

Race *pen_create(const Course *course, int laps, uint64_t seed)
{
    Race *race = race_create(&(RaceOptions){course, seed, laps, CAPACITY, {1.225}}, NULL);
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
        join(race, race_bot(options->seed, index, threshold_wkg, options->course));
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
    for (int i = 0; i < race_outcome_count(race); i++)
        if (race_outcome(race, i).rider == rider)
            return race_outcome(race, i);
    return (Result){0};
}

int count_fouls(const Race *race)
{
    const double length_m = 1.8, width_m = 0.6;
    const Course *course = race_options(race)->course;
    RiderView solid[CAPACITY];
    int count = 0, fouls = 0;
    for (int number = 1; number <= race_rider_count(race); number++) {
        RiderView view = race_rider(race, (RiderNumber)number);
        if (!(view.flags & (RIDER_OFF_ROAD | RIDER_OUT)))
            solid[count++] = view;
    }
    for (int i = 0; i < count; i++) {
        double road_m = course_at(course, solid[i].distance_m).width_m;
        fouls += fabsf(solid[i].offset_m) + width_m / 2 > road_m / 2;
        for (int j = 0; j < i; j++) {
            if (fabsf(solid[i].offset_m - solid[j].offset_m) >= width_m)
                continue;
            double apart_m = solid[i].distance_m - solid[j].distance_m;
            if (course->loop)
                apart_m -= course->length_m * round(apart_m / course->length_m);
            fouls += fabs(apart_m) < length_m;
        }
    }
    return fouls;
}
