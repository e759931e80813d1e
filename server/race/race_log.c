#include "server/race/race_log.h"

#include "common/base/memory.h"
#include "server/race/gaps.h"
#include "server/race/log_format.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Writing ---- */

void race_log_write_header(Buffer *out, const Race *race)
{
    buffer_append(out, LOG_MAGIC, strlen(LOG_MAGIC));
    size_t start = record_begin(out, RECORD_HEADER, 0);
    write_u16(out, LOG_FORMAT_VERSION);
    write_u16(out, RULES_VERSION);
    record_write_options(out, race_options(race));
    record_end(out, start);
}

void race_log_write_input(Buffer *out, const Race *race, const RaceInput *input)
{
    size_t start = record_begin(out, RECORD_INPUT, race_tick(race));
    record_write_input(out, input);
    record_end(out, start);
}

static void write_hash(Buffer *out, const Race *race, RecordKind kind)
{
    size_t start = record_begin(out, kind, race_tick(race));
    write_u64(out, race_state_hash(race));
    record_end(out, start);
}

void race_log_write_tick(Buffer *out, const Race *race)
{
    uint32_t tick = race_tick(race);
    if (tick % POSITIONS_PERIOD == 0) {
        size_t start = record_begin(out, RECORD_POSITIONS, tick);
        record_write_positions(out, race);
        record_end(out, start);
    }
    if (tick % CHECKPOINT_PERIOD == 0)
        write_hash(out, race, RECORD_CHECKPOINT);
}

void race_log_write_training_tick(Buffer *out, const Race *race)
{
    if (race_tick(race) % POSITIONS_PERIOD == 0)
        write_hash(out, race, RECORD_CHECKPOINT);
}

void race_log_write_outcome(Buffer *out, const Race *race, int index)
{
    Result result = race_outcome(race, index);
    size_t start = record_begin(out, RECORD_OUTCOME, race_tick(race));
    record_write_outcome(out, &result);
    record_end(out, start);
}

void race_log_write_end(Buffer *out, const Race *race)
{
    write_hash(out, race, RECORD_END);
}

/* ---- Verifying and rebuilding ---- */

/* Verifying or rebuilding from a log: the race is run again from its inputs, and every other record
 * must be what that run would have written. Checksums find damage; only the re-run finds
 * forgery. */

typedef struct {
    Course *course;
    Race *race;
    WattsSoFar *traces; /* these two only when rebuilding */
    Passings passings;
    const Setup *training; /* NULL for an event */
    const atomic_bool *stop;
    size_t good_bytes;
    Buffer expected; /* the body of the record in hand, as the re-run has it */
    int rules, outcomes_logged;
    bool ended;
    ReplayVerdict verdict;
} Rerun;

const char *replay_status_name(ReplayStatus status)
{
    static const char *const names[] = {
        [REPLAY_VERIFIED] = "verified",
        [REPLAY_MISMATCH] = "mismatch",
        [REPLAY_OTHER_RULES] = "other_rules",
        [REPLAY_INCOMPLETE] = "incomplete",
    };
    return names[status];
}

/* Returns false, so that a check can `return conclude(...)`. */
PRINTF_LIKE(3, 4) static bool conclude(Rerun *run, ReplayStatus status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run->verdict.reason, sizeof(run->verdict.reason), format, arguments);
    va_end(arguments);
    run->verdict.status = status;
    return false;
}

static double elapsed_s(const Rerun *run)
{
    return (double)race_tick(run->race) / TICK_HZ;
}

static bool blame_the_rules(Rerun *run)
{
    return conclude(run, REPLAY_OTHER_RULES,
                    "the race was run under rules %d, and this program has rules %d", run->rules,
                    RULES_VERSION);
}

static bool read_header(Rerun *run, Reader *in, bool takes_any_rules)
{
    const uint8_t *magic = read_bytes(in, strlen(LOG_MAGIC));
    Record header;
    if (!magic || memcmp(magic, LOG_MAGIC, strlen(LOG_MAGIC)) != 0 || !record_read(in, &header) ||
        header.kind != RECORD_HEADER)
        return conclude(run, REPLAY_INCOMPLETE, "the log's header is missing or damaged");
    int format = read_u16(&header.body);
    run->rules = read_u16(&header.body);
    if (format != LOG_FORMAT_VERSION)
        return conclude(run, REPLAY_OTHER_RULES, "the log has format %d, and this program reads %d",
                        format, LOG_FORMAT_VERSION);
    if (run->rules != RULES_VERSION && !takes_any_rules)
        return blame_the_rules(run);
    RaceOptions options = {0};
    Error err = {0};
    run->course = record_read_options(&header.body, &options, &err);
    if (run->course && run->training) {
        RaceOptions planned = race_options_for(run->training, run->course, options.capacity);
        options.company = planned.company;
        options.pace_wkg = planned.pace_wkg;
        options.from_s = planned.from_s;
    }
    run->race = run->course ? race_create(&options, &err) : NULL;
    if (!run->race)
        return conclude(run, REPLAY_MISMATCH, "the log describes no possible race: %s",
                        err.message);
    return true;
}

/* Positions come each second, so the work that a log can cause is bounded by its size. */
static bool run_until(Rerun *run, uint32_t tick)
{
    Race *race = run->race;
    if (tick < race_tick(race) || tick - race_tick(race) > POSITIONS_PERIOD)
        return conclude(run, REPLAY_MISMATCH, "records are missing or out of order after %.2f s",
                        elapsed_s(run));
    while (race_tick(race) < tick && race_phase(race) == PHASE_RACING) {
        race_step(race);
        if (run->traces) {
            traces_extend(run->traces, race);
            gaps_extend(&run->passings, race);
        }
    }
    if (race_tick(race) < tick)
        return conclude(run, REPLAY_MISMATCH, "the log goes on after the race stops at %.2f s",
                        elapsed_s(run));
    return true;
}

static bool is_as_expected(Rerun *run, const Record *record, const char *what)
{
    const Buffer *expected = &run->expected;
    const Reader *body = &record->body;
    if (record->kind == RECORD_OUTCOME
            ? record_outcomes_match(body->data, body->size, expected->data, expected->size)
            : body->size == expected->size && memcmp(body->data, expected->data, body->size) == 0)
        return true;
    return conclude(run, REPLAY_MISMATCH, "the log and the re-run differ in %s at %.2f s", what,
                    elapsed_s(run));
}

static bool rerun_record(Rerun *run, Record *record)
{
    Race *race = run->race;
    RaceInput input;
    run->expected.size = 0;
    switch (record->kind) {
    case RECORD_INPUT:
        if (record_read_input(&record->body, &input) && race_apply(race, &input))
            return true;
        return conclude(run, REPLAY_MISMATCH, "the race would not have taken the input at %.2f s",
                        elapsed_s(run));
    case RECORD_POSITIONS:
        record_write_positions(&run->expected, race);
        return is_as_expected(run, record, "riders' positions");
    case RECORD_CHECKPOINT:
        write_u64(&run->expected, race_state_hash(race));
        return is_as_expected(run, record, "the checkpoint");
    case RECORD_OUTCOME:
        if (run->outcomes_logged == race_outcome_count(race))
            return conclude(run, REPLAY_MISMATCH, "the re-run has no outcome at %.2f s",
                            elapsed_s(run));
        Result result = race_outcome(race, run->outcomes_logged++);
        record_write_outcome(&run->expected, &result);
        return is_as_expected(run, record, "a rider's outcome");
    case RECORD_END:
        run->ended = true;
        if (race_phase(race) != PHASE_OVER || run->outcomes_logged != race_outcome_count(race))
            return conclude(run, REPLAY_MISMATCH, "the log ends without every rider's outcome");
        write_u64(&run->expected, race_state_hash(race));
        return is_as_expected(run, record, "the final state");
    default:
        return true;
    }
}

static void rerun_records(Rerun *run, Reader *in)
{
    for (run->good_bytes = in->position; reader_remaining(in) > 0 && !(run->stop && *run->stop);
         run->good_bytes = in->position) {
        Record record;
        if (!record_read(in, &record)) {
            conclude(run, REPLAY_INCOMPLETE, "the log is cut short or damaged after %.2f s",
                     elapsed_s(run));
            return;
        }
        bool is_known = record.kind > RECORD_HEADER && record.kind <= RECORD_END;
        if (is_known && !(run_until(run, record.tick) && rerun_record(run, &record)))
            return;
    }
    if (!run->ended)
        conclude(run, REPLAY_INCOMPLETE, "the log stops at %.2f s, before the race's end",
                 elapsed_s(run));
}

/* In all that a log says of an outcome. */
static bool is_same_result(Result stored, const Result *rerun)
{
    Buffer a = {0}, b = {0};
    stored.avg_power_w = stored.power_known ? stored.avg_power_w : rerun->avg_power_w;
    record_write_outcome(&a, &stored);
    record_write_outcome(&b, rerun);
    bool is_same = stored.bot == rerun->bot && stored.team.number == rerun->team.number &&
                   a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
    buffer_free(&a);
    buffer_free(&b);
    return is_same;
}

/* Files each row under its rider's number, in `rows`. */
static bool index_results(Rerun *run, const Result *results, int count, const Result **rows)
{
    for (int i = 0; i < count; i++) {
        const Result *row = &results[i];
        if (row->rider == 0 && row->status != RESULT_DNS)
            return conclude(run, REPLAY_MISMATCH, "someone who never raced has a result");
        if (row->rider > race_rider_count(run->race)) {
            if (run->ended)
                return conclude(run, REPLAY_MISMATCH, "rider %d was not in the race", row->rider);
        } else if (row->rider > 0 && rows[row->rider]) {
            return conclude(run, REPLAY_MISMATCH, "rider %d has two results", row->rider);
        } else {
            rows[row->rider] = row;
        }
    }
    return true;
}

static void compare_results(Rerun *run, const Result *results, int count)
{
    const Result **rows = memory_zeroed(race_rider_count(run->race) + 1, sizeof(*rows));
    bool agree = index_results(run, results, count, rows);
    for (int i = 0; agree && i < race_outcome_count(run->race); i++) {
        Result rerun = race_outcome(run->race, i);
        const Result *stored = rows[rerun.rider];
        if (!stored && run->ended)
            agree = conclude(run, REPLAY_MISMATCH, "rider %d has no result", rerun.rider);
        else if (stored && !is_same_result(*stored, &rerun))
            agree = conclude(run, REPLAY_MISMATCH, "the result of rider %d differs from the re-run",
                             rerun.rider);
    }
    free(rows);
}

ReplayVerdict race_log_verify(const uint8_t *log, size_t size, const Result *results, int count,
                              const atomic_bool *stop)
{
    Rerun run = {.stop = stop, .verdict.status = REPLAY_VERIFIED};
    Reader in = reader_over(log, size);
    if (read_header(&run, &in, true))
        rerun_records(&run, &in);
    /* If the whole log was reproduced, a result that differs cannot be blamed on a change of
     * rules. */
    bool is_reproduced = run.verdict.status == REPLAY_VERIFIED;
    if (run.race && run.verdict.status != REPLAY_MISMATCH)
        compare_results(&run, results, count);
    if (run.verdict.status == REPLAY_MISMATCH && run.rules != RULES_VERSION && !is_reproduced)
        blame_the_rules(&run);
    buffer_free(&run.expected);
    race_destroy(run.race);
    course_destroy(run.course);
    return run.verdict;
}

static bool rebuild(Rerun run, const uint8_t *log, size_t size, RebuiltRace *out, Error *err)
{
    run.verdict.status = REPLAY_VERIFIED;
    Reader in = reader_over(log, size);
    if (read_header(&run, &in, false)) {
        run.traces = run.training ? NULL : traces_create(run.race);
        rerun_records(&run, &in);
    }
    buffer_free(&run.expected);
    *out = (RebuiltRace){run.course,          run.race,  run.traces,  run.good_bytes,
                         run.outcomes_logged, run.ended, run.passings};
    ReplayStatus status = run.verdict.status;
    if (run.race && status != REPLAY_MISMATCH)
        return true;
    rebuilt_race_free(out);
    return error_set(err, status == REPLAY_INCOMPLETE ? ERR_NOT_FOUND : ERR_MALFORMED, "%s",
                     run.verdict.reason);
}

bool race_log_rebuild(const uint8_t *log, size_t size, RebuiltRace *out, Error *err)
{
    return rebuild((Rerun){0}, log, size, out, err);
}

bool race_log_rebuild_training(const uint8_t *log, size_t size, const Setup *setup,
                               const atomic_bool *stop, RebuiltRace *out, Error *err)
{
    return rebuild((Rerun){.training = setup, .stop = stop}, log, size, out, err);
}

static bool skip_header(Rerun *run, Reader *in)
{
    race_log_write_header(&run->expected, run->race);
    const uint8_t *header = read_bytes(in, run->expected.size);
    return (header && memcmp(header, run->expected.data, run->expected.size) == 0) ||
           conclude(run, REPLAY_MISMATCH, "the log does not begin with this race's header");
}

bool race_log_continue(RebuiltRace *race, const uint8_t *records, size_t size, Error *err)
{
    if (!race->traces)
        race->traces = traces_create(race->race);
    if (size == 0)
        return true;
    Rerun run = {.race = race->race,
                 .traces = race->traces,
                 .passings = race->passings,
                 .outcomes_logged = race->outcomes_logged,
                 .ended = race->end_logged};
    Reader in = reader_over(records, size);
    if (race->logged_bytes > 0 || skip_header(&run, &in))
        rerun_records(&run, &in);
    buffer_free(&run.expected);
    race->passings = run.passings;
    race->logged_bytes += run.good_bytes;
    race->outcomes_logged = run.outcomes_logged;
    race->end_logged = run.ended;
    return run.good_bytes == size || error_set(err, ERR_MALFORMED, "%s", run.verdict.reason);
}

void rebuilt_race_free(RebuiltRace *rebuilt)
{
    traces_destroy(rebuilt->traces, rebuilt->race);
    passings_free(&rebuilt->passings);
    race_destroy(rebuilt->race);
    course_destroy(rebuilt->course);
    *rebuilt = (RebuiltRace){0};
}
