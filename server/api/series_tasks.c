/* Series and their standings. */
#include "server/api/tasks.h"

#include "common/base/memory.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { LEADERS = 100 };

typedef struct StandingsLine {
    char name[NAME_SIZE];
    int category, position, points;
} StandingsLine;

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

static void reply_with_series(Call *call, const Series *all, int count)
{
    Wire__SeriesList *list = REPLY_WITH(&call->reply, SERIES_LIST, series_list) =
        WIRE_NEW(&call->arena, wire__series_list);
    list->series = arena_zeroed(&call->arena, count, sizeof *list->series);
    for (int i = 0; i < count; i++)
        list->series[list->n_series++] = message_series(&call->arena, &all[i]);
}

bool report_series(Call *call, Error *err)
{
    int count;
    Series *all = club_list_series(call->club, &count, err);
    if (!all)
        return false;
    reply_with_series(call, all, count);
    free(all);
    return true;
}

static SeriesPlan read_plan(const Wire__Series *sent)
{
    return (SeriesPlan){sent->name,     sent->points,         sent->prime_points,
                        sent->n_points, sent->n_prime_points, sent->best};
}

bool task_create_series(Call *call, Error *err)
{
    SeriesPlan plan = read_plan(call->request->create_series);
    Series series;
    return club_create_series(call->club, &plan, &series, err) &&
           call_log_act(call, 0, NULL, "made the series \"%s\"", series.name);
}

static void append_points(char out[ACT_TEXT_SIZE], const char *name, const int *points, int count)
{
    for (int i = 0; i < count && points[i]; i++)
        text_format(out + strlen(out), ACT_TEXT_SIZE - strlen(out), "%s %d", i ? "" : name,
                    points[i]);
}

/* What it was, so that a slip can be put back. */
static char *word_earlier(char out[ACT_TEXT_SIZE], const Series *series)
{
    text_format(out, ACT_TEXT_SIZE, "was \"%s\"", series->name);
    append_points(out, ", best", &series->best, 1);
    append_points(out, ", points", series->points, SCORING_PLACES_MAX);
    append_points(out, ", primes", series->prime_points, PRIME_PLACES);
    return out;
}

bool task_edit_series(Call *call, Error *err)
{
    const Wire__EditSeries *request = call->request->edit_series;
    SeriesEdit edit = {
        read_plan(request->series ? request->series : WIRE_NEW(&call->arena, wire__series)),
        request->changed, request->n_changed};
    Series series;
    char earlier[ACT_TEXT_SIZE];
    if (!club_find_series(call->club, request->name, &series, err))
        return false;
    word_earlier(earlier, &series);
    if (!club_edit_series(call->club, &edit, &series, err))
        return false;
    reply_with_series(call, &series, 1);
    return edit.changed_count == 0 ||
           call_log_act(call, 0, earlier, "changed the series \"%s\"", series.name);
}

bool task_delete_series(Call *call, Error *err)
{
    Series series;
    char earlier[ACT_TEXT_SIZE];
    return club_find_series(call->club, call->request->delete_series->name, &series, err) &&
           club_delete_series(call->club, &series, err) &&
           call_log_act(call, 0, word_earlier(earlier, &series), "deleted a series");
}

/* ---- Standings ---- */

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

static Wire__Standings *message_season(Arena *arena, const Season *season, int rows_max)
{
    Wire__Standings *table = WIRE_NEW(arena, wire__standings);
    table->series = message_series(arena, &season->series);
    table->rows = arena_zeroed(arena, rows_max, sizeof *table->rows);
    table->rounds = arena_zeroed(arena, season->round_count, sizeof *table->rounds);
    table->calendar = arena_zeroed(arena, season->round_count, sizeof *table->calendar);
    for (const Round *round = season->rounds; round < season->rounds + season->round_count;
         round++) {
        table->rounds[table->n_rounds++] = round->event;
        Wire__Round *day = table->calendar[table->n_calendar++] = WIRE_NEW(arena, wire__round);
        day->name = arena_text(arena, round->name);
        day->state = (Wire__EventState)round->state;
        day->start_unix_ms = round->start_ms;
    }
    return table;
}

static bool work_out(Call *call, KeptStandings *kept, Error *err)
{
    Arena *arena = &call->arena;
    const Season *season = &kept->season;
    int count;
    Standing *rows = club_list_standings(call->club, season, &count, err);
    if (!rows)
        return false;
    Wire__Reply reply = WIRE__REPLY__INIT;
    Wire__Standings *table = REPLY_WITH(&reply, STANDINGS, standings) =
        message_season(arena, season, count);
    Wire__Score *blank = WIRE_NEW(arena, wire__score);
    kept->lines = memory_zeroed(count, sizeof *kept->lines);
    for (const Standing *row = rows; row < rows + count; row++) {
        if (!kept->leaders_only || row->position <= LEADERS)
            table->rows[table->n_rows++] = message_standing(arena, row, season->round_count, blank);
        StandingsLine *line = &kept->lines[kept->line_count++];
        *line = (StandingsLine){"", row->category, row->position, row->points};
        text_copy(line->name, sizeof line->name, row->is_member ? row->name : "");
    }
    table->rows_left_out = count - table->n_rows;
    wire_pack(&reply.base, &kept->reply);
    free(rows);
    return true;
}

void kept_standings_free(KeptStandings *kept)
{
    buffer_free(&kept->reply);
    free(kept->lines);
    memset(kept, 0, sizeof *kept);
}

/* Bytes that differ only in padding cost a second working out, and nothing else. */
static bool is_same_season(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Season)) == 0;
}

static KeptStandings *find_or_work_out(Call *call, const Season *season, bool leaders_only,
                                       Error *err)
{
    Reporter *reporter = call->reporter;
    KeptStandings *kept = reporter->standings;
    for (; kept < reporter->standings + STANDINGS_KEPT; kept++)
        if (kept->reply.size && kept->leaders_only == leaders_only &&
            is_same_season(&kept->season, season))
            return kept;
    kept = &reporter->standings[reporter->oldest_standings];
    reporter->oldest_standings = (reporter->oldest_standings + 1) % STANDINGS_KEPT;
    kept_standings_free(kept);
    memcpy(&kept->season, season, sizeof *season);
    kept->leaders_only = leaders_only;
    return work_out(call, kept, err) ? kept : NULL;
}

static void reply_with_rider(Call *call, const KeptStandings *kept, const char *name)
{
    Wire__Standings *table = REPLY_WITH(&call->reply, STANDINGS, standings) =
        message_season(&call->arena, &kept->season, CATEGORY_COUNT + 1);
    for (const StandingsLine *line = kept->lines; line < kept->lines + kept->line_count; line++)
        if (strcmp(line->name, name) == 0 && table->n_rows <= CATEGORY_COUNT) {
            Standing row = {.is_member = true, line->category, line->position, line->points};
            text_copy(row.name, sizeof row.name, name);
            table->rows[table->n_rows++] = message_standing(&call->arena, &row, 0, NULL);
        }
    table->rows_left_out = kept->line_count - table->n_rows;
}

/* The same for everybody, so it is worked out once each time that its season changes. */
bool report_standings(Call *call, Error *err)
{
    const Wire__GetStandings *request = call->request->get_standings;
    Season season;
    const KeptStandings *kept =
        club_get_season(call->club, request->name, &season, err)
            ? find_or_work_out(call, &season, request->leaders_only || *request->rider, err)
            : NULL;
    if (kept && *request->rider)
        reply_with_rider(call, kept, request->rider);
    else if (kept)
        buffer_append(&call->packed, kept->reply.data, kept->reply.size);
    return kept != NULL;
}
