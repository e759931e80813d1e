/* The first screen of a visit. Once the server has answered, it goes where the link points. */
#include "client/screens/pairing.h"
#include "client/store/rides.h"
#include "client/toolkit/backdrop.h"
#include "client/toolkit/page.h"
#include "client/toolkit/words.h"

typedef struct {
    LinkRequest *event;
    bool rides_without;
    Error error;
} ArrivalPage;

static void watch(App *app, ArrivalPage *arrival)
{
    if (!arrival->event)
        arrival->event = link_get_results(app->club.link, app->visit->place.watched_id);
    if (link_request_poll(arrival->event, &arrival->error) != REQUEST_DONE)
        return;
    screen_close(app);
    screen_open_with(app, SCREEN_WATCH,
                     &(ScreenArgs){.event = &link_request_answer(arrival->event)->event});
}

/* If the ride cannot go on, its journal is untouched, and is offered back. */
static void resume_training(App *app)
{
    ShownRide *shown = &app->shown_ride;
    RideOptions options = {.link = app->club.link, .resumes_training = true};
    bool has_ride = shown->ride || screen_join_ride(app, options, &(Error){0});
    if (has_ride && shown->view->phase == RIDE_JOINING)
        return;
    bool goes_on = has_ride && shown->view->phase != RIDE_FAILED;
    if (!goes_on)
        shown_ride_end(shown);
    screen_close(app);
    screen_open(app, goes_on ? SCREEN_PEN : SCREEN_RECOVERY);
}

/* A race is told at the entry whether the watts are a trainer's, so that is settled first. */
static void ask_for_trainer(App *app, ArrivalPage *arrival, Box body)
{
    Ui *ui = &app->ui;
    Error missing = {0};
    bool can_choose = radio_chooser(&missing) == CHOOSER_READY;
    if (can_choose && ui_main_button(ui, page_row(ui, body, 0), "Connect your trainer",
                                     "Pedal to wake it, and pick it from the list"))
        radio_open_chooser();
    arrival->rides_without =
        ui_button(ui, page_row(ui, body, can_choose), "Ride without a trainer",
                  ui->is_touched ? "Buttons set your watts, and your result says so"
                                 : "The keys set your watts, and your result says so");
    ui_caption(ui, "Your trainer");
    page_problem(ui, &missing, NULL);
    ui_key_hint(ui, KEY_ENTER, "Choose");
}

static void run(App *app, void *state)
{
    ArrivalPage *arrival = state;
    Ui *ui = &app->ui;
    const Visit *visit = app->visit;
    bool is_in =
        visit->member[0] ? club_link_is_logged_in(&app->club) : app->club.status.state == LINK_UP;
    bool has_source =
        visit->source[0] || arrival->rides_without || screen_power_kind(app) != POWER_KEYBOARD;
    backdrop_dusk(ui->overlay);
    Box body = page_begin(ui, is_in && visit->place.event_id ? "To the start" : "", NULL);
    if (arrival->error.code != ERR_NONE) {
        page_problem(ui, &arrival->error, NULL);
    } else if (visit->place.is_training && (is_in || app->shown_ride.ride)) {
        page_progress(ui, "Going back to your ride…");
        resume_training(app);
        return; /* no way back, which would leave a ride without a screen */
    } else if (!is_in || visit->place.watched_id) {
        page_progress(ui, "Connecting to your club…");
        if (is_in)
            watch(app, arrival);
    } else if (!visit->place.event_id) {
        screen_close(app);
        screen_open(app, SCREEN_RECOVERY);
    } else if (!has_source) {
        ask_for_trainer(app, arrival, body);
    } else {
        screen_close(app);
        /* There is no time to ask about interrupted rides, and the browser may be cleared. */
        rides_recover_all(app->profile);
        if (app->account_rides)
            account_rides_look_again(app->account_rides);
        screen_start_ride(app,
                          (RideOptions){.link = app->club.link, .event_id = visit->place.event_id},
                          &app->trouble);
    }
    ui_hint(ui, KEY_ESCAPE, 0, "Back");
    if (ui_key(ui, KEY_ESCAPE))
        screen_close(app);
}

static void release(void *state)
{
    link_request_destroy(((ArrivalPage *)state)->event);
}

const ScreenKind arrival_screen = {
    .title = "Arriving",
    .state_size = sizeof(ArrivalPage),
    .run = run,
    .release = release,
};
