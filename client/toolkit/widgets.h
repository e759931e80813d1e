/* Immediate-mode widgets. A screen describes itself once for every input and once more for every
 * frame, so nothing typed is lost or reordered however slowly frames come. Widgets take the focus
 * in the order they are described. */
#pragma once

#include "client/platform/display.h"
#include "client/toolkit/text_field.h"
#include "client/toolkit/theme.h"
#include "client/toolkit/words.h"

enum { UI_CAPTION_SIZE = 256, UI_HINTS_MAX = 20 };

typedef struct {
    Key key;
    bool shift, control, from_pad;
    bool from_panel;  /* it comes from a panel over the screen, and is meant for the screen */
    const char *text; /* typed or pasted */
    bool click;
    int wheel; /* rows, positive downwards */
} UiInput;

typedef struct {
    Key key, second;
    char action[48];
} Hint;

typedef struct {
    Overlay *overlay;
    const Units *units;
    int64_t now_ms;
    UiInput input; /* what this pass is about; a widget that acts on it clears it */
    Point pointer;
    int focus, focus_count;
    bool focus_is_new;        /* the keys have just moved it */
    Point hint_pen;           /* all zero while the screen has no line of keys */
    Hint hints[UI_HINTS_MAX]; /* all that this pass has offered */
    int hint_count;
    char caption[UI_CAPTION_SIZE]; /* what this pass has to tell, for the window's title */
    bool has_field,
        wants_keyboard; /* a text field has the focus, and the one on screen is wanted */
    char field_text[UI_CAPTION_SIZE];
    UiInput next; /* a key's picture was clicked, or the like: pass it in as the next input */
    char next_text[2];
    Key held_key; /* by the mouse or a gamepad, until the button is released */
} Ui;

void ui_begin(Ui *ui, int width_px, int height_px, UiInput input);
/* Moves the focus for the Up, Down and Tab that nobody took. */
void ui_end(Ui *ui);
/* Puts news in the title too, where it shows while the window is hidden. */
void ui_caption(Ui *ui, const char *text);
/* Takes the input if it is this key. */
bool ui_key(Ui *ui, Key key);
bool ui_is_held(const Ui *ui, Key key);
/* Takes Up, Down, the paging keys or the wheel, and says how many rows they ask to move. */
int ui_scroll(Ui *ui, int page_rows);

/* A row to fill with anything. True when chosen. */
bool ui_row(Ui *ui, Box box, bool focused);
/* `detail` may be NULL. */
bool ui_button(Ui *ui, Box box, const char *label, const char *detail);
/* Takes the focus, but there is nothing to choose. */
void ui_waiting_row(Ui *ui, Box box, const char *label, const char *detail);
/* -1, 0 or 1. */
int ui_stepper(Ui *ui, Box box, const char *label, const char *value);
/* Steps `value` round a list that ends in NULL. True if it has changed. */
bool ui_choice(Ui *ui, Box box, const char *label, const char *const *names, int *value);

/* All zero is not being held. */
typedef struct {
    int64_t pressed_ms;
    bool is_down;
} KeyHold;

/* For what must not happen by accident: true once the key has been held for over a second. From
 * the press on it shows `words` and how far along that is. */
bool ui_hold(Ui *ui, KeyHold *hold, Key key, const char *words);

typedef struct {
    const char *label;
    const char *example; /* shown while it is empty; may be NULL */
    const char *unit;    /* may be NULL */
    bool secret;
} FieldStyle;

/* Enter is left to the screen. True while it has the focus. */
bool ui_field(Ui *ui, Box box, FieldStyle style, TextField *field);

/* The next entry on the line of keys at ui->hint_pen; `second` may be 0. A click presses the key.
 */
void ui_hint(Ui *ui, Key key, Key second, const char *action);
/* The same, but only for the full list of keys. */
void ui_hidden_hint(Ui *ui, Key key, Key second, const char *action);
void ui_spinner(Ui *ui, Point centre, float radius);
/* A small word in a capsule. Returns its width. */
float ui_chip(Ui *ui, Point left_middle, const char *text, Ink ink);
float ui_chip_width(Ui *ui, const char *text);
/* A bot's name has a robot's head in front, within type.max_width. Returns the width drawn. */
float ui_rider_name(Ui *ui, Point at, TextStyle type, const char *name, bool bot);
/* A number and its smaller unit, from the left. Returns their width. */
float ui_figure(Ui *ui, Point at, float size, Ink ink, const char *number, const char *unit);
void ui_gauge(Ui *ui, Box box, double share, Ink ink);
/* Beside a list. Draws nothing if all rows are shown. */
void ui_scrollbar(Ui *ui, Box list, int first, int shown, int count);
