/* The buttons along the bottom, which stand in for the line of keys while ui->has_buttons. Each
 * presses its key, through ui->next. */
#pragma once

#include "client/toolkit/widgets.h"

#define BUTTON_THUMB_WIDTH 164.0F /* at most, in a wide window */

typedef struct {
    Box boxes[UI_BUTTONS_MAX]; /* by ui->buttons; of no width for one that is not in the bar */
    Box more;                  /* of no width if nothing is left over */
} BarLayout;

/* Of its bottom row. Upright, BUTTON_LEFT and BUTTON_RIGHT have a row of their own above that. */
float button_bar_height(const Ui *ui);
float button_bar_thumb_row_height(const Ui *ui);
/* Whether any of those has been offered so far. */
bool button_bar_has_thumbs(const Ui *ui);
BarLayout button_bar_layout(const Ui *ui);
/* True if More was tapped. */
bool button_bar_run(Ui *ui);
/* What the bar has no room for, over the screen. False once anything has been tapped. */
bool button_bar_run_more(Ui *ui);
