/* The question between Esc and giving up. The race goes on behind it, the safe answer has the
 * focus, and it goes away by itself, so no stray key ends a ride or hides the road for long. */
#include "client/ui/hud.h"
#include "client/ui/screen.h"

enum { PATIENCE_MS = 15000 };

typedef struct {
    RidePhase phase; /* in which it was asked */
    int64_t asked_ms;
} Question;

static void run(App *app, void *state)
{
    const Question *question = state;
    Ui *ui = &app->ui;
    Outing *outing = &app->outing;
    bool in_pen = question->phase == RIDE_PEN;
    Box panel = {ui->overlay->width / 2 - 250, ui->overlay->height / 2 - 128, 500, 296};
    Box inside = box_inset(panel, 24), button = {inside.x, inside.y + 108, inside.width, 66};
    float footer = hud_begin_keys(ui);
    if (!in_pen)
        hud_draw(ui, outing, footer);
    overlay_box(ui->overlay, panel, CORNER, INK_NIGHT);
    overlay_text(ui->overlay, (Point){inside.x, inside.y + 28}, TEXT_BOLD(36, INK_TEXT),
                 in_pen ? "Leave before the start?" : "Give up this ride?");
    overlay_paragraph(ui->overlay, (Point){inside.x, inside.y + 64},
                      TEXT_PLAIN(21, INK_LABEL, .max_width = inside.width), 2,
                      in_pen ? "You give up your place on the grid."
                             : "You will be listed as not finishing. What you rode is saved.");
    bool stays = ui_button(ui, button, in_pen ? "Stay" : "Keep riding", NULL);
    button.y += 74;
    if (ui_button(ui, button, "Leave", NULL))
        outing_leave(outing);
    ui_hint(ui, SDLK_UP, SDLK_DOWN, "Move");
    ui_hint(ui, SDLK_RETURN, 0, "Choose");
    ui_hint(ui, SDLK_ESCAPE, 0, "Back");
    if (stays || outing->leaving || ui_key(ui, SDLK_ESCAPE) ||
        outing->view->phase != question->phase || ui->now_ms - question->asked_ms > PATIENCE_MS)
        screen_close(app);
}

void leave_screen_open(App *app)
{
    static const ScreenKind kind = {
        .title = "Leave", .state_size = sizeof(Question), .on_road = true, .run = run};
    Question *question = screen_push(app, &kind);
    *question = (Question){app->outing.view->phase, app->ui.now_ms};
    sensors_keyboard_sprint(app->outing.sensors, false);
}
