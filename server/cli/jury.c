/* The commands that review a finished event. */
#include "common/base/clock.h"

#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/output.h"
#include "server/cli/commands.h"
#include "server/cli/job.h"
#include "server/records/jury.h"

/* ---- event flags, trace, finalise and reopen ---- */

int command_event_flags(int argc, char **argv)
{
    static const char *const kinds[] = {"power", "gap", "body"};
    Job job;
    int id = 0;
    if (!job_begin(&job,
                   (Usage){"paceline-server event flags",
                           "Lists implausible power, gaps, and edits of weight or height.",
                           "paceline-server event flags 1"},
                   (const Option[]){EVENT_ID_OPTION(id), {0}}, argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, GET_RESULTS, get_results) = WIRE_NEW(&job.arena, wire__get_results);
    job.request.get_results->id = id;
    if (!job_ask(&job))
        return job_end(&job);
    json_t *rows = json_array();
    Table *table = table_create((const char *const[]){"Rider", ">At", "Flag", NULL});
    for (size_t i = 0; i < job.reply->results->n_flags; i++) {
        const Wire__Flag *flag = job.reply->results->flags[i];
        char at[CLOCK_TEXT_SIZE];
        json_array_append_new(rows, json_pack("{ss ss si si ss}", "name", flag->name, "kind",
                                              kinds[clamp_int((int)flag->kind, 0, 2)], "from_s",
                                              (int)flag->from_s, "length_s", (int)flag->length_s,
                                              "text", flag->text));
        table_cell(table, "%s", flag->name);
        table_cell(table, "%s", flag->length_s ? clock_format_duration(at, flag->from_s, 0) : "");
        table_cell(table, "%s", flag->text);
    }
    output_either(job.json, rows, table);
    return job_end(&job);
}

int command_event_trace(int argc, char **argv)
{
    Job job;
    int id = 0;
    const char *name = NULL;
    if (!job_begin(&job,
                   (Usage){"paceline-server event trace",
                           "Prints a rider's watts by the second, as CSV.",
                           "paceline-server event trace 1 Ada > ada.csv"},
                   (const Option[]){
                       EVENT_ID_OPTION(id), {"NAME", NULL, "the rider", true, .text = &name}, {0}},
                   argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, GET_TRACE, get_trace) = WIRE_NEW(&job.arena, wire__order);
    job.request.get_trace->id = id;
    job.request.get_trace->text = (char *)name;
    if (!job_ask(&job))
        return job_end(&job);
    const Wire__Trace *trace = job.reply->trace;
    json_t *watts = json_array();
    Table *table = table_create((const char *const[]){"time_s", "power_w", NULL});
    for (size_t i = 0; i < trace->n_power_w; i++) {
        int power_w = trace->power_w[i];
        json_array_append_new(watts, power_w < 0 ? json_null() : json_integer(power_w));
        table_cell(table, "%zu", i + 1);
        if (power_w < 0)
            table_blank(table);
        else
            table_cell(table, "%d", power_w);
    }
    json_t *all = json_pack("{sf sf so}", "mass_kg", trace->mass_kg, "height_cm", trace->height_cm,
                            "power_w", watts);
    if (job.json) {
        output_json(all);
    } else {
        log_info("ridden at %.1f kg and %.0f cm", trace->mass_kg, trace->height_cm);
        table_print_csv(table);
        json_decref(all);
    }
    table_destroy(table);
    return job_end(&job);
}

static int set_final(Usage usage, bool is_final, int argc, char **argv)
{
    Job job;
    int id = 0;
    if (!job_begin(&job, usage, (const Option[]){EVENT_ID_OPTION(id), {0}}, argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, SET_FINAL, set_final) = WIRE_NEW(&job.arena, wire__set_final);
    job.request.set_final->id = id;
    job.request.set_final->final = is_final;
    return job_finish(&job, "The results", is_final ? "final" : "provisional");
}

int command_event_finalise(int argc, char **argv)
{
    return set_final((Usage){"paceline-server event finalise",
                             "Makes results final now, and not 48 hours after the race.",
                             "paceline-server event finalise 1"},
                     true, argc, argv);
}

int command_event_reopen(int argc, char **argv)
{
    return set_final((Usage){"paceline-server event reopen",
                             "Makes results provisional for another 48 hours, to allow a ruling.",
                             "paceline-server event reopen 1"},
                     false, argc, argv);
}

/* ---- ruling add, undo and list ---- */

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
