/* Columns are placed from the right edge, and the name has whatever is left. Upright, only the
 * time is a column, and the rest goes on a second line. */
#include "client/screens/results_table.h"

#include "client/toolkit/words.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/event/result_words.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define HEAD_HEIGHT 40.0F
#define ROW_HEIGHT 43.0F
#define UPRIGHT_ROW_HEIGHT 74.0F
#define NAME_X 96.0F
#define NAME_WIDTH 440.0F

enum { COLUMN_PLACE, COLUMN_TIME, COLUMN_MARGIN, COLUMN_SPEED, COLUMN_POWER, COLUMN_COUNT };

static const struct {
    const char *heading;
    float from_right;
} columns[COLUMN_COUNT] = {
    {RESULT_PLACE_HEADING, 570}, {"Time", 420}, {"Behind", 250}, {NULL, 130}, {"Watts", 24}};

char *results_table_verdict(char *out, size_t size, const Result *result, int field)
{
    char ordinal[WORDS_SIZE];
    char people[WORDS_SIZE] = "";
    if (result->status != RESULT_FINISHED)
        return text_copy(out, size, result_status_phrase(result->status));
    if (result->place && result->place != result->position)
        text_format(people, sizeof people, ", %s among people",
                    words_ordinal(ordinal, result->place));
    words_ordinal(ordinal, result->position);
    if (result->category)
        return text_format(out, size, "%s in category %s%s", ordinal,
                           category_name(result->category), people);
    return text_format(out, size, "%s of %d%s", ordinal, field, people);
}

/* A person's notes stand beside the name, or under it where that would cut the name short. */
static void draw_name(Ui *ui, Box row, const Result *result, const ResultWords *words, Ink ink,
                      Ink notes_ink)
{
    char notes[RESULT_NOTES_SIZE] = "";
    if (!result->bot)
        result_words_join_notes(notes, words);
    for (char *letter = notes; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    float room = fminf(NAME_WIDTH, row.width - NAME_X - 170);
    TextStyle type = TEXT_BOLD(24, ink, .max_width = room);
    Point at = {row.x + NAME_X, baseline_in(row, 24)};
    float notes_x = overlay_text_width(ui->overlay, type, result->name) + 10;
    if (*notes && notes_x + ui_chip_width(ui, notes) > room) {
        overlay_text(ui->overlay, (Point){at.x, row.y + row.height - 5},
                     TEXT_BOLD(14, notes_ink, .max_width = room), notes);
        type.size = 21;
        at.y = row.y + 20;
    } else if (*notes) {
        ui_chip(ui, (Point){at.x + notes_x, row.y + row.height / 2}, notes, notes_ink);
    }
    ui_rider_name(ui, at, type, result->name, result->bot);
}

static void draw_second_line(Ui *ui, Box row, char cells[COLUMN_COUNT][WORDS_SIZE], Ink ink)
{
    char text[WORDS_SIZE] = "";
    const char *const units[COLUMN_COUNT] = {[COLUMN_PLACE] = "among people",
                                             [COLUMN_SPEED] = ui->units->speed.name,
                                             [COLUMN_POWER] = "W"};
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (units[column] && cells[column][0])
            text_format(text + strlen(text), sizeof text - strlen(text), "%s%s %s",
                        text[0] ? " · " : "", cells[column], units[column]);
    Point at = {row.x + row.width - 24, row.y + UPRIGHT_ROW_HEIGHT - 10};
    float margin =
        overlay_text(ui->overlay, at, TEXT_PLAIN(20, ink, .align = ALIGN_RIGHT, .tabular = true),
                     cells[COLUMN_MARGIN]);
    overlay_text(ui->overlay, (Point){row.x + NAME_X, at.y},
                 TEXT_PLAIN(20, ink, .max_width = row.width - NAME_X - 32 - margin), text);
}

/* From the row's right edge, or 0 if it is not a column here. */
static float column_place(const Ui *ui, int column)
{
    if (ui_is_upright(ui))
        return column == COLUMN_TIME ? 24 : 0;
    return columns[column].from_right;
}

static void draw_row(Ui *ui, Box row, const Result *result, const Result *winner, bool yours,
                     bool timed)
{
    ResultWords words = result_words(result, winner);
    char cells[COLUMN_COUNT][WORDS_SIZE] = {""};
    bool finished = result->status == RESULT_FINISHED;
    Ink ink = yours ? INK_NIGHT : result->bot ? INK_LABEL : INK_TEXT;
    float baseline = baseline_in(row, 24);
    text_copy(cells[COLUMN_PLACE], WORDS_SIZE, words.place);
    text_copy(cells[COLUMN_TIME], WORDS_SIZE, words.time);
    text_copy(cells[COLUMN_MARGIN], WORDS_SIZE, words.gap);
    if (finished && timed)
        text_format(cells[COLUMN_TIME], WORDS_SIZE, "%.2f %s",
                    result->distance_m * ui->units->far.per_metric, ui->units->far.name);
    if (result->status == RESULT_DNF)
        text_format(cells[COLUMN_TIME], WORDS_SIZE, "at %s",
                    words_distance(cells[COLUMN_SPEED], result->distance_m, ui->units));
    double short_m = result_shortfall_m(result, winner);
    if (finished && short_m > 0)
        text_format(cells[COLUMN_MARGIN], WORDS_SIZE, "-%.1f %s",
                    short_m * ui->units->near.per_metric, ui->units->near.name);
    if (result->status != RESULT_DNS)
        text_format(cells[COLUMN_SPEED], WORDS_SIZE, "%.1f",
                    result->avg_speed_kmh / KMH_PER_MPS * ui->units->speed.per_metric);
    if (result->status != RESULT_DNS && result->power_known)
        text_format(cells[COLUMN_POWER], WORDS_SIZE, "%.0f", result->avg_power_w);

    overlay_text(ui->overlay, (Point){row.x + NAME_X - 24, baseline},
                 TEXT_DIGITS(finished ? 24 : 21, yours ? ink : INK_TEXT, .align = ALIGN_RIGHT),
                 words.position);
    draw_name(ui, row, result, &words, ink, yours ? ink : INK_CAUTION);
    if (ui_is_upright(ui))
        draw_second_line(ui, row, cells, yours ? ink : INK_LABEL);
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (column_place(ui, column) > 0)
            overlay_text(ui->overlay,
                         (Point){row.x + row.width - column_place(ui, column), baseline},
                         TEXT_PLAIN(24, ink, .align = ALIGN_RIGHT, .tabular = true), cells[column]);
}

void results_table_run(Ui *ui, Box box, ResultsTable *table, const Result *results, int count,
                       const Result *yours)
{
    float pitch = ui_is_upright(ui) ? UPRIGHT_ROW_HEIGHT : ROW_HEIGHT;
    int shown = (box.height - HEAD_HEIGHT) / pitch, rows = ui_scroll(ui, shown);
    Box list = {box.x, box.y + HEAD_HEIGHT, box.width, shown * pitch};
    table->scrolled |= rows != 0;
    if (yours && !table->scrolled) {
        int own = yours - results, centred = own - shown / 2;
        table->first = own < shown ? 0 : centred;
    }
    table->first += rows;
    table->scrolled |= ui_drag_list(ui, list, pitch, count - shown, &table->first);

    overlay_box(ui->overlay, box, CORNER, INK_PANEL);
    overlay_text(ui->overlay, (Point){box.x + NAME_X - (ui->is_touched ? 12 : 20), box.y + 28},
                 TEXT_PLAIN(18, INK_FAINT, .align = ALIGN_RIGHT), RESULT_POSITION_HEADING);
    overlay_text(ui->overlay, (Point){box.x + NAME_X, box.y + 28}, TEXT_PLAIN(18, INK_FAINT),
                 "Rider");
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (column_place(ui, column) > 0)
            overlay_text(ui->overlay,
                         (Point){box.x + box.width - column_place(ui, column), box.y + 28},
                         TEXT_PLAIN(18, INK_FAINT, .align = ALIGN_RIGHT),
                         column == COLUMN_TIME && table->timed ? "Distance"
                         : column == COLUMN_SPEED              ? ui->units->speed.name
                                                               : columns[column].heading);
    size_t first_vertex = ui->overlay->vertex_count;
    for (int i = (int)table->first; i < count && i < table->first + shown; i++) {
        const Result *result = &results[i];
        Box row = {box.x, list.y + (i - table->first) * pitch, box.width, pitch};
        if (result == yours || i % 2 == 0)
            overlay_box(ui->overlay, row, 0,
                        result == yours ? INK_YOU : ink_faded(INK_TEXT, 0.05F));
        row.height = ROW_HEIGHT;
        draw_row(ui, row, result, result_winner(result, results), result == yours, table->timed);
    }
    overlay_trim(ui->overlay, first_vertex, list);
    ui_scrollbar(ui, box, table->first, shown, count);
    if (count > shown)
        ui_hint(ui, KEY_UP, KEY_DOWN, "Scroll");
}
