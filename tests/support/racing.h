/* Roads and races for tests of the simulation. All of them run on simulated time. */
#pragma once

#include "server/race/race.h"

typedef struct {
    double length_m;
    double grade;
    double width_m; /* 0 selects 8 m */
    bool loop;      /* closed, but with no bend to slow for */
} RoadPlan;

/* Heading north at sea level, with a sample every 5 m for the test to alter. */
Course *plain_road(RoadPlan plan);
/* A loop of 10 km, with four hills of 36 m that reach 4.5%. The line is on the level between two.
 */
Course *rolling_road(void);
/* Bends the road between two distances. */
void bend_road(Course *course, double from_m, double to_m, double radius_m);

/* In the pen, in calm standard air. */
Race *pen_create(const Course *course, int laps, uint64_t seed);
void join_bots(Race *race, int count, double threshold_wkg);
/* 75 kg and 180 cm, with a threshold of 240 W, already pedalling on a trainer. */
RiderNumber join_person(Race *race, int power_w);
bool pedal_at(Race *race, RiderNumber rider, int power_w);
/* An input that carries no value. */
bool tell(Race *race, RaceInputKind kind, RiderNumber rider);

/* From wheel to wheel, to the next rider up the road; INFINITY for the leader. */
double gap_ahead_m(const Race *race, RiderNumber rider);
/* As a person of 240 W follows: easily on a wheel, and hard when it goes. */
int power_to_follow_w(const Race *race, RiderNumber rider);

void ride_for_s(Race *race, double duration_s);
void ride_to_the_end(Race *race);
/* With its place among the outcomes so far. Status 0 if the rider has no outcome yet. */
Result result_of(const Race *race, RiderNumber rider);
/* Solid riders who overlap another or hang over the road's edge, by comparing every pair. */
int count_fouls(const Race *race);

/* Counts changes of direction across the road, of 5 cm or more. All zero has seen nothing. */
typedef struct {
    double turned_at_m;
    int direction, reversals;
} Weaving;

void weaving_note(Weaving *weaving, double offset_m);
