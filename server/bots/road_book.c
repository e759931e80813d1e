/* Each fact is one sweep along the road; a loop is swept twice, to carry it across the line. */
#include "server/bots/road_book.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/sim/rider.h"

#include <math.h>
#include <stdlib.h>

static const double ORDINARY_W = 260, ORDINARY_KG = 78, ORDINARY_DRAG_AREA_M2 = 0.29;
static const double BREATHER_S = 45; /* a shorter easing does not end a climb */
static const double BEND_RADIUS_M = 250;
static const double BETWEEN_BENDS_M = 60, LONG_STRAIGHT_M = 300;
static const double ROLLING_MPS2 = 0.2, BELOW_THE_LIMIT_MPS = 0.3;
static const double TRACK_BANKING = 0.2;

static double spacing_m(const RoadBook *book)
{
    return 1 / book->road->stretches_per_m;
}

static void time_the_road(RoadBook *book)
{
    const Road *road = book->road;
    double time_s = 0;
    for (int i = 0; i < road->count; i++) {
        const Stretch *stretch = &road->stretches[i];
        Resistance load = {ORDINARY_KG, ORDINARY_DRAG_AREA_M2, road->density_kgm3,
                           stretch->headwind_mps, stretch->weight_share};
        double speed_mps = lesser(physics_steady_speed_mps(&load, ORDINARY_W), stretch->limit_mps);
        book->facts_along[i] = (RoadFacts){
            time_s, speed_mps, FAR_M, FAR_M, FAR_M, stretch->limit_mps - BELOW_THE_LIMIT_MPS};
        time_s += spacing_m(book) / book->facts_along[i].speed_mps;
    }
}

static void carry_back(const RoadBook *book, RoadFacts *facts, const RoadFacts *next, bool steep)
{
    double step_s = spacing_m(book) / facts->speed_mps;
    facts->foot_s = steep ? 0 : next->foot_s + step_s;
    facts->top_s = steep && next->foot_s > BREATHER_S ? step_s : next->top_s + step_s;
    facts->water_m = lesser(facts->water_m, next->water_m + spacing_m(book));
    double next_mps = next->rolling_mps;
    facts->rolling_mps =
        lesser(facts->rolling_mps, sqrt(next_mps * next_mps + 2 * ROLLING_MPS2 * spacing_m(book)));
}

static void find_what_comes_next(RoadBook *book, const Course *course)
{
    const Road *road = book->road;
    RoadFacts *facts_along = book->facts_along;
    int last = road->count - 1;
    for (int i = 0; i < course->mark_count; i++) {
        int index = (int)(course->marks[i].distance_m * road->stretches_per_m + 0.5);
        if (course->marks[i].kind == MARK_WATER)
            facts_along[road->loop && index == last ? 0 : index].water_m = 0;
    }
    for (int pass = 0; pass < (road->loop ? 2 : 1); pass++) {
        for (int i = last - 1; i >= 0; i--)
            carry_back(book, &facts_along[i], &facts_along[road->loop && i + 1 == last ? 0 : i + 1],
                       road->stretches[i].grade > CLIMB_GRADE);
    }
    if (road->loop) {
        double lap_s = facts_along[last].time_s;
        facts_along[last] = facts_along[0];
        facts_along[last].time_s = lap_s;
    }
}

static bool is_bend(const Course *course, int index)
{
    return fabsf(course->samples[index].curvature_per_m) * BEND_RADIUS_M > 1;
}

/* Marks bends, and short straights between them, as winding. */
static void find_shapes(RoadBook *book, const Course *course)
{
    int count = course->sample_count, first = 0;
    while (course->loop && first < count && !is_bend(course, first))
        first++;
    for (int from = first, to; from < first + count; from = to) {
        bool bend = is_bend(course, from % count);
        for (to = from + 1; to < first + count && is_bend(course, to % count) == bend;)
            to++;
        double length_m = (to - from) * spacing_m(book);
        RoadShape shape = bend || length_m < BETWEEN_BENDS_M ? ROAD_WINDING
                          : length_m < LONG_STRAIGHT_M       ? ROAD_PLAIN
                                                             : ROAD_STRAIGHT;
        book->winding_share += shape == ROAD_WINDING ? (double)(to - from) / count : 0;
        for (int i = from; i < to; i++)
            book->facts_along[i % count].shape = shape;
    }
}

RoadBook road_book_create(const Course *course, const Road *road)
{
    RoadBook book = {memory_zeroed(road->count, sizeof(RoadFacts)), road};
    time_the_road(&book);
    find_what_comes_next(&book, course);
    find_shapes(&book, course);
    for (int i = 0; i < course->sample_count; i++) {
        book.is_track |= course->indoor && fabsf(course->samples[i].banking) > TRACK_BANKING;
        book.has_long_climb |=
            book.facts_along[i].foot_s == 0 && book.facts_along[i].top_s > LONG_CLIMB_S;
    }
    return book;
}

void road_book_free(RoadBook *book)
{
    free(book->facts_along);
    *book = (RoadBook){0};
}

double road_book_time_s(const RoadBook *book, double distance_m)
{
    const Road *road = book->road;
    double laps = road->loop ? floor(distance_m / road->lap_m) : 0;
    double lap_m = distance_m - laps * road->lap_m;
    const RoadFacts *facts = road_book_at(book, lap_m);
    double beyond_m = lap_m - (double)(facts - book->facts_along) * spacing_m(book);
    return laps * book->facts_along[road->count - 1].time_s + facts->time_s +
           beyond_m / facts->speed_mps;
}
