#include "proto/sheets.h"

#include "common/base/text.h"

#include <stdlib.h>

void sheet_write_results(const Wire__Results *results, Buffer *out)
{
    int count;
    Result *rows = wire_to_results(results, &count);
    results_write_csv(rows, count, out);
    free(rows);
}

/* A spreadsheet would read a dropped score in brackets as a negative number. */
Table *sheet_of_standings(const Wire__Standings *standings, Arena *arena)
{
    const char **headings = arena_zeroed(arena, standings->n_rounds + 4, sizeof *headings);
    headings[0] = ">Position";
    headings[1] = "Name";
    headings[2] = ">Points";
    for (size_t round = 0; round < standings->n_rounds; round++) {
        char heading[16];
        headings[3 + round] =
            arena_text(arena, text_format(heading, sizeof heading, ">R%zu", round + 1));
    }
    Table *table = table_create(headings);
    for (size_t i = 0; i < standings->n_rows; i++) {
        const Wire__Standing *row = standings->rows[i];
        table_cell(table, "%s%u", category_name((int)row->category), row->position);
        table_cell(table, "%s", row->name);
        table_cell(table, "%u", row->points);
        for (size_t round = 0; round < row->n_scores; round++) {
            const Wire__Score *score = row->scores[round];
            if (score->place)
                table_cell(table, score->dropped ? "[%u]" : "%u", score->points);
            else
                table_blank(table);
        }
    }
    return table;
}

void sheet_write_standings(const Wire__Standings *standings, Buffer *out)
{
    Arena arena = {0};
    Table *table = sheet_of_standings(standings, &arena);
    table_write_csv(table, out);
    table_destroy(table);
    arena_free(&arena);
}
