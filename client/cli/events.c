/* paceline events */
#include "client/cli/commands.h"
#include "client/cli/query.h"
#include "common/base/clock.h"
#include "common/base/output.h"

#include <stdio.h>

static json_t *listed_event_to_json(const ListedEvent *event)
{
    char start[CLOCK_TEXT_SIZE];
    return json_pack("{sI ss ss ss ss si so so si si si sb}", "id", (json_int_t)event->id, "name",
                     event->name, "state", query_state_name(event->state), "start",
                     clock_format_iso(start, event->start_unix_ms), "course", event->course, "laps",
                     event->laps, "distance_m", output_rounded(event->distance_m, 1), "ascent_m",
                     output_rounded(event->ascent_m, 1), "bots", event->bots, "level", event->level,
                     "entrants", event->entrants, "entered", event->entered);
}

static void print_table(const LinkAnswer *answer)
{
    Table *table = table_create((const char *const[]){">ID", "Event", "Start", "Course", ">km",
                                                      ">Up m", ">Riders", ">Bots", "State", NULL});
    for (int i = 0; i < answer->event_count; i++) {
        const ListedEvent *event = &answer->events[i];
        char start[CLOCK_TEXT_SIZE];
        table_cell(table, "%u", event->id);
        table_cell(table, "%s", event->name);
        table_cell(table, "%s", clock_format_local(start, event->start_unix_ms));
        table_cell(table, "%s", event->course);
        table_cell(table, "%.1f", event->distance_m / 1000);
        table_cell(table, "%.0f", event->ascent_m);
        table_cell(table, "%d", event->entrants);
        table_cell(table, "%d", event->bots);
        table_cell(table, "%s%s", query_state_name(event->state),
                   event->entered ? ", entered" : "");
    }
    table_print(table);
    table_destroy(table);
}

static void print_events(const LinkAnswer *answer, bool json)
{
    if (json) {
        json_t *list = json_array();
        for (int i = 0; i < answer->event_count; i++)
            json_array_append_new(list, listed_event_to_json(&answer->events[i]));
        output_json(list);
    } else if (answer->event_count) {
        print_table(answer);
    } else {
        puts("This server has no events yet.");
    }
}

int command_events(int argc, char **argv)
{
    AccountOptions account = {0};
    const Usage usage = {
        .command = "paceline events",
        .summary = "Lists a server's events in your local time: those to come, then past ones.",
        .example = "paceline events",
        .options = (const Option[]){ACCOUNT_OPTIONS(account), {0}},
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    Link *link = account_open(&usage, &account, &exit_code);
    return link ? query_finish(link, link_list_events(link), print_events, account.json)
                : exit_code;
}
