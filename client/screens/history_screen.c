/* Past rides, the power curve and the load of each week. */
#include "client/hud/chart.h"
#include "client/screens/cards.h"
#include "client/screens/screen.h"
#include "client/store/history.h"
#include "client/toolkit/backdrop.h"
#include "client/toolkit/page.h"
#include "client/toolkit/words.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

typedef struct {
    History history;
    int changes; /* that the account had made when it was loaded */
    const RideSummary *open;
    Error error;
} HistoryPage;

static void draw_curve(Ui *ui, Box box, const History *history)
{
    char text[WORDS_SIZE];
    ChartSeries best = chart_series(history->best_w, PEAK_COUNT, true, 100, INK_YOU), recent = best;
    recent.values = history->recent_best_w;
    best.ink = INK_FAINT;
    overlay_text(ui->overlay, (Point){box.x, box.y + 10}, TEXT_PLAIN(18, INK_FAINT),
                 "Best power ever");
    overlay_text(ui->overlay, (Point){box.x + box.width, box.y + 10},
                 TEXT_PLAIN(18, INK_YOU, .align = ALIGN_RIGHT), "and in six weeks");
    Box plot = {box.x + 22, box.y + 26, box.width - 44, box.height - 76};
    chart_line(ui->overlay, plot, best);
    chart_line(ui->overlay, plot, recent);
    for (int peak = 0; peak < PEAK_COUNT; peak += peak ? 2 : 3) {
        Point at = {plot.x + plot.width * (float)peak / (PEAK_COUNT - 1),
                    plot.y + plot.height + 22};
        overlay_text(ui->overlay, at, TEXT_PLAIN(17, INK_LABEL, .align = ALIGN_CENTRE),
                     summary_span_name(text, peak));
        text_format(text, sizeof text, "%.0f", history->best_w[peak]);
        overlay_text(ui->overlay, (Point){at.x, at.y + 24},
                     TEXT_DIGITS(21, INK_TEXT, .align = ALIGN_CENTRE),
                     history->best_w[peak] > 0 ? text : "–");
    }
}

static void draw_weeks(Ui *ui, Box box, const History *history)
{
    char text[WORDS_SIZE];
    overlay_text(ui->overlay, (Point){box.x, box.y + 10}, TEXT_PLAIN(18, INK_FAINT),
                 "Load, in twelve weeks");
    overlay_text(
        ui->overlay, (Point){box.x + box.width, box.y + 10},
        TEXT_PLAIN(18, INK_TEXT, .align = ALIGN_RIGHT),
        text_format(text, sizeof text, "%.0f this week", history->week_loads[HISTORY_WEEKS - 1]));
    chart_bars(ui->overlay, (Box){box.x, box.y + 24, box.width, box.height - 24},
               chart_series(history->week_loads, HISTORY_WEEKS, true, 100, INK_DRAFT));
}

static void run_list(Ui *ui, HistoryPage *past)
{
    const History *history = &past->history;
    char text[WORDS_SIZE], start[CLOCK_TEXT_SIZE], time[CLOCK_TEXT_SIZE];
    Box body = page_begin(ui, "History",
                          history->from_trainer ? "The charts count rides on a trainer" : NULL);
    if (history->count == 0) {
        page_empty(ui, body, "No rides yet", "Every race and training ride appears here.");
        return;
    }
    page_scroll(ui, body, history->count);
    for (int i = 0; i < history->count; i++) {
        const RideSummary *ride = &history->rides[i];
        text_format(text, sizeof text, "%s · %s · %.0f W · load %.0f",
                    clock_format_local(start, 1000 * ride->start_unix_s),
                    clock_format_duration(time, ride->duration_s, 0), ride->avg_power_w,
                    ride->load);
        char title[WORDS_SIZE];
        if (ui_button(ui, page_row(ui, body, i), words_title(title, ride->title), text))
            past->open = ride;
    }
    Box card = page_card(ui, body);
    draw_curve(ui, (Box){card.x, card.y, card.width, 230}, history);
    draw_weeks(ui, (Box){card.x, card.y + 256, card.width, card.height - 256}, history);
    ui_caption(ui, words_count(text, history->count, "ride"));
    ui_hint(ui, KEY_UP, KEY_DOWN, "Move");
    ui_key_hint(ui, KEY_ENTER, "Summary");
}

static void run(App *app, void *state)
{
    HistoryPage *past = state;
    Ui *ui = &app->ui;
    const RideSummary *open = past->open;
    char start[CLOCK_TEXT_SIZE];
    int changes = app->account_rides ? account_rides_history_changes(app->account_rides) : 0;
    if (changes != past->changes && !open) {
        history_free(&past->history);
        past->history = history_load(app->profile);
        past->changes = changes;
    }
    backdrop_dusk(ui->overlay);
    if (open) {
        Box body =
            page_begin(ui, open->title, clock_format_local(start, 1000 * open->start_unix_s));
        summary_panel_draw(ui, body, open);
        page_note(ui, app->visit ? "" : open->fit_path);
        ui_caption(ui, open->title);
        ui->focus_count = past->history.count; /* so that the list keeps its place */
        past->open = &past->history.rides[clamp_int(ui->focus, 0, past->history.count - 1)];
    } else {
        run_list(ui, past);
    }
    page_problem(ui, &past->error, NULL);
    screen_offer_ride_file(app, open, &past->error);
    ui_hint(ui, KEY_ESCAPE, 0, "Back");
    if (!ui_key(ui, KEY_ESCAPE))
        return;
    past->open = NULL;
    if (!open)
        screen_close(app);
}

static void release(void *state)
{
    history_free(&((HistoryPage *)state)->history);
}

static void begin(App *app, void *state, const ScreenArgs *args)
{
    (void)app;
    (void)args;
    ((HistoryPage *)state)->history = history_load(app->profile);
}

const ScreenKind history_screen = {
    .title = "History",
    .state_size = sizeof(HistoryPage),
    .begin = begin,
    .run = run,
    .release = release,
};
