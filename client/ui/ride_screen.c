/* The ride itself: the HUD over the road, and the few keys that a rider has. */
#include "client/ui/effort_keys.h"
#include "client/ui/hud.h"
#include "client/ui/screen.h"

#define GO_SHOWN_S 1.5

typedef struct {
    bool keys_hidden;
} Riding;

static void draw_call(Ui *ui, const char *word, Ink ink)
{
    Type type = TEXT_BOLD(72, ink, .align = ALIGN_CENTRE);
    float width = overlay_text_width(ui->overlay, type, word) + 96;
    Box box = {(ui->overlay->width - width) / 2, ui->overlay->height / 2 - 70, width, 112};
    ui_caption(ui, word);
    overlay_box(ui->overlay, box, 2 * CORNER, INK_PANEL);
    overlay_text(ui->overlay, (Point){ui->overlay->width / 2, baseline_in(box, 72)}, type, word);
}

static void draw_keys(Ui *ui, const RideView *view)
{
    ui_hint(ui, SDLK_LEFT, SDLK_RIGHT, "Line");
    ui_hint(ui, SDLK_c, 0, "Camera");
    if (view->can_pause)
        ui_hint(ui, SDLK_p, 0, view->phase == RIDE_PAUSED ? "Ride on" : "Pause");
    if (!view->event.id && view->event.bots > 0)
        ui_hint(ui, SDLK_b, 0, "Bots' plans");
    ui_hint(ui, SDLK_h, 0, "Hide");
    ui_hint(ui, SDLK_ESCAPE, 0, "Leave");
}

static void run(App *app, void *state)
{
    Riding *riding = state;
    Ui *ui = &app->ui;
    Outing *outing = &app->outing;
    const RideView *view = outing->view;
    bool paused = view->phase == RIDE_PAUSED;
    if (outing->leaving || (view->phase != RIDE_RACING && !paused)) {
        sensors_keyboard_sprint(outing->sensors, false);
        screen_close(app);
        results_screen_open(app);
        return;
    }

    if (ui_key(ui, SDLK_h) || (riding->keys_hidden && ui->input.click))
        riding->keys_hidden = !riding->keys_hidden;
    bool shows_keys = !riding->keys_hidden || paused;
    hud_draw(ui, outing, shows_keys ? hud_begin_keys(ui) : 0);
    effort_keys_run(ui, outing, shows_keys);
    if (shows_keys)
        draw_keys(ui, view);
    if (paused)
        draw_call(ui, "Paused", INK_TEXT);
    else if (view->race_time_s < GO_SHOWN_S)
        draw_call(ui, "Go!", INK_GOOD);

    int nudge = ui_key(ui, SDLK_RIGHT) - ui_key(ui, SDLK_LEFT);
    if (nudge != 0)
        ride_nudge(outing->ride, nudge);
    if (ui_key(ui, SDLK_c))
        outing->camera = (outing->camera + 1) % CAMERA_COUNT;
    if (ui_key(ui, SDLK_b))
        outing->shows_thoughts = !outing->shows_thoughts;
    if (ui_key(ui, SDLK_p))
        ride_pause(outing->ride, !paused);
    if (ui_key(ui, SDLK_ESCAPE))
        leave_screen_open(app);
}

void ride_screen_open(App *app)
{
    static const ScreenKind kind = {
        .title = "Ride", .state_size = sizeof(Riding), .on_road = true, .run = run};
    screen_push(app, &kind);
}
