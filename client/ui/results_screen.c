/* The results of the ride just ended. They fill in as the others finish. */
#include "client/ui/backdrop.h"
#include "client/ui/effort_keys.h"
#include "client/ui/hud.h"
#include "client/ui/page.h"
#include "client/ui/results_table.h"
#include "client/ui/screen.h"
#include "client/ui/words.h"
#include "common/base/text.h"

typedef struct {
    ResultsTable table;
    bool closing, rides_on;
} Results;

/* Riders who gave up are no longer among view->riders, and finishers are in both lists. */
static int count_still_riding(const RideView *view)
{
    int riding = view->rider_count;
    for (int i = 0; i < view->rider_count; i++)
        for (int j = 0; j < view->result_count; j++)
            riding -= view->results[j].rider == view->riders[i].number;
    return view->results_final ? 0 : riding;
}

static void draw_saved_file(Ui *ui, Box body, const RideView *view)
{
    char text[PATH_SIZE + WORDS_SIZE];
    text_format(text, sizeof text, "Your ride is saved as %s", view->fit_path);
    if (view->fit_error.code != ERR_NONE)
        page_problem(ui, &view->fit_error, "make room there before your next ride");
    else if (view->fit_path[0])
        overlay_paragraph(ui->overlay, (Point){body.x, body.y + body.height + 38},
                          TEXT_PLAIN(20, INK_LABEL, .max_width = body.width), 2, text);
}

static bool has_finished(const Outing *outing)
{
    const Result *yours = outing->view->your_result;
    return outing->scene && yours && yours->status == RESULT_FINISHED;
}

static bool draw_scene(App *app, void *state)
{
    return has_finished(&app->outing) && screen_draw_outing(app, state);
}

static void run_cool_down(App *app, Results *results, const char *verdict)
{
    Ui *ui = &app->ui;
    Outing *outing = &app->outing;
    bool may_chat = outing->view->event.id && !outing_has_ended(outing);
    Box panel = {ui->overlay->width / 2 - 200, HUD_MARGIN, 400, 100};
    if (may_chat)
        chat_panel_take_keys(&outing->chat, ui, outing->ride, true);
    outing->chat.is_open &= may_chat;
    ui_caption(ui, "Cooling down");
    overlay_box(ui->overlay, panel, CORNER, INK_PANEL);
    overlay_text(ui->overlay, (Point){panel.x + 200, panel.y + 54},
                 TEXT_BOLD(46, INK_TEXT, .align = ALIGN_CENTRE), verdict);
    overlay_text(ui->overlay, (Point){panel.x + 200, panel.y + 84},
                 TEXT_PLAIN(21, INK_LABEL, .align = ALIGN_CENTRE), "Cooling down");
    hud_draw_power(ui, HUD_CORNER, &outing->readout.numbers, &outing->view->body);
    hud_draw_trainer(ui, HUD_CORNER, outing);
    chat_draw_lines(ui, outing->view->chat);
    hud_begin_keys(ui);
    effort_keys_run(ui, outing);
    hud_camera_key(ui, outing);
    if (may_chat)
        ui_hint(ui, SDLK_RETURN, 0, "Chat");
    ui_hint(ui, SDLK_ESCAPE, 0, "Results");
    results->rides_on = outing->chat.is_open || !(ui_key(ui, SDLK_ESCAPE) || ui_key(ui, SDLK_r));
    chat_panel_draw(&outing->chat, ui, outing->ride, true);
}

static void run(App *app, void *state)
{
    Results *results = state;
    Ui *ui = &app->ui;
    Outing *outing = &app->outing;
    const RideView *view = outing->view;
    char title[WORDS_SIZE], subtitle[WORDS_SIZE], course[WORDS_SIZE], distance[WORDS_SIZE];
    if (results->closing && outing_has_ended(outing)) {
        outing_end(outing);
        screen_close(app);
        return;
    }

    int riding = count_still_riding(view);
    if (view->your_result)
        results_table_verdict(title, sizeof title, view->your_result, view->result_count + riding);
    else
        text_copy(title, sizeof title,
                  outing->leaving ? "You left the ride" : "The ride has ended");
    text_format(
        subtitle, sizeof subtitle, "%s · %s · %s", view->event.id ? view->event.name : "Training",
        words_title(course, view->event.course), words_length(distance, &view->event, ui->units));
    if (results->rides_on) {
        run_cool_down(app, results, title);
        return;
    }
    if (has_finished(outing))
        overlay_box(ui->overlay, (Box){0, 0, ui->overlay->width, ui->overlay->height}, 0,
                    ink_faded(INK_NIGHT, 0.7F));
    else
        backdrop_dusk(ui->overlay);
    ui_caption(ui, title);
    Box body = page_begin(ui, title, subtitle);
    results->table.timed = view->event.minutes > 0;
    results_table_run(ui, body, &results->table, view->results, view->result_count,
                      view->your_result);
    if (!outing_has_ended(outing)) {
        Point corner = {body.x + body.width, body.y - 70};
        text_format(title, sizeof title, "%d still riding", riding);
        ui_spinner(ui, (Point){corner.x - 12, corner.y - 8}, 12);
        overlay_text(ui->overlay, (Point){corner.x - 40, corner.y},
                     TEXT_PLAIN(24, INK_TEXT, .align = ALIGN_RIGHT),
                     view->link_state == LINK_RECONNECTING ? "Reconnecting…"
                     : outing->leaving                     ? "Leaving…"
                                                           : title);
    }
    if (outing_has_ended(outing) && view->error.code != ERR_NONE) {
        text_format(subtitle, sizeof subtitle, "what you rode is saved as %s", view->fit_path);
        page_problem(ui, &view->error, view->fit_path[0] ? subtitle : "go back and try again");
    } else {
        draw_saved_file(ui, body, view);
    }
    if (has_finished(outing)) {
        ui_hint(ui, SDLK_r, 0, "Ride on");
        results->rides_on = ui_key(ui, SDLK_r);
    }
    ui_hint(ui, SDLK_RETURN, 0, "Done");
    if (ui_key(ui, SDLK_RETURN) || ui_key(ui, SDLK_ESCAPE)) {
        results->closing = true;
        if (!outing_has_ended(outing))
            outing_leave(outing);
    }
}

void results_screen_open(App *app)
{
    static const ScreenKind kind = {
        .title = "Results", .state_size = sizeof(Results), .draw_scene = draw_scene, .run = run};
    screen_push(app, &kind);
}
