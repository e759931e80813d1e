/* Taking people's weight and watts out of a race log. What is left still plays, from its positions,
 * but cannot be ridden again. */
#pragma once

#include "server/race/log_format.h"

/* Appends the record to `out` as it is to be, or nothing if it is an erased rider's input. `keeps`
 * is by rider number, up to RACE_RIDERS_MAX. Returns whether that differs from what it was. */
bool log_erase_record(const Record *record, const bool *keeps, Buffer *out);
