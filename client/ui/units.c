#include "client/ui/units.h"

#define MILE_M 1609.344

const Units *units_of(bool imperial)
{
    static const Units systems[] = {
        {{"km", 0.001}, {"m", 1}, 1000, {"km/h", 3.6}, {"m", 1}, {"kg", 1}, {"cm", 1}},
        {{"mi", 1 / MILE_M},
         {"yd", 1 / 0.9144},
         MILE_M / 2,
         {"mph", 3600 / MILE_M},
         {"ft", 1 / 0.3048},
         {"lb", 1 / 0.45359237},
         {"in", 1 / 2.54}},
    };
    return &systems[imperial];
}
