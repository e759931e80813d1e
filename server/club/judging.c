#include "server/club/judging.h"

#include "server/club/rating.h"
#include "server/store/form_rows.h"
#include "server/store/result_rows.h"

#include <stdlib.h>

static void apply(const Ruling *ruling, Result *result)
{
    if (ruling->penalty_s == 0) {
        result->status = RESULT_DSQ;
        result->time_s = 0;
    } else if (result->status == RESULT_FINISHED) {
        result->time_s += ruling->penalty_s;
    }
}

/* Among the people of one category who go on to finish; a dead heat is shared. */
static void award_prime(ResultRow *rows, int count, int line)
{
    for (ResultRow *row = rows; row < rows + count; row++) {
        uint32_t own_ms = row->result.place ? row->result.splits_ms[line] : 0;
        int ahead = 0;
        for (const ResultRow *other = rows; own_ms && ahead < PRIME_PLACES && other < rows + count;
             other++) {
            uint32_t other_ms = other->result.place ? other->result.splits_ms[line] : 0;
            ahead +=
                other_ms && other->result.category == row->result.category && other_ms < own_ms;
        }
        row->prime_places[line] = own_ms && ahead < PRIME_PLACES ? (uint8_t)(ahead + 1) : 0;
    }
}

ResultRow *judging_list_results(Store *store, const Event *event, int *count, Error *err)
{
    int ruling_count;
    Ruling *rulings = store_list_rulings(store, event->id, &ruling_count, err);
    ResultRow *rows = rulings ? store_list_results(store, event->id, count, err) : NULL;
    for (int i = 0; rows && i < ruling_count; i++)
        for (ResultRow *row = rows; row < rows + *count; row++)
            if (!rulings[i].undone_ms && row->result.rider == rulings[i].rider)
                apply(&rulings[i], &row->result);
    free(rulings);
    if (!rows)
        return NULL;
    results_rank_rows(rows, *count, sizeof *rows);
    for (int line = 0; line < event->lines.count; line++)
        if (event->lines.items[line].kind != LINE_SPLIT)
            award_prime(rows, *count, line);
    return rows;
}

bool judging_store_places(Store *store, const Event *event, bool with_ratings, Error *err)
{
    int count;
    ResultRow *rows = judging_list_results(store, event, &count, err);
    if (!rows)
        return false;
    if (with_ratings)
        rating_weigh(event, rows, count);
    bool ok = true;
    for (const ResultRow *row = rows; ok && row < rows + count; row++)
        ok = !row->account ||
             (store_set_places(store, event->id, row, err) &&
              (!with_ratings || store_set_rating_change(store, event->id, row, err)));
    free(rows);
    return ok;
}

bool judging_score(Store *store, EventId id, Error *err)
{
    Event event;
    return store_get_event(store, id, 0, &event, err) &&
           judging_store_places(store, &event, true, err) && store_revise_event(store, id, err);
}

bool judging_end(Store *store, EventId id, EventState state, Error *err)
{
    return store_end_event(store, id, state, err) && judging_score(store, id, err);
}
