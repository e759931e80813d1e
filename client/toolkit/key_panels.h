/* Two panels that open over any screen, so that keyboard, mouse and gamepad each reach everything:
 * the list of that screen's keys, any of which can be pressed from it, and a keyboard. */
#pragma once

#include "client/toolkit/widgets.h"

/* All zero has neither open. */
typedef struct {
    enum { PANEL_NONE, PANEL_KEYS, PANEL_KEYBOARD } open;
    int focus;
    bool capitals;
} KeyPanels;

/* Call after the screen's pass, which must be given no input while one is open. What they press or
 * type comes out as ui->next. */
void key_panels_run(KeyPanels *panels, Ui *ui, UiInput input);
