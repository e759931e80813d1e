/* A made-up bunch, for pictures and benchmarks of the 3D view. */
#pragma once

#include "client/world/frame.h"
#include "common/course/course.h"

enum { BUNCH_SCENE_MAX = 500 };

#define BUNCH_SCENE_MPS 11.0

/* A built-in course, or a route file. */
Course *bunch_scene_course(const char *name, Error *err);
/* Your rider is at `distance_m`, with a fifth of the others behind. */
SceneFrame bunch_scene(const Course *course, double distance_m, int count, SceneRider *riders);
