/* The parts of the HUD that only training has: the workout, and the gap to your best ride. */
#include "client/ui/hud.h"

#include "client/ui/chart.h"
#include "client/ui/words.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#include <math.h>

#define PANEL_WIDTH 560.0F
#define ON_TARGET 0.06

static char *describe_step(char out[WORDS_SIZE], const Player *player, const WorkoutStep *step)
{
    char length[WORDS_SIZE];
    words_countdown(length, step->duration_s);
    if (!step_has_target(step))
        return text_format(out, WORDS_SIZE, "Next: %s %s", length,
                           step->kind == STEP_FREE ? "free" : "all out");
    return text_format(out, WORDS_SIZE, "Next: %s %s %.0f W", length,
                       step->from == step->to ? "at" : "from", player_power_w(player, step, 0));
}

/* The power on the HUD is a mean of three seconds, so it is not judged until they are this step's.
 */
static const char *advice(const Outing *outing)
{
    const RideView *view = outing->view;
    const SensorsStatus *sensors = &outing->sensors_status;
    bool is_held = sensors->has_trainer && sensors->holds_targets && !view->follows_road;
    double miss = outing->readout.numbers.power_w / view->step.target_w - 1;
    if (is_held || view->step.target_w == 0 || view->race_time_s < view->player->step_start_s + 3)
        return "target";
    return miss < -ON_TARGET ? "↑ harder" : miss > ON_TARGET ? "↓ easier" : "on target";
}

static float draw_words(Ui *ui, float top, const char *words)
{
    Box box = {(ui->overlay->width - PANEL_WIDTH) / 2, top, PANEL_WIDTH, 0};
    Type type =
        TEXT_BOLD(28, INK_NIGHT, .align = ALIGN_CENTRE, .max_width = box.width - 2 * HUD_PADDING);
    box.height = 20 + 38 * (float)overlay_paragraph_lines(ui->overlay, type, 4, words);
    overlay_box(ui->overlay, box, CORNER, 0xFFFFFFEEU);
    overlay_paragraph(ui->overlay, (Point){ui->overlay->width / 2, top + 39}, type, 4, words);
    return top + box.height + 8;
}

float hud_draw_step(Ui *ui, const Outing *outing, Box panel)
{
    const RideView *view = outing->view;
    const PlayerMoment *now = &view->step;
    char text[WORDS_SIZE];
    Box inside = box_inset(panel, HUD_PADDING);
    float right = inside.x + inside.width;
    Ink ink =
        now->target_w > 0 ? chart_zone_ink(body_power_zone(&view->body, now->target_w)) : INK_TEXT;
    overlay_box(ui->overlay, panel, CORNER, INK_PANEL);
    text_format(text, sizeof text, "%.0f", now->target_w);
    if (now->kind >= STEP_OF_FTP)
        ui_figure(ui, (Point){inside.x, inside.y + 62}, 80, ink, text, "W");
    else
        overlay_text(ui->overlay, (Point){inside.x, inside.y + 54}, TEXT_BOLD(52, INK_TEXT),
                     now->kind == STEP_FREE ? "Free ride" : "All out");
    char caption[WORDS_SIZE];
    ui_caption(ui, text_format(caption, sizeof caption, "Step %d, %s W", now->index + 1, text));
    overlay_text(ui->overlay, (Point){right, inside.y + 62},
                 TEXT_DIGITS(80, now->step_left_s <= 5 ? INK_YOU : INK_TEXT, .align = ALIGN_RIGHT),
                 words_countdown(text, now->step_left_s));
    ui_gauge(ui, (Box){inside.x, inside.y + 78, inside.width, 9}, now->step_share, ink);
    Point at = {inside.x, inside.y + 120};
    if (now->cadence_rpm)
        overlay_text(ui->overlay, at, TEXT_BOLD(28, INK_DRAFT),
                     text_format(text, sizeof text, "%d rpm", now->cadence_rpm));
    if (now->target_w > 0)
        overlay_text(ui->overlay, (Point){at.x + (now->cadence_rpm ? 122 : 0), at.y},
                     TEXT_BOLD(24, INK_LABEL),
                     now->cadence_rpm && strcmp(advice(outing), "target") == 0 ? ""
                                                                               : advice(outing));
    overlay_text(ui->overlay, (Point){right, at.y}, TEXT_BOLD(24, INK_TEXT, .align = ALIGN_RIGHT),
                 now->next ? describe_step(text, view->player, now->next) : "The last step");
    float top = panel.y + panel.height + 8;
    if (view->tested_ftp_w > 0)
        return draw_words(
            ui, top,
            text_format(text, sizeof text, "That makes an FTP of %.0f W", view->tested_ftp_w));
    return now->words ? draw_words(ui, top, now->words) : top;
}

void hud_draw_workout(Ui *ui, const Outing *outing)
{
    const RideView *view = outing->view;
    char text[WORDS_SIZE], left[WORDS_SIZE];
    Box panel = {ui->overlay->width - HUD_MARGIN - HUD_SIDE_WIDTH, HUD_MARGIN, HUD_SIDE_WIDTH, 226};
    Box inside = box_inset(panel, HUD_PADDING);
    overlay_box(ui->overlay, panel, CORNER, INK_PANEL);
    overlay_text(ui->overlay, (Point){inside.x, inside.y + 20},
                 TEXT_BOLD(24, INK_TEXT, .max_width = inside.width), view->player->workout.name);
    chart_workout(ui->overlay, (Box){inside.x, inside.y + 38, inside.width, 110}, view->player,
                  view->race_time_s);
    Point at = {inside.x, inside.y + inside.height};
    overlay_text(
        ui->overlay, at, TEXT_DIGITS(28, INK_TEXT),
        text_format(text, sizeof text, "%s left", words_countdown(left, view->step.left_s)));
    if (view->step.intensity_pct != 100)
        overlay_text(ui->overlay, (Point){at.x + inside.width, at.y},
                     TEXT_DIGITS(28, INK_CAUTION, .align = ALIGN_RIGHT),
                     text_format(text, sizeof text, "%d%%", view->step.intensity_pct));
}

float hud_draw_ghost(Ui *ui, const Outing *outing, float top)
{
    const GhostView *ghost = &outing->view->ghost;
    char text[WORDS_SIZE], gap[WORDS_SIZE];
    if (ghost->time_s == 0 || outing->hides_ghost)
        return top;
    Box box = {ui->overlay->width / 2 - 190, top, 380, 48};
    bool leads = ghost->gap_s >= 0;
    text_format(text, sizeof text, "%s %s your best",
                words_margin(gap, greater(round(10 * fabs(ghost->gap_s)) / 10, 1)) + 1,
                leads ? "up on" : "behind");
    overlay_box(ui->overlay, box, CORNER, INK_PANEL);
    overlay_text(ui->overlay, (Point){ui->overlay->width / 2, baseline_in(box, 26)},
                 TEXT_DIGITS(26,
                             fabs(ghost->gap_s) < 1 ? INK_TEXT
                             : leads                ? INK_GOOD
                                                    : INK_CAUTION,
                             .align = ALIGN_CENTRE),
                 fabs(ghost->gap_s) < 1 ? "Level with your best" : text);
    return top + box.height + 8;
}
