#include "common/event/result_output.h"

#include "common/base/memory.h"
#include "common/base/output.h"

static json_t *number_if(bool known, double value, int decimals)
{
    return known ? output_rounded(value, decimals) : json_null();
}

static json_t *splits_to_json(const uint32_t *splits_ms, int count)
{
    json_t *splits = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(splits, number_if(splits_ms[i], splits_ms[i] / 1000.0, 3));
    return splits;
}

json_t *result_to_json(const Result *result)
{
    bool finished = result->status == RESULT_FINISHED, started = result->status != RESULT_DNS;
    json_t *row = json_object();
    json_object_set_new(row, "position",
                        result->position ? json_integer(result->position) : json_null());
    json_object_set_new(row, "place", result->place ? json_integer(result->place) : json_null());
    json_object_set_new(row, "name", json_string(result->name));
    json_object_set_new(row, "bot", json_boolean(result->bot));
    json_object_set_new(row, "status", json_string(result_status_name(result->status)));
    json_object_set_new(row, "time_s", number_if(finished, result->time_s, 3));
    json_object_set_new(row, "avg_speed_kmh",
                        number_if(result_was_measured(result), result->avg_speed_kmh, 2));
    json_object_set_new(row, "max_speed_kmh",
                        number_if(result_was_measured(result), result->max_speed_kmh, 2));
    json_object_set_new(
        row, "avg_power_w",
        number_if(result_was_measured(result) && result->power_known, result->avg_power_w, 1));
    json_object_set_new(row, "distance_m", output_rounded(result->distance_m, 1));
    json_object_set_new(row, "from_trainer", json_boolean(result->from_trainer));
    json_object_set_new(row, "estimated_power", json_boolean(result->estimated_power));
    json_object_set_new(row, "category",
                        result->category ? json_string(result_category_name(result)) : json_null());
    json_object_set_new(row, "late", json_boolean(result->late));
    json_object_set_new(row, "stand_in_count", json_integer(result->stand_in_count));
    json_object_set_new(row, "stand_in_s", output_rounded(result->stand_in_s, 1));
    json_object_set_new(row, "start_s", number_if(started, result->start_s, 3));
    json_object_set_new(row, "splits_s", splits_to_json(result->splits_ms, result->split_count));
    json_object_set_new(row, "team",
                        result->team.number ? json_string(result->team.name) : json_null());
    json_object_set_new(row, "points", json_integer(result->points));
    json_object_set_new(row, "eliminated", json_boolean(result->eliminated));
    return row;
}

json_t *results_to_json(const Result *results, int count)
{
    json_t *rows = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(rows, result_to_json(&results[i]));
    return rows;
}

json_t *team_results_to_json(const TeamResult *teams, int count)
{
    json_t *rows = json_array();
    for (const TeamResult *team = teams; team < teams + count; team++)
        json_array_append_new(
            rows,
            json_pack("{so so ss so si si si so}", "position",
                      team->position ? json_integer(team->position) : json_null(), "place",
                      team->place ? json_integer(team->place) : json_null(), "name",
                      team->team.name, "time_s", number_if(team->time_s > 0, team->time_s, 3),
                      "points", team->points, "starters", team->starters, "counted", team->counted,
                      "splits_s", splits_to_json(team->splits_ms, team->split_count)));
    return rows;
}

static void cell_if(Table *table, bool known, double value, int decimals)
{
    if (known)
        table_cell(table, "%.*f", decimals, value);
    else
        table_blank(table);
}

/* Those of `headings` that are not NULL, of `count`. */
static Table *create_table_of_some(const char **headings, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (headings[i])
            headings[kept++] = headings[i];
    headings[kept] = NULL;
    return table_create(headings);
}

void team_results_print_table(const TeamResult *teams, int count)
{
    bool is_timed = teams->time_s > 0;
    const char *headings[] = {
        ">Place", "Team", is_timed ? ">Time" : NULL, is_timed ? ">Gap" : NULL, ">Points", ">Riders",
        "",       NULL};
    Table *table = create_table_of_some(headings, COUNT_OF(headings));
    for (const TeamResult *team = teams; team < teams + count; team++) {
        ResultWords words = team_result_words(team, teams);
        char notes[RESULT_NOTES_SIZE];
        table_cell(table, "%s", words.position);
        table_cell(table, "%s", team->team.name);
        if (is_timed) {
            table_cell(table, "%s", words.time);
            table_cell(table, "%s", words.gap);
        }
        cell_if(table, team->points, team->points, 0);
        table_cell(table, "%d", team->starters);
        table_cell(table, "%s", result_words_join_notes(notes, &words));
    }
    table_print(table);
    table_destroy(table);
}

void results_print_table(RaceFormat format, const Result *results, int count, RiderNumber you)
{
    bool has_two_places = results_have_two_places(results, count), has_teams = false;
    for (int i = 0; i < count; i++)
        has_teams |= results[i].team.number != 0;
    ScoreRule score = FORMATS[format].score;
    bool has_points =
        score == SCORE_POINTS || (has_teams && score != SCORE_NOTHING && score != SCORE_TEAM_TIME);
    bool has_gaps = score != SCORE_POINTS && score != SCORE_NOTHING;
    const char *headings[] = {score == SCORE_NOTHING ? "" : (">" RESULT_POSITION_HEADING),
                              has_two_places ? (">" RESULT_PLACE_HEADING) : NULL,
                              "Name",
                              has_teams ? "Team" : NULL,
                              has_points ? ">Points" : NULL,
                              ">Time",
                              ">km",
                              has_gaps ? ">Gap" : NULL,
                              ">km/h",
                              ">Max km/h",
                              ">Watts",
                              "",
                              NULL};
    Table *table = create_table_of_some(headings, COUNT_OF(headings));
    for (const Result *result = results, *winner = NULL; result < results + count; result++) {
        bool started = result->status != RESULT_DNS, is_you = you && result->rider == you;
        if (!winner || winner->category != result->category)
            winner = result_winner(result, results);
        ResultWords words = result_words(result, winner);
        char notes[RESULT_NOTES_SIZE];
        table_cell(table, "%s", words.position);
        if (has_two_places)
            table_cell(table, "%s", words.place);
        table_cell(table, "%s", result->name);
        if (has_teams)
            table_cell(table, "%s", result->team.name);
        if (has_points)
            cell_if(table, result->points, result->points, 0);
        table_cell(table, "%s", words.time);
        cell_if(table, started, result->distance_m / 1000, 2);
        if (has_gaps)
            table_cell(table, "%s", words.gap);
        cell_if(table, result_was_measured(result), result->avg_speed_kmh, 1);
        cell_if(table, result_was_measured(result), result->max_speed_kmh, 1);
        cell_if(table, result_was_measured(result) && result->power_known, result->avg_power_w, 0);
        table_cell(table, "%s%s",
                   !is_you            ? ""
                   : words.note_count ? "you, "
                                      : "you",
                   result_words_join_notes(notes, &words));
    }
    table_print(table);
    table_destroy(table);
}

void results_write_csv(const Result *results, int count, Buffer *out)
{
    static const char *const headings[] = {
        "position",        "name",          "bot",         "status",         "time_s",
        "avg_speed_kmh",   "max_speed_kmh", "avg_power_w", "distance_m",     "from_trainer",
        "estimated_power", "category",      "late",        "stand_in_count", "stand_in_s",
        "place",           "team",          "points",      "eliminated",     NULL};
    Table *table = table_create(headings);
    for (const Result *result = results; result < results + count; result++) {
        bool finished = result->status == RESULT_FINISHED;
        cell_if(table, result->position, result->position, 0);
        table_cell(table, "%s", result->name);
        table_cell(table, "%s", result->bot ? "true" : "false");
        table_cell(table, "%s", result_status_name(result->status));
        cell_if(table, finished, result->time_s, 3);
        cell_if(table, result_was_measured(result), result->avg_speed_kmh, 2);
        cell_if(table, result_was_measured(result), result->max_speed_kmh, 2);
        cell_if(table, result_was_measured(result) && result->power_known, result->avg_power_w, 1);
        table_cell(table, "%.1f", result->distance_m);
        table_cell(table, "%s", result->from_trainer ? "true" : "false");
        table_cell(table, "%s", result->estimated_power ? "true" : "false");
        table_cell(table, "%s", result_category_name(result));
        table_cell(table, "%s", result->late ? "true" : "false");
        table_cell(table, "%d", result->stand_in_count);
        table_cell(table, "%.1f", result->stand_in_s);
        cell_if(table, result->place, result->place, 0);
        table_cell(table, "%s", result->team.name);
        table_cell(table, "%d", result->points);
        table_cell(table, "%s", result->eliminated ? "true" : "false");
    }
    table_write_csv(table, out);
    table_destroy(table);
}
