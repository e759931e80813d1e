/* Series and their standings. */
#include "server/api/tasks.h"

#include "server/club/standings.h"

#include <stdlib.h>

bool find_series(Call *call, const char *name, Series *series, Error *err)
{
    char key[NAME_KEY_SIZE];
    return store_find_series(call->store, name_key(key, name), series, err) &&
           (series->id ||
            error_set(err, ERR_NOT_FOUND, "there is no series called \"%.200s\"", name));
}

static bool read_table(const uint32_t *sent, size_t count, int *points, Error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (sent[i] > (i ? sent[i - 1] : POINTS_MAX))
            return error_set(
                err, ERR_RANGE,
                "points start at %d or fewer, and no place gets more than the one before",
                POINTS_MAX);
        points[i] = (int)sent[i];
    }
    return true;
}

static bool read_points(const Wire__Series *request, Series *series, Error *err)
{
    if (request->n_points < 1 || request->n_points > SCORING_PLACES_MAX)
        return error_set(err, ERR_RANGE, "a points table has 1 to %d places", SCORING_PLACES_MAX);
    if (request->n_prime_points > PRIME_PLACES)
        return error_set(err, ERR_RANGE, "a prime has at most %d places", PRIME_PLACES);
    if (request->best > ROUNDS_MAX)
        return error_set(err, ERR_RANGE, "a series has at most %d rounds", ROUNDS_MAX);
    series->best = (int)request->best;
    return read_table(request->points, request->n_points, series->points, err) &&
           read_table(request->prime_points, request->n_prime_points, series->prime_points, err);
}

bool task_create_series(Call *call, Error *err)
{
    const Wire__Series *request = call->request->create_series;
    Series series = {0}, namesake;
    char key[NAME_KEY_SIZE];
    if (!name_tidy(series.name, EVENT_NAME_LENGTH_MAX, request->name, "a series' name", err) ||
        !read_points(request, &series, err) ||
        !store_find_series(call->store, name_key(key, series.name), &namesake, err))
        return false;
    if (namesake.id)
        return error_set(err, ERR_CONFLICT, "there is a series called \"%s\" already",
                         namesake.name);
    return store_add_series(call->store, &series, key, err);
}

static Wire__Series *message_series(Arena *arena, const Series *series)
{
    Wire__Series *message = WIRE_NEW(arena, wire__series);
    message->name = arena_text(arena, series->name);
    message->best = series->best;
    message->points = arena_zeroed(arena, SCORING_PLACES_MAX, sizeof *message->points);
    for (int i = 0; i < SCORING_PLACES_MAX && series->points[i]; i++)
        message->points[message->n_points++] = series->points[i];
    message->prime_points = arena_zeroed(arena, PRIME_PLACES, sizeof *message->prime_points);
    for (int i = 0; i < PRIME_PLACES && series->prime_points[i]; i++)
        message->prime_points[message->n_prime_points++] = series->prime_points[i];
    return message;
}

bool task_list_series(Call *call, Error *err)
{
    int count;
    Series *all = store_list_series(call->store, &count, err);
    if (!all)
        return false;
    Wire__SeriesList *list = WIRE_NEW(&call->arena, wire__series_list);
    list->series = arena_zeroed(&call->arena, count, sizeof *list->series);
    for (int i = 0; i < count; i++)
        list->series[list->n_series++] = message_series(&call->arena, &all[i]);
    free(all);
    REPLY_WITH(&call->reply, SERIES_LIST, series_list) = list;
    return true;
}

static Wire__Standing *message_standing(Arena *arena, const Standing *row, int round_count)
{
    Wire__Standing *message = WIRE_NEW(arena, wire__standing);
    message->position = row->position;
    message->name = arena_text(arena, row->name);
    message->points = row->points;
    message->category = row->category;
    message->scores = arena_zeroed(arena, round_count, sizeof *message->scores);
    for (int round = 0; round < round_count && round < ROUNDS_MAX; round++) {
        Wire__Score *score = message->scores[message->n_scores++] = WIRE_NEW(arena, wire__score);
        score->place = row->places[round];
        score->points = row->scores[round];
        score->prime_points = row->prime_points[round];
        score->dropped = row->dropped[round];
    }
    return message;
}

bool task_get_standings(Call *call, Error *err)
{
    Arena *arena = &call->arena;
    Series series;
    int round_count = 0, count;
    EventId *rounds = find_series(call, call->request->get_standings->name, &series, err)
                          ? store_list_rounds(call->store, series.id, &round_count, err)
                          : NULL;
    Standing *rows =
        rounds ? standings_list(call->store, &series, rounds, round_count, &count, err) : NULL;
    if (rows) {
        Wire__Standings *table = WIRE_NEW(arena, wire__standings);
        table->series = message_series(arena, &series);
        table->rounds = arena_zeroed(arena, round_count, sizeof *table->rounds);
        for (int i = 0; i < round_count; i++)
            table->rounds[table->n_rounds++] = rounds[i];
        table->rows = arena_zeroed(arena, count, sizeof *table->rows);
        for (int i = 0; i < count; i++)
            table->rows[table->n_rows++] = message_standing(arena, &rows[i], round_count);
        REPLY_WITH(&call->reply, STANDINGS, standings) = table;
    }
    bool ok = rows;
    free(rows);
    free(rounds);
    return ok;
}
