/* Time. Deadlines use the monotonic clock; only calendars use the wall clock, which can jump. */
#pragma once

#include "common/base/error.h"

#include <stdint.h>

#define MS_PER_DAY INT64_C(86400000)

enum { CLOCK_TEXT_SIZE = 40 };

int64_t clock_monotonic_ns(void);
int64_t clock_monotonic_ms(void);
int64_t clock_unix_ms(void);
void clock_sleep_ms(int64_t duration_ms);

/* ISO 8601 such as "2027-01-05T19:30", with optional seconds and zone; local time without one. */
bool clock_parse_iso(const char *text, int64_t *unix_ms, Error *err);
/* These return `out`. */
char *clock_format_iso(char out[CLOCK_TEXT_SIZE], int64_t unix_ms);   /* 2027-01-05T19:30:00Z */
char *clock_format_local(char out[CLOCK_TEXT_SIZE], int64_t unix_ms); /* Tue 2027-01-05 19:30 */
/* "4:07" or "1:04:07", with 0 to 3 decimals of a second. */
char *clock_format_duration(char out[CLOCK_TEXT_SIZE], double duration_s, int decimals);
