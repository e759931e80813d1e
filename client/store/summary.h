/* Adds up a ride's seconds. */
#pragma once

#include "client/store/journal.h"

enum { SHELTERED_FROM_PCT = 10 }; /* of draft; with less, a rider is in the wind */

/* The ride needs at least two records. Leaves the path and the bests empty. */
void summary_of(const JournalContents *ride, RideSummary *out);
/* The watts of every record but the first, which covers no time. Release with free(). */
uint16_t *summary_watts(const JournalContents *ride);
/* "5 s", "20 min". Returns `out`. */
char *summary_span_name(char out[16], int peak);
