/* The earth as a sphere. */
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
