/* The race log as bytes: a header, then checksummed records. Inputs re-run the race under the
 * same rules; positions let any later version still show it. No I/O happens here. */
#pragma once

#include "server/race/race.h"

void race_log_write_header(Buffer *out, const Race *race);
/* Call for every input that race_apply accepted, straight after it. */
void race_log_write_input(Buffer *out, const Race *race, const RaceInput *input);
/* Call after every race_step that moved race_tick on. Writes what is due: positions each second,
 * a checkpoint each minute. */
void race_log_write_tick(Buffer *out, const Race *race);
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
 * with `results`, in any order. Rows with rider 0 never raced, and must be DNS. */
ReplayVerdict race_log_verify(const uint8_t *log, size_t size, const Result *results, int count);

/* A race as it was at the last whole record of its log. */
typedef struct {
    Course *course; /* the caller's, as is the race on it */
    Race *race;
    size_t whole_bytes; /* cut the file to this length before anything is appended */
    int outcomes_logged;
    bool end_logged;
} RebuiltRace;

/* Fails with ERR_UNSUPPORTED under other rules, and with ERR_MALFORMED for a log that has no whole
 * header or disagrees with its re-run. Hand the result to the runner with race_opening_rebuilt. */
bool race_log_rebuild(const uint8_t *log, size_t size, RebuiltRace *rebuilt, Error *err);

/* For viewers: reads a log of any rules version, as far as it is whole, and runs no race. */
typedef struct RaceFilm RaceFilm;

/* Borrows the bytes. NULL if they are no race log. */
RaceFilm *race_film_open(const uint8_t *log, size_t size, Error *err);
void race_film_close(RaceFilm *film);
/* There is a frame at each second from 0 to this. */
int race_film_duration_s(const RaceFilm *film);
/* Everyone who ever joined; a rider is RIDER_OUT in the frames before that. */
int race_film_rider_count(const RaceFilm *film);
/* Fills race_film_rider_count views, rider 1 first: their distance, offset, speed, W/kg, cadence
 * and flags. False for a second that the log does not have. */
bool race_film_frame(const RaceFilm *film, int second, RiderView *riders);
/* Fills race_film_duration_s means of the watts that a person sent, one for each second. They are
 * 0 while the link was lost, after their outcome, and for a bot. */
void race_film_power(const RaceFilm *film, RiderNumber rider, uint16_t *power_w);
