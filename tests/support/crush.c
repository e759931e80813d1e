#include "tests/support/crush.h"

#include "client/world/pose.h"
#include "client/world/road_curve.h"
#include "client/world/untangle.h"
#include "common/base/maths.h"
#include "tests/support/racing.h"
#include "tests/support/statistics.h"

#include <math.h>

enum { RIDERS_MAX = 256, GRID_CLEAR_S = 20, DRAWN_PERIOD = TICK_HZ / 10 };

static const double WALKING_MPS = 0.5;

/* A drawn rider from above: the bike from tyre to tyre, and the body from hips to handlebar.
 * Middles are measured forward from the bottom bracket. */
static const struct {
    double middle_m, length_m, width_m;
} PARTS[] = {
    {(FRONT_AXLE_M + REAR_AXLE_M) / 2, FRONT_AXLE_M - REAR_AXLE_M + 2 * WHEEL_RADIUS_M, 0.1},
    {0.15, 1, 0.5},
};

typedef struct {
    double distance_m;
    Position bracket;
    vec3s forward, right;
} Footprint;

static Footprint footprint_of(const RoadCurve *road, const RiderView *view)
{
    RoadFrame frame = road_curve_frame(road, view->distance_m - FRONT_AXLE_M - WHEEL_RADIUS_M);
    return (Footprint){view->distance_m, position_step(frame.centre, frame.right, view->offset_m),
                       frame.forward, frame.right};
}

static double reach_m(const Footprint *print, int part, vec3s axis)
{
    return (PARTS[part].length_m * fabsf(glms_vec3_dot(print->forward, axis)) +
            PARTS[part].width_m * fabsf(glms_vec3_dot(print->right, axis))) /
           2;
}

static bool parts_overlap(const Footprint *a, int a_part, const Footprint *b, int b_part)
{
    vec3s apart = position_from(position_step(a->bracket, a->forward, PARTS[a_part].middle_m),
                                position_step(b->bracket, b->forward, PARTS[b_part].middle_m));
    const vec3s axes[] = {a->forward, a->right, b->forward, b->right};
    for (int i = 0; i < 4; i++)
        if (fabsf(glms_vec3_dot(apart, axes[i])) >=
            reach_m(a, a_part, axes[i]) + reach_m(b, b_part, axes[i]))
            return false;
    return true;
}

static bool footprints_overlap(const Footprint *a, const Footprint *b)
{
    return parts_overlap(a, 0, b, 0) || parts_overlap(a, 0, b, 1) || parts_overlap(a, 1, b, 0) ||
           parts_overlap(a, 1, b, 1);
}

static int count_drawn_overlaps(const Race *race, const RoadCurve *road)
{
    Footprint prints[RIDERS_MAX];
    int count = 0, overlaps = 0;
    for (int number = 1; number <= race_rider_count(race); number++) {
        RiderView view = race_rider(race, number);
        if (view.flags & (RIDER_OFF_ROAD | RIDER_OUT))
            continue;
        prints[count] = footprint_of(road, &view);
        for (int other = 0; other < count; other++)
            overlaps +=
                fabs(prints[other].bracket.x - prints[count].bracket.x) < 2 &&
                fabs(prints[other].bracket.y - prints[count].bracket.y) < 2 &&
                fabs(road_curve_gap_m(road, prints[other].distance_m, view.distance_m)) < 30 &&
                footprints_overlap(&prints[other], &prints[count]);
        count++;
    }
    return overlaps;
}

Crush crush_watch(Race *race)
{
    Course *drawn = untangle_course(race_options(race)->course);
    RoadCurve road = road_curve_of(drawn);
    Crush crush = {0};
    int halted_ticks[RIDERS_MAX] = {0}, count = race_rider_count(race);
    Weaving weaving[RIDERS_MAX] = {0};
    tell(race, INPUT_GUN, 0);
    while (race_phase(race) == PHASE_RACING) {
        race_step(race);
        crush.fouls += count_fouls(race);
        if (race_tick(race) % DRAWN_PERIOD == 0)
            crush.drawn_overlaps += count_drawn_overlaps(race, &road);
        for (int i = 0; i < count && race_tick(race) > GRID_CLEAR_S * TICK_HZ; i++) {
            RiderView view = race_rider(race, i + 1);
            if (view.flags & (RIDER_FINISHED | RIDER_OUT))
                continue;
            crush.fouls += (view.flags & RIDER_OFF_ROAD) != 0;
            weaving_note(&weaving[i], view.offset_m);
            halted_ticks[i] = view.speed_mps < WALKING_MPS ? halted_ticks[i] + 1 : 0;
            crush.longest_halt_s = greater(crush.longest_halt_s, (double)halted_ticks[i] / TICK_HZ);
        }
    }
    double reversals_a_minute[RIDERS_MAX];
    for (int i = 0; i < count; i++) {
        Result result = result_of(race, i + 1);
        crush.unfinished += result.status != RESULT_FINISHED;
        reversals_a_minute[i] = 60 * weaving[i].reversals / greater(result.time_s, 60);
    }
    crush.reversals_a_minute = quantile(reversals_a_minute, count, 0.5);
    course_destroy(drawn);
    race_destroy(race);
    return crush;
}

Course *crush_reverse(const Course *course)
{
    Course *reversed = course_clone(course);
    reversed->mark_count = 0;
    for (int i = 0; i < course->sample_count; i++) {
        CoursePoint point = course->samples[course->sample_count - 1 - i];
        point.east *= -1;
        point.north *= -1;
        point.grade *= -1;
        point.curvature_per_m *= -1;
        point.banking *= -1;
        reversed->samples[i] = point;
    }
    return reversed;
}
