#include "client/screens/body_form.h"

#include "client/toolkit/words.h"
#include "common/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_FTP_W_PER_KG 2.5

static DisplayUnit unit_of(const BodyForm *form, int row)
{
    const Units *units = units_of(form->imperial);
    return row == BODY_ROW_MASS     ? units->mass
           : row == BODY_ROW_HEIGHT ? units->stature
                                    : (DisplayUnit){"W", 1};
}

static void show(BodyForm *form, int row, double metric)
{
    char text[WORDS_SIZE];
    text_field_set(&form->fields[row],
                   text_format(text, sizeof text, "%g",
                               round(10 * metric * unit_of(form, row).per_metric) / 10));
}

/* Takes a decimal comma, and for a height also feet and inches, as in 5'10. */
static bool parse(const BodyForm *form, int row, double *metric)
{
    char text[TEXT_FIELD_SIZE];
    char *comma = strchr(text_field_trimmed(&form->fields[row], text), ','),
         *feet = strchr(text, '\'');
    if (comma)
        *comma = '.';
    bool has_feet = feet && form->imperial && row == BODY_ROW_HEIGHT;
    if (has_feet) {
        *metric = 12 * strtod(text, NULL) + strtod(feet + 1, NULL);
    } else if (!text_to_number(text, metric)) {
        return false;
    }
    *metric = round(10 * *metric / unit_of(form, row).per_metric) / 10;
    return true;
}

void body_form_fill(BodyForm *form, const Settings *settings, bool is_blank)
{
    form->imperial = settings->imperial;
    text_field_set(&form->fields[BODY_ROW_NAME], settings->name);
    text_field_edit(&form->fields[BODY_ROW_NAME], EDIT_SELECT_ALL);
    if (is_blank)
        return;
    show(form, BODY_ROW_MASS, settings->body.mass_kg);
    show(form, BODY_ROW_HEIGHT, settings->body.height_cm);
    show(form, BODY_ROW_FTP, settings->body.ftp_w);
}

void body_form_run(BodyForm *form, Ui *ui, const Box rows[BODY_ROW_COUNT])
{
    static const char *const labels[] = {[BODY_ROW_MASS] = "Weight", "Height", "FTP"};
    ui_field(ui, rows[BODY_ROW_NAME], (FieldStyle){"Name"}, &form->fields[BODY_ROW_NAME]);
    double before[BODY_ROW_COUNT];
    bool is_known[BODY_ROW_COUNT] = {0};
    for (int row = BODY_ROW_MASS; row < BODY_ROW_FTP; row++)
        is_known[row] = parse(form, row, &before[row]);
    bool has_changed = ui_choice(ui, rows[BODY_ROW_UNITS], "Units", UNITS_NAMES, &form->imperial);
    for (int row = BODY_ROW_MASS; row < BODY_ROW_COUNT; row++) {
        const char *example = row == BODY_ROW_FTP                        ? "Leave empty for a guess"
                              : row == BODY_ROW_HEIGHT && form->imperial ? "70, or 5'10"
                                                                         : NULL;
        if (has_changed && is_known[row])
            show(form, row, before[row]);
        ui_field(ui, rows[row], (FieldStyle){labels[row], example, unit_of(form, row).name},
                 &form->fields[row]);
    }
}

static bool read_row(const BodyForm *form, int row, Body *body, Error *err)
{
    static const struct {
        const char *name;
        double least, most;
    } limits[] = {[BODY_ROW_MASS] = {"weight", BODY_MASS_MIN_KG, BODY_MASS_MAX_KG},
                  {"height", BODY_HEIGHT_MIN_CM, BODY_HEIGHT_MAX_CM},
                  {"FTP", BODY_FTP_MIN_W, BODY_FTP_MAX_W}};
    double *value = row == BODY_ROW_MASS     ? &body->mass_kg
                    : row == BODY_ROW_HEIGHT ? &body->height_cm
                                             : &body->ftp_w;
    DisplayUnit unit = unit_of(form, row);
    if (row == BODY_ROW_FTP && !form->fields[row].text[0]) {
        *value = 5 * round(USUAL_FTP_W_PER_KG * fmin(body->mass_kg, 100) / 5);
        return true;
    }
    return (parse(form, row, value) && *value >= limits[row].least && *value <= limits[row].most) ||
           error_set(err, ERR_RANGE, "%s must be from %.0f to %.0f %s", limits[row].name,
                     ceil(limits[row].least * unit.per_metric),
                     floor(limits[row].most * unit.per_metric), unit.name);
}

bool body_form_read(BodyForm *form, Ui *ui, Settings *settings, Error *err)
{
    char name[TEXT_FIELD_SIZE];
    Body body = BODY_DEFAULT;
    int row = BODY_ROW_NAME;
    text_field_trimmed(&form->fields[BODY_ROW_NAME], name);
    if (!name[0] || text_length(name) > NAME_LENGTH_MAX)
        error_set(err, ERR_RANGE, "a name has from 1 to %d characters", NAME_LENGTH_MAX);
    else
        for (row = BODY_ROW_MASS; row < BODY_ROW_COUNT && read_row(form, row, &body, err);)
            row++;
    if (row < BODY_ROW_COUNT) {
        ui->focus = row;
        text_field_edit(&form->fields[row], EDIT_SELECT_ALL);
        return false;
    }
    text_copy(settings->name, sizeof settings->name, name);
    settings->imperial = form->imperial;
    settings->body = body;
    return true;
}
