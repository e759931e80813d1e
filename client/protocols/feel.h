/* What a road should feel like in the legs: the rider's feel setting and virtual gears, worked
 * into the slope that a trainer is sent. None of it changes anybody's speed in a race. */
#pragma once

#include "client/protocols/reading.h"

enum { GEAR_COUNT = 24, GEAR_NEUTRAL = 12 };

#define FEEL_BIKE_KG 8.0
#define FEEL_USUAL_RIDER_KG 75.0     /* whom a trainer simulates when it cannot be told a weight */
#define FEEL_CLEAN_AIR_KG_PER_M 0.51 /* air density times drag area, as other programs send it */

/* Within what every protocol can carry, with asphalt filled in. What is no number becomes 0. */
SensorRoad feel_bounded(SensorRoad road);
SensorRoad feel_road(SensorRoad road, int feel_pct, int gear, double mass_kg);
/* The slope that alone, on asphalt in still air, is as hard as all of `road`. */
double feel_as_grade(SensorRoad road, double mass_kg);
