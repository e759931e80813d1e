/* The rows in which a rider gives their name, units, weight, height and FTP. */
#pragma once

#include "client/store/settings.h"
#include "client/toolkit/widgets.h"

enum {
    BODY_ROW_NAME,
    BODY_ROW_UNITS,
    BODY_ROW_MASS,
    BODY_ROW_HEIGHT,
    BODY_ROW_FTP,
    BODY_ROW_COUNT
};

typedef struct {
    TextField fields[BODY_ROW_COUNT];
    int imperial;
} BodyForm;

/* With `is_blank`, the numbers are left for the rider to give. */
void body_form_fill(BodyForm *form, const Settings *settings, bool is_blank);
/* They must be the screen's first rows. */
void body_form_run(BodyForm *form, Ui *ui, const Box rows[BODY_ROW_COUNT]);
/* Changes `settings` only if all is well, and otherwise moves the focus to what is wrong. */
bool body_form_read(BodyForm *form, Ui *ui, Settings *settings, Error *err);
