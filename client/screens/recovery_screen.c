/* Offers back each ride that a crash or a power cut interrupted. */
#include "client/screens/cards.h"
#include "client/screens/screen.h"
#include "client/store/rides.h"
#include "client/toolkit/backdrop.h"
#include "client/toolkit/page.h"
#include "client/toolkit/words.h"
#include "common/base/clock.h"
#include "common/base/text.h"

typedef struct {
    Journal *journal;
    JournalContents ride;
    RideSummary summary;
    int put_off;
    KeyHold discarding;
    Error error;
} Recovery;

static bool take_next(Profile profile, Recovery *recovery)
{
    recovery->journal = journal_open_unfinished(profile, recovery->put_off, &recovery->ride);
    if (recovery->journal)
        summary_of(&recovery->ride, &recovery->summary);
    return recovery->journal;
}

static void run(App *app, void *state)
{
    Recovery *recovery = state;
    Ui *ui = &app->ui;
    char text[WORDS_SIZE], start[CLOCK_TEXT_SIZE];
    backdrop_dusk(ui->overlay);
    Box body =
        page_begin(ui, "A ride was interrupted",
                   text_format(text, sizeof text, ISOLATED " · %s", recovery->summary.title,
                               clock_format_local(start, 1000 * recovery->summary.start_unix_s)));
    summary_panel_draw(ui, body, &recovery->summary);
    if (recovery->ride.is_event && recovery->error.code == ERR_NONE)
        page_note(ui, "If the race is still on, go back to it under Club races. The ride goes on "
                      "in the same file.");
    page_problem(ui, &recovery->error, "make room, and try again");
    ui_hint(ui, KEY_ENTER, 0, "Save it");
    ui_hint(ui, KEY_ESCAPE, 0, "Later");
    ui_offer(ui, (BarButton){KEY_DELETE, BUTTON_KEPT, .is_held = true}, "Hold to discard");
    ui_hint(ui, KEY_DELETE, 0, "Hold to discard");
    if (ui_key(ui, KEY_ENTER)) {
        recovery->error = (Error){0};
        rides_recover(app->profile, recovery->journal, &recovery->ride, &recovery->summary,
                      &recovery->error);
        if (app->account_rides)
            account_rides_look_again(app->account_rides);
    } else if (ui_key(ui, KEY_ESCAPE)) {
        journal_close(recovery->journal, true);
        recovery->put_off++;
    } else if (ui_hold(ui, &recovery->discarding, KEY_DELETE, "Hold to discard this ride")) {
        journal_close(recovery->journal, false);
        recovery->discarding = (KeyHold){0};
    } else {
        return;
    }
    free(recovery->ride.records);
    if (!take_next(app->profile, recovery))
        screen_close(app);
}

static void release(void *state)
{
    Recovery *recovery = state;
    if (recovery->journal)
        free(recovery->ride.records);
    journal_close(recovery->journal, true);
}

static void begin(App *app, void *state, const ScreenArgs *args)
{
    (void)args;
    if (!take_next(app->profile, state))
        screen_close(app);
}

const ScreenKind recovery_screen = {
    .title = "Interrupted ride",
    .state_size = sizeof(Recovery),
    .begin = begin,
    .run = run,
    .release = release,
};
