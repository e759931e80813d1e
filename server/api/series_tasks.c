/* Series and their standings. */
#include "server/api/tasks.h"

#include <stdlib.h>
#include <string.h>

enum { LEADERS = 100 };

bool task_create_series(Call *call, Error *err)
{
    const Wire__Series *request = call->request->create_series;
    SeriesPlan plan = {request->name,     request->points,         request->prime_points,
                       request->n_points, request->n_prime_points, request->best};
    return club_create_series(call->club, &plan, err);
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

bool report_series(Call *call, Error *err)
{
    int count;
    Series *all = club_list_series(call->club, &count, err);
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

/* Most rounds of most riders are blank, and share `blank`. */
static Wire__Standing *message_standing(Arena *arena, const Standing *row, int round_count,
                                        Wire__Score *blank)
{
    Wire__Standing *message = WIRE_NEW(arena, wire__standing);
    message->position = row->position;
    message->name = arena_text(arena, row->name);
    message->member = row->is_member;
    message->points = row->points;
    message->category = row->category;
    message->scores = arena_zeroed(arena, round_count, sizeof *message->scores);
    for (const RoundScore *own = row->scores; own < row->scores + round_count; own++) {
        Wire__Score *score = message->scores[message->n_scores++] =
            own->place ? WIRE_NEW(arena, wire__score) : blank;
        score->place = own->place;
        score->points = own->points;
        score->prime_points = own->prime_points;
        score->dropped = own->dropped;
    }
    return message;
}

static bool pack_standings(Call *call, const Season *season, bool leaders_only, Buffer *out,
                           Error *err)
{
    Arena *arena = &call->arena;
    int count;
    Standing *rows = club_list_standings(call->club, season, &count, err);
    if (!rows)
        return false;
    Wire__Reply reply = WIRE__REPLY__INIT;
    Wire__Standings *table = REPLY_WITH(&reply, STANDINGS, standings) =
        WIRE_NEW(arena, wire__standings);
    table->series = message_series(arena, &season->series);
    table->rounds = arena_zeroed(arena, season->round_count, sizeof *table->rounds);
    for (int i = 0; i < season->round_count; i++)
        table->rounds[table->n_rounds++] = season->rounds[i].event;
    Wire__Score *blank = WIRE_NEW(arena, wire__score);
    table->rows = arena_zeroed(arena, count, sizeof *table->rows);
    for (const Standing *row = rows; row < rows + count; row++)
        if (!leaders_only || row->position <= LEADERS)
            table->rows[table->n_rows++] = message_standing(arena, row, season->round_count, blank);
    table->rows_left_out = count - table->n_rows;
    wire_pack(&reply.base, out);
    free(rows);
    return true;
}

static KeptStandings *find_kept(Reporter *reporter, const Season *season, bool leaders_only)
{
    for (KeptStandings *kept = reporter->standings; kept < reporter->standings + STANDINGS_KEPT;
         kept++)
        if (kept->reply.size && kept->leaders_only == leaders_only &&
            kept->season.series.id == season->series.id &&
            kept->season.round_count == season->round_count &&
            memcmp(kept->season.rounds, season->rounds, sizeof season->rounds) == 0)
            return kept;
    return NULL;
}

/* The same for everybody, so it is worked out once each time that a round's results change. */
bool report_standings(Call *call, Error *err)
{
    const Wire__GetStandings *request = call->request->get_standings;
    Reporter *reporter = call->reporter;
    Season season;
    if (!club_get_season(call->club, request->name, &season, err))
        return false;
    KeptStandings *kept = find_kept(reporter, &season, request->leaders_only);
    if (!kept) {
        kept = &reporter->standings[reporter->oldest_standings];
        reporter->oldest_standings = (reporter->oldest_standings + 1) % STANDINGS_KEPT;
        buffer_free(&kept->reply);
        *kept = (KeptStandings){season, request->leaders_only};
        if (!pack_standings(call, &season, request->leaders_only, &kept->reply, err))
            return false;
    }
    buffer_append(&call->packed, kept->reply.data, kept->reply.size);
    return true;
}
