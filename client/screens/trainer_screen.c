/* The trainer's settings. Each change is in force, and stored, at once. */
#include "client/screens/cards.h"
#include "client/screens/screen.h"
#include "client/toolkit/backdrop.h"
#include "client/toolkit/page.h"
#include "client/toolkit/words.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#include <string.h>

enum { ROW_FEEL, ROW_CURVE, ROW_WHEEL, ROW_KEY, ROW_COUNT };
enum { FEEL_STEP_PCT = 10, WHEEL_STEP_MM = 5 };

typedef struct {
    TextField key;
    Error error;
} TrainerForm;

static void run(App *app, void *state)
{
    static const char *const help[ROW_COUNT] = {
        [ROW_FEEL] = "How much of a hill the trainer is sent. Lower it if you run out of gears. It "
                     "never changes your speed in a race.",
        [ROW_CURVE] = "For a classic trainer with a speed sensor. The watts are then estimated, "
                      "and results say so.",
        [ROW_WHEEL] = "The circumference of the wheel that carries the speed sensor. 700×25 is "
                      "2105 mm, and 700×28 is 2135 mm.",
        [ROW_KEY] = "ANT+ needs Garmin's network key, which may not be handed on. Get it at "
                    "thisisant.com, and paste it here.",
    };
    TrainerForm *form = state;
    Ui *ui = &app->ui;
    char text[WORDS_SIZE];
    SensorSetup setup = app->equipment;
    SensorReading reading = sensors_read(app->sensors, 0);
    backdrop_dusk(ui->overlay);
    Box body = page_begin(ui, "Trainer settings", NULL);
    page_rows(ui, body, ROW_COUNT);
    sensor_card_draw(ui, page_card(ui, body), &reading, help[clamp_int(ui->focus, 0, ROW_KEY)],
                     false);

    int feel = ui_stepper(ui, page_row(ui, body, ROW_FEEL), "Feel",
                          text_format(text, sizeof text, "%d%%", setup.feel_pct));
    int curve =
        ui_stepper(ui, page_row(ui, body, ROW_CURVE), "Power curve", curve_title(setup.curve));
    int wheel = ui_stepper(ui, page_row(ui, body, ROW_WHEEL), "Wheel",
                           text_format(text, sizeof text, "%d mm", setup.wheel_mm));
    bool in_key = ui_field(ui, page_row(ui, body, ROW_KEY),
                           (FieldStyle){"ANT+ key", "16 hexadecimal digits"}, &form->key);
    page_problem(ui, &form->error, page_form_advice(ui));
    ui_hint(ui, KEY_UP, KEY_DOWN, "Move");
    ui_hint(ui, KEY_LEFT, KEY_RIGHT, "Change");
    ui_hint(ui, KEY_ESCAPE, 0, "Done");

    setup.feel_pct = clamp_int(setup.feel_pct + feel * FEEL_STEP_PCT, 0, 100);
    setup.curve = (setup.curve + curve + CURVE_COUNT) % CURVE_COUNT;
    setup.wheel_mm = clamp_int(setup.wheel_mm + wheel * WHEEL_STEP_MM, WHEEL_MIN_MM, WHEEL_MAX_MM);
    bool enters = in_key && ui_key(ui, KEY_ENTER), leaves = ui_key(ui, KEY_ESCAPE);
    if (enters && !setup_set_ant_key(&setup, form->key.text, &form->error))
        return;
    if (leaves) /* a good key is not lost for want of Enter */
        setup_set_ant_key(&setup, form->key.text, NULL);
    bool has_changed = feel || curve || wheel || strcmp(setup.ant.key, app->equipment.ant.key) != 0;
    if ((!has_changed || screen_store_equipment(app, &setup, &form->error)) && enters)
        leaves = true;
    if (leaves)
        screen_close(app);
}

static void begin(App *app, void *state, const ScreenArgs *args)
{
    (void)args;
    TrainerForm *form = state;
    text_field_set(&form->key, app->equipment.ant.key);
}

const ScreenKind trainer_screen = {
    .title = "Trainer settings",
    .state_size = sizeof(TrainerForm),
    .begin = begin,
    .run = run,
};
