/* The ride itself: the HUD over the road, and the few keys that a rider has. */
#include "client/ui/effort_keys.h"
#include "client/ui/hud.h"
#include "client/ui/screen.h"
#include "client/ui/words.h"
#include "common/base/text.h"

#define GO_SHOWN_S 1.5

typedef struct {
    bool keys_hidden;
    Hold leaving;
    double started_s; /* the race time of the rider's own start */
} Riding;

static void run_keys(App *app, Riding *riding)
{
    Ui *ui = &app->ui;
    Outing *outing = &app->outing;
    const RideView *view = outing->view;
    effort_keys_run(ui, outing);
    ui_hidden_hint(ui, SDLK_LEFT, SDLK_RIGHT, "Ask for the next line");
    hud_camera_key(ui, outing);
    if (view->can_pause)
        ui_hint(ui, SDLK_p, 0, view->phase == RIDE_PAUSED ? "Ride on" : "Pause");
    if (view->event.id) {
        ui_hint(ui, SDLK_RETURN, 0, "Chat");
        ui_hidden_hint(ui, SDLK_1, SDLK_8, "Say a set phrase");
    }
    (view->player ? ui_hidden_hint : ui_hint)(ui, SDLK_l, 0,
                                              app->settings.large_numbers ? "Usual" : "Large");
    if (!view->event.id && view->event.bots > 0)
        ui_hidden_hint(ui, SDLK_b, 0, "The bots' plans");
    if (view->ghost.time_s > 0)
        ui_hidden_hint(ui, SDLK_g, 0, "Hide or show your best ride");
    ui_hidden_hint(ui, SDLK_h, 0, "Hide or show the line of keys");
    ui_hint(ui, SDLK_ESCAPE, 0, view->event.company ? "Hold to end" : "Hold to leave");
    if (outing->chat.is_open)
        return;

    int nudge = ui_key(ui, SDLK_RIGHT) - ui_key(ui, SDLK_LEFT);
    if (nudge != 0)
        ride_nudge(outing->ride, nudge);
    if (ui_key(ui, SDLK_b))
        outing->shows_thoughts = !outing->shows_thoughts;
    outing->hides_ghost ^= ui_key(ui, SDLK_g);
    if (ui_key(ui, SDLK_p))
        ride_pause(outing->ride, view->phase != RIDE_PAUSED);
    if (ui_key(ui, SDLK_l)) {
        app->settings.large_numbers = !app->settings.large_numbers;
        if (outing->owned)
            screen_store_settings(app, &app->trouble);
    }
    if (ui_key(ui, SDLK_h) || (riding->keys_hidden && ui->input.click))
        riding->keys_hidden = !riding->keys_hidden;
    if (ui_hold(ui, &riding->leaving, SDLK_ESCAPE,
                view->event.company ? "Hold to end this ride" : "Hold to give up this ride"))
        outing_leave(outing);
}

static void run(App *app, void *state)
{
    Riding *riding = state;
    Ui *ui = &app->ui;
    Outing *outing = &app->outing;
    const RideView *view = outing->view;
    char text[WORDS_SIZE], wait[WORDS_SIZE];
    riding->started_s = view->wait_s > 0 ? view->race_time_s : riding->started_s;
    bool paused = view->phase == RIDE_PAUSED;
    if (outing->leaving || (view->phase != RIDE_RACING && !paused)) {
        sensors_keyboard_sprint(outing->sensors, false);
        outing->chat.is_open = false;
        screen_close(app);
        results_screen_open(app);
        return;
    }

    if (view->event.id)
        chat_panel_take_keys(&outing->chat, ui, outing->ride, false);
    float footer = !riding->keys_hidden || paused ? hud_begin_keys(ui) : 0;
    if (app->settings.large_numbers)
        hud_draw_large(ui, outing, footer);
    else
        hud_draw(ui, outing, footer);
    if (paused && view->event.id)
        hud_draw_countdown(ui, view);
    else if (paused)
        hud_draw_call(ui, view->paused_by_itself ? "Pedal to go on" : "Paused", INK_TEXT);
    else if (view->wait_s > 0)
        hud_draw_call(
            ui,
            text_format(text, sizeof text, "Your start in %s", words_countdown(wait, view->wait_s)),
            view->wait_s < 10 ? INK_YOU : INK_TEXT);
    else if (view->race_time_s < riding->started_s + GO_SHOWN_S)
        hud_draw_call(ui, "Go!", INK_GOOD);
    run_keys(app, riding);
    chat_panel_draw(&outing->chat, ui, outing->ride, false);
}

void ride_screen_open(App *app)
{
    static const ScreenKind kind = {.title = "Ride",
                                    .state_size = sizeof(Riding),
                                    .draw_scene = screen_draw_outing,
                                    .run = run};
    screen_push(app, &kind);
}
