/* The frame of a menu: a heading, rows on the left, a card on the right, one line for progress or
 * a problem, and the line of keys. It stays centred in a window of any shape. */
#pragma once

#include "client/toolkit/widgets.h"

/* Draws the heading, places ui->hint_pen and returns the room between them. `subtitle` may be
 * NULL. The background is the caller's. */
Box page_begin(Ui *ui, const char *title, const char *subtitle);
/* Six fit. */
Box page_row(Box body, int index);
/* For `count` rows, which may be more: keeps the focus in sight, and draws a scroll bar. */
void page_scroll(Ui *ui, Box body, int count, int *first);
/* A row that is scrolled away lies outside the window, where it can still take the focus. */
Box page_list_row(Box body, int index, int first);
/* Draws the card beside the rows and returns its inside. */
Box page_card(Ui *ui, Box body);
/* On the line for progress and problems. */
void page_note(Ui *ui, const char *text);
void page_progress(Ui *ui, const char *text);
/* Does nothing for ERR_NONE. See words_problem for `advice`. */
void page_problem(Ui *ui, const Error *err, const char *advice);
/* For a list with nothing in it. */
void page_empty(Ui *ui, Box body, const char *heading, const char *text);
/* A small heading over a value. */
void page_fact(Ui *ui, Point at, float width, const char *label, const char *value);
