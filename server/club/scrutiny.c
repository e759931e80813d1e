#include "server/club/scrutiny.h"

#include "common/athlete/power.h"
#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/text.h"

enum { GAP_FLAGGED_S = 2, STEADY_FLAGGED_S = 120 };

static const double SHRINKING = 0.98;

/* About what a professional does. */
static const struct {
    int span_s;
    double wkg;
    const char *words;
} ceilings[] = {{5, 20, "5 s"}, {60, 10.5, "1 min"}, {300, 7, "5 min"}, {1200, 6, "20 min"}};

/* Gives somewhere to write the flag's text, also when there is no more room. */
static char *add_flag(Flags *flags, FlagKind kind, int from_s, int length_s)
{
    flags->count += flags->count < FLAGS_MAX;
    Flag *flag = &flags->items[flags->count - 1];
    *flag = (Flag){.kind = kind, .from_s = from_s, .length_s = length_s};
    return flag->text;
}

static void check_peaks(Flags *flags, const Trace *trace)
{
    for (size_t i = 0; i < COUNT_OF(ceilings); i++) {
        PowerPeak peak = power_peak(trace->watts, trace->count, ceilings[i].span_s);
        double wkg = peak.mean_w / trace->mass_kg;
        if (wkg > ceilings[i].wkg)
            text_format(add_flag(flags, FLAG_POWER, peak.from_s, ceilings[i].span_s),
                        FLAG_TEXT_SIZE, "%.1f W/kg for %s, where %g is a professional's", wkg,
                        ceilings[i].words, ceilings[i].wkg);
    }
}

typedef struct {
    int from_s, length_s; /* of the longest */
    int count, total_s;
} Runs;

static int mark_or_watts(uint16_t second)
{
    return trace_mark(second) ? trace_mark(second) : second;
}

/* Of one unchanging value between two limits. */
static Runs find_runs(const Trace *trace, int least, int most)
{
    Runs runs = {0};
    for (int from = 0, to = 0; from < trace->count; from = to) {
        int value = mark_or_watts(trace->watts[from]);
        while (to < trace->count && mark_or_watts(trace->watts[to]) == value)
            to++;
        if (value < least || value > most)
            continue;
        runs.count++;
        runs.total_s += to - from;
        if (to - from > runs.length_s) {
            runs.from_s = from;
            runs.length_s = to - from;
        }
    }
    return runs;
}

static void check_gaps(Flags *flags, const Trace *trace, int mark, const char *what)
{
    Runs gaps = find_runs(trace, mark, mark);
    if (gaps.total_s >= GAP_FLAGGED_S)
        text_format(add_flag(flags, FLAG_GAP, gaps.from_s, gaps.length_s), FLAG_TEXT_SIZE,
                    "%s for %d s in %d %s", what, gaps.total_s, gaps.count,
                    gaps.count == 1 ? "gap" : "gaps");
}

static void check_edit(Flags *flags, const BodyEdit *edit, int64_t seated_ms)
{
    const Body usual = BODY_DEFAULT;
    bool is_first = edit->old_mass_kg == usual.mass_kg && edit->old_height_cm == usual.height_cm;
    bool shrinks = edit->mass_kg < SHRINKING * edit->old_mass_kg ||
                   edit->height_cm < SHRINKING * edit->old_height_cm;
    bool is_frozen = edit->time_ms >= seated_ms;
    char time[CLOCK_TEXT_SIZE];
    if (is_frozen || (shrinks && !is_first))
        text_format(add_flag(flags, FLAG_BODY, 0, 0), FLAG_TEXT_SIZE,
                    "changed %.1f kg, %.0f cm to %.1f kg, %.0f cm at %s%s", edit->old_mass_kg,
                    edit->old_height_cm, edit->mass_kg, edit->height_cm,
                    clock_format_iso(time, edit->time_ms),
                    is_frozen ? ", too late to count in this race" : "");
}

Flags scrutiny_check(const Trace *trace, bool from_trainer, const BodyEdit *edits, int edit_count,
                     int64_t seated_ms)
{
    Flags flags = {0};
    check_peaks(&flags, trace);
    Runs steady = find_runs(trace, 1, POWER_MAX_W);
    if (from_trainer && steady.length_s >= STEADY_FLAGGED_S)
        text_format(add_flag(&flags, FLAG_POWER, steady.from_s, steady.length_s), FLAG_TEXT_SIZE,
                    "exactly %d W for %d s, which legs do not do", trace->watts[steady.from_s],
                    steady.length_s);
    check_gaps(&flags, trace, TRACE_SENSOR_SILENT, "the sensor was silent");
    check_gaps(&flags, trace, TRACE_LINK_LOST, "the link was lost");
    for (int i = 0; i < edit_count; i++)
        check_edit(&flags, &edits[i], seated_ms);
    return flags;
}
