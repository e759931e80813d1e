#include "client/ui/summary_panel.h"

#include "client/store/rides.h"
#include "client/ui/chart.h"
#include "client/ui/page.h"
#include "client/ui/words.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#include <SDL.h>
#include <libgen.h>
#include <stdlib.h>

enum { FACT_COUNT = 7 };

static void draw_facts(Ui *ui, Box row, const RideSummary *summary)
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
    float pitch = row.width / FACT_COUNT;
    for (int i = 0; i < FACT_COUNT; i++)
        page_fact(ui, (Point){row.x + pitch * (float)i, row.y + 14}, pitch - 8, labels[i],
                  values[i]);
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
    const Unit *rise = &ui->units->rise;
    bool has_pulse = summary->avg_heart_rate_bpm > 0;
    Series power = chart_series(summary->power_w, CHART_POINTS, true, 100, INK_YOU);
    Series pulse = chart_series(summary->heart_rate_bpm, CHART_POINTS, false, 40, INK_HEART);
    Series height = chart_series(summary->elevation_m, CHART_POINTS, false, 40, INK_GOOD);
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
                      TEXT_BOLD(20, text[0] ? INK_CAUTION : INK_LABEL, .max_width = box.width), 3,
                      text[0] ? text : "None this time");
}

void summary_panel_draw(Ui *ui, Box body, const RideSummary *summary)
{
    const float side = 330, facts = 72;
    overlay_box(ui->overlay, body, CORNER, INK_PANEL);
    Box inside = box_inset(body, 22);
    float side_x = inside.x + inside.width - side;
    draw_facts(ui, inside, summary);
    draw_charts(ui,
                (Box){inside.x, inside.y + facts, inside.width - side - 36, inside.height - facts},
                summary);
    draw_zones(ui, (Box){side_x, inside.y + facts, side, 0}, summary);
    draw_bests(ui, (Box){side_x, inside.y + facts + 222, side, 0}, summary);
}

void summary_folder_key(Ui *ui, const char *fit_path, Error *err)
{
    ui_hint(ui, SDLK_o, 0, "Open the folder");
    char folder[PATH_SIZE], own[PATH_SIZE], url[3 * PATH_SIZE + 8] = "file://";
    if (!ui_key(ui, SDLK_o) || !rides_folder(folder, err))
        return;
    char *whole = *fit_path ? realpath(dirname(text_copy(own, sizeof own, fit_path)), NULL) : NULL;
    for (const char *byte = whole ? whole : folder; *byte; byte++)
        if (*byte == '/' || SDL_isalnum((unsigned char)*byte))
            text_format(url + strlen(url), 2, "%c", *byte);
        else
            text_format(url + strlen(url), 4, "%%%02X", (unsigned char)*byte);
    if (SDL_OpenURL(url) != 0)
        error_set(err, ERR_IO, "no file manager opened; the folder is %s", whole ? whole : folder);
    free(whole);
}
