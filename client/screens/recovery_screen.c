/* Offers back each ride that a crash or a power cut interrupted, and its race if that goes on. */
#include "client/ride/journal_key.h"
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
    LinkRequest *races;
} Recovery;

static bool take_next(Profile profile, Recovery *recovery)
{
    recovery->journal = journal_open_unfinished(profile, recovery->put_off, &recovery->ride);
    if (recovery->journal)
        summary_of(&recovery->ride, &recovery->summary);
    return recovery->journal;
}

static const ListedEvent *find_race_under_way(App *app, Recovery *recovery)
{
    if (!recovery->ride.is_event || !club_link_is_logged_in(&app->club))
        return NULL;
    if (!recovery->races)
        recovery->races = link_list_events(app->club.link);
    if (link_request_poll(recovery->races, NULL) != REQUEST_DONE)
        return NULL;
    const LinkAnswer *answer = link_request_answer(recovery->races);
    char key[JOURNAL_KEY_SIZE];
    for (const ListedEvent *event = answer->events; event < answer->events + answer->event_count;
         event++)
        if (event->state == EVENT_RACING && event->entered &&
            journal_has_key(recovery->journal, journal_key_of_event(key, &app->club.status, event)))
            return event;
    return NULL;
}

/* The ride takes the journal up again, and goes on in the same file. */
static void go_back(App *app, Recovery *recovery, uint32_t event_id)
{
    journal_close(recovery->journal, true);
    free(recovery->ride.records);
    recovery->journal = NULL;
    screen_close(app);
    screen_start_ride(app, (RideOptions){.link = app->club.link, .event_id = event_id},
                      &app->trouble);
}

static void run(App *app, void *state)
{
    Recovery *recovery = state;
    Ui *ui = &app->ui;
    char text[WORDS_SIZE], start[CLOCK_TEXT_SIZE];
    const ListedEvent *race = find_race_under_way(app, recovery);
    backdrop_dusk(ui->overlay);
    Box body =
        page_begin(ui, race ? "Your race is still on" : "A ride was interrupted",
                   text_format(text, sizeof text, ISOLATED " · %s", recovery->summary.title,
                               clock_format_local(start, 1000 * recovery->summary.start_unix_s)));
    summary_panel_draw(ui, body, &recovery->summary);
    if (race)
        ui_caption(ui, "The race is still on");
    else if (recovery->ride.is_event && !recovery->races && recovery->error.code == ERR_NONE)
        page_note(ui, "If the race is still on, log in under Club races to go back to it.");
    page_problem(ui, &recovery->error, "make room, and try again");
    ui_hint(ui, KEY_ENTER, 0, race ? "Back to the race" : "Save it");
    if (race)
        ui_hint(ui, 's', 0, "Only save it");
    ui_hint(ui, KEY_ESCAPE, 0, "Later");
    ui_offer(ui, (BarButton){KEY_DELETE, BUTTON_KEPT, .is_held = true}, "Hold to discard");
    ui_hint(ui, KEY_DELETE, 0, "Hold to discard");
    if (race && ui_key(ui, KEY_ENTER)) {
        go_back(app, recovery, race->id);
        return;
    }
    if (ui_key(ui, KEY_ENTER) || ui_key(ui, 's')) {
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
    link_request_destroy(recovery->races);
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
