/* The built-in courses that no paper constrains. Private to the built-in courses. */
#pragma once

#include "common/course/course.h"

Course *circuit_create_mountain(void);
Course *circuit_create_criterium(void);
