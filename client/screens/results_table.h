/* A race's results as a scrolling table, for the ride just ended and for past races alike. */
#pragma once

#include "client/toolkit/widgets.h"
#include "common/event/result.h"

/* All zero keeps the rider's own row in view, until they scroll. */
typedef struct {
    float first;
    bool scrolled;
    bool timed; /* the race was over a time */
} ResultsTable;

/* `yours` is among `results`, or NULL. Adds its keys to the line of keys. */
void results_table_run(Ui *ui, Box box, ResultsTable *table, const Result *results, int count,
                       const Result *yours);
/* "3rd of 21", "Did not finish"... `field` is the number of starters. Returns `out`. */
char *results_table_verdict(char *out, size_t size, const Result *result, int field);
