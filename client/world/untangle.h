/* A recorded route is a line, and a road has width: the legs of a tight hairpin or of a turnaround
 * would be drawn one over the other, burying the riders on the lower. */
#pragma once

#include "common/course/course.h"

/* Passes further apart than this along the road are left to the scenery, which hides one. */
enum { UNTANGLE_WITHIN_M = 400 };

/* A copy for drawing only, with such legs moved apart, and crossings brought to one level.
 * Distances along it mean what they did. */
Course *untangle_course(const Course *course);
