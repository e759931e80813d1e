/* A 60 Hz beat that cannot drift, because the kernel counts the periods. libuv's own timers
 * have whole milliseconds and run at 58 or 62 Hz. Linux only. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A descriptor that is readable when a period has passed, or -1. */
int beat_open(void);
void beat_run(int beat, bool running);
/* The periods since the last call. */
int beat_take(int beat);
/* How long ago the last period ended. */
int64_t beat_age_ns(int beat);
