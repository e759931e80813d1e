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

static void score(Standing *row, int round, const ResultRow *result, const Series *series)
{
    row->places[round] = result->place;
    for (int line = 0; line < LINES_MAX; line++)
        if (result->prime_places[line])
            row->prime_points[round] += series->prime_points[result->prime_places[line] - 1];
    row->scores[round] =
        row->prime_points[round] +
        (result->place <= SCORING_PLACES_MAX ? series->points[result->place - 1] : 0);
}

static Standing *row_for(Table *table, const ResultRow *result)
{
    for (int i = 0; i < table->count; i++)
        if (table->rows[i].account == result->account &&
            table->rows[i].category == result->result.category)
            return &table->rows[i];
    table->rows = memory_reserve(table->rows, &table->capacity, table->count + 1, sizeof(Standing));
    Standing *row = &table->rows[table->count++];
    *row = (Standing){result->account, .category = result->result.category};
    text_copy(row->name, sizeof row->name, result->result.name);
    return row;
}

/* A deleted member keeps their place in the round, so that nobody's points move. */
static bool add_round(Table *table, Store *store, const Series *series, EventId id, int round,
                      Error *err)
{
    Event event;
    if (!store_get_event(store, id, 0, &event, err))
        return false;
    if (event.state != EVENT_FINISHED)
        return true;
    int count;
    ResultRow *results = judging_list_results(store, &event, &count, err);
    if (!results)
        return false;
    for (int i = 0; i < count; i++)
        if (results[i].place && results[i].account)
            score(row_for(table, &results[i]), round, &results[i], series);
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

/* Of equal scores, the worse place is dropped, and then the later round. */
static void add_up(Standing *row, const Series *series)
{
    int order[ROUNDS_MAX];
    order_rounds(row, order);
    for (int i = 0; i < ROUNDS_MAX && row->places[order[i]]; i++) {
        int own = row->scores[order[i]], better = 0;
        for (int other = 0; other < ROUNDS_MAX && row->places[order[other]]; other++)
            better +=
                row->scores[order[other]] > own || (row->scores[order[other]] == own && other < i);
        row->dropped[order[i]] = series->best && better >= series->best;
        row->points += row->dropped[order[i]] ? 0 : own;
    }
}

/* Points; then most wins, most seconds and so on; then the latest round that tells them apart. */
static int compare_rows(const void *left, const void *right)
{
    const Standing *a = left, *b = right;
    int a_order[ROUNDS_MAX], b_order[ROUNDS_MAX], difference = b->points - a->points;
    if (a->category != b->category)
        return a->category - b->category;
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
        if (!add_round(&table, store, series, rounds[round], round, err)) {
            free(table.rows);
            return NULL;
        }
    for (int i = 0; i < table.count; i++)
        add_up(&table.rows[i], series);
    qsort(table.rows, table.count, sizeof *table.rows, compare_rows);
    for (int i = 0; i < table.count; i++)
        table.rows[i].position = i && table.rows[i - 1].category == table.rows[i].category
                                     ? table.rows[i - 1].position + 1
                                     : 1;
    *count = table.count;
    return table.rows;
}
