/* Riders brake for bends, so a receiver's jitter must not become one, while a real hairpin must.
 * No single amount of smoothing does both. Instead the jitter is measured, and every wiggle no
 * bigger than it is dropped. */
#include "common/course/outline.h"

#include "common/base/maths.h"
#include "common/base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RECORDED_STEP_MAX_M 30.0 /* longer steps are drawn, or a gap in the recording */
#define JITTER_IGNORED_M 0.6
#define TOLERANCE_M 1.5
#define END_JITTERS 10.0
#define TANGLE_RADIUS_M 20.0
#define TANGLE_TURN_RAD (1.5 * PI) /* more than any hairpin */

enum { STEADY_REACH_MAX = 8, WINDOW_FIXES = 512, TANGLE_CORNERS_MAX = 1000 };

static double step_m(const Fix *fix)
{
    return map_distance_m(fix[0].at, fix[1].at);
}

/* How far a fix lies beside the line through its neighbours. */
static double offset_m(const Fix *fix)
{
    double chord_m = map_distance_m(fix[-1].at, fix[1].at);
    double turn_rad = map_turn_rad(fix[-1].at, fix->at, fix[1].at);
    return chord_m > 0 ? step_m(fix - 1) * step_m(fix) * sin(turn_rad) / chord_m : 0;
}

static int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* The standard deviation of a fix. In a bend, neighbours lie to the same side by the same amount;
 * jitter is what makes them differ, by a median of 1.5 deviations. */
static double measure_jitter_m(const Fixes *fixes)
{
    double *differences_m = memory_zeroed(fixes->count, sizeof *differences_m);
    size_t count = 0, moving = 0;
    for (size_t i = 1; i + 2 < fixes->count; i++) {
        const Fix *fix = &fixes->items[i];
        if (step_m(fix) == 0)
            continue;
        moving++;
        if (step_m(fix - 1) + step_m(fix) + step_m(fix + 1) < 3 * RECORDED_STEP_MAX_M)
            differences_m[count++] = fabs(offset_m(fix) - offset_m(fix + 1));
    }
    qsort(differences_m, count, sizeof *differences_m, compare_doubles);
    bool recorded = count > WINDOW_FIXES / 10 && count > moving * 0.9;
    double jitter_m = recorded ? differences_m[count / 2] / 1.5 : 0;
    free(differences_m);
    return jitter_m;
}

/* Moves each fix to a weighted mean of up to `reach` neighbours each way, never across a gap. */
static void steady(Fixes *fixes, size_t reach)
{
    MapPoint *means = memory_zeroed(fixes->count, sizeof *means);
    const Fix *items = fixes->items;
    for (size_t i = 0; i < fixes->count; i++) {
        double total = reach + 1;
        means[i] = items[i].at;
        for (size_t k = 1; k <= reach && k <= i && i + k < fixes->count; k++) {
            if (greater(step_m(&items[i - k]), step_m(&items[i + k - 1])) > 2 * RECORDED_STEP_MAX_M)
                break;
            double weight = 2.0 * (reach + 1 - k);
            total += weight;
            MapPoint pair = map_between(items[i - k].at, items[i + k].at, 0.5);
            means[i] = map_between(means[i], pair, weight / total);
        }
    }
    for (size_t i = 0; i < fixes->count; i++)
        fixes->items[i].at = means[i];
    free(means);
}

static void add_corner(Outline *outline, const Fix *fixes, size_t index)
{
    outline->corners[outline->count++] = (Corner){.at = fixes[index].at, .fix = index};
}

/* Douglas and Peucker's simplification: adds the corners strictly between two fixes. */
static void add_between(Outline *outline, const Fix *fixes, size_t from, size_t to,
                        double tolerance_m)
{
    size_t farthest = from;
    double farthest_m = tolerance_m;
    for (size_t i = from + 1; i < to; i++) {
        double miss_m = map_miss_m(fixes[i].at, fixes[from].at, fixes[to].at);
        if (miss_m > farthest_m) {
            farthest_m = miss_m;
            farthest = i;
        }
    }
    if (farthest == from)
        return;
    add_between(outline, fixes, from, farthest, tolerance_m);
    add_corner(outline, fixes, farthest);
    add_between(outline, fixes, farthest, to, tolerance_m);
}

/* A window at a time, which bounds both the time and the depth of the recursion. */
static Outline simplify(const Fixes *fixes, double tolerance_m)
{
    Outline outline = {.corners = memory_zeroed(fixes->count, sizeof *outline.corners)};
    size_t last = fixes->count - 1;
    add_corner(&outline, fixes->items, 0);
    for (size_t from = 0; from < last; from = outline.corners[outline.count - 1].fix) {
        size_t to = from + WINDOW_FIXES < last ? from + WINDOW_FIXES : last;
        add_between(&outline, fixes->items, from, to, tolerance_m);
        if (to == last || outline.corners[outline.count - 1].fix < from + WINDOW_FIXES / 4)
            add_corner(&outline, fixes->items, to);
    }
    return outline;
}

/* The last corner of the tangle that starts at `first`, or `first` itself if none does. A tangle
 * is what a receiver draws while its rider stands still: much turning in a small space. */
static size_t tangle_end(const Outline *outline, size_t first)
{
    const Corner *corners = outline->corners;
    MapPoint centre = corners[first].at;
    double turning_rad = 0;
    size_t end = first;
    for (; end < outline->count && end - first < TANGLE_CORNERS_MAX &&
           map_distance_m(centre, corners[end].at) < TANGLE_RADIUS_M;
         end++) {
        centre = map_between(centre, corners[end].at, 1.0 / (end - first + 1));
        if (end > 0 && end + 1 < outline->count)
            turning_rad +=
                fabs(map_turn_rad(corners[end - 1].at, corners[end].at, corners[end + 1].at));
    }
    return turning_rad > TANGLE_TURN_RAD ? end - 1 : first;
}

/* Replaces each tangle with its middle, or with the track's end if that is part of it. */
static void untangle(Outline *outline)
{
    const Corner *corners = outline->corners;
    size_t last = outline->count - 1;
    Outline plain = {.corners = memory_zeroed(outline->count + 1, sizeof *plain.corners)};
    for (size_t first = 0; first <= last; first++) {
        size_t end = tangle_end(outline, first);
        Corner middle = corners[first + (end - first) / 2];
        for (size_t i = first; i <= end; i++)
            middle.at = map_between(middle.at, corners[i].at, 1.0 / (i - first + 1));
        if (first == 0)
            plain.corners[plain.count++] = corners[0];
        if (end == last)
            plain.corners[plain.count++] = corners[last];
        if (first > 0 && end < last)
            plain.corners[plain.count++] = middle;
        first = end;
    }
    free(outline->corners);
    *outline = plain;
}

/* The ends have no neighbours to steady them, so a corner close to one is only its jitter. */
static void straighten_ends(Outline *outline, double within_m)
{
    Corner *corners = outline->corners, end = corners[outline->count - 1];
    size_t first = 1, after = outline->count - 1;
    while (first < after && map_distance_m(corners[first].at, corners[0].at) < within_m)
        first++;
    while (first < after && map_distance_m(corners[after - 1].at, end.at) < within_m)
        after--;
    memmove(corners + 1, corners + first, (after - first) * sizeof *corners);
    outline->count = after - first + 2;
    corners[outline->count - 1] = end;
}

static void measure_along(Outline *outline, Fixes *fixes)
{
    for (size_t i = 1; i < outline->count; i++) {
        const Corner *from = &outline->corners[i - 1];
        Corner *to = &outline->corners[i];
        to->along_m = from->along_m + map_distance_m(from->at, to->at);
        for (size_t k = from->fix + 1; k <= to->fix; k++) {
            Fix *fix = &fixes->items[k];
            double along_m = lerp(from->along_m, to->along_m, map_share(fix->at, from->at, to->at));
            fix->along_m = greater(fix[-1].along_m, along_m);
        }
    }
}

Outline outline_trace(Fixes *fixes)
{
    double jitter_m = measure_jitter_m(fixes);
    if (jitter_m > JITTER_IGNORED_M)
        steady(fixes, lesser(ceil(1.5 * jitter_m), STEADY_REACH_MAX));
    Outline outline = simplify(fixes, TOLERANCE_M + 1.5 * jitter_m);
    untangle(&outline);
    straighten_ends(&outline, END_JITTERS * jitter_m);
    measure_along(&outline, fixes);
    return outline;
}
