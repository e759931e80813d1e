#include "server/club/standings.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/club/judging.h"
#include "server/club/parts.h"
#include "server/store/event_rows.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    AccountId owner;
    int category, round;
    RoundScore score;
    bool is_member;
    char name[NAME_SIZE];
} Finish;

typedef struct {
    Finish *items;
    size_t count, capacity;
} Finishes;

static RoundScore score_of(const ResultRow *row, const Series *series)
{
    RoundScore score = {.place = row->result.place};
    for (int line = 0; line < LINES_MAX; line++)
        if (row->prime_places[line])
            score.prime_points += series->prime_points[row->prime_places[line] - 1];
    score.points = score.prime_points +
                   (score.place <= SCORING_PLACES_MAX ? series->points[score.place - 1] : 0);
    return score;
}

static bool add_round(Finishes *finishes, Store *store, const Season *season, int round, Error *err)
{
    Event event;
    if (!store_get_event(store, season->rounds[round].event, 0, &event, err))
        return false;
    if (event.state != EVENT_FINISHED)
        return true;
    int count;
    ResultRow *rows = judging_list_results(store, &event, &count, err);
    if (!rows)
        return false;
    finishes->items = memory_reserve(finishes->items, &finishes->capacity, finishes->count + count,
                                     sizeof(Finish));
    for (const ResultRow *row = rows; row < rows + count; row++)
        if (row->result.place && row->owner) {
            Finish *finish = &finishes->items[finishes->count++];
            *finish = (Finish){row->owner, row->result.category, round,
                               score_of(row, &season->series), row->account != 0};
            text_copy(finish->name, sizeof finish->name, row->result.name);
        }
    free(rows);
    return true;
}

static int compare_owners(const Finish *a, const Finish *b)
{
    return a->category != b->category ? a->category - b->category
                                      : (a->owner > b->owner) - (a->owner < b->owner);
}

/* A rider's rounds together, in the order in which they count: of equal scores, the worse place is
 * dropped, and then the later round. */
static int compare_finishes(const void *left, const void *right)
{
    const Finish *a = left, *b = right;
    if (compare_owners(a, b))
        return compare_owners(a, b);
    if (a->score.points != b->score.points)
        return b->score.points - a->score.points;
    return a->score.place != b->score.place ? a->score.place - b->score.place : a->round - b->round;
}

/* No finish is worse than any place. */
static int rank_of(int place)
{
    return place ? place : INT_MAX;
}

static int compare_numbers(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static void add_up(Standing *row, const Finish *own, int count, const Series *series)
{
    *row = (Standing){.is_member = own->is_member, .category = own->category};
    text_copy(row->name, sizeof row->name, own->name);
    for (int i = 0; i < count; i++) {
        RoundScore *score = &row->scores[own[i].round];
        *score = own[i].score;
        score->dropped = series->best && i >= series->best;
        row->points += score->dropped ? 0 : score->points;
    }
    for (int i = 0; i < ROUNDS_MAX; i++)
        row->best_places[i] = i < count ? own[i].score.place : INT_MAX;
    qsort(row->best_places, count, sizeof *row->best_places, compare_numbers);
}

/* Points; then most wins, most seconds and so on; then the latest round that tells them apart. */
static int compare_merit(const Standing *a, const Standing *b)
{
    int difference = a->category != b->category ? a->category - b->category : b->points - a->points;
    for (int i = 0; i < ROUNDS_MAX && !difference; i++)
        difference = a->best_places[i] - b->best_places[i];
    for (int round = ROUNDS_MAX - 1; round >= 0 && !difference; round--)
        difference = rank_of(a->scores[round].place) - rank_of(b->scores[round].place);
    return difference;
}

static int compare_rows(const void *left, const void *right)
{
    const Standing *a = left, *b = right;
    int merit = compare_merit(a, b);
    return merit ? merit : strcmp(a->name, b->name);
}

static void rank(Standing *rows, int count)
{
    qsort(rows, count, sizeof *rows, compare_rows);
    for (int i = 0, first = 0; i < count; i++) {
        first = rows[i].category == rows[first].category ? first : i;
        bool is_level = i > first && compare_merit(&rows[i - 1], &rows[i]) == 0;
        rows[i].position = is_level ? rows[i - 1].position : i - first + 1;
    }
}

static Standing *tabulate(Finishes *finishes, const Series *series, int *count)
{
    size_t capacity = 0;
    Standing *rows = memory_reserve(NULL, &capacity, 1, sizeof *rows);
    const Finish *all = finishes->items;
    qsort(finishes->items, finishes->count, sizeof *all, compare_finishes);
    *count = 0;
    for (size_t first = 0, end = 0; first < finishes->count; first = end) {
        while (end < finishes->count && compare_owners(&all[first], &all[end]) == 0)
            end++;
        rows = memory_reserve(rows, &capacity, *count + 1, sizeof *rows);
        add_up(&rows[(*count)++], &all[first], (int)(end - first), series);
    }
    rank(rows, *count);
    return rows;
}

Standing *club_list_standings(Club *club, const Season *season, int *count, Error *err)
{
    Finishes finishes = {memory_zeroed(1, sizeof(Finish)), .capacity = 1};
    bool ok = true;
    for (int round = 0; ok && round < season->round_count; round++)
        ok = add_round(&finishes, club->store, season, round, err);
    Standing *rows = ok ? tabulate(&finishes, &season->series, count) : NULL;
    free(finishes.items);
    return rows;
}
