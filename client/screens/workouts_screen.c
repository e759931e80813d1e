/* Choosing a workout: the last file that was opened, or one of our own. */
#include "client/hud/chart.h"
#include "client/screens/screen.h"
#include "client/toolkit/backdrop.h"
#include "client/toolkit/page.h"
#include "client/toolkit/words.h"
#include "common/athlete/workout_library.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/formats/workout_file.h"

typedef struct {
    Workout workout;
    double load;
} Offer;

typedef struct {
    Offer *offers;
    int count;
    bool has_file; /* and then it is the first */
    Warnings warnings;
    Error error;
} Workouts;

static void draw_card(App *app, Box card, const Offer *offer, const Warnings *warnings)
{
    Ui *ui = &app->ui;
    const Workout *workout = &offer->workout;
    double ftp_w = app->settings.body.ftp_w;
    char text[WORDS_SIZE];
    chart_workout(ui->overlay, (Box){card.x, card.y, card.width, 130},
                  &(Player){*workout, ftp_w, 100}, -1);
    page_fact(ui, (Point){card.x, card.y + 166}, card.width / 2, "Mean target",
              text_format(text, sizeof text, "%.0f W", workout_mean_power_w(workout, ftp_w)));
    page_fact(ui, (Point){card.x + card.width / 2, card.y + 166}, card.width / 2, "At an FTP of",
              text_format(text, sizeof text, "%.0f W", ftp_w));
    Point at = {card.x, card.y + 244};
    int lines_left = 6;
    for (int i = 0; warnings && i < warnings->count && lines_left > 0; i++) {
        int lines =
            overlay_paragraph(ui->overlay, at, TEXT_PLAIN(20, INK_CAUTION, .max_width = card.width),
                              lines_left, words_problem(text, warnings->messages[i], NULL));
        at.y += 27 * (float)lines;
        lines_left -= lines;
    }
    if (lines_left > 0)
        overlay_paragraph(ui->overlay, at, TEXT_PLAIN(20, INK_LABEL, .max_width = card.width),
                          lines_left, workout->description);
    ui_caption(ui, workout->name);
}

static void start(App *app, const Workout *workout, Error *err)
{
    const Settings *settings = &app->settings;
    Training training = {settings->course, screen_training_setup(settings), settings->body};
    training.setup.company = COMPANY_WORKOUT;
    training.setup.bots = settings->workout_alone ? 0 : TRAINING_PACERS;
    training.setup.level = training.setup.laps = 0;
    training.setup.wkg = training_own_wkg(&settings->body);
    screen_start_ride(
        app,
        (RideOptions){.link = screen_training_link(app), .training = &training, .workout = workout},
        err);
}

/* A ramp test has no length until it is ridden. */
static char *describe(char out[WORDS_SIZE], const Offer *offer, bool is_file)
{
    for (int i = 0; i < offer->workout.step_count; i++)
        if (offer->workout.steps[i].is_test)
            return text_copy(out, WORDS_SIZE, "About 25 min · sets your FTP");
    return text_format(out, WORDS_SIZE, "%.0f min · load %.0f%s", offer->workout.duration_s / 60,
                       offer->load, is_file ? " · your file" : "");
}

static void run(App *app, void *state)
{
    Workouts *list = state;
    Ui *ui = &app->ui;
    Settings *settings = &app->settings;
    char text[WORDS_SIZE], course[WORDS_SIZE];
    backdrop_dusk(ui->overlay);
    Box body = page_begin(ui, "Workouts",
                          text_format(text, sizeof text, "On " ISOLATED ", %s",
                                      words_course(course, settings->course),
                                      settings->workout_alone
                                          ? "alone"
                                          : "behind bots who attack when your interval starts"));
    page_scroll(ui, body, list->count);
    int shown = clamp_int(ui->focus, 0, list->count - 1);
    for (int i = 0; i < list->count; i++)
        if (ui_preview_button(ui, page_row(ui, body, i), list->offers[i].workout.name,
                              describe(text, &list->offers[i], list->has_file && i == 0)))
            start(app, &list->offers[i].workout, &list->error);
    draw_card(app, page_card(ui, body), &list->offers[shown],
              list->has_file && shown == 0 ? &list->warnings : NULL);
    page_problem(ui, &list->error, NULL);
    ui_hint(ui, KEY_UP, KEY_DOWN, "Move");
    ui_hint(ui, KEY_ENTER, 0, "Start");
    ui_hint(ui, 'o', 0, "Open a file");
    ui_hint(ui, 'b', 0, settings->workout_alone ? "With bots" : "Alone");
    ui_hint(ui, KEY_ESCAPE, 0, "Back");
    if (ui_key(ui, 'b')) {
        settings->workout_alone = !settings->workout_alone;
        screen_store_settings(app, &app->trouble);
    } else if (ui_key(ui, 'o')) {
        screen_pick_file(app, settings->workout);
    } else if (ui_key(ui, KEY_ESCAPE)) {
        screen_close(app);
    }
}

static void release(void *state)
{
    Workouts *list = state;
    for (int i = 0; i < list->count; i++)
        workout_free(&list->offers[i].workout);
    free(list->offers);
}

static void begin(App *app, void *state, const ScreenArgs *args)
{
    Workouts *list = state;
    Settings *settings = &app->settings;
    list->offers = memory_zeroed(workout_library_count() + 1, sizeof *list->offers);
    list->has_file =
        (args->file || settings->workout[0]) &&
        workout_load_named(args->file ? args->file : settings->workout, &list->offers[0].workout,
                           &list->warnings, args->file ? &list->error : NULL);
    list->count = list->has_file;
    for (int i = 0; i < workout_library_count(); i++)
        list->offers[list->count++].workout = workout_library_build(i);
    for (int i = 0; i < list->count; i++)
        list->offers[i].load = workout_load(&list->offers[i].workout, settings->body.ftp_w);
    if (args->file && list->has_file) {
        text_copy(settings->workout, sizeof settings->workout, args->file);
        screen_store_settings(app, &app->trouble);
    }
}

const ScreenKind workouts_screen = {
    .title = "Workouts",
    .state_size = sizeof(Workouts),
    .begin = begin,
    .run = run,
    .release = release,
};
