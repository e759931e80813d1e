/* The earth as a sphere, and plane geometry on its map. */
#include "common/course/earth.h"

#include "common/base/maths.h"

#include <math.h>

#define EARTH_RADIUS_M 6371000.0
#define RADIANS_PER_DEGREE (PI / 180)

double earth_distance_m(Place from, Place to)
{
    double north = sin((to.latitude_deg - from.latitude_deg) * RADIANS_PER_DEGREE / 2);
    double east = sin((to.longitude_deg - from.longitude_deg) * RADIANS_PER_DEGREE / 2);
    double narrowing =
        cos(from.latitude_deg * RADIANS_PER_DEGREE) * cos(to.latitude_deg * RADIANS_PER_DEGREE);
    return 2 * EARTH_RADIUS_M * asin(sqrt(lesser(1, north * north + narrowing * east * east)));
}

MapPoint earth_project(Place origin, Place place)
{
    double tilt = origin.latitude_deg * RADIANS_PER_DEGREE;
    double latitude = place.latitude_deg * RADIANS_PER_DEGREE;
    double longitude = (place.longitude_deg - origin.longitude_deg) * RADIANS_PER_DEGREE;
    double outward = cos(latitude) * cos(longitude);
    double east = cos(latitude) * sin(longitude);
    double north = cos(tilt) * sin(latitude) - sin(tilt) * outward;
    double up = sin(tilt) * sin(latitude) + cos(tilt) * outward;
    double scale_m = 2 * EARTH_RADIUS_M / (1 + up);
    return (MapPoint){east * scale_m, north * scale_m};
}

Place earth_unproject(Place origin, MapPoint point)
{
    double tilt = origin.latitude_deg * RADIANS_PER_DEGREE;
    /* A direction from the earth's centre; atan2 does not need it to be of unit length. */
    double east = point.x_m / EARTH_RADIUS_M, north = point.y_m / EARTH_RADIUS_M;
    double up = 1 - (east * east + north * north) / 4;
    double polar = sin(tilt) * up + cos(tilt) * north;
    double outward = cos(tilt) * up - sin(tilt) * north;
    return (Place){
        atan2(polar, hypot(outward, east)) / RADIANS_PER_DEGREE,
        remainder(origin.longitude_deg + atan2(east, outward) / RADIANS_PER_DEGREE, 360),
    };
}

double map_distance_m(MapPoint from, MapPoint to)
{
    double east_m = to.x_m - from.x_m, north_m = to.y_m - from.y_m;
    return sqrt(east_m * east_m + north_m * north_m);
}

MapPoint map_between(MapPoint from, MapPoint to, double share)
{
    return (MapPoint){lerp(from.x_m, to.x_m, share), lerp(from.y_m, to.y_m, share)};
}

double map_share(MapPoint point, MapPoint from, MapPoint to)
{
    double east_m = to.x_m - from.x_m, north_m = to.y_m - from.y_m;
    double square_m2 = east_m * east_m + north_m * north_m;
    double along_m2 = (point.x_m - from.x_m) * east_m + (point.y_m - from.y_m) * north_m;
    return square_m2 > 0 ? clamp(along_m2 / square_m2, 0, 1) : 0;
}

double map_miss_m(MapPoint point, MapPoint from, MapPoint to)
{
    return map_distance_m(point, map_between(from, to, map_share(point, from, to)));
}

double map_turn_rad(MapPoint from, MapPoint at, MapPoint to)
{
    double in_x = at.x_m - from.x_m, in_y = at.y_m - from.y_m;
    double out_x = to.x_m - at.x_m, out_y = to.y_m - at.y_m;
    return atan2(in_x * out_y - in_y * out_x, in_x * out_x + in_y * out_y);
}
