/* Starts as an organiser gives them. These change the whole process's time zone. */
#pragma once

#include "common/base/error.h"

#include <stdint.h>

/* An IANA name, such as Europe/Berlin. */
bool calendar_use_zone(const char *zone, Error *err);
/* ISO 8601, or +SECONDS from now. */
bool calendar_parse_start(const char *text, int64_t *start_ms, Error *err);
/* The same time on the wall, whatever the clocks have done meanwhile. */
int64_t calendar_weeks_later(int64_t start_ms, int weeks);
