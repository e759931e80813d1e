/* Each step works out how far every sample needs to move, spreads and smooths those needs along the
 * road, and moves the samples. */
#include "client/world/untangle.h"

#include "client/world/space.h"
#include "common/base/memory.h"

#include <stdlib.h>

enum { LEG_GAP_M = 4, EASE_M = 12, LEVELLING_ROUNDS = 6 };

static const double FINEST_STEP_M = 2.5, TURNED_BACK_RAD = 2.2;

typedef struct {
    Course *course;
    int count; /* of distinct samples */
    double spacing_m;
    int stride, window; /* in samples: how finely and how far ahead other passes are sought */
    double *needs, *spare;
} Untangler;

static int index_at(const Untangler *work, int index)
{
    if (work->course->loop)
        return (index % work->count + work->count) % work->count;
    return clamp_int(index, 0, work->count - 1);
}

static CoursePoint *sample_at(const Untangler *work, int index)
{
    return &work->course->samples[index_at(work, index)];
}

static void demand(double *need, double amount)
{
    if (fabs(amount) > fabs(*need))
        *need = amount;
}

/* Spreads each needed move to the samples on both sides of it, and then smooths the result. */
static void ease_needs(Untangler *work, double ease_m)
{
    int reach = (int)ceil(ease_m / (work->spacing_m * work->stride));
    for (int pass = 0; pass < 3; pass++) {
        for (int i = 0; i < work->count; i++) {
            double held = 0;
            double sum = 0;
            for (int k = -reach; k <= reach; k++) {
                double need = work->needs[index_at(work, i + k * work->stride)];
                demand(&held, need);
                sum += need;
            }
            work->spare[i] = pass == 0 ? held : sum / (2 * reach + 1);
        }
        double *done = work->spare;
        work->spare = work->needs;
        work->needs = done;
    }
}

static int last_ahead(const Untangler *work, int index)
{
    int last = index + work->window;
    return work->course->loop || last < work->count ? last : work->count - 1;
}

/* The side to move to comes from the way the road turned, not from where the other leg happens to
 * lie, since a recording's noise can put that on either side. Needs are metres to the right. */
static void find_crowded_legs(Untangler *work, int index)
{
    const CoursePoint *here = sample_at(work, index);
    double step_m = work->spacing_m * work->stride;
    double turned_rad = 0;
    for (int j = index + work->stride; j <= last_ahead(work, index); j += work->stride) {
        const CoursePoint *there = sample_at(work, j);
        turned_rad += there->curvature_per_m * step_m;
        if (fabs(turned_rad) < TURNED_BACK_RAD ||
            here->east * there->east + here->north * there->north > -0.6)
            continue;
        double east_m = there->x_m - here->x_m;
        double north_m = there->y_m - here->y_m;
        double side = copysign(1, turned_rad);
        double apart_m = side * (north_m * here->east - east_m * here->north);
        double wanted_m = (here->width_m + there->width_m) / 2 + LEG_GAP_M;
        if (fabs(east_m * here->east + north_m * here->north) > step_m || fabs(apart_m) > wanted_m)
            continue;
        demand(&work->needs[index], side * (wanted_m - apart_m) / 2);
        demand(&work->needs[index_at(work, j)], side * (wanted_m - apart_m) / 2);
    }
}

static void spread_legs(Untangler *work)
{
    for (int i = 0; i < work->count; i++)
        find_crowded_legs(work, i);
    ease_needs(work, EASE_M);
    for (int i = 0; i < work->count; i++) {
        CoursePoint *sample = sample_at(work, i);
        /* Moving far into a bend would fold the road over. */
        double stretch = 1 + work->needs[i] * sample->curvature_per_m;
        double shift_m = stretch < 0.4 ? -0.6 / sample->curvature_per_m : work->needs[i];
        sample->x_m += (float)(sample->north * shift_m);
        sample->y_m -= (float)(sample->east * shift_m);
        sample->curvature_per_m /= (float)greater(stretch, 1);
        sample->grade /= (float)greater(stretch, 1);
    }
    for (int i = 0; i < work->count; i++) {
        const CoursePoint *before = sample_at(work, i - 1);
        const CoursePoint *after = sample_at(work, i + 1);
        vec3s heading = vec(after->x_m - before->x_m, after->y_m - before->y_m, 0);
        if (work->needs[i] == 0 || glms_vec3_norm(heading) < 0.01F)
            continue;
        sample_at(work, i)->east = glms_vec3_normalize(heading).x;
        sample_at(work, i)->north = glms_vec3_normalize(heading).y;
    }
}

/* Needs are metres upwards. Returns whether there were any. */
static bool find_crossings(Untangler *work, int index)
{
    const CoursePoint *here = sample_at(work, index);
    double within_m = here->width_m + 1;
    bool found = false;
    int first = index + (int)ceil(3 * within_m / work->spacing_m);
    for (int j = first; j <= last_ahead(work, index); j += work->stride) {
        const CoursePoint *there = sample_at(work, j);
        double east_m = there->x_m - here->x_m;
        double north_m = there->y_m - here->y_m;
        double above_m = there->elevation_m - here->elevation_m;
        if (east_m * east_m + north_m * north_m > within_m * within_m || fabs(above_m) < 0.05)
            continue;
        demand(&work->needs[index], above_m / 2);
        demand(&work->needs[index_at(work, j)], -above_m / 2);
        found = true;
    }
    return found;
}

static bool level_crossings(Untangler *work, double ease_m)
{
    bool found = false;
    for (int i = 0; i < work->count; i++)
        work->needs[i] = 0;
    for (int i = 0; i < work->count; i++)
        found |= find_crossings(work, i);
    if (!found)
        return false;
    ease_needs(work, ease_m);
    for (int i = 0; i < work->count; i++) {
        double rise_m = work->needs[index_at(work, i + 1)] - work->needs[index_at(work, i - 1)];
        sample_at(work, i)->elevation_m += (float)work->needs[i];
        sample_at(work, i)->grade += (float)(rise_m / (2 * work->spacing_m));
    }
    return true;
}

Course *untangle_course(const Course *course)
{
    Untangler work = {
        .course = course_clone(course),
        .count = course->sample_count - course->loop,
        .spacing_m = course->length_m / (course->sample_count - 1),
    };
    work.stride = (int)ceil(FINEST_STEP_M / work.spacing_m);
    work.window = (int)(lesser(UNTANGLE_WITHIN_M, course->length_m / (course->loop ? 2 : 1)) /
                        work.spacing_m);
    work.needs = memory_zeroed(work.count, sizeof(double));
    work.spare = memory_zeroed(work.count, sizeof(double));
    spread_legs(&work);
    /* Broad ramps first, then ever finer ones, which flatten the crossing itself. */
    for (int round = 0; round < LEVELLING_ROUNDS; round++)
        if (!level_crossings(&work, (double)EASE_M / (round + 1)))
            break;
    if (course->loop)
        work.course->samples[work.count] = work.course->samples[0];
    free(work.needs);
    free(work.spare);
    return work.course;
}
