#include "server/club/judging.h"

#include <stdlib.h>

/* The order at the line settles equal times, and all of a race over a time. */
static int compare_rows(const void *left, const void *right)
{
    const Result *a = &((const ResultRow *)left)->result, *b = &((const ResultRow *)right)->result;
    if (a->status != b->status)
        return a->status < b->status ? -1 : 1;
    if (a->time_s != b->time_s)
        return a->time_s < b->time_s ? -1 : 1;
    return a->position != b->position ? a->position - b->position : a->rider - b->rider;
}

static void apply(const Ruling *ruling, Result *result)
{
    if (ruling->penalty_s == 0) {
        result->status = RESULT_DSQ;
        result->time_s = result->position = 0;
    } else if (result->status == RESULT_FINISHED) {
        result->time_s += ruling->penalty_s;
    }
}

ResultRow *judging_list_results(Store *store, EventId event, int *count, Error *err)
{
    int ruling_count;
    Ruling *rulings = store_list_rulings(store, event, &ruling_count, err);
    ResultRow *rows = rulings ? store_list_results(store, event, count, err) : NULL;
    for (int i = 0; rows && i < ruling_count; i++)
        for (ResultRow *row = rows; row < rows + *count; row++)
            if (!rulings[i].undone_ms && row->result.rider == rulings[i].rider)
                apply(&rulings[i], &row->result);
    free(rulings);
    if (!rows)
        return NULL;
    qsort(rows, *count, sizeof *rows, compare_rows);
    for (int i = 0; i < *count && rows[i].result.status == RESULT_FINISHED; i++)
        rows[i].result.position = i + 1;
    return rows;
}
