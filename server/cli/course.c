/* course add and course list. */
#include "common/base/output.h"
#include "common/base/text.h"
#include "server/cli/commands.h"
#include "server/cli/course_argument.h"
#include "server/cli/job.h"

#include <stdio.h>
#include <string.h>

static json_t *course_json(const char *name, double length_m, double ascent_m, bool loop)
{
    return json_pack("{ss so so sb}", "name", name, "length_m", output_rounded(length_m, 1),
                     "ascent_m", output_rounded(ascent_m, 1), "loop", loop);
}

static void print_added(const Course *course, bool json)
{
    double ascent_m = course_summarise(course).ascent_m;
    if (json)
        output_json(course_json(course->name, course->length_m, ascent_m, course->loop));
    else
        printf("Added \"%s\": %s of %.2f km with %.0f m of climbing.\n", course->name,
               course->loop ? "a loop" : "an open road", course->length_m / 1000, ascent_m);
}

int command_course_add(int argc, char **argv)
{
    Job job;
    const char *path = NULL, *name = NULL;
    const Usage usage = {"paceline-server course add",
                         "Cleans a route and keeps it as one of the club's courses.",
                         "paceline-server course add sunday.gpx --name \"Sunday loop\""};
    const Option options[] = {
        {"FILE", NULL, "a GPX, TCX or FIT file", true, .text = &path},
        {"--name", "NAME", "what to call it (default: the name in the file)", .text = &name},
        {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    if (name && (!text_is_clean(name) || strlen(name) >= COURSE_NAME_SIZE))
        return options_mistake(&usage, "--name must be plain UTF-8 text of at most %d bytes",
                               COURSE_NAME_SIZE - 1);
    Error err;
    Course *course = course_argument_load_file(path, NULL, &err);
    if (!course)
        return job_fail(&job, &err);
    if (name)
        text_copy(course->name, sizeof course->name, name);
    ASK_FOR(&job.request, ADD_COURSE, add_course) = wire_from_course(&job.arena, course);
    if (job_ask(&job))
        print_added(course, job.json);
    course_destroy(course);
    return job_end(&job);
}

static void print_courses(const Wire__Courses *list, bool json)
{
    json_t *rows = json_array();
    Table *table =
        table_create((const char *const[]){"Name", ">km", ">Ascent m", "Shape", "", NULL});
    for (size_t i = 0; i < list->n_courses; i++) {
        const Wire__CourseInfo *course = list->courses[i];
        json_t *row = course_json(course->name, course->length_m, course->ascent_m, course->loop);
        json_object_set_new(row, "built_in", json_boolean(course->built_in));
        json_array_append_new(rows, row);
        table_cell(table, "%s", course->name);
        table_cell(table, "%.2f", course->length_m / 1000);
        table_cell(table, "%.0f", course->ascent_m);
        table_cell(table, "%s", course->loop ? "loop" : "open road");
        table_cell(table, "%s", course->built_in ? "built in" : "");
    }
    output_either(json, rows, table);
}

int command_course_list(int argc, char **argv)
{
    Job job;
    const Usage usage = {"paceline-server course list",
                         "Lists the built-in courses and the club's own.",
                         "paceline-server course list"};
    if (!job_begin(&job, usage, (const Option[]){{0}}, argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, LIST_COURSES, list_courses) = WIRE_NEW(&job.arena, wire__empty);
    if (job_ask(&job))
        print_courses(job.reply->courses, job.json);
    return job_end(&job);
}
