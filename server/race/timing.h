/* Where a race is timed. */
#pragma once

#include "common/course/course.h"
#include "common/event/lines.h"
#include "common/event/setup.h"

/* Splits at laps or tenths; and with primes, the first PRIMES_MAX sprints and summits. */
TimingLines timing_lines(const Setup *setup, const Course *course, int laps);
