#include "common/event/result.h"

#include "common/base/clock.h"
#include "common/base/output.h"
#include "common/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *result_status_name(ResultStatus status)
{
    switch (status) {
    case RESULT_FINISHED:
        return "finished";
    case RESULT_DNS:
        return "dns";
    case RESULT_DSQ:
        return "dsq";
    default:
        return "dnf";
    }
}

int result_compare(const Result *a, const Result *b)
{
    if (a->status != b->status)
        return a->status < b->status ? -1 : 1;
    if (a->category != b->category)
        return a->category < b->category ? -1 : 1;
    if (a->time_s != b->time_s)
        return a->time_s < b->time_s ? -1 : 1;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    if (a->distance_m != b->distance_m)
        return a->distance_m > b->distance_m ? -1 : 1;
    return a->rider != b->rider ? a->rider - b->rider : strcmp(a->name, b->name);
}

static int compare_results(const void *left, const void *right)
{
    return result_compare(left, right);
}

void results_sort(Result *results, int count)
{
    if (count > 1)
        qsort(results, count, sizeof *results, compare_results);
}

void results_rank(Result *results, int count)
{
    results_sort(results, count);
    for (int i = 0; i < count && results[i].status == RESULT_FINISHED; i++)
        results[i].position =
            i && results[i - 1].category == results[i].category ? results[i - 1].position + 1 : 1;
}

const Result *result_winner(const Result *result, const Result *results)
{
    while (results < result && results->category != result->category)
        results++;
    return results;
}

double result_shortfall_m(const Result *result, const Result *winner)
{
    return winner->distance_m - result->distance_m;
}

static json_t *number_if(bool known, double value, int decimals)
{
    return known ? output_rounded(value, decimals) : json_null();
}

char *result_stand_in_note(char out[STAND_IN_NOTE_SIZE], const Result *result)
{
    double duration_s = ceil(result->stand_in_s);
    if (result->stand_in_count > 1)
        return text_format(out, STAND_IN_NOTE_SIZE, "%d stand-ins, %.0f s", result->stand_in_count,
                           duration_s);
    return result->stand_in_count
               ? text_format(out, STAND_IN_NOTE_SIZE, "stand-in, %.0f s", duration_s)
               : text_copy(out, STAND_IN_NOTE_SIZE, "");
}

json_t *result_to_json(const Result *result)
{
    bool finished = result->status == RESULT_FINISHED, started = result->status != RESULT_DNS;
    json_t *row = json_object();
    json_object_set_new(row, "position", finished ? json_integer(result->position) : json_null());
    json_object_set_new(row, "name", json_string(result->name));
    json_object_set_new(row, "bot", json_boolean(result->bot));
    json_object_set_new(row, "status", json_string(result_status_name(result->status)));
    json_object_set_new(row, "time_s", number_if(finished, result->time_s, 3));
    json_object_set_new(row, "avg_speed_kmh", number_if(started, result->avg_speed_kmh, 2));
    json_object_set_new(row, "max_speed_kmh", number_if(started, result->max_speed_kmh, 2));
    json_object_set_new(row, "avg_power_w",
                        number_if(started && result->power_known, result->avg_power_w, 1));
    json_object_set_new(row, "distance_m", output_rounded(result->distance_m, 1));
    json_object_set_new(row, "from_trainer", json_boolean(result->from_trainer));
    json_object_set_new(row, "estimated_power", json_boolean(result->estimated_power));
    json_object_set_new(row, "category",
                        result->category ? json_string(category_name(result->category))
                                         : json_null());
    json_object_set_new(row, "late", json_boolean(result->late));
    json_object_set_new(row, "stand_in_count", json_integer(result->stand_in_count));
    json_object_set_new(row, "stand_in_s", output_rounded(result->stand_in_s, 1));
    json_object_set_new(row, "start_s", number_if(started, result->start_s, 3));
    json_t *splits = json_array();
    for (int i = 0; i < result->split_count; i++)
        json_array_append_new(splits,
                              number_if(result->splits_ms[i], result->splits_ms[i] / 1000.0, 3));
    json_object_set_new(row, "splits_s", splits);
    return row;
}

json_t *results_to_json(const Result *results, int count)
{
    json_t *rows = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(rows, result_to_json(&results[i]));
    return rows;
}

static void cell_if(Table *table, bool known, double value, int decimals)
{
    if (known)
        table_cell(table, "%.*f", decimals, value);
    else
        table_blank(table);
}

static const char *remark(const Result *result, bool is_you)
{
    if (result->bot)
        return "bot";
    if (result->from_trainer && result->estimated_power)
        return is_you ? "you, estimated power" : "estimated power";
    if (result->from_trainer || result->status == RESULT_DNS)
        return is_you ? "you" : "";
    return is_you ? "you, not from a trainer" : "not from a trainer";
}

void results_print_table(const Result *results, int count, RiderNumber you)
{
    static const char *const headings[] = {">Pos",  "Name",      ">Time",  ">km", ">Gap",
                                           ">km/h", ">Max km/h", ">Watts", "",    NULL};
    static const char *const status_labels[] = {
        [RESULT_DNF] = "DNF", [RESULT_DNS] = "DNS", [RESULT_DSQ] = "DSQ"};
    Table *table = table_create(headings);
    for (const Result *result = results; result < results + count; result++) {
        bool finished = result->status == RESULT_FINISHED, started = result->status != RESULT_DNS;
        char time[CLOCK_TEXT_SIZE];
        const Result *winner = result_winner(result, results);
        if (finished)
            table_cell(table, "%s%d", category_name(result->category), result->position);
        else
            table_blank(table);
        table_cell(table, "%s", result->name);
        table_cell(table, "%s",
                   finished ? clock_format_duration(time, result->time_s, 3)
                            : status_labels[result->status]);
        cell_if(table, started, result->distance_m / 1000, 2);
        if (finished && result_shortfall_m(result, winner) > 0)
            table_cell(table, "-%.1f m", result_shortfall_m(result, winner));
        else if (finished && result > winner)
            table_cell(table, "+%s",
                       clock_format_duration(time, result->time_s - winner->time_s, 3));
        else
            table_blank(table);
        cell_if(table, started, result->avg_speed_kmh, 1);
        cell_if(table, started, result->max_speed_kmh, 1);
        cell_if(table, started && result->power_known, result->avg_power_w, 0);
        const char *words = remark(result, you && result->rider == you);
        char stand_in[STAND_IN_NOTE_SIZE];
        result_stand_in_note(stand_in, result);
        table_cell(table, "%s%s%s%s%s", words, result->late && *words ? ", " : "",
                   result->late ? "joined late" : "",
                   *stand_in && (result->late || *words) ? ", " : "", stand_in);
    }
    table_print(table);
    table_destroy(table);
}

void results_print_csv(const Result *results, int count)
{
    static const char *const headings[] = {"position",
                                           "name",
                                           "bot",
                                           "status",
                                           "time_s",
                                           "avg_speed_kmh",
                                           "max_speed_kmh",
                                           "avg_power_w",
                                           "distance_m",
                                           "from_trainer",
                                           "estimated_power",
                                           "category",
                                           "late",
                                           "stand_in_count",
                                           "stand_in_s",
                                           NULL};
    Table *table = table_create(headings);
    for (const Result *result = results; result < results + count; result++) {
        bool finished = result->status == RESULT_FINISHED, started = result->status != RESULT_DNS;
        cell_if(table, finished, result->position, 0);
        table_cell(table, "%s", result->name);
        table_cell(table, "%s", result->bot ? "true" : "false");
        table_cell(table, "%s", result_status_name(result->status));
        cell_if(table, finished, result->time_s, 3);
        cell_if(table, started, result->avg_speed_kmh, 2);
        cell_if(table, started, result->max_speed_kmh, 2);
        cell_if(table, started && result->power_known, result->avg_power_w, 1);
        table_cell(table, "%.1f", result->distance_m);
        table_cell(table, "%s", result->from_trainer ? "true" : "false");
        table_cell(table, "%s", result->estimated_power ? "true" : "false");
        table_cell(table, "%s", category_name(result->category));
        table_cell(table, "%s", result->late ? "true" : "false");
        table_cell(table, "%d", result->stand_in_count);
        table_cell(table, "%.1f", result->stand_in_s);
    }
    table_print_csv(table);
    table_destroy(table);
}
