/* Writing a race log. */
#include "server/race/race_log.h"

#include "server/race/log_format.h"

#include <string.h>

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
