/* paceline workout inspect and workout list */
#include "client/cli/commands.h"
#include "client/store/settings.h"
#include "common/athlete/workout_library.h"
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/options.h"
#include "common/base/output.h"
#include "common/formats/workout_file.h"

#include <stdio.h>

static json_t *watts_or_null(bool known, double power_w)
{
    return known ? output_rounded(power_w, 1) : json_null();
}

static void print_json(const Workout *workout, const Warnings *warnings, double ftp_w)
{
    json_t *steps = json_array(), *cues = json_array();
    for (int i = 0; i < workout->step_count; i++) {
        const WorkoutStep *step = &workout->steps[i];
        json_array_append_new(
            steps,
            json_pack("{so so so so}", "duration_s", output_rounded(step->duration_s, 2), "start_w",
                      watts_or_null(step_has_target(step), step_power_w(step, 0, ftp_w)), "end_w",
                      watts_or_null(step_has_target(step), step_power_w(step, 1, ftp_w)),
                      "cadence_rpm",
                      step->cadence_rpm ? json_integer(step->cadence_rpm) : json_null()));
    }
    for (int i = 0; i < workout->cue_count; i++)
        json_array_append_new(cues, json_pack("{so ss}", "time_s",
                                              output_rounded(workout->cues[i].at_s, 2), "text",
                                              workout->cues[i].text));
    double mean_w = workout_mean_power_w(workout, ftp_w);
    output_json(json_pack("{ss so so so so so so}", "name", workout->name, "duration_s",
                          output_rounded(workout->duration_s, 2), "mean_power_w",
                          watts_or_null(mean_w > 0, mean_w), "load",
                          output_rounded(workout_load(workout, ftp_w), 0), "steps", steps, "cues",
                          cues, "warnings", output_warnings(warnings)));
}

static void print_text(const Workout *workout, double ftp_w)
{
    char time[CLOCK_TEXT_SIZE];
    printf("%s: %s, a mean of %.0f W and a load of %.0f, at an FTP of %.0f W\n", workout->name,
           clock_format_duration(time, workout->duration_s, 0),
           workout_mean_power_w(workout, ftp_w), workout_load(workout, ftp_w), ftp_w);
    Table *table = table_create((const char *const[]){">From", ">For", ">Watts", ">rpm", NULL});
    double start_s = 0;
    for (int i = 0; i < workout->step_count; start_s += workout->steps[i++].duration_s) {
        const WorkoutStep *step = &workout->steps[i];
        table_cell(table, "%s", clock_format_duration(time, start_s, 0));
        table_cell(table, "%s", clock_format_duration(time, step->duration_s, 0));
        if (!step_has_target(step))
            table_cell(table, step->kind == STEP_FREE ? "free" : "all out");
        else if (step->from == step->to)
            table_cell(table, "%.0f", step_power_w(step, 0, ftp_w));
        else
            table_cell(table, "%.0f to %.0f", step_power_w(step, 0, ftp_w),
                       step_power_w(step, 1, ftp_w));
        if (step->cadence_rpm)
            table_cell(table, "%d", step->cadence_rpm);
        else
            table_blank(table);
    }
    table_print(table);
    table_destroy(table);
}

int command_workout_inspect(int argc, char **argv)
{
    const char *name = NULL;
    double ftp_w = 0;
    bool json = false;
    int exit_code;
    const Usage usage = {
        "paceline workout inspect", "Shows a workout as it will be ridden.",
        "paceline workout inspect tuesday.zwo --ftp 250",
        (const Option[]){{"FILE", NULL, "a ZWO, ERG, MRC or FIT file, or a built-in workout", true,
                          .text = &name},
                         {"--ftp", "W", "the FTP that shares refer to (default: yours)",
                          .number = &ftp_w, .min = BODY_FTP_MIN_W, .max = BODY_FTP_MAX_W},
                         JSON_OPTION(json),
                         {0}}};
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    Error err;
    Settings settings = {0};
    Workout workout;
    Warnings warnings;
    if ((ftp_w == 0 && !settings_load(profile_at_start(), &settings, &err)) ||
        !workout_load_named(name, &workout, &warnings, &err))
        return log_failure(&err);
    ftp_w = ftp_w > 0 ? ftp_w : settings.body.ftp_w;
    if (json) {
        print_json(&workout, &warnings, ftp_w);
    } else {
        warnings_log(&warnings);
        print_text(&workout, ftp_w);
    }
    workout_free(&workout);
    return EXIT_DONE;
}

int command_workout_list(int argc, char **argv)
{
    bool json = false;
    int exit_code;
    const Usage usage = {"paceline workout list",
                         "Lists the built-in workouts, for `train --workout`.",
                         "paceline workout list", (const Option[]){JSON_OPTION(json), {0}}};
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    json_t *rows = json_array();
    Table *table = table_create((const char *const[]){"Workout", "Name", ">Minutes", "", NULL});
    for (int i = 0; i < workout_library_count(); i++) {
        Workout workout = workout_library_build(i);
        json_array_append_new(
            rows, json_pack("{ss ss sf ss}", "key", workout_library_key(i), "name", workout.name,
                            "duration_s", workout.duration_s, "description", workout.description));
        table_cell(table, "%s", workout_library_key(i));
        table_cell(table, "%s", workout.name);
        table_cell(table, "%.0f", workout.duration_s / 60);
        table_cell(table, "%s", workout.description);
        workout_free(&workout);
    }
    output_either(json, rows, table);
    return EXIT_DONE;
}
