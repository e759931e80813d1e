/* The rider's numbers and where the watts come from. The chosen source is opened at once, so that
 * its watts can be seen before a ride depends on them. */
#include "client/ui/backdrop.h"
#include "client/ui/body_form.h"
#include "client/ui/page.h"
#include "client/ui/screen.h"
#include "client/ui/sensor_card.h"
#include "client/ui/words.h"
#include "common/base/memory.h"
#include "common/base/text.h"

typedef struct {
    const char *prefix; /* of the SOURCE; what is typed follows it */
    const char *name;
    FieldStyle field; /* no label: nothing to type */
    const char *help;
} PowerChoice;

static const PowerChoice choices[] = {
    {"keyboard",
     "Keyboard",
     {0},
     "While you ride, ↑ and ↓ set your watts and Space sprints. Results are marked as not from a "
     "trainer."},
    {SENSORS_PAIRED, "Trainer", {0}, "The devices that are paired under Trainer and sensors."},
    {"watts:",
     "Fixed watts",
     {.label = "Power", .example = "200", .unit = "W"},
     "The same power all the way. Results are marked as not from a trainer."},
    {"file:",
     "FIT file",
     {.label = "File", .example = "/path/to/ride.fit"},
     "Replays a ride's power, cadence and pulse. Results are marked as not from a trainer."},
};

enum { KIND_KEYBOARD, KIND_TRAINER, KIND_COUNT = COUNT_OF(choices) };
enum { ROW_SOURCE = BODY_ROW_COUNT, ROW_DETAIL, ROWS_MAX = ROW_DETAIL + 2 };

typedef struct {
    BodyForm body;
    int kind, first_row;
    TextField details[KIND_COUNT];
    char devices[SETTINGS_TEXT_SIZE]; /* the SOURCE that KIND_TRAINER stands for */
    bool is_on_trial;
    int64_t trial_began_ms;
    Error error;
} RiderForm;

static int kind_in(const App *app)
{
    const Settings *settings = &app->settings;
    if (settings->source_count == 0)
        return app->equipment.device_count > 0 ? KIND_TRAINER : KIND_KEYBOARD;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (text_starts_with(settings->sources[0], choices[kind].prefix))
            return kind;
    return KIND_TRAINER; /* a device that is named in the settings themselves */
}

const char *rider_screen_source_name(const App *app)
{
    return choices[kind_in(app)].name;
}

static bool read_source(const RiderForm *form, char out[SETTINGS_TEXT_SIZE], Error *err)
{
    const PowerChoice *kind = &choices[form->kind];
    char detail[TEXT_FIELD_SIZE];
    text_field_trimmed(&form->details[form->kind], detail);
    if (kind->field.label && !detail[0])
        return error_set(err, ERR_MALFORMED, "%s is empty; fill it in, or choose another source",
                         kind->field.label);
    if (strlen(kind->prefix) + strlen(detail) >= SETTINGS_TEXT_SIZE)
        return error_set(err, ERR_RANGE, "a source can be at most %d bytes long",
                         SETTINGS_TEXT_SIZE - 1);
    text_format(out, SETTINGS_TEXT_SIZE, "%s%s",
                form->kind == KIND_TRAINER ? form->devices : kind->prefix, detail);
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
    *settings = changed;
    read_source(form, settings->sources[0], NULL);
    if (settings->source_count == 0)
        settings->source_count = 1;
    app->trouble = (Error){0};
    screen_store_settings(app, &app->trouble);
    club_set_body(&app->club, &settings->body);
    leave(app);
    if (strcmp(settings->sources[0], SENSORS_PAIRED) == 0 && app->equipment.device_count == 0)
        pairing_screen_open(app);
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
    sensor_card_draw(ui, card, &reading,
                     status.needs_attention ? words_problem(text, status.sentence, NULL)
                                            : choices[form->kind].help,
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
    page_scroll(ui, body, ROWS_MAX - !choices[form->kind].field.label, &form->first_row);
    for (int row = 0; row < ROWS_MAX; row++)
        rows[row] = page_list_row(body, row, form->first_row);
    body_form_run(&form->body, ui, rows);
    int step = ui_stepper(ui, rows[ROW_SOURCE], "Power from", choices[form->kind].name);
    if (step != 0) {
        form->kind = (form->kind + step + KIND_COUNT) % KIND_COUNT;
        try_source(app, form, NULL);
    }
    FieldStyle detail = choices[form->kind].field;
    bool in_detail =
        detail.label && ui_field(ui, rows[ROW_DETAIL], detail, &form->details[form->kind]);
    bool saves = ui_button(ui, rows[ui->focus_count], "Save", NULL);
    draw_card(app, page_card(ui, body), form);
    page_problem(ui, &form->error, "correct it and press Enter");
    ui_hint(ui, SDLK_UP, SDLK_DOWN, "Move");
    ui_hint(ui, SDLK_LEFT, SDLK_RIGHT, "Change");
    ui_hint(ui, SDLK_RETURN, 0, in_detail ? "Try it" : "Save");
    ui_hint(ui, SDLK_ESCAPE, 0, "Cancel");

    if (in_detail && ui_key(ui, SDLK_RETURN))
        ui->focus += try_source(app, form, &form->error);
    else if (saves || ui_key(ui, SDLK_RETURN))
        save(app, form);
    else if (ui_key(ui, SDLK_ESCAPE))
        leave(app);
}

void rider_screen_open(App *app)
{
    static const ScreenKind kind = {.title = "Rider", .state_size = sizeof(RiderForm), .run = run};
    RiderForm *form = screen_push(app, &kind);
    const Settings *settings = &app->settings;
    body_form_fill(&form->body, settings, false);
    form->kind = kind_in(app);
    text_copy(form->devices, sizeof form->devices,
              form->kind == KIND_TRAINER && settings->source_count ? settings->sources[0]
                                                                   : SENSORS_PAIRED);
    if (choices[form->kind].field.label)
        text_field_set(&form->details[form->kind],
                       settings->sources[0] + strlen(choices[form->kind].prefix));
    try_source(app, form, &form->error);
}
