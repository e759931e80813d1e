#include "server/race/timing.h"

#include <stdlib.h>

/* Nearer than this to the start or the finish, a prime would be no contest of its own. */
static const double PRIME_CLEAR_M = 200;

static void add_line(TimingLines *lines, LineKind kind, double distance_m)
{
    lines->items[lines->count++] = (TimingLine){kind, distance_m};
}

static void add_primes(TimingLines *lines, const Course *course, int laps)
{
    for (int lap = 0; lap < laps; lap++)
        for (const CourseMark *mark = course->marks; mark < course->marks + course->mark_count;
             mark++) {
            double distance_m = lap * course->length_m + mark->distance_m;
            if (mark->kind != MARK_WATER && lines->count < PRIMES_MAX &&
                distance_m > PRIME_CLEAR_M && distance_m < laps * course->length_m - PRIME_CLEAR_M)
                add_line(lines, mark->kind == MARK_SPRINT ? LINE_SPRINT : LINE_SUMMIT, distance_m);
        }
}

static int compare_lines(const void *left, const void *right)
{
    const TimingLine *a = left, *b = right;
    if (a->distance_m != b->distance_m)
        return a->distance_m < b->distance_m ? -1 : 1;
    return (int)a->kind - (int)b->kind;
}

TimingLines timing_lines(const Setup *setup, const Course *course, int laps)
{
    enum { PARTS = SPLITS_MAX + 1, LAPS_WORTH_A_SPLIT = 4 };
    TimingLines lines = {0};
    if (setup->primes)
        add_primes(&lines, course, laps);
    int every = (laps + PARTS - 1) / PARTS;
    for (int part = 1; part < PARTS && !setup->minutes; part++)
        if (laps < LAPS_WORTH_A_SPLIT)
            add_line(&lines, LINE_SPLIT, laps * course->length_m * part / PARTS);
        else if (part * every < laps)
            add_line(&lines, LINE_SPLIT, part * every * course->length_m);
    qsort(lines.items, lines.count, sizeof *lines.items, compare_lines);
    return lines;
}
