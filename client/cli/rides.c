/* paceline rides list and rides recover */
#include "client/store/rides.h"
#include "client/cli/commands.h"
#include "client/store/history.h"
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/options.h"
#include "common/base/output.h"

#include <stdio.h>
#include <stdlib.h>

static void print_history(const History *history, bool json)
{
    static const char *const headings[] = {"When", "Ride", ">Time", ">km", ">Watts", ">Load", NULL};
    char text[CLOCK_TEXT_SIZE];
    json_t *rides = json_array(), *curve = json_array(), *weeks = json_array();
    Table *table = table_create(headings);
    for (int i = 0; i < history->count; i++) {
        const RideSummary *ride = &history->rides[i];
        json_array_append_new(rides, summary_to_json(ride, false));
        table_cell(table, "%s", clock_format_local(text, 1000 * ride->start_unix_s));
        table_cell(table, "%s", ride->title);
        table_cell(table, "%s", clock_format_duration(text, ride->duration_s, 0));
        table_cell(table, "%.1f", ride->distance_m / 1000);
        table_cell(table, "%.0f", ride->avg_power_w);
        table_cell(table, "%.0f", ride->load);
    }
    for (int peak = 0; peak < PEAK_COUNT && history->best_w[peak] > 0; peak++)
        json_array_append_new(curve,
                              json_pack("{si so}", "duration_s", PEAK_SPANS_S[peak], "power_w",
                                        output_rounded(history->best_w[peak], 1)));
    for (int week = 0; week < HISTORY_WEEKS; week++)
        json_array_append_new(
            weeks, json_pack("{ss so}", "start",
                             clock_format_iso(text, 1000 * history->week_starts_unix_s[week]),
                             "load", output_rounded(history->week_loads[week], 1)));
    output_either(
        json, json_pack("{so so so}", "rides", rides, "power_curve", curve, "weeks", weeks), table);
    for (int peak = 0; !json && peak < PEAK_COUNT && history->best_w[peak] > 0; peak++)
        printf("%s %s %.0f W", peak ? "," : "\nBest:", summary_span_name(text, peak),
               history->best_w[peak]);
    if (!json)
        printf("\nLoad this week: %.0f\n", history->week_loads[HISTORY_WEEKS - 1]);
}

int command_rides_list(int argc, char **argv)
{
    bool json = false;
    int exit_code;
    const Usage usage = {"paceline rides list",
                         "Lists your rides, with your power curve and weekly load.",
                         "paceline rides list", (const Option[]){JSON_OPTION(json), {0}}};
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    History history = history_load(profile_at_start());
    print_history(&history, json);
    history_free(&history);
    return EXIT_DONE;
}

int command_rides_recover(int argc, char **argv)
{
    Profile profile = profile_at_start();
    bool json = false;
    int exit_code;
    const Usage usage = {"paceline rides recover",
                         "Saves the rides that a crash or a power cut interrupted.",
                         "paceline rides recover", (const Option[]){JSON_OPTION(json), {0}}};
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    json_t *saved = json_array();
    Table *table = table_create((const char *const[]){"Ride", ">Time", "Saved as", NULL});
    Error err = {0};
    bool ok = true;
    JournalContents ride;
    for (Journal *journal; ok && (journal = journal_open_unfinished(profile, 0, &ride));
         free(ride.records)) {
        RideSummary summary;
        char time[CLOCK_TEXT_SIZE];
        if (!(ok = rides_recover(profile, journal, &ride, &summary, &err)))
            continue;
        json_array_append_new(saved, summary_to_json(&summary, false));
        table_cell(table, "%s", summary.title);
        table_cell(table, "%s", clock_format_duration(time, summary.duration_s, 0));
        table_cell(table, "%s", summary.fit_path);
    }
    if (ok && json_array_size(saved) == 0)
        log_info("no ride is unfinished");
    output_either(json, saved, table);
    return ok ? EXIT_DONE : log_failure(&err);
}
