/* `course inspect`: a road as it will be ridden, and what cleaning changed. */
#include "common/base/log.h"
#include "common/base/options.h"
#include "common/base/output.h"
#include "common/course/climbs.h"
#include "server/cli/commands.h"
#include "server/cli/course_argument.h"

#include <stdio.h>
#include <stdlib.h>

static json_t *climbs_to_json(const Course *course)
{
    int count;
    Climb *climbs = course_find_climbs(course, &count);
    json_t *rows = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(rows, json_pack("{ss ss so so so}", "name", climbs[i].name,
                                              "category", climb_category_name(climbs[i].category),
                                              "start_m", output_rounded(climbs[i].start_m, 0),
                                              "length_m", output_rounded(climbs[i].length_m, 0),
                                              "gain_m", output_rounded(climbs[i].gain_m, 0)));
    free(climbs);
    return rows;
}

static void print_climbs(const Course *course)
{
    int count;
    Climb *climbs = course_find_climbs(course, &count);
    for (int i = 0; i < count; i++)
        printf("Climb      %s: %.1f km at %.1f%%%s%s\n", climbs[i].name, climbs[i].length_m / 1000,
               climbs[i].mean_grade * 100, climbs[i].category ? ", category " : "",
               climb_category_name(climbs[i].category));
    free(climbs);
}

static void print_json(const Course *course, const Warnings *warnings)
{
    CourseSummary summary = course_summarise(course);
    json_t *object = json_object();
    json_object_set_new(object, "name", json_string(course->name));
    json_object_set_new(object, "length_m", output_rounded(course->length_m, 1));
    json_object_set_new(object, "ascent_m", output_rounded(summary.ascent_m, 1));
    json_object_set_new(object, "min_elevation_m", output_rounded(summary.min_elevation_m, 1));
    json_object_set_new(object, "max_elevation_m", output_rounded(summary.max_elevation_m, 1));
    json_object_set_new(object, "max_grade_pct", output_rounded(summary.max_grade * 100, 1));
    json_object_set_new(object, "loop", json_boolean(course->loop));
    json_object_set_new(object, "usual_laps", json_integer(course->usual_laps));
    json_object_set_new(object, "climbs", climbs_to_json(course));
    json_object_set_new(object, "warnings", output_warnings(warnings));
    output_json(object);
}

static void print_text(const Course *course, const Warnings *warnings)
{
    CourseSummary summary = course_summarise(course);
    printf("Name       %s\n", course->name);
    printf("Length     %.2f km, %s\n", course->length_m / 1000,
           course->loop ? "a loop" : "point to point");
    if (course->usual_laps > 1)
        printf("Usual race %d laps, %.2f km\n", course->usual_laps,
               course->usual_laps * course->length_m / 1000);
    printf("Ascent     %.0f m\n", summary.ascent_m);
    printf("Elevation  %.0f to %.0f m\n", summary.min_elevation_m, summary.max_elevation_m);
    printf("Steepest   %.1f%%\n", summary.max_grade * 100);
    print_climbs(course);
    fflush(stdout);
    warnings_log(warnings);
}

int command_course_inspect(int argc, char **argv)
{
    const char *argument = NULL, *data_folder = NULL;
    bool json = false;
    const Usage usage = {
        .command = "paceline-server course inspect",
        .summary = "Shows a road as it will be ridden, after cleaning.",
        .example = "paceline-server course inspect sunday-loop.gpx",
        .options =
            (const Option[]){
                {"COURSE", .help = "a GPX, TCX or FIT file, or a course's name", .required = true,
                 .text = &argument},
                DATA_OPTION(data_folder),
                JSON_OPTION(json),
                {0},
            },
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;

    Error err;
    Warnings warnings = {0};
    Course *course = course_argument_load(argument, data_folder, &warnings, &err);
    if (!course)
        return log_failure(&err);
    (json ? print_json : print_text)(course, &warnings);
    course_destroy(course);
    return EXIT_DONE;
}
