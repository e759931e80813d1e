/* The race log as bytes: a header, then checksummed records. Inputs re-run the race under the
 * same rules; positions let any later version still show it. No I/O happens here. */
#pragma once

#include "server/race/traces.h"

#include <stdatomic.h>

void race_log_write_header(Buffer *out, const Race *race);
/* Call for every input that race_apply accepted, straight after it. */
void race_log_write_input(Buffer *out, const Race *race, const RaceInput *input);
/* Call after every race_step that moved race_tick on. Writes what is due: positions each second,
 * a checkpoint each minute. */
void race_log_write_tick(Buffer *out, const Race *race);
/* The same for training, which is never replayed: a checkpoint each second, and no positions. */
void race_log_write_training_tick(Buffer *out, const Race *race);
/* Call once for each outcome, in order. */
void race_log_write_outcome(Buffer *out, const Race *race, int index);
/* Call once, when the race is over. */
void race_log_write_end(Buffer *out, const Race *race);

typedef enum {
    REPLAY_VERIFIED,
    REPLAY_MISMATCH,
    REPLAY_OTHER_RULES,
    REPLAY_INCOMPLETE, /* cut short or damaged, and right as far as it goes */
} ReplayStatus;

typedef struct {
    ReplayStatus status;
    char reason[ERROR_MESSAGE_SIZE]; /* empty when verified */
} ReplayVerdict;

const char *replay_status_name(ReplayStatus status);
/* Re-runs the log from its inputs and compares every outcome, exactly, with the log's own and
 * with `results`, in any order. Places are not compared. Rows with rider 0 never raced, and must be
 * DNS.
 *
 * A log of other rules is run too, since most races come out the same under both.
 *
 * It can take a minute. Another thread cuts it short by setting `stop`, which may be NULL. */
ReplayVerdict race_log_verify(const uint8_t *log, size_t size, const Result *results, int count,
                              const atomic_bool *stop);

/* A race as far as its log goes. A new race is one with nothing logged, and no traces. */
typedef struct {
    Course *course;
    Race *race;
    WattsSoFar *traces;
    size_t logged_bytes; /* what follows these is a torn record */
    int outcomes_logged;
    bool end_logged;
    Passings passings;
} RebuiltRace;

/* ERR_NOT_FOUND for a log without a whole header. A log of other rules is refused. */
bool race_log_rebuild(const uint8_t *log, size_t size, RebuiltRace *out, Error *err);
/* The header lacks what only training has, which `setup` gives. There are no traces or passings.
 * Another thread cuts it short by setting `stop`, and the race is then of no use. */
bool race_log_rebuild_training(const uint8_t *log, size_t size, const Setup *setup,
                               const atomic_bool *stop, RebuiltRace *out, Error *err);
/* Rides on through further whole records of the race's log, which begin with its magic and header
 * while `logged_bytes` is 0. A torn record is an error here. After any error the race is only fit
 * to be freed. */
bool race_log_continue(RebuiltRace *race, const uint8_t *records, size_t size, Error *err);
void rebuilt_race_free(RebuiltRace *rebuilt);
