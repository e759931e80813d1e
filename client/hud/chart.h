/* Small charts, for the HUD and the menus: a workout's steps, rows of values, and a course from the
 * side and from above. */
#pragma once

#include "client/link/field.h"
#include "client/render/overlay.h"
#include "client/ride/player.h"
#include "client/toolkit/theme.h"
#include "common/course/course.h"

/* Zone 1 to POWER_ZONE_COUNT. */
Ink chart_zone_ink(int zone);
/* `now_s` is negative for a workout that is not being ridden. */
void chart_workout(Overlay *overlay, Box box, const Player *player, double now_s);

typedef struct {
    const double *values;
    int count;
    double low, high; /* at the bottom of the box, and at its top */
    Ink ink;
} ChartSeries;

/* From the least value to the most, or from 0 if `from_zero`. They are at least `span` apart. */
ChartSeries chart_series(const double *values, int count, bool from_zero, double span, Ink ink);
void chart_area(Overlay *overlay, Box box, ChartSeries series);
/* It breaks where a value is 0. */
void chart_line(Overlay *overlay, Box box, ChartSeries series);
void chart_bars(Overlay *overlay, Box box, ChartSeries series);

/* A lap's heights as a small picture, coloured by how steeply it climbs. */

enum { ELEVATION_POINTS = 129 };

typedef struct {
    float heights_m[ELEVATION_POINTS]; /* at even steps */
    double length_m;
} ElevationChart;

ElevationChart elevation_of_course(const Course *course);
/* From any number of heights at even steps. */
ElevationChart elevation_of_heights(const float *heights_m, int count, double length_m);
/* `ridden` is the share of the lap behind the rider, or negative for no rider. */
void elevation_draw(Overlay *overlay, Box box, const ElevationChart *profile, double ridden);
Ink elevation_grade_ink(double grade);

/* A course from above, with north at the top, as a small picture. */

enum { MAP_POINTS = 97 };

typedef struct {
    const Course *course; /* borrowed */
    double middle_x_m, middle_y_m, span_m;
    Point points[MAP_POINTS]; /* from -0.5 to 0.5 each way */
} CourseMap;

CourseMap map_of_course(const Course *course);
/* In a square. `you` is among `riders`. */
void map_draw(Overlay *overlay, Box box, const CourseMap *map, const FieldRider *riders, int count,
              const FieldRider *you);
