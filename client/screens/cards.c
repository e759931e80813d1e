#include "client/screens/cards.h"

#include "client/hud/chart.h"
#include "client/toolkit/page.h"
#include "client/toolkit/words.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#include <stdlib.h>

ListedCourse course_card_reversed(const ListedCourse *course)
{
    ListedCourse reversed = *course;
    int last = course->profile_count - 1;
    for (int i = 0; i <= last; i++)
        reversed.profile_m[i] = course->profile_m[last - i];
    if (!course->loop && last > 0)
        reversed.ascent_m =
            greater(0, course->ascent_m + course->profile_m[0] - course->profile_m[last]);
    return reversed;
}

void course_card_draw(Ui *ui, Box card, const ListedCourse *course, int laps)
{
    char text[WORDS_SIZE], length[WORDS_SIZE];
    float half = card.width / 2;
    ElevationChart profile =
        elevation_of_heights(course->profile_m, course->profile_count, course->length_m);
    overlay_text(ui->overlay, (Point){card.x, card.y + 26},
                 TEXT_BOLD(34, INK_TEXT, .max_width = card.width), words_title(text, course->name));
    text_format(text, sizeof text, course->loop ? "A loop of %s" : "%s from start to finish",
                words_distance(length, course->length_m, ui->units));
    overlay_text(ui->overlay, (Point){card.x, card.y + 58}, TEXT_PLAIN(20, INK_LABEL), text);
    elevation_draw(ui->overlay, (Box){card.x, card.y + 84, card.width, 130}, &profile, -1);
    page_fact(ui, (Point){card.x, card.y + 262}, half, laps ? "Distance" : "One lap",
              words_distance(text, (laps ? laps : 1) * course->length_m, ui->units));
    page_fact(ui, (Point){card.x + half, card.y + 262}, half,
              laps ? "Climbing" : "Climbing in a lap",
              text_format(text, sizeof text, "%.0f %s",
                          (laps ? laps : 1) * course->ascent_m * ui->units->rise.per_metric,
                          ui->units->rise.name));
}

/* The largest figure is what the device is for: watts, or else a strap's pulse. */

static void draw_figure(Ui *ui, Point at, float size, Ink ink, bool known, double value,
                        const char *unit)
{
    char text[WORDS_SIZE];
    ui_figure(ui, at, size, ink, known ? text_format(text, sizeof text, "%.0f", value) : "–", unit);
}

static void draw_note(Ui *ui, Box card, const char *note, bool warns)
{
    overlay_box(ui->overlay, (Box){card.x, card.y + 212, card.width, 2}, 0, INK_TRACK);
    overlay_paragraph(ui->overlay, (Point){card.x, card.y + 248},
                      TEXT_PLAIN(20, warns ? INK_CAUTION : INK_LABEL, .max_width = card.width), 6,
                      note);
}

static void draw_figures(Ui *ui, Box card, const SensorReading *reading)
{
    draw_figure(ui, (Point){card.x, card.y + 120}, 92, INK_TEXT, reading->has_power,
                reading->power_w, reading->estimated ? "W, estimated" : "W");
    draw_figure(ui, (Point){card.x, card.y + 184}, 44, INK_TEXT, reading->has_cadence,
                reading->cadence_rpm, "rpm");
    draw_figure(ui, (Point){card.x + card.width / 3, card.y + 184}, 44, INK_HEART,
                reading->has_heart_rate, reading->heart_rate_bpm, "bpm");
    if (reading->has_speed)
        draw_figure(ui, (Point){card.x + card.width * 0.7F, card.y + 184}, 44, INK_TEXT, true,
                    reading->speed_kmh / KMH_PER_MPS * ui->units->speed.per_metric,
                    ui->units->speed.name);
}

void sensor_card_draw(Ui *ui, Box card, const SensorReading *reading, const char *note, bool warns)
{
    overlay_text(ui->overlay, (Point){card.x, card.y + 18}, TEXT_PLAIN(20, INK_FAINT), "Right now");
    draw_figures(ui, card, reading);
    draw_note(ui, card, note, warns);
}

void sensor_card_draw_state(Ui *ui, Box card, SensorsState state)
{
    static const char *const words[] = {
        [SENSORS_LIVE] = "LIVE", [SENSORS_SILENT] = "SILENT", [SENSORS_LOST] = "NO LINK"};
    Point corner = {card.x + card.width, card.y + 11};
    if (state == SENSORS_CONNECTING)
        ui_spinner(ui, (Point){corner.x - 12, corner.y}, 12);
    else
        ui_chip(ui, (Point){corner.x - ui_chip_width(ui, words[state]), corner.y}, words[state],
                state == SENSORS_LIVE ? INK_GOOD : INK_CAUTION);
}

void sensor_card_draw_signal(Ui *ui, Point right_middle, int signal_pct, Ink ink)
{
    for (int bar = 0; signal_pct >= 0 && bar < 4; bar++) {
        float height = 7 + 5.0F * bar;
        overlay_box(
            ui->overlay,
            (Box){right_middle.x - 29 + 8.0F * bar, right_middle.y + 11 - height, 5, height}, 1.5F,
            bar == 0 || signal_pct > 25 * bar ? ink : ink_faded(ink, 0.25F));
    }
}

static void draw_health(Ui *ui, Box card, const DeviceStatus *status)
{
    char text[WORDS_SIZE];
    Point at = {card.x, card.y + 18};
    if (status->signal_pct >= 0) {
        at.x += overlay_text(ui->overlay, at, TEXT_PLAIN(20, INK_LABEL), "Signal") + 40;
        sensor_card_draw_signal(ui, (Point){at.x, at.y - 10}, status->signal_pct, INK_TEXT);
        at.x += 24;
    }
    if (status->battery_pct >= 0)
        overlay_text(
            ui->overlay, at,
            TEXT_PLAIN(20, status->battery_pct <= BATTERY_LOW_PCT ? INK_CAUTION : INK_LABEL),
            text_format(text, sizeof text, "Battery %d%%", status->battery_pct));
}

void sensor_card_draw_device(Ui *ui, Box card, const DeviceStatus *status)
{
    char sentence[SENSORS_SENTENCE_SIZE], note[WORDS_SIZE];
    draw_health(ui, card, status);
    sensor_card_draw_state(ui, card, status->state);
    if (status->offers == ROLE_BIT(ROLE_PULSE))
        draw_figure(ui, (Point){card.x, card.y + 150}, 92, INK_HEART,
                    status->reading.has_heart_rate, status->reading.heart_rate_bpm, "bpm");
    else
        draw_figures(ui, card, &status->reading);
    draw_note(ui, card, words_problem(note, device_status_sentence(sentence, status), NULL),
              device_status_is_troubled(status) && status->state != SENSORS_CONNECTING);
}

/* A finished ride */

enum { FACT_COUNT = 7, FACT_HEIGHT = 72 };

/* Returns the height that they take. */
static float draw_facts(Ui *ui, Box row, const RideSummary *summary)
{
    static const char *const labels[FACT_COUNT] = {
        "Time", "Distance", "Climbing", "Mean power", "Weighted", "Load", "In the wind"};
    char values[FACT_COUNT][WORDS_SIZE];
    clock_format_duration(values[0], summary->duration_s, 0);
    words_distance(values[1], summary->distance_m, ui->units);
    text_format(values[2], WORDS_SIZE, "%.0f %s", summary->ascent_m * ui->units->rise.per_metric,
                ui->units->rise.name);
    text_format(values[3], WORDS_SIZE, "%.0f W", summary->avg_power_w);
    text_format(values[4], WORDS_SIZE, "%.0f W", summary->weighted_power_w);
    text_format(values[5], WORDS_SIZE, "%.0f", summary->load);
    clock_format_duration(values[6], summary->wind_s, 0);
    int columns = ui_is_upright(ui) ? 4 : FACT_COUNT;
    float pitch = row.width / (float)columns, height = 0;
    for (int i = 0; i < FACT_COUNT; i++) {
        height += i % columns == 0 ? FACT_HEIGHT : 0;
        page_fact(ui,
                  (Point){row.x + pitch * (float)(i % columns), row.y + height - FACT_HEIGHT + 14},
                  pitch - 8, labels[i], values[i]);
    }
    return height;
}

static Box chart_frame(Ui *ui, Box box, const char *label, const char *range)
{
    overlay_text(ui->overlay, (Point){box.x, box.y + 14}, TEXT_PLAIN(18, INK_FAINT), label);
    overlay_text(ui->overlay, (Point){box.x + box.width, box.y + 14},
                 TEXT_PLAIN(18, INK_LABEL, .align = ALIGN_RIGHT), range);
    return (Box){box.x, box.y + 22, box.width, box.height - 22};
}

static void draw_charts(Ui *ui, Box box, const RideSummary *summary)
{
    char text[WORDS_SIZE];
    const DisplayUnit *rise = &ui->units->rise;
    bool has_pulse = summary->avg_heart_rate_bpm > 0;
    ChartSeries power = chart_series(summary->power_w, CHART_POINTS, true, 100, INK_YOU);
    ChartSeries pulse = chart_series(summary->heart_rate_bpm, CHART_POINTS, false, 40, INK_HEART);
    ChartSeries height = chart_series(summary->elevation_m, CHART_POINTS, false, 40, INK_GOOD);
    Box row = {box.x, box.y, box.width, box.height * (has_pulse ? 0.4F : 0.6F)};
    text_format(text, sizeof text, "0 to %.0f W", power.high);
    chart_area(ui->overlay, chart_frame(ui, row, "Power", text), power);
    row = (Box){box.x, row.y + row.height + 10, box.width,
                box.height * (has_pulse ? 0.3F : 0.4F) - 10};
    if (has_pulse) {
        text_format(text, sizeof text, "a mean of %.0f bpm", summary->avg_heart_rate_bpm);
        chart_line(ui->overlay, chart_frame(ui, row, "Pulse", text), pulse);
        row.y += row.height + 10;
    }
    text_format(text, sizeof text, "%.0f to %.0f %s", height.low * rise->per_metric,
                height.high * rise->per_metric, rise->name);
    chart_area(ui->overlay, chart_frame(ui, row, "Height", text), height);
}

static void draw_zones(Ui *ui, Box box, const RideSummary *summary)
{
    char text[WORDS_SIZE];
    double most_s = chart_series(summary->zones_s, POWER_ZONE_COUNT, true, 1, 0).high;
    box = chart_frame(ui, box, "Time in zones", "");
    for (int zone = 1; zone <= POWER_ZONE_COUNT; zone++) {
        Box row = {box.x, box.y + 27.0F * (float)(zone - 1), box.width, 27};
        overlay_text(ui->overlay, (Point){row.x, baseline_in(row, 19)}, TEXT_DIGITS(19, INK_LABEL),
                     text_format(text, sizeof text, "%d", zone));
        ui_gauge(ui, (Box){row.x + 24, row.y + 8, row.width - 110, 11},
                 summary->zones_s[zone - 1] / most_s, chart_zone_ink(zone));
        overlay_text(ui->overlay, (Point){row.x + row.width, baseline_in(row, 19)},
                     TEXT_DIGITS(19, INK_TEXT, .align = ALIGN_RIGHT),
                     clock_format_duration(text, summary->zones_s[zone - 1], 0));
    }
}

static void draw_bests(Ui *ui, Box box, const RideSummary *summary)
{
    char text[WORDS_SIZE] = "", span[WORDS_SIZE];
    for (int peak = PEAK_COUNT - 1; peak >= 0; peak--)
        if (summary->bests[peak])
            text_format(text + strlen(text), sizeof text - strlen(text), "%s%s %.0f\u00a0W",
                        text[0] ? " · " : "", summary_span_name(span, peak),
                        summary->peaks_w[peak]);
    box = chart_frame(ui, box, "New bests", "");
    overlay_paragraph(ui->overlay, (Point){box.x, box.y + 20},
                      TEXT_BOLD(20, text[0] ? INK_CAUTION : INK_LABEL, .max_width = box.width),
                      ui_is_upright(ui) ? 7 : 3, text[0] ? text : "None this time");
}

void summary_panel_draw(Ui *ui, Box body, const RideSummary *summary)
{
    const float side = 330, zones = 222;
    overlay_box(ui->overlay, body, CORNER, INK_PANEL);
    Box inside = box_inset(body, 22);
    float facts = draw_facts(ui, inside, summary);
    Box charts = {inside.x, inside.y + facts, inside.width - side - 36, inside.height - facts};
    Box zones_box = {inside.x + inside.width - side, charts.y, side, 0};
    Box bests = {zones_box.x, charts.y + zones, side, 0};
    if (ui_is_upright(ui)) {
        charts = (Box){charts.x, charts.y, inside.width, charts.height - zones - 16};
        zones_box = (Box){inside.x, inside.y + inside.height - zones + 8, side, 0};
        bests = (Box){inside.x + side + 36, zones_box.y, inside.width - side - 36, 0};
    }
    draw_charts(ui, charts, summary);
    draw_zones(ui, zones_box, summary);
    draw_bests(ui, bests, summary);
}
