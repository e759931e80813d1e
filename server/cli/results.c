/* results and replay verify. */
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/options.h"
#include "common/base/output.h"
#include "common/base/text.h"
#include "proto/sheets.h"
#include "server/cli/ask.h"
#include "server/cli/commands.h"
#include "server/cli/course_argument.h"
#include "server/club/proof.h"

#include <stdio.h>
#include <stdlib.h>

static const Wire__Results *ask_for_results(const char *data, int id, bool as_ridden, Arena *arena,
                                            Error *err)
{
    Wire__Request request = WIRE__REQUEST__INIT;
    ASK_FOR(&request, GET_RESULTS, get_results) = WIRE_NEW(arena, wire__get_results);
    request.get_results->as_ridden = as_ridden;
    request.get_results->id = id;
    const Wire__Reply *reply = ask_club(data, &request, arena, err);
    return reply ? reply->results : NULL;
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
    if (csv && event.state != EVENT_FINISHED)
        log_warning("event %d has not finished, so these are not all its results", event.id);
    free(results);
}

int command_results(int argc, char **argv)
{
    const char *data = NULL;
    bool json = false, csv = false;
    int id = 0, exit_code;
    const Usage usage = {
        "paceline-server results", "Shows an event's results, also while it is being raced.",
        "paceline-server results 1 --csv > results.csv",
        (const Option[]){EVENT_ID_OPTION(id),
                         {"--csv", NULL, "print CSV for a spreadsheet", .flag = &csv},
                         DATA_OPTION(data),
                         JSON_OPTION(json),
                         {0}}};
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    if (json && csv)
        return options_mistake(&usage, "choose --json or --csv, not both");
    Error err;
    Arena arena = {0};
    const Wire__Results *results = ask_for_results(data, id, false, &arena, &err);
    if (results)
        print_results(results, json, csv);
    arena_free(&arena);
    return results ? EXIT_DONE : log_failure(&err);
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
    const char *data = NULL;
    bool json = false;
    int id = 0, exit_code;
    const Usage usage = {
        "paceline-server replay verify",
        "Rides a race again from its logged inputs, and compares every stored result.",
        "paceline-server replay verify 1",
        (const Option[]){EVENT_ID_OPTION(id), DATA_OPTION(data), JSON_OPTION(json), {0}}};
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    Error err;
    Arena arena = {0};
    const Wire__Results *stored = ask_for_results(data, id, true, &arena, &err);
    if (!stored) {
        arena_free(&arena);
        return log_failure(&err);
    }
    char day[CLOCK_TEXT_SIZE];
    bool was_ridden_again = false;
    ReplayVerdict verdict = verify(data, stored, &was_ridden_again);
    const char *status = replay_status_name(verdict.status);
    bool verified = verdict.status == REPLAY_VERIFIED;
    if (json)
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
    arena_free(&arena);
    return verified ? EXIT_DONE : EXIT_FAILED;
}
