/* The connection test. It has a link of its own, so that a login is not disturbed. */
#include "client/link/trial.h"
#include "client/screens/screen.h"
#include "client/toolkit/backdrop.h"
#include "client/toolkit/page.h"
#include "client/toolkit/words.h"

static void release(void *state)
{
    LinkTrial *trial = state;
    link_trial_end(trial);
    link_destroy(trial->link);
}

static void run(App *app, void *state)
{
    LinkTrial *trial = state;
    Ui *ui = &app->ui;
    ServerAddress address = link_status(trial->link).address;
    LinkRequestState outcome = trial->state;
    char findings[TRIAL_FINDINGS][TRIAL_FINDING_SIZE], sentence[WORDS_SIZE];
    backdrop_dusk(ui->overlay);
    Box body = page_begin(ui, "Connection test", address.host);
    TextStyle type = TEXT_PLAIN(28, INK_TEXT, .max_width = body.width - 48);
    overlay_box(ui->overlay, body, CORNER, INK_PANEL);
    if (outcome == REQUEST_PENDING) {
        page_progress(ui, "Trying the server…");
    } else if (outcome == REQUEST_FAILED) {
        type.ink = INK_CAUTION;
        words_problem(sentence, trial->error.message, "check the address and your network");
        overlay_paragraph(ui->overlay, (Point){body.x + 24, body.y + 60}, type, 6, sentence);
        ui_caption(ui, sentence);
    } else {
        link_trial_findings(trial, findings);
        for (int i = 0; i < TRIAL_FINDINGS; i++)
            overlay_paragraph(
                ui->overlay,
                (Point){body.x + 24, body.y + 60 + (ui_is_upright(ui) ? 180.0F : 110.0F) * i}, type,
                ui_is_upright(ui) ? 4 : 2, findings[i]);
        ui_caption(ui, findings[TRIAL_FINDINGS - 1]);
    }
    ui_hint(ui, KEY_ENTER, 0, "Try again");
    ui_hint(ui, KEY_ESCAPE, 0, "Back");
    if (ui_key(ui, KEY_ENTER)) {
        release(trial);
        link_trial_start(trial, link_connect(&address));
    } else if (ui_key(ui, KEY_ESCAPE)) {
        screen_close(app);
    }
}

static void begin(App *app, void *state, const ScreenArgs *args)
{
    (void)app;
    link_trial_start(state, link_connect(args->address));
}

const ScreenKind check_screen = {
    .title = "Connection test",
    .state_size = sizeof(LinkTrial),
    .begin = begin,
    .run = run,
    .release = release,
};
