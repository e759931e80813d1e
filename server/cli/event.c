/* The commands that plan an event. */
#include "common/base/clock.h"

#include "common/base/error.h"
#include "common/base/file.h"
#include "common/base/log.h"
#include "common/base/options.h"
#include "common/base/output.h"
#include "common/base/text.h"
#include "server/cli/commands.h"
#include "server/cli/course_argument.h"
#include "server/cli/job.h"
#include "server/club/control.h"
#include "server/club/events.h"
#include "server/records/series.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* ---- Start times. These change the whole process's time zone ---- */

enum { ZONE_FILE_MAX_BYTES = 1000 * 1000 };

/* The C library takes any name, and would quietly use UTC for one that it does not know.
 * An IANA name, such as Europe/Berlin. */
static bool calendar_use_zone(const char *zone, Error *err)
{
    const char *folder = getenv("TZDIR");
    char path[PATH_SIZE];
    Buffer rules = {0};
    bool is_read = *zone != '/' && !strstr(zone, "..") &&
                   path_join(path, folder ? folder : "/usr/share/zoneinfo", zone, NULL) &&
                   file_read(path, ZONE_FILE_MAX_BYTES, &rules, NULL);
    bool is_known = is_read && text_starts_with((const char *)rules.data, "TZif");
    if (is_read)
        buffer_free(&rules);
    if (!is_known)
        return error_set(err, ERR_NOT_FOUND, "\"%.80s\" is not a time zone such as Europe/Berlin",
                         zone);
    setenv("TZ", zone, true);
    tzset();
    return true;
}

/* ISO 8601, or +SECONDS from now. */
static bool calendar_parse_start(const char *text, int64_t *start_ms, Error *err)
{
    if (*text != '+')
        return clock_parse_iso(text, start_ms, err);
    double wait_s;
    if (!text_to_number(text, &wait_s) || wait_s > 1e9)
        return error_set(err, ERR_MALFORMED, "\"%s\" is not a number of seconds such as +600",
                         text);
    *start_ms = clock_unix_ms() + (int64_t)(wait_s * 1000);
    return true;
}

/* The same local time of day, even if daylight saving has changed meanwhile. */
static int64_t calendar_weeks_later(int64_t start_ms, int weeks)
{
    time_t seconds = start_ms / 1000;
    struct tm wall = {0};
    localtime_r(&seconds, &wall);
    wall.tm_mday += 7 * weeks;
    wall.tm_isdst = -1;
    return (int64_t)mktime(&wall) * 1000 + start_ms % 1000;
}

/* ---- event create and list ---- */

/* clang-format off */
#define FORMAT_OPTIONS(setup)                                                                      \
    {"--format", NULL, "the kind of race (default scratch)", .choice = &(setup).format,            \
     .choices = FORMAT_NAMES},                                                                     \
    {"--interval", "SECONDS", "between the starters of a time trial (default 15)",                 \
     .integer = &(setup).interval_s, .min = 1, .max = INTERVAL_MAX_S},                             \
    {"--categories", NULL, "race in pens A to D, by rating", .flag = &(setup).categories},         \
    {"--primes", NULL, "score sprints and summits", .flag = &(setup).primes},                      \
    {"--trainers-only", NULL, "admit only measured power", .flag = &(setup).trainers_only},        \
    {"--late", "SECONDS", "let riders join this long after the gun (default 0)",                   \
     .integer = &(setup).late_s, .max = LATE_MAX_S}
/* clang-format on */

/* A route file is read here and sent with the request. A name is looked up by the server. */
static bool attach_course(Wire__CreateEvent *wanted, const char *argument, Arena *arena, Error *err)
{
    if (!course_argument_is_file(argument))
        return true;
    Course *course = course_argument_load_file(argument, NULL, err);
    if (course)
        wanted->course = wire_from_course(arena, course);
    course_destroy(course);
    return wanted->course;
}

static void print_created(const Wire__Event *created, bool json)
{
    ListedEvent event = wire_to_event(created);
    char start[CLOCK_TEXT_SIZE], length[EVENT_LENGTH_SIZE];
    if (json)
        output_json(listing_event_to_json(&event));
    else
        printf("Created event %u, %s: %s on %s, starting %s.\n", event.id, event.name,
               listing_event_length(length, &event), event.course,
               clock_format_local(start, event.start_unix_ms));
}

int command_event_create(int argc, char **argv)
{
    Job job;
    const char *name = NULL, *course = NULL, *start = NULL, *zone = NULL, *series = "";
    Setup setup = {.weather = WEATHER_DEFAULT};
    int weeks = 1;
    const Usage usage = {
        "paceline-server event create", "Plans a race. Its pen opens 30 minutes before the start.",
        "paceline-server event create --name \"Club night\" --course lake --start +600 --bots 20"};
    const Option options[] = {
        {"--name", "NAME", "what riders see in the list", true, .text = &name},
        {"--course", "COURSE", "a name from `course list`, or a route file", true, .text = &course},
        {"--start", "TIME", "such as 2027-01-05T19:30 (local time), or +SECONDS from now", true,
         .text = &start},
        {"--zone", "NAME", "of that time, such as Europe/Berlin (default: this computer's)",
         .text = &zone},
        {"--weeks", "N", "plan N rounds, a week apart by that zone's clocks", .integer = &weeks,
         .min = 1, .max = ROUNDS_MAX},
        {"--series", "NAME", "in which it scores", .text = &series},
        {"--bots", "N", "bots in the field (default 0)", .integer = &setup.bots,
         .max = HOSTED_BOTS_MAX},
        SETUP_OPTIONS(setup),
        FORMAT_OPTIONS(setup),
        {"--cutoff", "SECONDS", "race time after which those still riding are out",
         .integer = &setup.cutoff_s, .min = 1, .max = CUTOFF_MAX_S},
        {"--seed", "N", "gives the same bots again (default: new ones)", .seed = &setup.seed},
        {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    if (setup_find_mistake(&setup))
        return options_mistake(&usage, "%s", setup_find_mistake(&setup));
    Error err;
    int64_t start_ms = 0;
    if (zone && !calendar_use_zone(zone, &err))
        return options_mistake(&usage, "--zone: %s", err.message);
    if (!calendar_parse_start(start, &start_ms, &err))
        return options_mistake(&usage, "--start: %s", err.message);

    Wire__CreateEvent *wanted = ASK_FOR(&job.request, CREATE_EVENT, create_event) =
        WIRE_NEW(&job.arena, wire__create_event);
    wanted->name = (char *)name;
    wanted->start_unix_ms = start_ms;
    wanted->series = (char *)series;
    wanted->later_starts_unix_ms = arena_zeroed(&job.arena, weeks, sizeof(int64_t));
    for (int week = 1; week < weeks; week++)
        wanted->later_starts_unix_ms[wanted->n_later_starts_unix_ms++] =
            calendar_weeks_later(start_ms, week);
    wanted->setup = wire_from_setup(&job.arena, &setup, course);
    if (!attach_course(wanted, course, &job.arena, &err))
        return job_fail(&job, &err);
    if (job_ask(&job))
        print_created(job.reply->event, job.json);
    if (job.reply && weeks > 1)
        log_info("It is the first of %d rounds, a week apart.", weeks);
    return job_end(&job);
}

int command_event_list(int argc, char **argv)
{
    Job job;
    if (!job_begin(&job,
                   (Usage){"paceline-server event list",
                           "Lists the races to come, and then the past ones.",
                           "paceline-server event list"},
                   (const Option[]){{0}}, argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, LIST_EVENTS, list_events) = WIRE_NEW(&job.arena, wire__empty);
    if (job_ask(&job)) {
        int count;
        ListedEvent *events = wire_to_events(job.reply->events, &count);
        listing_print_events(events, count, job.json);
        free(events);
    }
    return job_end(&job);
}

/* ---- event starts and place ---- */

static int compare_starters(const void *left, const void *right)
{
    const Wire__Starter *a = *(Wire__Starter *const *)left, *b = *(Wire__Starter *const *)right;
    return a->start_s != b->start_s ? (int)a->start_s - (int)b->start_s
                                    : (int)b->rating - (int)a->rating;
}

int command_event_starts(int argc, char **argv)
{
    Job job;
    int id = 0;
    if (!job_begin(&job,
                   (Usage){"paceline-server event starts",
                           "Shows the start list: pens, ratings and times after the gun.",
                           "paceline-server event starts 1"},
                   (const Option[]){EVENT_ID_OPTION(id), {0}}, argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, GET_LIVE, get_live) = WIRE_NEW(&job.arena, wire__get_live);
    job.request.get_live->id = id;
    if (!job_ask(&job))
        return job_end(&job);
    const Wire__Live *live = job.reply->live;
    if (live->n_riders)
        qsort(live->riders, live->n_riders, sizeof(void *), compare_starters);
    json_t *rows = json_array();
    Table *table = table_create((const char *const[]){">Start", "Pen", "Name", ">Rating", NULL});
    for (size_t i = 0; i < live->n_riders; i++) {
        const Wire__Starter *row = live->riders[i];
        const char *pen = category_name((int)row->category);
        char start[CLOCK_TEXT_SIZE];
        json_array_append_new(rows, json_pack("{ss sb ss? so si}", "name", row->name, "bot",
                                              row->bot, "category", *pen ? pen : NULL, "rating",
                                              row->bot ? json_null() : json_integer(row->rating),
                                              "start_s", (int)row->start_s));
        table_cell(table, "%s", clock_format_duration(start, row->start_s, 0));
        table_cell(table, "%s", pen);
        table_cell(table, "%s", row->name);
        if (row->bot)
            table_cell(table, "bot");
        else
            table_cell(table, "%u", row->rating);
    }
    output_either(job.json, rows, table);
    return job_end(&job);
}

int command_event_place(int argc, char **argv)
{
    Job job;
    int id = 0, start_s = -1, category = -1;
    const char *name = NULL;
    const Option options[] = {
        EVENT_ID_OPTION(id),
        {"NAME", NULL, "an entrant", true, .text = &name},
        {"--after", "SECONDS", "their start, in a handicap or a time trial", .integer = &start_s,
         .max = START_GAP_MAX_S},
        {"--category", NULL, "their pen", .choice = &category, .choices = CATEGORY_NAMES},
        {0}};
    if (!job_begin(&job,
                   (Usage){"paceline-server event place",
                           "Sets an entrant's start or pen. What is left out follows their rating.",
                           "paceline-server event place 1 Ada --after 90"},
                   options, argc, argv))
        return job.exit_code;
    Wire__SetStart *request = ASK_FOR(&job.request, SET_START, set_start) =
        WIRE_NEW(&job.arena, wire__set_start);
    request->id = id;
    request->name = (char *)name;
    request->category = category + 1;
    request->has_start = start_s >= 0;
    request->start_s = start_s >= 0 ? start_s : 0;
    return job_finish(&job, name, "placed");
}
