/* What in a ride an organiser should look at. A flag is a question, and changes no result: the
 * server can stop false positions on the road, but not false watts or kilograms. */
#pragma once

#include "server/store/jury_rows.h"

enum { FLAGS_MAX = 12, WEIGHT_WATCHED_DAYS = 14 };

typedef struct {
    Flag items[FLAGS_MAX];
    int count;
} Flags;

Flags scrutiny_check(const Trace *trace, bool from_trainer, const BodyEdit *edits, int edit_count,
                     int64_t seated_ms);
