/* The places along a road where people gather: the start and finish, sprints, summits and water
 * points. Each has a level apron beside the road, on the sides that have room for one. */
#pragma once

#include "client/world/survey.h"

#define APRON_M 7.5

typedef enum { VENUE_START, VENUE_FINISH, VENUE_SPRINT, VENUE_SUMMIT, VENUE_WATER } VenueKind;

typedef struct {
    VenueKind kind;
    double line_m;            /* within the lap */
    double before_m, after_m; /* how far it reaches from its line */
    bool has_apron[2];        /* left, right */
} Venue;

typedef struct {
    Venue *items; /* by distance, and never overlapping; release with free() */
    int count;
} Venues;

/* A hall has none. */
Venues venues_plan(const RoadCurve *road, const Survey *survey);
/* The one that reaches to within `margin_m` of this distance, or NULL. */
const Venue *venues_at(const Venues *venues, const RoadCurve *road, double distance_m,
                       double margin_m);
/* From its line. The stall stands at the back of the apron. */
double venue_stall_m(const Venue *venue);
/* Level with the road's edge on this side (-1 left, 1 right), and `out_m` beyond it. */
Position road_curve_beside(const RoadCurve *road, double distance_m, int side, double out_m);
