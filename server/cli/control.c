/* Race night: event riders, message, delay, remove, readmit, end, cancel and restart. */
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/output.h"
#include "server/cli/commands.h"
#include "server/cli/job.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { RESTART_MINUTES = 5, WEEK_MINUTES = 7 * 24 * 60 };

typedef struct {
    Job job;
    int id;
    const char *text;
    double minutes;
} EventCommand;

/* NULL means stop. `more` is the command's own option, or {0}. */
static Wire__Order *begin(EventCommand *control, Usage usage, Option more, int argc, char **argv)
{
    if (!job_begin(&control->job, usage, (const Option[]){EVENT_ID_OPTION(control->id), more, {0}},
                   argc, argv))
        return NULL;
    Wire__Order *order = WIRE_NEW(&control->job.arena, wire__order);
    order->id = control->id;
    order->text = (char *)(control->text ? control->text : "");
    order->seconds = (uint32_t)lround(60 * control->minutes);
    return order;
}

static Option minutes_option(EventCommand *control, const char *help, bool required)
{
    return (Option){
        "--minutes",        "N", help, required, .number = &control->minutes, .min = 0.02,
        .max = WEEK_MINUTES};
}

static int finish_with_event(Job *job)
{
    if (!job_ask(job))
        return job_end(job);
    ListedEvent event = wire_to_event(job->reply->event);
    char start[CLOCK_TEXT_SIZE];
    if (job->json)
        output_json(listing_event_to_json(&event));
    else if (event.state == EVENT_ABANDONED)
        printf("Event %u, %s, is cancelled.\n", event.id, event.name);
    else
        printf("Event %u, %s, starts %s.\n", event.id, event.name,
               clock_format_local(start, event.start_unix_ms));
    return job_end(job);
}

static const Wire__Roster *ask_for_roster(Job *job, uint32_t id)
{
    ASK_FOR(&job->request, GET_ROSTER, get_roster) = WIRE_NEW(&job->arena, wire__event_id);
    job->request.get_roster->id = id;
    return job_ask(job) ? job->reply->roster : NULL;
}

int command_event_riders(int argc, char **argv)
{
    static const char *const words[] = {"absent", "online", "riding", "link_lost", "done"};
    EventCommand control = {0};
    Job *job = &control.job;
    if (!begin(&control,
               (Usage){"paceline-server event riders",
                       "Lists an event's entrants, and who is connected.",
                       "paceline-server event riders 1"},
               (Option){0}, argc, argv))
        return job->exit_code;
    if (!ask_for_roster(job, control.id))
        return job_end(job);
    json_t *rows = json_array();
    Table *table = table_create((const char *const[]){"Name", "Is", NULL});
    for (size_t i = 0; i < job->reply->roster->n_entrants; i++) {
        const Wire__Entrant *entrant = job->reply->roster->entrants[i];
        const char *word = words[clamp_int(entrant->presence, 0, WIRE__PRESENCE__PRESENCE_DONE)];
        json_array_append_new(rows, json_pack("{ss ss}", "name", entrant->name, "is", word));
        table_cell(table, "%s", entrant->name);
        table_cell(table, "%s", word);
    }
    output_either(job->json, rows, table);
    return job_end(job);
}

int command_event_message(int argc, char **argv)
{
    EventCommand control = {0};
    Wire__Order *order = begin(
        &control,
        (Usage){"paceline-server event message", "Shows a line to everybody in an event.",
                "paceline-server event message 1 \"Neutral for the first lap\""},
        (Option){"TEXT", NULL, "up to 120 characters", true, .text = &control.text}, argc, argv);
    ASK_FOR(&control.job.request, ANNOUNCE, announce) = order;
    return order ? job_finish(&control.job, "The message", "sent") : control.job.exit_code;
}

int command_event_delay(int argc, char **argv)
{
    EventCommand control = {0};
    Wire__Order *order = begin(&control,
                               (Usage){"paceline-server event delay",
                                       "Puts a start back, and tells those in the pen.",
                                       "paceline-server event delay 1 --minutes 5"},
                               minutes_option(&control, "by how long", true), argc, argv);
    ASK_FOR(&control.job.request, DELAY_EVENT, delay_event) = order;
    return order ? finish_with_event(&control.job) : control.job.exit_code;
}

int command_event_remove(int argc, char **argv)
{
    EventCommand control = {0};
    Wire__Order *order =
        begin(&control,
              (Usage){"paceline-server event remove",
                      "Takes a rider out of one event, and keeps them out.",
                      "paceline-server event remove 1 Ada"},
              (Option){"NAME", NULL, "the rider", true, .text = &control.text}, argc, argv);
    ASK_FOR(&control.job.request, REMOVE_RIDER, remove_rider) = order;
    return order ? job_finish(&control.job, control.text, "removed") : control.job.exit_code;
}

int command_event_readmit(int argc, char **argv)
{
    EventCommand control = {0};
    Wire__Order *order = begin(
        &control,
        (Usage){"paceline-server event readmit", "Lets a rider who was removed back into an event.",
                "paceline-server event readmit 1 Ada"},
        (Option){"NAME", NULL, "the rider", true, .text = &control.text}, argc, argv);
    ASK_FOR(&control.job.request, READMIT_RIDER, readmit_rider) = order;
    return order ? job_finish(&control.job, control.text, "let back in") : control.job.exit_code;
}

/* Neither order can be undone, so somebody at a terminal is asked before a finish is thrown
 * away. */
static bool is_agreed(Job *job, const char *cost, bool loses_a_finish)
{
    char answer[16] = "";
    if (*cost)
        log_info("%s", cost);
    if (!loses_a_finish || job->json || !isatty(STDIN_FILENO) || !isatty(STDERR_FILENO))
        return true;
    fputs("Go on? [y/N] ", stderr);
    if (fgets(answer, sizeof answer, stdin) && (answer[0] == 'y' || answer[0] == 'Y'))
        return true;
    job->exit_code =
        log_failure(&(Error){ERR_CONFLICT, "nothing is changed, and the race goes on"});
    return false;
}

int command_event_end(int argc, char **argv)
{
    EventCommand control = {0};
    Job *job = &control.job;
    Wire__Order *order =
        begin(&control,
              (Usage){"paceline-server event end",
                      "Ends a race now. Its results count, and those still riding get no finish.",
                      "paceline-server event end 1"},
              (Option){0}, argc, argv);
    if (!order)
        return job->exit_code;
    const Wire__Roster *roster = ask_for_roster(job, order->id);
    if (!roster || !is_agreed(job, roster->end_cost, roster->unclaimed > 0))
        return job_end(job);
    ASK_FOR(&job->request, END_EVENT, end_event) = order;
    if (job_ask(job)) {
        int count;
        Result *results = wire_to_results(job->reply->results, &count);
        ListedEvent event = wire_to_event(job->reply->results->event);
        listing_print_results(&event, results, count, job->json);
        free(results);
    }
    return job_end(job);
}

static int cancel(Job *job, Wire__Order *order)
{
    const Wire__Roster *roster = ask_for_roster(job, order->id);
    if (!roster || !is_agreed(job, roster->cancel_cost, roster->finishers > 0))
        return job_end(job);
    ASK_FOR(&job->request, CANCEL_EVENT, cancel_event) = order;
    return finish_with_event(job);
}

int command_event_cancel(int argc, char **argv)
{
    EventCommand control = {0};
    Wire__Order *order =
        begin(&control,
              (Usage){"paceline-server event cancel",
                      "Calls an event off, before its start or during it. It then counts nowhere.",
                      "paceline-server event cancel 1"},
              (Option){0}, argc, argv);
    return order ? cancel(&control.job, order) : control.job.exit_code;
}

int command_event_restart(int argc, char **argv)
{
    EventCommand control = {.minutes = RESTART_MINUTES};
    Wire__Order *order =
        begin(&control,
              (Usage){"paceline-server event restart",
                      "Cancels an event, plans it again, and takes its riders to the new pen.",
                      "paceline-server event restart 1 --minutes 3"},
              minutes_option(&control, "until the new start (default 5)", false), argc, argv);
    return order ? cancel(&control.job, order) : control.job.exit_code;
}
