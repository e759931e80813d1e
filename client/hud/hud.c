/* Each panel is one function. Nothing is told by colour alone: a zone has its number, a bot its
 * mark, and a low reserve its figure. */
#include "client/hud/hud.h"

#include "client/hud/call_panel.h"
#include "client/hud/chart.h"
#include "client/hud/group_panel.h"
#include "client/hud/intent_panel.h"
#include "client/hud/notice.h"
#include "client/hud/points_panel.h"
#include "client/hud/rivals.h"
#include "client/hud/turns_panel.h"
#include "client/protocols/feel.h"
#include "client/toolkit/words.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#include <math.h>

#define SIDE_PANELS_END 250.0F
#define PACE_HEIGHT 84.0F
#define PACE_WIDTH 500.0F
#define SMALL_PADDING 12.0F
#define STEP_HEIGHT 156.0F
#define ON_TARGET 0.06 /* of the target, either way */

static void draw_panel(Ui *ui, Box box)
{
    overlay_box(ui->overlay, box, CORNER, INK_PANEL);
}

static void draw_heart(Ui *ui, Point tip)
{
    overlay_line(ui->overlay, (Point){tip.x - 4, tip.y - 11}, (Point){tip.x, tip.y - 7}, 11,
                 INK_HEART);
    overlay_line(ui->overlay, (Point){tip.x + 4, tip.y - 11}, (Point){tip.x, tip.y - 7}, 11,
                 INK_HEART);
    overlay_line(ui->overlay, (Point){tip.x - 6, tip.y - 7}, (Point){tip.x, tip.y - 1}, 3,
                 INK_HEART);
    overlay_line(ui->overlay, (Point){tip.x + 6, tip.y - 7}, (Point){tip.x, tip.y - 1}, 3,
                 INK_HEART);
}

void hud_draw_power(Ui *ui, Point corner, const RideNumbers *numbers, const Body *body)
{
    char text[WORDS_SIZE];
    Box panel = {corner.x, corner.y, HUD_SIDE_WIDTH, HUD_POWER_HEIGHT},
        inside = box_inset(panel, SMALL_PADDING);
    float right = inside.x + inside.width;
    int zone = body_power_zone(body, numbers->power_w);
    double wkg = numbers->power_w / body->mass_kg;
    draw_panel(ui, panel);
    ui_figure(ui, (Point){inside.x, inside.y + 67}, 92, INK_TEXT,
              text_format(text, sizeof text, "%.0f", numbers->power_w), "W");
    if (numbers->power_w < 999.5) { /* four digits leave no room */
        overlay_text(ui->overlay, (Point){right, inside.y + 18},
                     TEXT_DIGITS(22, INK_TEXT, .align = ALIGN_RIGHT),
                     text_format(text, sizeof text, "%.*f W/kg", wkg < 9.95, wkg));
        overlay_text(ui->overlay, (Point){right, inside.y + 67},
                     TEXT_DIGITS(30, chart_zone_ink(zone), .align = ALIGN_RIGHT),
                     text_format(text, sizeof text, "Z%d", zone));
    }

    float pitch = (inside.width + 4) / POWER_ZONE_COUNT;
    for (int i = 0; i < POWER_ZONE_COUNT; i++)
        overlay_box(ui->overlay, (Box){inside.x + i * pitch, inside.y + 76, pitch - 4, 7}, 3,
                    i < zone ? chart_zone_ink(zone) : INK_TRACK);

    float baseline = inside.y + inside.height;
    ui_figure(ui, (Point){inside.x, baseline}, 48, INK_TEXT,
              text_format(text, sizeof text, "%.0f", numbers->cadence_rpm), "rpm");
    text_format(text, sizeof text, "%.0f", numbers->heart_rate_bpm);
    overlay_text(ui->overlay, (Point){right - 26, baseline},
                 TEXT_DIGITS(48, INK_HEART, .align = ALIGN_RIGHT),
                 numbers->heart_rate_bpm > 0 ? text : "–");
    draw_heart(ui, (Point){right - 10, baseline - 1});
}

static bool has_trainer_panel(const ShownRide *shown)
{
    return shown->sensors_status.has_trainer || shown->view->numbers.power_is_estimated;
}

static bool has_wind_panel(const ShownRide *shown)
{
    return shown->ride && shown->view->event.weather.wind_mps > 0 && !shown->view->course->indoor;
}

float hud_news_top(const Ui *ui, const ShownRide *shown, const HudLayout *layout)
{
    bool has_row = ui_is_upright(ui) && (has_trainer_panel(shown) || has_wind_panel(shown));
    return layout->news_top + (has_row ? 48 : 0);
}

void hud_draw_trainer(Ui *ui, Point corner, const ShownRide *shown)
{
    const SensorsStatus *status = &shown->sensors_status;
    char text[WORDS_SIZE];
    bool is_fixed = status->target_w > 0 && status->holds_targets;
    if (!has_trainer_panel(shown))
        return;
    Box panel = {corner.x, corner.y + HUD_POWER_HEIGHT + 4, HUD_SIDE_WIDTH, 40},
        inside = box_inset(panel, SMALL_PADDING);
    Point at = {inside.x, baseline_in(panel, 28)};
    draw_panel(ui, panel);
    if (!status->has_trainer) {
        overlay_text(ui->overlay, at, TEXT_BOLD(26, INK_CAUTION), "Estimated watts");
    } else if (is_fixed) {
        overlay_text(ui->overlay, at, TEXT_DIGITS(28, INK_TEXT),
                     text_format(text, sizeof text, "ERG %.0f W", status->target_w));
        if (status->is_eased)
            overlay_text(ui->overlay, (Point){inside.x + inside.width, at.y},
                         TEXT_BOLD(24, INK_CAUTION, .align = ALIGN_RIGHT), "Eased");
    } else {
        overlay_text(ui->overlay, at, TEXT_DIGITS(28, INK_TEXT),
                     text_format(text, sizeof text, "Gear %d", status->gear));
        ui_gauge(ui, (Box){inside.x + 130, panel.y + 15, inside.width - 130, 10},
                 (double)status->gear / GEAR_COUNT, INK_LABEL);
    }
}

static void draw_centre_cell(Ui *ui, Point at, Ink ink, const char *number, const char *label)
{
    overlay_text(ui->overlay, at, TEXT_DIGITS(54, ink, .align = ALIGN_CENTRE), number);
    overlay_text(ui->overlay, (Point){at.x, at.y + 23},
                 TEXT_PLAIN(21, INK_LABEL, .align = ALIGN_CENTRE), label);
}

static Ink grade_ink(double grade)
{
    return elevation_grade_ink(grade) == INK_GOOD ? INK_TEXT : elevation_grade_ink(grade);
}

static void draw_pace(Ui *ui, Box panel, const RideNumbers *numbers, const ListedEvent *event)
{
    char text[WORDS_SIZE], label[WORDS_SIZE];
    float middle = panel.x + panel.width / 2, baseline = panel.y + 50, pitch = 164;
    draw_panel(ui, ui_is_upright(ui)
                       ? panel
                       : (Box){middle - PACE_WIDTH / 2, panel.y, PACE_WIDTH, panel.height});
    draw_centre_cell(
        ui, (Point){middle - pitch, baseline}, INK_TEXT,
        text_format(text, sizeof text, "%.1f", numbers->speed_mps * ui->units->speed.per_metric),
        ui->units->speed.name);
    bool is_close = readout_to_go(text, label, numbers, event, ui->units);
    draw_centre_cell(ui, (Point){middle, baseline}, is_close ? INK_YOU : INK_TEXT, text, label);
    draw_centre_cell(ui, (Point){middle + pitch, baseline}, grade_ink(numbers->grade),
                     words_grade(text, numbers->grade), "gradient");
}

void hud_draw_profile(Ui *ui, const ShownRide *shown, Box panel)
{
    const RideView *view = shown->view;
    char text[WORDS_SIZE];
    Box inside = box_inset(panel, SMALL_PADDING);
    Box map = {inside.x + inside.width - inside.height, inside.y, inside.height, inside.height};
    bool has_map = panel.width > 350;
    inside.width -= has_map ? map.width + SMALL_PADDING : 0;
    int lap = clamp_int(view->numbers.lap, 1, view->event.laps);
    draw_panel(ui, panel);
    if (has_map)
        map_draw(ui->overlay, map, &shown->map, view->riders, view->rider_count, view->you);
    overlay_text(ui->overlay, (Point){inside.x, inside.y + 24}, TEXT_DIGITS(34, INK_TEXT),
                 clock_format_duration(
                     text, floor(greater(view->race_time_s - shown->readout.own_start_s, 0)), 0));
    bool last_lap = lap == view->event.laps;
    if (view->event.minutes)
        overlay_text(ui->overlay, (Point){inside.x + inside.width, inside.y + 24},
                     TEXT_DIGITS(30, INK_TEXT, .align = ALIGN_RIGHT),
                     words_distance(text, view->numbers.distance_m, ui->units));
    else if (view->event.laps > 1)
        overlay_text(ui->overlay, (Point){inside.x + inside.width, inside.y + 24},
                     TEXT_DIGITS(view->event.laps < 100 ? 28 : 22,
                                 last_lap ? INK_CAUTION : INK_TEXT, .align = ALIGN_RIGHT),
                     last_lap ? "Last lap"
                              : text_format(text, sizeof text, "Lap %d/%d", lap, view->event.laps));
    double ridden = view->numbers.distance_m / view->course->length_m - (lap - 1);
    elevation_draw(ui->overlay, (Box){inside.x, inside.y + 30, inside.width, inside.height - 30},
                   &shown->profile, clamp(ridden, 0, 1));
}

static void draw_meter(Ui *ui, Box box, const char *label, int percent, int full, Ink ink)
{
    char text[WORDS_SIZE];
    overlay_text(ui->overlay, (Point){box.x, box.y + 20}, TEXT_BOLD(19, ink), label);
    overlay_text(ui->overlay, (Point){box.x + box.width, box.y + 20},
                 TEXT_DIGITS(26, INK_TEXT, .align = ALIGN_RIGHT),
                 text_format(text, sizeof text, "%d%%", percent));
    ui_gauge(ui, (Box){box.x, box.y + 27, box.width, 8}, (double)percent / full, ink);
}

/* Why the rider is not going as fast as their watts would take them. */
static void draw_sign(Ui *ui, Box sign, const ShownRide *shown)
{
    static const char *const reasons[BRAKING_REASON_COUNT] = {
        [BRAKING_FOR_BEND] = "Braking: bend",
        [BRAKING_FOR_RIDER] = "Braking: rider ahead",
        [BRAKING_TO_MAKE_ROOM] = "Braking: making room",
        [BRAKING_TO_STOP] = "Braking to a stop",
    };
    char text[WORDS_SIZE];
    const char *reason = reasons[shown->view->numbers.braking];
    int spare_w = readout_spare_w(&shown->readout, shown->view, shown->sensors_status.target_w > 0);
    bool is_frozen = shown->view->link_state != LINK_UP || shown->view->phase == RIDE_PAUSED;
    if (is_frozen || (!reason && spare_w == 0))
        return;
    text_format(text, sizeof text, "Ease off: %d W spare", spare_w);
    overlay_box(ui->overlay, sign, CORNER, reason ? INK_DANGER : INK_DRAFT);
    overlay_text(ui->overlay, (Point){sign.x + sign.width / 2, baseline_in(sign, 26)},
                 TEXT_BOLD(26, INK_NIGHT, .align = ALIGN_CENTRE), reason ? reason : text);
}

/* The arrow is the way that it blows, with the road ahead at the top. */
static void draw_wind(Ui *ui, Box box, const ShownRide *shown)
{
    const RideView *view = shown->view;
    const Weather *weather = &view->event.weather;
    char text[WORDS_SIZE];
    CoursePoint point = course_at(view->course, view->you->distance_m);
    float from_rad = (float)(weather->wind_from_deg * PI / 180) - atan2f(point.east, point.north);
    Point way = {-sinf(from_rad), cosf(from_rad)}, middle = {box.x + 36, box.y + box.height / 2};
    Point tip = {middle.x + 15 * way.x, middle.y + 15 * way.y};
    Ink ink = way.y > 0.5F ? INK_CAUTION : way.y < -0.5F ? INK_GOOD : INK_TEXT;
    draw_panel(ui, box);
    overlay_line(ui->overlay, (Point){2 * middle.x - tip.x, 2 * middle.y - tip.y}, tip, 5, ink);
    for (int side = -1; side <= 1; side += 2)
        overlay_line(ui->overlay,
                     (Point){middle.x + 4 * way.x + 9 * (float)side * way.y,
                             middle.y + 4 * way.y - 9 * (float)side * way.x},
                     tip, 5, ink);
    overlay_text(ui->overlay, (Point){box.x + 66, baseline_in(box, 24)}, TEXT_BOLD(24, ink),
                 way.y > 0.5F    ? "Headwind"
                 : way.y < -0.5F ? "Tailwind"
                                 : "Crosswind");
    text_format(text, sizeof text, "%.0f %s", weather->wind_mps * ui->units->speed.per_metric,
                ui->units->speed.name);
    overlay_text(ui->overlay, (Point){box.x + box.width - HUD_PADDING, baseline_in(box, 24)},
                 TEXT_BOLD(24, INK_TEXT, .align = ALIGN_RIGHT), text);
}

static void draw_effort(Ui *ui, const ShownRide *shown, const HudLayout *layout)
{
    const int deepest_draft_pct = 60;
    const RideNumbers *numbers = &shown->readout.numbers;
    Box panel = layout->effort;
    Box meter = box_inset(panel, 10);
    float both_width = meter.width;
    meter.width = 0.41F * both_width;
    int reserve = numbers->reserve_pct;
    draw_panel(ui, panel);
    draw_meter(ui, meter, "Draft", numbers->draft_pct, deepest_draft_pct, INK_DRAFT);
    meter.x += 0.45F * both_width;
    meter.width = 0.55F * both_width;
    draw_meter(ui, meter, "Reserve", reserve, 100,
               reserve > 50   ? INK_GOOD
               : reserve > 20 ? INK_CAUTION
                              : INK_DANGER);
    Box above = {panel.x, intent_panel_run(ui, shown, panel) - 44, panel.width, 40};
    if (has_wind_panel(shown) && ui_is_upright(ui)) {
        draw_wind(ui, (Box){panel.x, layout->news_top, panel.width, 40}, shown);
    } else if (has_wind_panel(shown)) {
        draw_wind(ui, above, shown);
        above.y -= 44;
    }
    draw_sign(ui, above, shown);
}

static float draw_banner(Ui *ui, float top, const char *heading, const char *message)
{
    char sentence[WORDS_SIZE];
    Box box = {(ui->overlay->width - HUD_CENTRE_WIDTH) / 2, top, HUD_CENTRE_WIDTH, 0};
    TextStyle type = TEXT_PLAIN(20, INK_NIGHT, .max_width = box.width - 2 * HUD_PADDING);
    int lines =
        overlay_paragraph_lines(ui->overlay, type, 3, words_problem(sentence, message, NULL));
    box.height = 62 + 27 * lines;
    ui_caption(ui, heading);
    overlay_box(ui->overlay, box, CORNER, INK_CAUTION);
    overlay_text(ui->overlay, (Point){box.x + HUD_PADDING, top + 42}, TEXT_BOLD(34, INK_NIGHT),
                 heading);
    overlay_paragraph(ui->overlay, (Point){box.x + HUD_PADDING, top + 72}, type, 3, sentence);
    return top + box.height + 8;
}

void hud_draw_banners(Ui *ui, const ShownRide *shown, float top)
{
    static const char *const headings[] = {
        [SENSORS_LIVE] = "Check your trainer",
        [SENSORS_CONNECTING] = "Finding your trainer…",
        [SENSORS_SILENT] = "Trainer is silent",
        [SENSORS_LOST] = "Trainer lost",
    };
    const SensorsStatus *sensors = &shown->sensors_status;
    char advice[WORDS_SIZE];
    if (shown->view->silent_s < STAND_IN_TURN_MAX_S || shown->view->your_result)
        text_format(
            advice, sizeof advice,
            "keep pedalling; a stand-in covers up to %d s, and you return as the same rider",
            STAND_IN_TURN_MAX_S);
    else
        text_format(advice, sizeof advice,
                    "keep pedalling; if you are carried over the line, you have %d minutes to "
                    "return and claim the finish",
                    RACE_CLAIM_S / 60);
    if (shown->view->link_state == LINK_RECONNECTING)
        top = draw_banner(ui, top, "Link lost: reconnecting…",
                          shown->watching ? "the race will be back in a moment" : advice);
    else if (shown->view->is_held_up)
        top = draw_banner(ui, top, "Waiting for the server…",
                          shown->watching ? "the race will be back in a moment"
                                          : "keep pedalling; if it has failed, everybody goes on "
                                            "from here after a countdown");
    if (shown->view->event.trainers_only && shown->view->numbers.power_is_estimated)
        top =
            draw_banner(ui, top, "Your watts do not count", "this race takes measured power only");
    if (sensors->needs_attention)
        draw_banner(ui, top, headings[sensors->state], sensors->sentence);
}

/* In a capsule in the middle. Returns where it ends. */
static float draw_headline(Ui *ui, float top, TextStyle type, NewsTone tone, const char *text)
{
    static const Ink inks[] = {
        [NEWS_PLAIN] = INK_TEXT,    [NEWS_GOOD] = INK_GOOD,       [NEWS_URGENT] = INK_YOU,
        [NEWS_DANGER] = INK_DANGER, [NEWS_TURN_BEGINS] = INK_YOU, [NEWS_TURN_ENDS] = INK_TEAM};
    if (!text[0])
        return top;
    float height = type.size + 20;
    type.align = ALIGN_CENTRE;
    type.max_width = HUD_CENTRE_WIDTH - 2 * SMALL_PADDING;
    type = ui_fitted(ui, type, text);
    float width =
        fminf(overlay_text_width(ui->overlay, type, text), type.max_width) + 2 * SMALL_PADDING;
    Box box = {(ui->overlay->width - width) / 2, top, width, height};
    overlay_box(ui->overlay, box, CORNER, inks[tone]);
    overlay_text(ui->overlay, (Point){ui->overlay->width / 2, baseline_in(box, type.size)}, type,
                 text);
    return top + box.height + 8;
}

/* The notice comes first, so that it stands still. Danger also frames the picture, to be seen from
 * the corner of an eye. Returns where they end. */
static float draw_news(Ui *ui, const ShownRide *shown, float top)
{
    Notice notice = notice_of(shown->view, ui->units);
    bool is_danger = notice.tone == NEWS_DANGER;
    if (is_danger && shown->ride)
        overlay_outline(ui->overlay, (Box){0, 0, ui->overlay->width, ui->overlay->height}, 0, 12,
                        INK_DANGER);
    if (is_danger && shown->ride)
        ui_caption(ui, "At risk");
    top = draw_headline(ui, top, TEXT_DIGITS(is_danger ? 52 : 32, INK_NIGHT), notice.tone,
                        notice.text);
    return draw_headline(ui, top, TEXT_BOLD(40, INK_NIGHT), shown->announcer.tone,
                         shown->announcer.text);
}

static char *describe_step(char out[WORDS_SIZE], const Player *player, const WorkoutStep *step,
                           const Units *units)
{
    char length[WORDS_SIZE], aim[WORDS_SIZE];
    const char *at = step->from == step->to ? "at" : "from";
    if (step_has_target(step))
        text_format(aim, sizeof aim, "%s %.0f W", at, player_power_w(player, step, 0));
    else if (step_has_pulse(step))
        text_format(aim, sizeof aim, "%s %.0f bpm", at, step->from);
    else if (step->has_slope)
        text_format(aim, sizeof aim, "on %s", words_grade(length, step->grade));
    else
        text_copy(aim, sizeof aim, step->kind == STEP_FREE ? "free" : "all out");
    return text_format(out, WORDS_SIZE, "Next: %s %s",
                       step->ending == END_BY_KEY ? "open"
                       : step->ending == END_BY_DISTANCE
                           ? words_distance(length, step->distance_m, units)
                           : words_countdown(length, step->duration_s),
                       aim);
}

/* The power on the HUD is a three-second mean, so no advice is given in the first seconds of a
 * step. */
static const char *advice(const ShownRide *shown)
{
    const RideView *view = shown->view;
    const SensorsStatus *sensors = &shown->sensors_status;
    bool is_held = sensors->has_trainer && sensors->holds_targets && !view->follows_road &&
                   !view->step.has_slope;
    if (view->step.target_bpm > 0 && view->numbers.heart_rate_bpm == 0)
        return "no pulse: easy";
    double miss = shown->readout.numbers.power_w / view->step.target_w - 1;
    if (is_held || view->step.target_w == 0 || view->race_time_s < view->player->step_start_s + 3)
        return "target";
    return miss < -ON_TARGET ? "↑ harder" : miss > ON_TARGET ? "↓ easier" : "on target";
}

static float draw_words(Ui *ui, float top, const char *words)
{
    Box box = {(ui->overlay->width - HUD_CENTRE_WIDTH) / 2, top, HUD_CENTRE_WIDTH, 0};
    TextStyle type =
        TEXT_BOLD(28, INK_NIGHT, .align = ALIGN_CENTRE, .max_width = box.width - 2 * HUD_PADDING);
    box.height = 20 + 38 * (float)overlay_paragraph_lines(ui->overlay, type, 4, words);
    overlay_box(ui->overlay, box, CORNER, 0xFFFFFFEEU);
    overlay_paragraph(ui->overlay, (Point){ui->overlay->width / 2, top + 39}, type, 4, words);
    return top + box.height + 8;
}

static void draw_step_end(Ui *ui, Point at, const PlayerMoment *now)
{
    char text[WORDS_SIZE];
    if (now->ending == END_BY_DISTANCE) {
        overlay_text(ui->overlay, at, TEXT_DIGITS(60, INK_TEXT, .align = ALIGN_RIGHT),
                     words_distance(text, now->step_left_m, ui->units));
    } else if (now->ending == END_BY_KEY) {
        overlay_text(ui->overlay, (Point){at.x, at.y - 44},
                     TEXT_BOLD(24, INK_YOU, .align = ALIGN_RIGHT),
                     ui->has_buttons ? "Until you tap Next" : "Until you press N");
        overlay_text(ui->overlay, at, TEXT_DIGITS(48, INK_TEXT, .align = ALIGN_RIGHT),
                     words_countdown(text, floor(greater(now->step_ridden_s, 0))));
    } else {
        overlay_text(
            ui->overlay, at,
            TEXT_DIGITS(80, now->step_left_s <= 5 ? INK_YOU : INK_TEXT, .align = ALIGN_RIGHT),
            words_countdown(text, now->step_left_s));
    }
}

/* The workout's step, and any words from `top` down. Returns where they end. */
static float draw_step(Ui *ui, const ShownRide *shown, Box panel, float top)
{
    const RideView *view = shown->view;
    const PlayerMoment *now = &view->step;
    char text[WORDS_SIZE];
    Box inside = box_inset(panel, HUD_PADDING);
    float right = inside.x + inside.width;
    Ink ink =
        now->target_w > 0 ? chart_zone_ink(body_power_zone(&view->body, now->target_w)) : INK_TEXT;
    overlay_box(ui->overlay, panel, CORNER, INK_PANEL);
    const char *unit = now->target_bpm > 0 ? "bpm" : "W";
    text_format(text, sizeof text, "%.0f", now->target_bpm > 0 ? now->target_bpm : now->target_w);
    char caption[WORDS_SIZE];
    if (now->kind >= STEP_OF_FTP)
        ui_figure(ui, (Point){inside.x, inside.y + 62}, 80, ink, text, unit);
    else if (now->has_slope)
        ui_figure(ui, (Point){inside.x, inside.y + 62}, 80, ink, words_grade(caption, now->grade),
                  "slope");
    else
        overlay_text(ui->overlay, (Point){inside.x, inside.y + 54}, TEXT_BOLD(52, INK_TEXT),
                     now->kind == STEP_FREE ? "Free ride" : "All out");
    ui_caption(ui,
               text_format(caption, sizeof caption, "Step %d, %s %s", now->index + 1, text, unit));
    draw_step_end(ui, (Point){right, inside.y + 62}, now);
    ui_gauge(ui, (Box){inside.x, inside.y + 78, inside.width, 9}, now->step_share, ink);
    Point at = {inside.x, inside.y + 120};
    if (now->cadence_rpm)
        overlay_text(ui->overlay, at, TEXT_BOLD(28, INK_DRAFT),
                     text_format(text, sizeof text, "%d rpm", now->cadence_rpm));
    if (now->target_w > 0)
        overlay_text(ui->overlay, (Point){at.x + (now->cadence_rpm ? 122 : 0), at.y},
                     TEXT_BOLD(24, INK_LABEL),
                     now->cadence_rpm && strcmp(advice(shown), "target") == 0 ? "" : advice(shown));
    overlay_text(ui->overlay, (Point){right, at.y}, TEXT_BOLD(24, INK_TEXT, .align = ALIGN_RIGHT),
                 now->next ? describe_step(text, view->player, now->next, ui->units)
                           : "The last step");
    if (view->tested_ftp_w > 0)
        return draw_words(
            ui, top,
            text_format(text, sizeof text, "That makes an FTP of %.0f W", view->tested_ftp_w));
    return now->words ? draw_words(ui, top, now->words) : top;
}

void hud_draw_workout(Ui *ui, const RideView *view, Box side)
{
    char text[WORDS_SIZE], left[WORDS_SIZE];
    Box panel = {side.x, side.y, side.width, HUD_POWER_HEIGHT};
    Box inside = box_inset(panel, SMALL_PADDING);
    overlay_box(ui->overlay, panel, CORNER, INK_PANEL);
    overlay_text(ui->overlay, (Point){inside.x, inside.y + 20},
                 TEXT_BOLD(24, INK_TEXT, .max_width = inside.width), view->player->workout.name);
    chart_workout(ui->overlay, (Box){inside.x, inside.y + 30, inside.width, inside.height - 60},
                  view->player, view->race_time_s);
    Point at = {inside.x, inside.y + inside.height};
    overlay_text(
        ui->overlay, at, TEXT_DIGITS(28, INK_TEXT),
        text_format(text, sizeof text, "%s left", words_countdown(left, view->step.left_s)));
    if (view->step.intensity_pct != 100)
        overlay_text(ui->overlay, (Point){at.x + inside.width, at.y},
                     TEXT_DIGITS(28, INK_CAUTION, .align = ALIGN_RIGHT),
                     text_format(text, sizeof text, "%d%%", view->step.intensity_pct));
}

/* The others, as the format sees them. A replay has no board, and so only the order on the road.
 * Returns where the middle is free again. */
static float draw_others(Ui *ui, const ShownRide *shown, Box side, float top)
{
    const RideView *view = shown->view;
    ScoreRule score = FORMATS[view->event.format].score;
    if (score == SCORE_TEAM_TIME && (shown->ride || view->board.order.count))
        return turns_panel_draw(ui, shown, side, top);
    if (score == SCORE_NOTHING && !view->player) {
        group_panel_draw(ui, shown, side);
    } else if (score == SCORE_NOTHING && !ui_is_upright(ui)) {
        Box row = {side.x, side.y + HUD_POWER_HEIGHT + 4, side.width, 40};
        draw_panel(ui, row);
        group_panel_draw_company(ui, view, row);
    }
    if (!ride_is_a_race(&view->event))
        return top;
    if (view->board.points_count)
        points_panel_draw(ui, shown, side);
    else
        rivals_draw_standings(ui, shown, side);
    return rivals_draw_ghost(ui, shown, rivals_draw_groups(ui, &shown->readout, top));
}

HudLayout hud_draw_race(Ui *ui, const ShownRide *shown, float footer)
{
    rivals_draw_labels(ui, shown);
    const RideView *view = shown->view;
    HudLayout layout = hud_layout(ui, view->player ? STEP_HEIGHT : PACE_HEIGHT, footer);
    float top = hud_news_top(ui, shown, &layout);
    if (view->player) {
        top = draw_step(ui, shown, layout.head, top);
        hud_draw_workout(ui, view, layout.side);
    } else {
        draw_pace(ui, layout.head, &shown->readout.numbers, &view->event);
    }
    top = draw_others(ui, shown, layout.side, top);
    hud_draw_profile(ui, shown, layout.profile);
    float floor_y = call_panel_run(ui, shown, layout.profile);
    if (ui_is_upright(ui) && shown->ride) /* lines are wider than half of it */
        floor_y = fminf(floor_y, hud_intent_box(ui, layout.effort).y - 36);
    chat_draw_lines(ui, view->chat, floor_y);
    hud_draw_banners(ui, shown, draw_news(ui, shown, top));
    return layout;
}

void hud_draw(Ui *ui, const ShownRide *shown, float footer)
{
    HudLayout layout = hud_draw_race(ui, shown, footer);
    hud_draw_power(ui, layout.power, &shown->readout.numbers, &shown->view->body);
    hud_draw_trainer(ui, layout.power, shown);
    draw_effort(ui, shown, &layout);
}

static void draw_corner(Ui *ui, int corner, float footer, Ink ink, const char *number,
                        const char *label)
{
    Box box = {HUD_MARGIN, HUD_MARGIN, fminf(420, ui->overlay->width / 2 - HUD_MARGIN - 4), 200};
    if (corner >= 2 && ui_is_upright(ui))
        box.y += box.height + 8;
    else if (corner >= 2)
        box = (Box){hud_layout(ui, 0, footer).profile.x,
                    ui->overlay->height - footer - HUD_MARGIN - box.height, box.width, box.height};
    if (corner % 2)
        box.x = ui->overlay->width - box.x - box.width;
    float middle = box.x + box.width / 2, size = strlen(number) > 4 ? 124 : 156;
    TextStyle type = TEXT_DIGITS(size, ink, .align = ALIGN_CENTRE);
    type.max_width = ui_is_upright(ui) ? box.width - 8 : INFINITY;
    overlay_box(ui->overlay, box, CORNER, INK_PANEL);
    overlay_text(ui->overlay, (Point){middle, box.y + 140}, ui_fitted(ui, type, number), number);
    overlay_text(ui->overlay, (Point){middle, box.y + 184},
                 TEXT_PLAIN(34, INK_LABEL, .align = ALIGN_CENTRE), label);
}

void hud_draw_large(Ui *ui, const ShownRide *shown, float footer)
{
    const RideNumbers *numbers = &shown->readout.numbers;
    char text[WORDS_SIZE], label[WORDS_SIZE];
    bool has_pulse = numbers->heart_rate_bpm > 0;
    draw_corner(ui, 0, footer, INK_TEXT, text_format(text, sizeof text, "%.0f", numbers->power_w),
                "watts");
    draw_corner(ui, 1, footer, has_pulse ? INK_HEART : INK_TEXT,
                text_format(text, sizeof text, "%.0f",
                            has_pulse ? numbers->heart_rate_bpm : numbers->cadence_rpm),
                has_pulse ? "bpm" : "rpm");
    const PlayerMoment *step = shown->view->player ? &shown->view->step : NULL;
    if (step) {
        text_format(text, sizeof text, "%.0f", step->target_w);
        draw_corner(ui, 2, footer, INK_CAUTION, step->target_w > 0 ? text : "–", "target");
        draw_corner(ui, 3, footer, INK_TEXT, words_countdown(text, step->step_left_s),
                    "in this step");
    } else {
        const TeamOrder *order = &shown->view->board.order;
        if (order->together > 1 && order->mates[0].rider == shown->view->you->number)
            draw_corner(ui, 2, footer, INK_YOU,
                        words_countdown(text, order->turn_planned_s - order->turn_s),
                        "of your turn");
        else
            draw_corner(ui, 2, footer, grade_ink(numbers->grade), words_grade(text, numbers->grade),
                        "gradient");
        bool is_close = readout_to_go(text, label, numbers, &shown->view->event, ui->units);
        draw_corner(ui, 3, footer, is_close ? INK_YOU : INK_TEXT, text, label);
    }
    hud_draw_banners(ui, shown, draw_news(ui, shown, HUD_MARGIN + (ui_is_upright(ui) ? 416 : 208)));
}

void hud_draw_call(Ui *ui, const char *word, Ink ink)
{
    TextStyle type = ui_fitted(
        ui, TEXT_BOLD(72, ink, .align = ALIGN_CENTRE, .max_width = ui->overlay->width - 112), word);
    /* An upright phone needs a second step, or it would cut off the time, which comes last. */
    type = ui_fitted(ui, type, word);
    float width = overlay_text_width(ui->overlay, type, word) + 96;
    Box box = {(ui->overlay->width - width) / 2, ui->overlay->height / 2 - 70, width, 112};
    if (box.x < HUD_MARGIN + HUD_SIDE_WIDTH)
        box.y = fmaxf(box.y, SIDE_PANELS_END);
    ui_caption(ui, word);
    overlay_box(ui->overlay, box, 2 * CORNER, INK_PANEL);
    overlay_text(ui->overlay, (Point){ui->overlay->width / 2, baseline_in(box, type.size)}, type,
                 word);
}

void hud_draw_countdown(Ui *ui, const RideView *view)
{
    char text[WORDS_SIZE], wait[WORDS_SIZE];
    if (view->link_state != LINK_UP) /* the server may be away again, and will count afresh */
        return;
    text_format(
        text, sizeof text, "The %s %s in %s", ride_is_a_race(&view->event) ? "race" : "ride",
        view->phase == RIDE_PEN ? "starts" : "goes on", words_countdown(wait, view->countdown_s));
    hud_draw_call(ui, text, INK_YOU);
}

float hud_begin_keys(Ui *ui)
{
    Box strip = {0, ui->overlay->height - 44, ui->overlay->width, 44};
    ui->hint_pen = (Point){HUD_MARGIN, strip.y + strip.height / 2};
    if (ui->has_buttons)
        return hud_make_room_for_buttons(ui);
    overlay_box(ui->overlay, strip, 0, INK_PANEL);
    return strip.height - HUD_MARGIN / 2;
}
