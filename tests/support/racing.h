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

void ride_for_s(Race *race, double duration_s);
void ride_to_the_end(Race *race);
/* Status 0 if the rider has no outcome yet. */
Result result_of(const Race *race, RiderNumber rider);
/* Solid riders who overlap another or hang over the road's edge, by comparing every pair. */
int count_fouls(const Race *race);
