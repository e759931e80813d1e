/* A rider's first run: nobody should race as a default 75 kg without having been asked. */
#include "client/screens/body_form.h"
#include "client/screens/screen.h"
#include "client/toolkit/backdrop.h"
#include "client/toolkit/page.h"

typedef struct {
    BodyForm form;
    Error error;
} Welcome;

static void run(App *app, void *state)
{
    Welcome *welcome = state;
    Ui *ui = &app->ui;
    Box rows[BODY_ROW_COUNT];
    backdrop_dusk(ui->overlay);
    Box body = page_begin(ui, "Welcome to Paceline",
                          "A few things about you, so that you race at your own speed");
    page_rows(ui, body, BODY_ROW_COUNT + 1);
    Box card = page_card(ui, body);
    overlay_paragraph(
        ui->overlay, (Point){card.x, card.y + 22},
        TEXT_PLAIN(24, INK_LABEL, .max_width = card.width), 12,
        "Weight and height set your speed. FTP, the power that you can hold for an hour, sets your "
        "zones and how strong the bots are. You can change all of them later, under Rider and "
        "power.");
    for (int i = 0; i < BODY_ROW_COUNT; i++)
        rows[i] = page_row(ui, body, i);
    body_form_run(&welcome->form, ui, rows);
    bool is_done = ui_button(ui, page_row(ui, body, BODY_ROW_COUNT), "Continue", NULL);
    page_problem(ui, &welcome->error, page_form_advice(ui));
    ui_hint(ui, KEY_UP, KEY_DOWN, "Move");
    ui_hint(ui, KEY_ENTER, 0, "Next");
    ui_hint(ui, KEY_ESCAPE, 0, "Later");
    if (ui_key(ui, KEY_ENTER)) {
        is_done = ui->focus == BODY_ROW_FTP || welcome->error.code != ERR_NONE;
        ui->input.key = is_done ? 0 : KEY_DOWN;
    }
    if (is_done && body_form_read(&welcome->form, ui, &app->settings, &welcome->error)) {
        screen_store_settings(app, &app->trouble);
        screen_use_sources(app, NULL, NULL);
        club_link_set_body(&app->club, &app->settings.body);
        screen_close(app);
    } else if (ui_key(ui, KEY_ESCAPE)) {
        screen_close(app);
    }
}

static void begin(App *app, void *state, const ScreenArgs *args)
{
    (void)args;
    Welcome *welcome = state;
    body_form_fill(&welcome->form, &app->settings,
                   app->settings.body.mass_kg == BODY_DEFAULT.mass_kg);
}

const ScreenKind welcome_screen = {
    .title = "Welcome",
    .state_size = sizeof(Welcome),
    .begin = begin,
    .run = run,
};
