/* results and replay verify. */
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/output.h"
#include "common/base/text.h"
#include "proto/sheets.h"
#include "server/cli/commands.h"
#include "server/cli/job.h"
#include "server/club/proof.h"

#include <stdio.h>
#include <stdlib.h>

static const Wire__Results *ask_for_results(Job *job, int id, bool as_ridden)
{
    ASK_FOR(&job->request, GET_RESULTS, get_results) = WIRE_NEW(&job->arena, wire__get_results);
    job->request.get_results->as_ridden = as_ridden;
    job->request.get_results->id = id;
    return job_ask(job) ? job->reply->results : NULL;
}

static void print_results(const Wire__Results *stored, bool json, bool csv)
{
    int count;
    Result *results = wire_to_results(stored, &count);
    ListedEvent event = wire_to_event(stored->event);
    if (csv) {
        Buffer sheet = {0};
        sheet_write_results(stored, &sheet);
        output_bytes(&sheet);
    } else {
        listing_print_results(&event, results, count, json);
    }
    if (stored->n_rulings > 0)
        log_info("`paceline-server ruling list %u` shows the rulings on this event", event.id);
    if (stored->n_flags > 0)
        log_info("`paceline-server event flags %u` shows what looks wrong in it", event.id);
    if (csv && event.state == EVENT_ABANDONED)
        log_warning("event %d was called off, so these results count nowhere", event.id);
    else if (csv && event.state != EVENT_FINISHED)
        log_warning("event %d has not finished, so these are not all its results", event.id);
    free(results);
}

int command_results(int argc, char **argv)
{
    Job job;
    bool csv = false;
    int id = 0;
    const Usage usage = {"paceline-server results",
                         "Shows an event's results, also while it is being raced.",
                         "paceline-server results 1 --csv > results.csv"};
    const Option options[] = {
        EVENT_ID_OPTION(id), {"--csv", NULL, "print CSV for a spreadsheet", .flag = &csv}, {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    if (job.json && csv)
        return options_mistake(&usage, "choose --json or --csv, not both");
    const Wire__Results *results = ask_for_results(&job, id, false);
    if (results)
        print_results(results, job.json, csv);
    return job_end(&job);
}

static Verdict read_verdict(const Wire__Verdict *message)
{
    if (!message)
        return (Verdict){0};
    Verdict verdict = {message->time_unix_ms, (int)lesser(message->status, REPLAY_INCOMPLETE),
                       .rules_version = (int)message->rules_version, .is_erased = message->erased};
    text_copy(verdict.reason, sizeof verdict.reason, message->reason);
    text_copy(verdict.log_sha256, sizeof verdict.log_sha256, message->log_sha256);
    text_copy(verdict.results_sha256, sizeof verdict.results_sha256, message->results_sha256);
    return verdict;
}

static ReplayVerdict verify(const char *data, const Wire__Results *stored, bool *was_ridden_again)
{
    ReplayVerdict verdict = {REPLAY_INCOMPLETE};
    DataFolder folder;
    MappedLog log;
    Error err;
    Wire__EventState state = stored->event->state;
    if (state != WIRE__EVENT_STATE__EVENT_STATE_FINISHED) {
        error_set(&err, ERR_CONFLICT, "the race %s",
                  state == WIRE__EVENT_STATE__EVENT_STATE_ABANDONED ? "was abandoned before its end"
                                                                    : "is not over yet");
    } else if (data_folder_locate(&folder, data, &err) &&
               mapped_log_open(&log, &folder, stored->event->id, &err)) {
        int count;
        Result *results = wire_to_results(stored, &count);
        Verdict earlier = read_verdict(stored->verdict);
        verdict = proof_check(&earlier, &log, results, count, was_ridden_again);
        free(results);
        mapped_log_close(&log);
        return verdict;
    }
    text_copy(verdict.reason, sizeof verdict.reason, err.message);
    return verdict;
}

int command_replay_verify(int argc, char **argv)
{
    Job job;
    int id = 0;
    const Usage usage = {
        "paceline-server replay verify",
        "Checks a race's stored results against its log, and the verdict from its end.",
        "paceline-server replay verify 1"};
    if (!job_begin(&job, usage, (const Option[]){EVENT_ID_OPTION(id), {0}}, argc, argv))
        return job.exit_code;
    const Wire__Results *stored = ask_for_results(&job, id, true);
    if (!stored)
        return job_end(&job);
    char day[CLOCK_TEXT_SIZE];
    bool was_ridden_again = false;
    ReplayVerdict verdict = verify(job.data, stored, &was_ridden_again);
    const char *status = replay_status_name(verdict.status);
    bool verified = verdict.status == REPLAY_VERIFIED;
    if (job.json)
        output_json(json_pack("{ss ss? sb ss?}", "status", status, "reason",
                              verified ? NULL : verdict.reason, "ridden_again", was_ridden_again,
                              "log_sha256", stored->verdict ? stored->verdict->log_sha256 : NULL));
    else if (verified && !was_ridden_again)
        printf("verified: event %d's log and %zu results are those that were proved on %s\n", id,
               stored->n_results, clock_format_local(day, stored->verdict->time_unix_ms));
    else if (verified)
        printf("verified: riding event %d again gives the same %zu results\n", id,
               stored->n_results);
    if (!verified)
        log_info("error: event %d is not verified (%s): %s", id, status, verdict.reason);
    job.exit_code = verified ? EXIT_DONE : EXIT_FAILED;
    return job_end(&job);
}
