/* Start times as an organiser types them, by the clocks of one time zone. */
#pragma once

#include "common/base/error.h"

#include <stdint.h>

/* An IANA name, such as Europe/Berlin. It becomes the whole process's. */
bool calendar_use_zone(const char *zone, Error *err);
/* ISO 8601, or +SECONDS from now. */
bool calendar_parse_start(const char *text, int64_t *start_ms, Error *err);
/* These two go by the clocks on the wall, so that 19:30 stays 19:30 when daylight saving ends. */
int64_t calendar_span_ms(int64_t from_ms, int64_t to_ms);
int64_t calendar_move(int64_t start_ms, int64_t span_ms);
