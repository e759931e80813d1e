/* ruling add, ruling undo and ruling list. */
#include "common/base/output.h"
#include "server/cli/commands.h"
#include "server/cli/job.h"
#include "server/records/jury.h"

static int finish_with_rulings(Job *job)
{
    if (!job_ask(job))
        return job_end(job);
    const Wire__Results *results = job->reply->results;
    json_t *rows = json_array();
    Table *table = table_create((const char *const[]){">Ruling", "Rider", "Is", "Reason", NULL});
    for (size_t i = 0; i < results->n_rulings; i++) {
        const Wire__Ruling *ruling = results->rulings[i];
        const char *undone = ruling->undone ? ", undone" : "";
        json_array_append_new(rows, json_pack("{si ss so sb ss sb}", "id", (int)ruling->id, "name",
                                              ruling->name, "penalty_s",
                                              output_rounded(ruling->penalty_s, 3), "disqualifies",
                                              ruling->disqualifies, "reason", ruling->reason,
                                              "undone", ruling->undone));
        table_cell(table, "%u", ruling->id);
        table_cell(table, "%s", ruling->name);
        if (ruling->disqualifies)
            table_cell(table, "disqualified%s", undone);
        else
            table_cell(table, "+%g s%s", ruling->penalty_s, undone);
        table_cell(table, "%s", ruling->reason);
    }
    output_either(job->json, rows, table);
    return job_end(job);
}

int command_ruling_add(int argc, char **argv)
{
    Job job;
    int id = 0;
    const char *name = NULL, *reason = NULL;
    double penalty_s = 0;
    bool disqualifies = false;
    const Usage usage = {"paceline-server ruling add",
                         "Penalises or disqualifies a rider. Results and standings follow.",
                         "paceline-server ruling add 1 Ada --penalty 10 --reason \"Wrong weight\""};
    const Option options[] = {
        EVENT_ID_OPTION(id),
        {"NAME", NULL, "the rider", true, .text = &name},
        {"--penalty", "SECONDS", "time to add", .number = &penalty_s, .min = 0.001,
         .max = PENALTY_MAX_S},
        {"--disqualify", NULL, "instead of a penalty", .flag = &disqualifies},
        {"--reason", "TEXT", "which that rider and the organisers can read", true, .text = &reason},
        {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    if (disqualifies == (penalty_s > 0))
        return options_mistake(&usage, "give either --penalty or --disqualify");
    Wire__Ruling *ruling = ASK_FOR(&job.request, ADD_RULING, add_ruling) =
        WIRE_NEW(&job.arena, wire__ruling);
    ruling->event = id;
    ruling->name = (char *)name;
    ruling->penalty_s = penalty_s;
    ruling->disqualifies = disqualifies;
    ruling->reason = (char *)reason;
    return finish_with_rulings(&job);
}

int command_ruling_undo(int argc, char **argv)
{
    Job job;
    int id = 0;
    if (!job_begin(&job,
                   (Usage){"paceline-server ruling undo",
                           "Takes a ruling back. The record of it stays.",
                           "paceline-server ruling undo 3"},
                   (const Option[]){{"RULING", NULL, "its number, from `ruling list`", true,
                                     .integer = &id, .min = 1, .max = INT32_MAX},
                                    {0}},
                   argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, UNDO_RULING, undo_ruling) = WIRE_NEW(&job.arena, wire__ruling);
    job.request.undo_ruling->id = id;
    return finish_with_rulings(&job);
}

int command_ruling_list(int argc, char **argv)
{
    Job job;
    int id = 0;
    if (!job_begin(&job,
                   (Usage){"paceline-server ruling list",
                           "Lists an event's penalties and disqualifications.",
                           "paceline-server ruling list 1"},
                   (const Option[]){EVENT_ID_OPTION(id), {0}}, argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, GET_RESULTS, get_results) = WIRE_NEW(&job.arena, wire__get_results);
    job.request.get_results->id = id;
    return finish_with_rulings(&job);
}
