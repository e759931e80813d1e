/* Panels share one time axis, so that a stop shows as the seconds that it took. */
#include "server/cli/plot.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 1100, LEFT = 70, RIGHT = 1070, TOP = 124, PANEL_GAP = 50, POINTS_MAX = 4000 };
enum { SPEED, ENERGY, RESERVE, MEASURE_COUNT };

/* Okabe and Ito's colours, which colour-blind readers can tell apart. */
static const char *const INKS[PLOT_RIDERS_MAX] = {"#d55e00", "#0072b2", "#009e73", "#cc79a7",
                                                  "#e69f00"};

static const struct {
    const char *title;
    int height;
} PANELS[MEASURE_COUNT] = {{"Speed, km/h", 280}, {"Energy", 150}, {"Reserve (W′)", 110}};

typedef struct {
    float time_s, values[MEASURE_COUNT];
    bool drinks;
} Sample;

typedef struct {
    const Result *result;
    const char *ink;
    const char *character;
    Sample *samples;
    size_t count, capacity;
    int drinks;
} PlotLine;

struct Plot {
    PlotLine lines[PLOT_RIDERS_MAX];
    int line_count;
    uint32_t period; /* in ticks */
    double end_s, top_kmh;
    bool paper;
};

typedef struct {
    int measure;
    double top, bottom, most;
} Panel;

Plot *plot_create(const Result *results, int count)
{
    Plot *plot = memory_zeroed(1, sizeof *plot);
    for (int i = 0; i < count && i < PLOT_RIDERS_MAX; i++)
        plot->lines[plot->line_count++] = (PlotLine){&results[i], INKS[i]};
    plot->period = (uint32_t)greater(TICK_HZ / 2.0, results[0].time_s * TICK_HZ / POINTS_MAX);
    return plot;
}

void plot_destroy(Plot *plot)
{
    for (int i = 0; plot && i < plot->line_count; i++)
        free(plot->lines[i].samples);
    free(plot);
}

void plot_watch(Plot *plot, const Race *race)
{
    for (PlotLine *line = plot->lines; line < plot->lines + plot->line_count; line++) {
        RiderView view = race_rider(race, line->result->rider);
        bool drinks = view.drinks > line->drinks;
        if (view.flags & (RIDER_FINISHED | RIDER_OUT) ||
            (line->count > 0 && race_tick(race) % plot->period != 0 && !drinks))
            continue;
        const Entrant *entrant = race_entrant(race, line->result->rider);
        plot->paper = entrant->model == MODEL_PAPER;
        plot->end_s = (double)race_tick(race) / TICK_HZ;
        plot->top_kmh = greater(plot->top_kmh, view.speed_mps * KMH_PER_MPS);
        line->character = character_of(entrant->character)->name;
        line->drinks = view.drinks;
        line->samples =
            memory_reserve(line->samples, &line->capacity, line->count + 1, sizeof(Sample));
        line->samples[line->count++] = (Sample){
            plot->end_s, {view.speed_mps * KMH_PER_MPS, view.energy, view.reserve}, drinks};
    }
}

static void write_text(FILE *out, double x, double y, const char *style, const char *text)
{
    fprintf(out, "<text x='%.1f' y='%.1f' %s>", x, y, style);
    for (; *text; text++)
        if (*text == '<' || *text == '>' || *text == '&')
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
    fputs("</text>\n", out);
}

static double x_of(const Plot *plot, double time_s)
{
    return lerp(LEFT, RIGHT, time_s / greater(plot->end_s, 1));
}

static double y_of(const Panel *panel, double value)
{
    return lerp(panel->bottom, panel->top, value / panel->most);
}

static double time_step_s(double end_s)
{
    static const double steps_s[] = {5, 15, 30, 60, 120, 300, 600, 1800, 3600};
    for (size_t i = 0; i < COUNT_OF(steps_s); i++)
        if (end_s / steps_s[i] <= 12)
            return steps_s[i];
    return 3600 * ceil(end_s / 12 / 3600);
}

static void write_axes(const Plot *plot, const Panel *panel, FILE *out)
{
    char label[CLOCK_TEXT_SIZE];
    double step = panel->measure == SPEED ? 10 : panel->measure == ENERGY ? 0.2 : 0.5;
    write_text(out, LEFT, panel->top - 10, "font-weight='bold'", PANELS[panel->measure].title);
    for (int i = 0; i * step < panel->most + step / 2; i++) {
        double y = y_of(panel, i * step);
        fprintf(out, "<path d='M%d %.1fH%d' stroke='%s'/>\n", LEFT, y, RIGHT,
                i ? "#e4e4e4" : "#888");
        snprintf(label, sizeof label, "%g", i * step);
        write_text(out, LEFT - 8, y + 4, "text-anchor='end'", label);
    }
    double step_s = time_step_s(plot->end_s);
    for (int i = 0; i * step_s <= plot->end_s; i++)
        write_text(out, x_of(plot, i * step_s), panel->bottom + 17, "text-anchor='middle'",
                   clock_format_duration(label, i * step_s, 0));
}

static void write_line(const Plot *plot, const Panel *panel, int index, FILE *out)
{
    const PlotLine *line = &plot->lines[index];
    fprintf(out, "<polyline fill='none' stroke='%s' stroke-width='%s' points='", line->ink,
            index ? "1" : "1.8");
    for (size_t i = 0; i < line->count; i++)
        fprintf(out, "%.1f,%.1f ", x_of(plot, line->samples[i].time_s),
                y_of(panel, line->samples[i].values[panel->measure]));
    fputs("'/>\n", out);
    for (size_t i = 0; i < line->count && panel->measure != RESERVE; i++)
        if (line->samples[i].drinks)
            fprintf(out,
                    "<circle class='drink' cx='%.1f' cy='%.1f' r='5' fill='white' "
                    "stroke='%s' stroke-width='2'/>\n",
                    x_of(plot, line->samples[i].time_s),
                    y_of(panel, line->samples[i].values[panel->measure]), line->ink);
}

static void write_legend(const Plot *plot, FILE *out)
{
    for (int i = 0; i < plot->line_count; i++) {
        const PlotLine *line = &plot->lines[i];
        char text[NAME_SIZE + 64];
        int x = LEFT + i * (RIGHT - LEFT) / PLOT_RIDERS_MAX;
        fprintf(out, "<path d='M%d 62h18' stroke='%s' stroke-width='4'/>\n", x, line->ink);
        snprintf(text, sizeof text, "%d. %s", i + 1, line->result->name);
        write_text(out, x + 25, 66, "", text);
        snprintf(text, sizeof text, "%s, %.1f km/h", line->character, line->result->avg_speed_kmh);
        write_text(out, x + 25, 83, "fill='#666'", text);
    }
    write_text(out, RIGHT, TOP - 10, "text-anchor='end' fill='#666'",
               plot->paper ? "○ drink stop" : "○ bottle, taken on the move");
}

void plot_write(const Plot *plot, const char *title, FILE *out)
{
    int panel_count = plot->paper ? RESERVE : MEASURE_COUNT, height = TOP;
    for (int measure = 0; measure < panel_count; measure++)
        height += PANELS[measure].height + PANEL_GAP;
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='13' fill='#222'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            WIDTH, height, WIDTH, height);
    write_text(out, LEFT, 34, "font-size='19' font-weight='bold'", title);
    write_legend(plot, out);
    for (int measure = 0, top = TOP; measure < panel_count; measure++) {
        Panel panel = {measure, top, top + PANELS[measure].height,
                       measure == SPEED ? 10 * floor(plot->top_kmh / 10 + 1) : 1};
        write_axes(plot, &panel, out);
        for (int i = plot->line_count - 1; i >= 0; i--)
            write_line(plot, &panel, i, out);
        top += PANELS[measure].height + PANEL_GAP;
    }
    write_text(out, (LEFT + RIGHT) / 2.0, height - 12, "text-anchor='middle' fill='#666'",
               "Race time");
    fputs("</svg>\n", out);
}
