/* Between degrees and a flat map around an origin. The map is stereographic: it keeps the shape
 * of bends, works across the date line and at the poles, and stretches by 0.04% at 250 km. */
#pragma once

typedef struct {
    double latitude_deg, longitude_deg;
} Place;

typedef struct {
    double x_m, y_m; /* east and north */
} MapPoint;

/* Along the surface, ignoring heights. */
double earth_distance_m(Place from, Place to);
MapPoint earth_project(Place origin, Place place);
Place earth_unproject(Place origin, MapPoint point);

double map_distance_m(MapPoint from, MapPoint to);
MapPoint map_between(MapPoint from, MapPoint to, double share);
/* How far along the line from `from` to `to` it comes nearest to `point`: 0 to 1. */
double map_share(MapPoint point, MapPoint from, MapPoint to);
/* How near it comes. */
double map_miss_m(MapPoint point, MapPoint from, MapPoint to);
/* The change of heading at `at`, positive to the left. */
double map_turn_rad(MapPoint from, MapPoint at, MapPoint to);
