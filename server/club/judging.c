#include "server/club/judging.h"

#include "common/base/memory.h"
#include "server/club/event_teams.h"
#include "server/club/names.h"
#include "server/club/rating.h"
#include "server/club/round_scores.h"
#include "server/club/standings.h"
#include "server/store/form_rows.h"
#include "server/store/result_rows.h"
#include "server/store/series_rows.h"

#include <stdlib.h>
#include <string.h>

static void apply(const Ruling *ruling, Result *result)
{
    if (ruling->penalty_s == 0) {
        result->status = RESULT_DSQ;
        result->time_s = 0;
    } else if (result->status == RESULT_FINISHED) {
        result->time_s += ruling->penalty_s;
    }
}

static uint32_t prime_ms(const ResultRow *row, int line)
{
    return row->result.place ? row->result.splits_ms[line] : 0;
}

/* Among the people of one category who go on to finish; a dead heat is shared. */
static void award_prime(ResultRow *rows, int count, int line)
{
    uint32_t best_ms[CATEGORY_COUNT + 1][PRIME_PLACES + 1];
    memset(best_ms, 0xff, sizeof best_ms);
    for (const ResultRow *row = rows; row < rows + count; row++) {
        uint32_t own_ms = prime_ms(row, line), *best = best_ms[row->result.category];
        int slot = PRIME_PLACES;
        for (; own_ms && slot > 0 && best[slot - 1] > own_ms; slot--)
            best[slot] = best[slot - 1];
        best[slot] = own_ms;
    }
    for (ResultRow *row = rows; row < rows + count; row++) {
        uint32_t own_ms = prime_ms(row, line);
        int ahead = 0;
        while (ahead < PRIME_PLACES && best_ms[row->result.category][ahead] < own_ms)
            ahead++;
        row->prime_places[line] = own_ms && ahead < PRIME_PLACES ? (uint8_t)(ahead + 1) : 0;
    }
}

ResultRow *judging_list_as_ridden(Store *store, const Event *event, int *count, Error *err)
{
    Scoring scoring = event_scoring(event);
    ResultRow *rows = store_list_results(store, event->id, count, err);
    if (!rows)
        return NULL;
    event_teams_name(&event->setup, rows, *count);
    results_judge_rows(&scoring, rows, *count, sizeof *rows);
    return rows;
}

/* What each person scores in the event's series, or else would by the usual table. */
static bool award_places(Store *store, const Event *event, ResultRow *rows, int count, Error *err)
{
    Series series = {.points = {USUAL_POINTS}};
    Round round = {.weight_pct = WEIGHT_USUAL_PCT};
    NameKey key = name_key(event->series_name);
    if (event->series && !(store_find_series(store, &key, &series, err) &&
                           store_get_round(store, event->id, &round, err)))
        return false;
    for (ResultRow *row = rows; row < rows + count; row++)
        row->result.points = round_score(&series, round.weight_pct, row).points;
    return true;
}

static void note_team_times(const Scoring *scoring, ResultRow *rows, int count)
{
    int team_count;
    TeamResult *teams = results_rank_teams(scoring, rows, count, sizeof *rows, &team_count);
    double *times_s = memory_zeroed(RACE_RIDERS_MAX + 1, sizeof *times_s);
    for (int i = 0; i < team_count; i++)
        times_s[teams[i].team.number] = teams[i].time_s;
    for (ResultRow *row = rows; row < rows + count; row++) {
        row->team_time_s = row->result.position ? times_s[row->result.team.number] : 0;
    }
    free(times_s);
    free(teams);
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
    Scoring scoring = event_scoring(event);
    ScoreRule score = FORMATS[scoring.format].score;
    event_teams_name(&event->setup, rows, *count);
    results_judge_rows(&scoring, rows, *count, sizeof *rows);
    for (int line = 0; line < event->lines.count; line++)
        if (line_is_prime(event->lines.items[line].kind))
            award_prime(rows, *count, line);
    if (score == SCORE_TEAM_TIME)
        note_team_times(&scoring, rows, *count);
    if (score == SCORE_POINTS || award_places(store, event, rows, *count, err))
        return rows;
    free(rows);
    return NULL;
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
           judging_store_places(store, &event, true, err) && store_revise_event(store, id, err) &&
           standings_store_leaders(store, event.series, err);
}

bool judging_end(Store *store, EventId id, EventState state, Error *err)
{
    return store_end_event(store, id, state, err) && judging_score(store, id, err);
}
