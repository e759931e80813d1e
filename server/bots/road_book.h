/* What a rider who has studied the route knows: how long it takes, and what comes next. It is
 * worked out from the road's shape alone, with exact arithmetic, so every tactic applies to any
 * road. */
#pragma once

#include "server/sim/road.h"

#define CLIMB_GRADE 0.03
#define LONG_CLIMB_S 600 /* an ordinary rider needs more than this for a long climb */

typedef enum { ROAD_PLAIN, ROAD_WINDING, ROAD_STRAIGHT } RoadShape;

/* Times are those of an ordinary rider alone; a bot scales them by how fast it is going. */
typedef struct {
    double time_s;     /* from the start of the lap */
    float speed_mps;   /* of that rider, here */
    float foot_s;      /* to the next climb; 0 on one */
    float top_s;       /* to the top of that climb */
    float water_m;     /* to the next water point */
    float rolling_mps; /* from which a rider can roll into the bends ahead, without braking */
    RoadShape shape;
} RoadFacts;

typedef struct {
    RoadFacts *facts_along; /* one for each stretch of the road */
    const Road *road;
    double winding_share; /* of the lap */
    bool has_long_climb;
    bool is_track; /* indoors and banked */
} RoadBook;

/* `road` must outlive the book. What never comes is FAR_M away. */
RoadBook road_book_create(const Course *course, const Road *road);
void road_book_free(RoadBook *book);
/* From the start line, over all laps. */
double road_book_time_s(const RoadBook *book, double distance_m);

static inline const RoadFacts *road_book_at(const RoadBook *book, double lap_m)
{
    const Road *road = book->road;
    return &book->facts_along[(int)(clamp(lap_m, 0, road->lap_m) * road->stretches_per_m + 0.5)];
}
