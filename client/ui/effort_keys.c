/* Up is always harder. Where the keyboard is a source too, the trainer has only the paging keys. */
#include "client/ui/effort_keys.h"

#include "client/ui/words.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#include <math.h>

#define STEP_W 10.0
#define OPENING_SHARE_OF_FTP 0.6

static void run_keyboard(Ui *ui, const Outing *outing)
{
    int steps = ui_key(ui, SDLK_UP) - ui_key(ui, SDLK_DOWN);
    if (steps != 0)
        sensors_keyboard_adjust(outing->sensors, steps * STEP_W);
    sensors_keyboard_sprint(outing->sensors, ui_is_held(ui, SDLK_SPACE));
    char text[WORDS_SIZE];
    ui_hint(ui, SDLK_UP, SDLK_DOWN,
            text_format(text, sizeof text, "%.0f W", outing->sensors_status.keyboard_w));
    ui_hint(ui, SDLK_SPACE, 0, "Sprint");
}

static void run_trainer(Ui *ui, const Outing *outing, bool shown)
{
    SensorsStatus status = sensors_status(outing->sensors); /* as the key before this left it */
    bool is_fixed = status.target_w > 0 && status.holds_targets;
    int steps = ui_key(ui, SDLK_UP) + ui_key(ui, SDLK_PAGEUP) - ui_key(ui, SDLK_DOWN) -
                ui_key(ui, SDLK_PAGEDOWN);
    if (steps != 0 && is_fixed)
        sensors_set_target(outing->sensors,
                           greater(status.target_w + steps * STEP_W, TARGET_MIN_W));
    else if (steps != 0)
        sensors_shift(outing->sensors, steps);
    double opening_w = STEP_W * round(outing->view->body.ftp_w * OPENING_SHARE_OF_FTP / STEP_W);
    if (ui_key(ui, SDLK_e))
        sensors_set_target(outing->sensors, is_fixed ? 0 : opening_w);
    if (shown)
        ui_hint(ui, SDLK_UP, SDLK_DOWN, is_fixed ? "Watts" : "Gear");
    if (shown && status.holds_targets)
        ui_hint(ui, SDLK_e, 0, is_fixed ? "Road" : "ERG");
}

void effort_keys_run(Ui *ui, const Outing *outing)
{
    if (outing->chat.is_open)
        return;
    const SensorsStatus *status = &outing->sensors_status;
    if (status->has_keyboard)
        run_keyboard(ui, outing);
    if (status->has_trainer)
        run_trainer(ui, outing, !status->has_keyboard);
}
