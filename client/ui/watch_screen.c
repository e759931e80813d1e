/* A race as a spectator sees it: any rider from any camera, and for a replay any moment. */
#include "client/ui/backdrop.h"
#include "client/ui/hud.h"
#include "client/ui/page.h"
#include "client/ui/screen.h"
#include "client/ui/words.h"
#include "common/base/clock.h"
#include "common/base/text.h"

#include <math.h>

#define SEEK_S 15.0

typedef struct {
    bool came_from_results;
} Spectating;

static void draw_rider(Ui *ui, const Outing *outing)
{
    const RideView *view = outing->view;
    char text[WORDS_SIZE];
    Box panel = {HUD_MARGIN, HUD_MARGIN, HUD_SIDE_WIDTH, 168},
        inside = box_inset(panel, HUD_PADDING);
    overlay_box(ui->overlay, panel, CORNER, INK_PANEL);
    ui_chip(ui, (Point){inside.x, inside.y + 10},
            view->event.state >= EVENT_FINISHED ? "REPLAY" : "LIVE",
            view->event.state >= EVENT_FINISHED ? INK_DRAFT : INK_DANGER);
    ui_rider_name(ui, (Point){inside.x, inside.y + 66},
                  TEXT_BOLD(32, INK_TEXT, .max_width = inside.width), view->you->name,
                  view->you->bot);
    ui_figure(ui, (Point){inside.x, inside.y + 126}, 48, INK_TEXT,
              text_format(text, sizeof text, "%.1f", outing->readout.effort_wkg), "W/kg");
    ui_figure(ui, (Point){inside.x + 160, inside.y + 126}, 48, INK_TEXT,
              text_format(text, sizeof text, "%.0f", outing->readout.numbers.cadence_rpm), "rpm");
    ui_caption(ui, view->you->name);
}

static void run_timeline(Ui *ui, Outing *outing, float footer)
{
    Watching *watching = outing->watching;
    Playback playback = watching_playback(watching);
    double time_s = outing->view->race_time_s;
    char text[WORDS_SIZE], length[CLOCK_TEXT_SIZE];
    Box panel = {ui->overlay->width - HUD_MARGIN - 460,
                 ui->overlay->height - footer - HUD_MARGIN - 96, 460, 96};
    Box bar = {panel.x + HUD_PADDING, panel.y + 62, panel.width - 2 * HUD_PADDING, 14};
    bool has_ended = time_s >= playback.length_s && !playback.is_loading;
    overlay_box(ui->overlay, panel, CORNER, INK_PANEL);
    text_format(text, sizeof text, "%s at %g×", playback.is_paused ? "Paused" : "Playing",
                playback.speed);
    overlay_text(ui->overlay, (Point){bar.x, panel.y + 42}, TEXT_BOLD(28, INK_TEXT),
                 has_ended ? "The end" : text);
    if (playback.is_paused || has_ended)
        ui_caption(ui, has_ended ? "The end" : "Paused");
    text_format(text, sizeof text, "%s%s", playback.is_loading ? "loading " : "",
                clock_format_duration(length, playback.length_s, 0));
    overlay_text(ui->overlay, (Point){bar.x + bar.width, panel.y + 42},
                 TEXT_DIGITS(28, INK_LABEL, .align = ALIGN_RIGHT), text);
    ui_gauge(ui, bar, time_s / playback.length_s, INK_YOU);
    ui_hint(ui, SDLK_p, 0, playback.is_paused ? "Play" : "Pause");
    ui_hint(ui, SDLK_LEFT, SDLK_RIGHT, "Seek");
    ui_hint(ui, SDLK_PAGEDOWN, SDLK_PAGEUP, "Speed");
    ui_hidden_hint(ui, SDLK_HOME, 0, "The start");
    ui_hidden_hint(ui, SDLK_END, 0, "The winner's finish");

    const RideView *view = outing->view;
    int seek = ui_key(ui, SDLK_RIGHT) - ui_key(ui, SDLK_LEFT);
    if (ui_key(ui, SDLK_p) || ui_key(ui, SDLK_SPACE) || ui_key(ui, SDLK_RETURN))
        watching_pause(watching, !playback.is_paused);
    if (seek)
        watching_seek(watching, time_s + seek * SEEK_S * fmax(playback.speed, 1));
    if (ui->input.click && box_contains(panel, ui->pointer))
        watching_seek(watching, playback.length_s * (ui->pointer.x - bar.x) / bar.width);
    if (ui_key(ui, SDLK_HOME))
        watching_seek(watching, 0);
    if (ui_key(ui, SDLK_END) && view->result_count > 0) {
        watching_seek(watching, view->results[0].time_s - SEEK_S);
        watching_follow(watching, view->results[0].rider);
    }
    watching_change_speed(watching, ui_key(ui, SDLK_PAGEUP) - ui_key(ui, SDLK_PAGEDOWN));
}

static void run_waiting(Ui *ui, const RideView *view)
{
    backdrop_dusk(ui->overlay);
    page_begin(ui, view->event.name, NULL);
    if (view->phase == RIDE_FAILED)
        page_problem(ui, &view->error, "go back, and try again later");
    else
        page_progress(ui, "Fetching the race…");
}

static void run(App *app, void *state)
{
    const Spectating *spectating = state;
    Ui *ui = &app->ui;
    Outing *outing = &app->outing;
    const RideView *view = outing->view;
    if (view->course && view->phase != RIDE_FAILED) {
        float footer = hud_begin_keys(ui);
        hud_draw_race(ui, outing, footer);
        draw_rider(ui, outing);
        ui_hint(ui, SDLK_UP, SDLK_DOWN, "Rider");
        hud_camera_key(ui, outing);
        int step = ui_key(ui, SDLK_UP) - ui_key(ui, SDLK_DOWN);
        const FieldRider *next = step ? readout_neighbour(view, view->you, step > 0) : NULL;
        if (next)
            watching_follow(outing->watching, next->number);
        if (watching_playback(outing->watching).is_replay)
            run_timeline(ui, outing, footer);
        else if (view->phase == RIDE_PEN || view->phase == RIDE_PAUSED)
            hud_draw_countdown(ui, view);
    } else {
        run_waiting(ui, view);
    }
    ui_hint(ui, SDLK_ESCAPE, 0, "Back");
    if (ui_key(ui, SDLK_ESCAPE) || view->phase == RIDE_OVER) {
        ListedEvent event = view->event;
        bool shows_results = view->phase == RIDE_OVER && !spectating->came_from_results;
        outing_end(outing);
        screen_close(app);
        if (shows_results)
            past_results_screen_open(app, &event);
    }
}

void watch_screen_open(App *app, const ListedEvent *event, bool from_results)
{
    static const ScreenKind kind = {.title = "Watch",
                                    .state_size = sizeof(Spectating),
                                    .draw_scene = screen_draw_outing,
                                    .run = run};
    outing_watch(&app->outing, app->club.link, event);
    *(Spectating *)screen_push(app, &kind) = (Spectating){from_results};
}
