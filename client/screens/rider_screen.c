/* The rider's numbers and where the watts come from. The chosen source is opened at once, so that
 * its watts can be seen before a ride depends on them. */
#include "client/screens/body_form.h"
#include "client/screens/cards.h"
#include "client/screens/screen.h"
#include "client/toolkit/backdrop.h"
#include "client/toolkit/page.h"
#include "client/toolkit/words.h"
#include "common/base/text.h"

typedef struct {
    FieldStyle field; /* no label: nothing to type */
    const char *help;
} PowerChoice;

static const PowerChoice choices[POWER_KIND_COUNT] = {
    [POWER_KEYBOARD] = {{0},
                        "While you ride, ↑ and ↓ set your watts and Space sprints. Results are "
                        "marked as not from a "
                        "trainer."},
    [POWER_TRAINER] = {{0}, "The devices that are paired under Trainer and sensors."},
    [POWER_FIXED] = {{.label = "Power", .example = "200", .unit = "W"},
                     "The same power all the way. Results are marked as not from a trainer."},
    [POWER_FILE] =
        {{.label = "File", .example = "/path/to/ride.fit"},
         "Replays a ride's power, cadence and pulse. Results are marked as not from a trainer."},
};

enum { ROW_SOURCE = BODY_ROW_COUNT, ROW_DETAIL, ROWS_MAX = ROW_DETAIL + 2 };

typedef struct {
    BodyForm body;
    int kind;
    TextField details[POWER_KIND_COUNT];
    char devices[SETTINGS_TEXT_SIZE]; /* the SOURCE that POWER_TRAINER stands for */
    bool is_on_trial;
    int64_t trial_began_ms;
    Error error;
} RiderForm;

static bool read_source(const RiderForm *form, char out[SETTINGS_TEXT_SIZE], Error *err)
{
    const PowerChoice *kind = &choices[form->kind];
    char detail[TEXT_FIELD_SIZE];
    text_field_trimmed(&form->details[form->kind], detail);
    if (kind->field.label && !detail[0])
        return error_set(err, ERR_MALFORMED, "%s is empty; fill it in, or choose another source",
                         kind->field.label);
    if (strlen(POWER_KINDS[form->kind].prefix) + strlen(detail) >= SETTINGS_TEXT_SIZE)
        return error_set(err, ERR_RANGE, "a source can be at most %d bytes long",
                         SETTINGS_TEXT_SIZE - 1);
    text_format(out, SETTINGS_TEXT_SIZE, "%s%s",
                form->kind == POWER_TRAINER ? form->devices : POWER_KINDS[form->kind].prefix,
                detail);
    return sensors_check_source(out, err);
}

static bool try_source(App *app, RiderForm *form, Error *err)
{
    char source[SETTINGS_TEXT_SIZE];
    form->error = (Error){0};
    form->is_on_trial = read_source(form, source, err) && screen_use_sources(app, source, err);
    form->trial_began_ms = app->ui.now_ms;
    return form->is_on_trial;
}

static void leave(App *app)
{
    screen_use_sources(app, NULL, NULL);
    screen_close(app);
}

static void save(App *app, RiderForm *form)
{
    Settings *settings = &app->settings;
    Settings changed = *settings;
    if (!body_form_read(&form->body, &app->ui, &changed, &form->error))
        return;
    if (!try_source(app, form, &form->error)) {
        app->ui.focus = ROW_DETAIL;
        return;
    }
    Body edits = body_changes(settings->body, changed.body);
    *settings = changed;
    read_source(form, settings->sources[0], NULL);
    if (settings->source_count == 0)
        settings->source_count = 1;
    app->trouble = (Error){0};
    screen_store_settings(app, &app->trouble);
    club_link_set_body(&app->club, &edits);
    leave(app);
    if (strcmp(settings->sources[0], SENSORS_PAIRED) == 0 && app->equipment.device_count == 0)
        screen_open(app, SCREEN_PAIRING);
}

static void draw_card(App *app, Box card, const RiderForm *form)
{
    Ui *ui = &app->ui;
    char text[WORDS_SIZE];
    SensorReading reading = {0};
    SensorsStatus status = {0};
    if (form->is_on_trial) {
        status = sensors_status(app->sensors);
        reading = sensors_read(app->sensors, (ui->now_ms - form->trial_began_ms) / 1000.0);
        sensor_card_draw_state(ui, card, status.state);
    }
    const char *help = form->kind == POWER_KEYBOARD && ui->is_touched
                           ? "While you ride, buttons set your watts and sprint. Results are "
                             "marked as not from a trainer."
                           : choices[form->kind].help;
    sensor_card_draw(ui, card, &reading,
                     status.needs_attention ? words_problem(text, status.sentence, NULL) : help,
                     status.needs_attention);
}

static void run(App *app, void *state)
{
    RiderForm *form = state;
    Ui *ui = &app->ui;
    backdrop_dusk(ui->overlay);
    Box body = page_begin(ui, "Rider and power",
                          "Weight and height set your speed. FTP, the power you can hold for an "
                          "hour, sets your zones.");
    Box rows[ROWS_MAX];
    page_scroll(ui, body, ROWS_MAX - !choices[form->kind].field.label);
    for (int row = 0; row < ROWS_MAX; row++)
        rows[row] = page_row(ui, body, row);
    body_form_run(&form->body, ui, rows);
    int step = ui_stepper(ui, rows[ROW_SOURCE], "Power from", screen_power_name(app, form->kind));
    if (step != 0) {
        form->kind = (form->kind + step + POWER_KIND_COUNT) % POWER_KIND_COUNT;
        try_source(app, form, NULL);
    }
    FieldStyle detail = choices[form->kind].field;
    bool in_detail =
        detail.label && ui_field(ui, rows[ROW_DETAIL], detail, &form->details[form->kind]);
    bool saves = ui_button(ui, rows[ui->focus_count], "Save", NULL);
    draw_card(app, page_card(ui, body), form);
    page_problem(ui, &form->error, page_form_advice(ui));
    ui_hint(ui, KEY_UP, KEY_DOWN, "Move");
    ui_hint(ui, KEY_LEFT, KEY_RIGHT, "Change");
    ui_hint(ui, KEY_ENTER, 0, in_detail ? "Try it" : "Save");
    ui_hint(ui, KEY_ESCAPE, 0, "Cancel");

    /* Done on the system's keyboard ends one field, and not the form. */
    if (ui->is_touched && !ui->input.from_panel && !in_detail)
        ui_key(ui, KEY_ENTER);
    if (in_detail && ui_key(ui, KEY_ENTER))
        ui->focus += try_source(app, form, &form->error);
    else if (saves || ui_key(ui, KEY_ENTER))
        save(app, form);
    else if (ui_key(ui, KEY_ESCAPE))
        leave(app);
}

static void begin(App *app, void *state, const ScreenArgs *args)
{
    (void)args;
    RiderForm *form = state;
    const Settings *settings = &app->settings;
    body_form_fill(&form->body, settings, false);
    form->kind = screen_power_kind(app);
    text_copy(form->devices, sizeof form->devices,
              form->kind == POWER_TRAINER && settings->source_count ? settings->sources[0]
                                                                    : SENSORS_PAIRED);
    if (choices[form->kind].field.label)
        text_field_set(&form->details[form->kind],
                       settings->sources[0] + strlen(POWER_KINDS[form->kind].prefix));
    try_source(app, form, &form->error);
}

const ScreenKind rider_screen = {
    .title = "Rider",
    .state_size = sizeof(RiderForm),
    .begin = begin,
    .run = run,
};
