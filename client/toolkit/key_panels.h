/* The panels that open over any screen, so that keyboard, mouse, gamepad and finger each reach
 * everything: the list of that screen's keys, any of which can be pressed from it, the buttons that
 * the bar has no room for, and a keyboard, which is the system's where there is one. */
#pragma once

#include "client/toolkit/widgets.h"

/* All zero has none open. */
typedef struct {
    enum { PANEL_NONE, PANEL_KEYS, PANEL_MORE, PANEL_KEYBOARD } open;
    int focus;
    bool capitals;
    int64_t opened_ms;
    const TextField *edited; /* by the system's keyboard; only ever compared */
} KeyPanels;

/* Call after the screen's pass, which must be given no input while one is open. What they press or
 * type comes out as ui->next. */
void key_panels_run(KeyPanels *panels, Ui *ui, Display *display, UiInput input);
void key_panels_close(KeyPanels *panels, Display *display);
