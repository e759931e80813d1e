/* event create and event list. */
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/options.h"
#include "common/base/output.h"
#include "server/cli/calendar.h"
#include "server/cli/commands.h"
#include "server/cli/course_argument.h"
#include "server/cli/job.h"
#include "server/club/events.h"
#include "server/records/series.h"

#include <stdio.h>
#include <stdlib.h>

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

/* A file's road is sent along; a name is the server's to look up. */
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
