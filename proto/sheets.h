/* Replies as sheets: the same bytes from a command and from a page's link. */
#pragma once

#include "common/base/output.h"
#include "proto/convert.h"

/* Both append CSV to `out`. */
void sheet_write_results(const Wire__Results *results, Buffer *out);
void sheet_write_standings(const Wire__Standings *standings, Buffer *out);
/* The arena must outlive the table. */
Table *sheet_of_standings(const Wire__Standings *standings, Arena *arena);
