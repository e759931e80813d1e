/* The `series` commands. */
#include "server/records/series.h"
#include "common/base/memory.h"
#include "common/base/output.h"
#include "common/base/text.h"
#include "proto/sheets.h"
#include "server/cli/commands.h"
#include "server/cli/job.h"

#include <stdio.h>
#include <string.h>

#define USUAL_POINTS "25,20,16,13,11,10,9,8,7,6,5,4,3,2,1"

static bool parse_points(const char *text, Arena *arena, uint32_t **table, size_t *count)
{
    char *rest;
    *table = arena_zeroed(arena, strlen(text) + 1, sizeof **table);
    for (char *word = strtok_r(arena_text(arena, text), ", ", &rest); word;
         word = strtok_r(NULL, ", ", &rest)) {
        int64_t points;
        if (!text_to_integer(word, &points) || points < 0 || points > POINTS_MAX)
            return false;
        (*table)[(*count)++] = (uint32_t)points;
    }
    return true;
}

static json_t *json_of_numbers(const uint32_t *numbers, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_integer(numbers[i]));
    return list;
}

static json_t *json_of_series(const Wire__Series *series)
{
    return json_pack("{ss so so so}", "name", series->name, "prime_points",
                     json_of_numbers(series->prime_points, series->n_prime_points), "best",
                     series->best ? json_integer(series->best) : json_null(), "points",
                     json_of_numbers(series->points, series->n_points));
}

/* NULL means stop, with job_end. */
static Wire__Series *read_series(Job *job, const Usage *usage, const char *points,
                                 const char *primes)
{
    Wire__Series *series = WIRE_NEW(&job->arena, wire__series);
    if (parse_points(points, &job->arena, &series->points, &series->n_points) &&
        parse_points(primes, &job->arena, &series->prime_points, &series->n_prime_points))
        return series;
    job->exit_code = options_mistake(
        usage, "--points and --primes take whole numbers up to %d, such as 10,6,4", POINTS_MAX);
    return NULL;
}

int command_series_create(int argc, char **argv)
{
    Job job;
    const char *name = NULL, *points = USUAL_POINTS, *primes = "3,2,1";
    int best = 0;
    const Usage usage = {"paceline-server series create",
                         "Makes a series. `event create --series` gives it rounds.",
                         "paceline-server series create \"Winter league\" --best 6"};
    const Option options[] = {
        {"NAME", NULL, "what it is called", true, .text = &name},
        {"--points", "LIST", "from first place down (default " USUAL_POINTS ")", .text = &points},
        {"--primes", "LIST", "for each prime, in rounds that have them (default 3,2,1)",
         .text = &primes},
        {"--best", "N", "count only a rider's N best rounds (default all)", .integer = &best,
         .min = 1, .max = ROUNDS_MAX},
        {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    Wire__Series *series = ASK_FOR(&job.request, CREATE_SERIES, create_series) =
        read_series(&job, &usage, points, primes);
    if (!series)
        return job_end(&job);
    series->name = (char *)name;
    series->best = best;
    return job_finish(&job, name, "created");
}

int command_series_edit(int argc, char **argv)
{
    static char *const changes[] = {NULL, "name", "points", "prime_points", "best"}; /* by option */
    Job job;
    const char *name = NULL, *new_name = "", *points = "", *primes = "";
    int best = 0;
    const Usage usage = {
        "paceline-server series edit",
        "Changes a series, and its standings follow. What is left out stays as it is.",
        "paceline-server series edit \"Winter league\" --points 10,6,4 --best 5"};
    const Option options[] = {{"NAME", NULL, "the series", true, .text = &name},
                              {"--name", "NEW", "what it is to be called", .text = &new_name},
                              {"--points", "LIST", "from first place down", .text = &points},
                              {"--primes", "LIST", "for each prime; 0 is none", .text = &primes},
                              {"--best", "N", "count only a rider's N best rounds; 0 is all",
                               .integer = &best, .max = ROUNDS_MAX},
                              {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    Wire__EditSeries *edit = ASK_FOR(&job.request, EDIT_SERIES, edit_series) =
        WIRE_NEW(&job.arena, wire__edit_series);
    edit->name = (char *)name;
    edit->changed = arena_zeroed(&job.arena, COUNT_OF(changes), sizeof *edit->changed);
    for (size_t i = 1; i < COUNT_OF(changes); i++)
        if (job.given[i])
            edit->changed[edit->n_changed++] = changes[i];
    if (edit->n_changed == 0)
        job.exit_code = options_mistake(&usage, "say what to change, such as --name or --points");
    if (edit->n_changed == 0 || !(edit->series = read_series(&job, &usage, points, primes)))
        return job_end(&job);
    edit->series->name = (char *)new_name;
    edit->series->best = best;
    if (job_ask(&job) && job.json)
        output_json(json_of_series(job.reply->series_list->series[0]));
    else if (job.reply)
        printf("%s: changed.\n", job.reply->series_list->series[0]->name);
    return job_end(&job);
}

int command_series_delete(int argc, char **argv)
{
    Job job;
    const char *name = NULL;
    bool is_sure = false;
    if (!job_begin(&job,
                   (Usage){"paceline-server series delete",
                           "Deletes a series and its table. Its races and their results stay.",
                           "paceline-server series delete \"Winter league\" --yes"},
                   (const Option[]){
                       {"NAME", NULL, "the series", true, .text = &name}, YES_OPTION(is_sure), {0}},
                   argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, DELETE_SERIES, delete_series) = WIRE_NEW(&job.arena, wire__name);
    job.request.delete_series->name = (char *)name;
    return job_finish(&job, name, "deleted");
}

int command_series_list(int argc, char **argv)
{
    Job job;
    if (!job_begin(&job,
                   (Usage){"paceline-server series list", "Lists the series, newest first.",
                           "paceline-server series list"},
                   (const Option[]){{0}}, argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, LIST_SERIES, list_series) = WIRE_NEW(&job.arena, wire__empty);
    if (!job_ask(&job))
        return job_end(&job);
    json_t *rows = json_array();
    Table *table =
        table_create((const char *const[]){"Name", ">Scoring places", "Rounds that count", NULL});
    for (size_t i = 0; i < job.reply->series_list->n_series; i++) {
        const Wire__Series *series = job.reply->series_list->series[i];
        json_array_append_new(rows, json_of_series(series));
        table_cell(table, "%s", series->name);
        table_cell(table, "%zu", series->n_points);
        if (series->best)
            table_cell(table, "the best %u", series->best);
        else
            table_cell(table, "all");
    }
    output_either(job.json, rows, table);
    return job_end(&job);
}

static json_t *json_of_standings(const Wire__Standings *standings)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < standings->n_rows; i++) {
        const Wire__Standing *row = standings->rows[i];
        json_t *scores = json_array();
        for (size_t round = 0; round < row->n_scores; round++) {
            const Wire__Score *score = row->scores[round];
            json_array_append_new(
                scores, score->place ? json_pack("{si si si sb}", "place", (int)score->place,
                                                 "prime_points", (int)score->prime_points, "points",
                                                 (int)score->points, "dropped", score->dropped)
                                     : json_null());
        }
        json_array_append_new(
            rows, json_pack("{si ss? ss si so}", "position", (int)row->position, "category",
                            row->category ? category_name((int)row->category) : NULL, "name",
                            row->name, "points", (int)row->points, "scores", scores));
    }
    json_t *all = json_of_series(standings->series);
    json_object_set_new(all, "rounds", json_of_numbers(standings->rounds, standings->n_rounds));
    json_object_set_new(all, "standings", rows);
    return all;
}

static void print_standings(const Wire__Standings *standings, bool csv, Arena *arena)
{
    Table *table = sheet_of_standings(standings, arena);
    if (csv)
        table_print_csv(table);
    else
        table_print(table);
    table_destroy(table);
}

int command_series_standings(int argc, char **argv)
{
    Job job;
    const char *name = NULL;
    bool csv = false;
    if (!job_begin(&job,
                   (Usage){"paceline-server series standings",
                           "Shows a series' table. A score in square brackets does not count.",
                           "paceline-server series standings \"Winter league\" --csv"},
                   (const Option[]){{"NAME", NULL, "the series", true, .text = &name},
                                    {"--csv", NULL, "print CSV for a spreadsheet", .flag = &csv},
                                    {0}},
                   argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, GET_STANDINGS, get_standings) = WIRE_NEW(&job.arena, wire__get_standings);
    job.request.get_standings->name = (char *)name;
    if (job_ask(&job) && job.json)
        output_json(json_of_standings(job.reply->standings));
    else if (job.reply)
        print_standings(job.reply->standings, csv, &job.arena);
    return job_end(&job);
}
