#include "server/club/standings.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/club/judging.h"

#include <limits.h>
#include <stdlib.h>

typedef struct {
    Standing *rows;
    int count;
    size_t capacity;
} Table;

int standings_points(const Series *series, int place)
{
    return place >= 1 && place <= SCORING_PLACES_MAX ? series->points[place - 1] : 0;
}

static Standing *row_for(Table *table, const ResultRow *result)
{
    for (int i = 0; i < table->count; i++)
        if (table->rows[i].account == result->account)
            return &table->rows[i];
    table->rows = memory_reserve(table->rows, &table->capacity, table->count + 1, sizeof(Standing));
    Standing *row = &table->rows[table->count++];
    *row = (Standing){result->account};
    text_copy(row->name, sizeof row->name, result->result.name);
    return row;
}

/* A deleted member keeps their place in the round, so that nobody's points move. */
static bool add_round(Table *table, Store *store, EventId id, int round, Error *err)
{
    Event event;
    if (!store_get_event(store, id, 0, &event, err))
        return false;
    if (event.state != EVENT_FINISHED)
        return true;
    int count, place = 0;
    ResultRow *results = judging_list_results(store, id, &count, err);
    if (!results)
        return false;
    for (int i = 0; i < count && results[i].result.status == RESULT_FINISHED; i++) {
        place += !results[i].result.bot;
        if (results[i].account)
            row_for(table, &results[i])->places[round] = place;
    }
    free(results);
    return true;
}

/* No finish is worse than any place. */
static int rank_of(int place)
{
    return place ? place : INT_MAX;
}

/* The rounds from a rider's best to their worst; of equals, the earlier first. */
static void order_rounds(const Standing *row, int order[ROUNDS_MAX])
{
    for (int round = 0; round < ROUNDS_MAX; round++) {
        int slot = round;
        for (; slot > 0 && rank_of(row->places[order[slot - 1]]) > rank_of(row->places[round]);
             slot--)
            order[slot] = order[slot - 1];
        order[slot] = round;
    }
}

static void add_up(Standing *row, const Series *series)
{
    int order[ROUNDS_MAX];
    order_rounds(row, order);
    for (int i = 0; i < ROUNDS_MAX && row->places[order[i]]; i++) {
        row->dropped[order[i]] = series->best && i >= series->best;
        if (!row->dropped[order[i]])
            row->points += standings_points(series, row->places[order[i]]);
    }
}

/* Points; then most wins, most seconds and so on; then the latest round that tells them apart. */
static int compare_rows(const void *left, const void *right)
{
    const Standing *a = left, *b = right;
    int a_order[ROUNDS_MAX], b_order[ROUNDS_MAX], difference = b->points - a->points;
    if (difference)
        return difference;
    order_rounds(a, a_order);
    order_rounds(b, b_order);
    for (int i = 0; i < ROUNDS_MAX && !difference; i++)
        difference = rank_of(a->places[a_order[i]]) - rank_of(b->places[b_order[i]]);
    for (int round = ROUNDS_MAX - 1; round >= 0 && !difference; round--)
        difference = rank_of(a->places[round]) - rank_of(b->places[round]);
    return difference;
}

Standing *standings_list(Store *store, const Series *series, const EventId *rounds, int round_count,
                         int *count, Error *err)
{
    Table table = {memory_zeroed(1, sizeof(Standing)), .capacity = 1};
    for (int round = 0; round < round_count && round < ROUNDS_MAX; round++)
        if (!add_round(&table, store, rounds[round], round, err)) {
            free(table.rows);
            return NULL;
        }
    for (int i = 0; i < table.count; i++)
        add_up(&table.rows[i], series);
    qsort(table.rows, table.count, sizeof *table.rows, compare_rows);
    for (int i = 0; i < table.count; i++)
        table.rows[i].position = i + 1;
    *count = table.count;
    return table.rows;
}
