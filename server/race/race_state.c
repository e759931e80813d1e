/* The bytes are u32 layout, the options and the course, the race, its traces and passings, how far
 * its log has got, and a CRC-32 of all that. */
#include "server/race/race_state.h"

#include "common/base/memory.h"
#include "common/base/random.h"
#include "server/race/log_format.h"
#include "server/race/race_coder.h"

#include <zlib.h>

/* Raise it when the bytes change in a way that no struct's size shows, as when fields move. */
enum { STATE_VERSION = 3 };
enum { MOMENTS_MAX = 10000 }; /* thinning leaves a few hundred */

uint32_t race_state_layout(void)
{
    return (uint32_t)random_mix(race_layout() ^ (STATE_VERSION << 16 | RULES_VERSION));
}

/* What a log's header leaves out, or keeps only as far as it bears on an event's result. */
static void code_other_options(Coder *coder, RaceOptions *options)
{
    CODE(coder, options->company);
    CODE(coder, options->pace_wkg);
    CODE(coder, options->from_s);
    CODE(coder, options->counts);
    code_bool(coder, &options->has_pens);
}

static void code_traces(Coder *coder, RebuiltRace *race)
{
    bool has_traces = race->traces;
    code_bool(coder, &has_traces);
    if (has_traces && !race->traces)
        race->traces = traces_create(race->race);
    for (int number = 0; has_traces && number <= race_rider_count(race->race); number++) {
        WattsSoFar *trace = &race->traces[number];
        if (number > 0)
            code_buffer(coder, &trace->watts);
        CODE(coder, trace->end_tick);
        CODE(coder, trace->settlements);
    }
}

static void code_passings(Coder *coder, Passings *passings, int riders_max)
{
    int count = (int)passings->count;
    code_count(coder, &count, MOMENTS_MAX);
    if (!coder->out && count > 0)
        passings->moments = memory_reserve(NULL, &passings->capacity, count, sizeof(Moment));
    for (int i = 0; i < count && !coder->in.failed; i++) {
        Moment *moment = &passings->moments[i];
        CODE(coder, moment->time_s);
        code_count(coder, &moment->rider_count, riders_max);
        if (!coder_require(coder, moment->time_s >= 0))
            return;
        if (!coder->out) {
            moment->distances_m = memory_zeroed(moment->rider_count + 1, sizeof(float));
            passings->count++;
        }
        code_bytes(coder, moment->distances_m, moment->rider_count * sizeof(float));
    }
}

static void code_progress(Coder *coder, RebuiltRace *race)
{
    race_code(race->race, coder);
    code_traces(coder, race);
    code_passings(coder, &race->passings, race_rider_count(race->race));
    uint64_t logged_bytes = race->logged_bytes;
    CODE(coder, logged_bytes);
    race->logged_bytes = (size_t)logged_bytes;
    code_count(coder, &race->outcomes_logged, race_outcome_count(race->race));
    code_bool(coder, &race->end_logged);
}

void race_state_write(Buffer *out, const RebuiltRace *race)
{
    size_t start = out->size;
    Coder coder = coder_writing(out);
    RaceOptions options = *race_options(race->race);
    RebuiltRace same = *race;
    Buffer header = {0};
    record_write_options(&header, &options);
    write_u32(out, race_state_layout());
    code_buffer(&coder, &header);
    buffer_free(&header);
    code_other_options(&coder, &options);
    code_progress(&coder, &same);
    write_u32(out, (uint32_t)crc32_z(0, out->data + start, out->size - start));
}

static bool read_race(Coder *coder, RebuiltRace *out, Error *err)
{
    RaceOptions options = {0};
    Buffer header = {0};
    code_buffer(coder, &header);
    Reader in = reader_over(header.data, header.size);
    out->course = record_read_options(&in, &options, err);
    buffer_free(&header);
    code_other_options(coder, &options);
    out->race = out->course ? race_create(&options, err) : NULL;
    if (!out->race)
        return false;
    code_progress(coder, out);
    return reader_consumed_exactly(&coder->in) ||
           error_set(err, ERR_MALFORMED, "the saved state describes no possible race");
}

bool race_state_read(const uint8_t *bytes, size_t size, RebuiltRace *out, Error *err)
{
    *out = (RebuiltRace){0};
    if (size < 2 * sizeof(uint32_t))
        return error_set(err, ERR_MALFORMED, "the race's saved state is cut short or damaged");
    size_t checked = size - sizeof(uint32_t);
    Reader tail = reader_over(bytes + checked, sizeof(uint32_t));
    if (read_u32(&tail) != crc32_z(0, bytes, checked))
        return error_set(err, ERR_MALFORMED, "the race's saved state is cut short or damaged");
    Coder coder = coder_reading(bytes, checked);
    if (read_u32(&coder.in) != race_state_layout())
        return error_set(err, ERR_UNSUPPORTED,
                         "the race's state was saved by another build of the server");
    if (read_race(&coder, out, err))
        return true;
    rebuilt_race_free(out);
    return false;
}
