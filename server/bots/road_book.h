/* What a rider who has studied the route knows: how long it takes, and what comes next. It is made
 * from a course's shape alone, with exact arithmetic. */
#pragma once

#include "server/sim/road.h"

#define CLIMB_GRADE 0.03
#define MOUNTAIN_S 600 /* the least that a climb takes to count as one */

typedef enum { ROAD_PLAIN, ROAD_WINDING, ROAD_STRAIGHT } RoadShape;

/* Times are those of an ordinary rider alone; a bot scales them by how fast it is going. */
typedef struct {
    double time_s;   /* from the start of the lap */
    float speed_mps; /* of that rider, here */
    float foot_s;    /* to the next climb; 0 on one */
    float top_s;     /* to the top of that climb */
    float water_m;   /* to the next water point */
    RoadShape shape;
} Page;

typedef struct {
    Page *pages; /* one for each stretch of the road */
    const Road *road;
    double winding_share; /* of the lap */
    bool has_mountain;
    bool is_track; /* indoors and banked */
} RoadBook;

/* `road` must outlive the book. What never comes is FAR_M away. */
RoadBook road_book_create(const Course *course, const Road *road);
void road_book_free(RoadBook *book);
const Page *road_book_page(const RoadBook *book, double lap_m);
/* From the start line, over all laps. */
double road_book_time_s(const RoadBook *book, double distance_m);
