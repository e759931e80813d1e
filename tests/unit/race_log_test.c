/* Race logs: the same race gives the same bytes, and no other bytes pass for it. */
#include "common/base/memory.h"
#include "common/base/random.h"
#include "server/race/log_format.h"
#include "server/race/race_log.h"
#include "tests/support/racing.h"
#include "tests/support/unit.h"

#include <inttypes.h>
#include <math.h>

enum { BOTS = 8, PERSON = BOTS + 1, QUITTER, RIDERS = QUITTER };

typedef struct {
    Race *race; /* while it runs */
    Buffer log;
    Result results[RIDERS + 1];
    int count;
    uint64_t final_hash;
    bool has_poor_link;
} Recording;

static void log_outcomes(Recording *recording)
{
    for (; recording->count < race_outcome_count(recording->race); recording->count++) {
        race_log_write_outcome(&recording->log, recording->race, recording->count);
        recording->results[recording->count] = race_outcome(recording->race, recording->count);
    }
}

static void apply(Recording *recording, RaceInput input)
{
    if (race_apply(recording->race, &input))
        race_log_write_input(&recording->log, recording->race, &input);
    log_outcomes(recording);
}

/* A stall that is settled, and then no link for the last 200 m. */
static bool play_a_poor_link(Recording *recording, uint32_t tick)
{
    RiderView view = race_rider(recording->race, PERSON);
    if (tick == 6000)
        apply(recording, (RaceInput){INPUT_SETTLE, PERSON, .stall = {200, 150, 90}});
    if (view.distance_m > 7800 && view.distance_m < 7801)
        apply(recording, (RaceInput){INPUT_LINK_LOST, PERSON});
    return view.distance_m > 7800;
}

static void play_the_people(Recording *recording, uint32_t tick)
{
    if (recording->has_poor_link && play_a_poor_link(recording, tick))
        return;
    if (tick % 20 == 0 && (tick < 3000 || tick > 3400))
        apply(recording,
              (RaceInput){INPUT_POWER, PERSON, .pedalling = {200 + tick % 170, 88, true}});
    if (tick == 0)
        apply(recording, (RaceInput){INPUT_POWER, QUITTER, .pedalling = {250}});
    if (tick % 1000 == 500)
        apply(recording, (RaceInput){INPUT_NUDGE, PERSON, .nudge = tick % 2000 == 500 ? -1 : 1});
    if (tick % 1000 == 800)
        apply(recording, (RaceInput){INPUT_INTENT, PERSON, .intent = 1 + tick / 1000 % 4});
    if (tick == 3000)
        apply(recording, (RaceInput){INPUT_LINK_LOST, PERSON});
    if (tick == 4001) {
        apply(recording, (RaceInput){INPUT_PAUSE});
        apply(recording, (RaceInput){INPUT_LEAVE, QUITTER});
        apply(recording, (RaceInput){INPUT_RESUME});
    }
}

/* Wind, heat, a bend, a hill, both models and every kind of input, from numbers that owe nothing to
 * libm. */
static Recording record_with(uint64_t seed, int laps, bool has_poor_link)
{
    Course *course = plain_road((RoadPlan){1000, .loop = true});
    bend_road(course, 300, 330, 15);
    for (int i = 100; i < 180; i++)
        course->samples[i].grade = i < 140 ? 0.05f : -0.05f;
    RaceOptions options = {course, seed, laps, RIDERS, {1.2, 2, -1, 33, 60}};
    Recording recording = {.race = race_create(&options, NULL), .has_poor_link = has_poor_link};
    Race *race = recording.race;
    race_log_write_header(&recording.log, race);
    for (int number = 1; number <= RIDERS; number++) {
        Entrant entrant = {60 + 2 * number,
                           8,
                           0.28 + 0.004 * number,
                           220 + 5 * number,
                           16000,
                           900,
                           number == 1 ? MODEL_PAPER : MODEL_RACE,
                           number % CHARACTER_COUNT,
                           .bot = number <= BOTS};
        apply(&recording, (RaceInput){INPUT_JOIN, number, .entrant = entrant});
    }
    apply(&recording, (RaceInput){INPUT_GUN});
    while (race_phase(race) == PHASE_RACING) {
        play_the_people(&recording, race_tick(race));
        race_step(race);
        race_log_write_tick(&recording.log, race);
        log_outcomes(&recording);
    }
    race_log_write_end(&recording.log, race);
    recording.final_hash = race_state_hash(race);
    race_destroy(race);
    course_destroy(course);
    recording.race = NULL;
    return recording;
}

static Recording record(uint64_t seed, int laps)
{
    return record_with(seed, laps, false);
}

static ReplayVerdict verify(const Recording *recording, const Buffer *log)
{
    return race_log_verify(log->data, log->size, recording->results, recording->count, NULL);
}

typedef enum { DROP, ALTER, ADD_NEW_KIND } Edit;

/* A copy with one record edited and every checksum right. ALTER flips `bits` in one byte. */
static Buffer forge(const Buffer *log, RecordKind kind, int nth, Edit edit, size_t byte, int bits)
{
    Buffer out = {0};
    Reader in = reader_over(log->data, log->size);
    buffer_append(&out, read_bytes(&in, strlen(LOG_MAGIC)), strlen(LOG_MAGIC));
    for (Record old; record_read(&in, &old);) {
        bool chosen = old.kind == kind && nth-- == 0;
        if (chosen && edit == DROP)
            continue;
        size_t start = record_begin(&out, old.kind, old.tick);
        buffer_append(&out, old.body.data, old.body.size);
        if (chosen && edit == ALTER)
            out.data[out.size - old.body.size + byte % old.body.size] ^= bits;
        record_end(&out, start);
        if (chosen && edit == ADD_NEW_KIND) {
            start = record_begin(&out, (RecordKind)200, old.tick);
            write_u64(&out, 42);
            record_end(&out, start);
        }
    }
    return out;
}

static ReplayStatus verify_forged(const Recording *recording, RecordKind kind, int nth, Edit edit,
                                  size_t byte, int bits)
{
    Buffer forged = forge(&recording->log, kind, nth, edit, byte, bits);
    ReplayVerdict verdict = verify(recording, &forged);
    assert_true((verdict.status == REPLAY_VERIFIED) == (verdict.reason[0] == '\0'));
    buffer_free(&forged);
    return verdict.status;
}

static uint64_t hash_of_the_golden_race(bool has_poor_link)
{
    Recording recording = record_with(1, 8, has_poor_link);
    uint64_t hash = recording.final_hash;
    for (int i = 0; i < recording.count; i++)
        hash = random_mix(hash ^ (uint64_t)(recording.results[i].time_s * 1e9));
    buffer_free(&recording.log);
    return hash;
}

/* If this fails, results have changed: raise RULES_VERSION and add a line. Never edit one. */
static void results_do_not_change_unless_the_rules_version_does(void **state)
{
    static const uint64_t golden[][2] = {
        [1] = {0xb0014913992423e3},
        [2] = {0xa1a013a121ae0a3f},
        [3] = {0xeada921f0a6518be},
        [4] = {0xeada921f0a6518be, 0x332747c722919ed9},
        [5] = {0x593cf8142a8fd8bb, 0x3e20e03719453a1e},
        [6] = {0xbe9fe3c1e95acc4b, 0xe885eabe69695a79},
    };
    assert_int_equal(COUNT_OF(golden), RULES_VERSION + 1);
    for (int has_poor_link = 0; has_poor_link < 2; has_poor_link++) {
        uint64_t hash = hash_of_the_golden_race(has_poor_link);
        if (hash != golden[RULES_VERSION][has_poor_link])
            fail_msg("golden race %d now gives 0x%016" PRIx64, has_poor_link, hash);
    }
}

static void the_same_seed_gives_the_same_bytes_and_another_seed_another_race(void **state)
{
    Recording first = record(5, 1), again = record(5, 1), other = record(6, 1);
    assert_int_equal(first.log.size, again.log.size);
    assert_memory_equal(first.log.data, again.log.data, first.log.size);
    assert_true(first.final_hash != other.final_hash);
    buffer_free(&first.log);
    buffer_free(&again.log);
    buffer_free(&other.log);
}

static void a_true_log_verifies_even_with_records_from_a_later_version(void **state)
{
    Recording recording = record(1, 1);
    recording.results[recording.count++] = (Result){.status = RESULT_DNS};
    results_rank(recording.results, recording.count);
    assert_string_equal(verify(&recording, &recording.log).reason, "");
    assert_int_equal(verify_forged(&recording, RECORD_POSITIONS, 3, ADD_NEW_KIND, 0, 0),
                     REPLAY_VERIFIED);
    buffer_free(&recording.log);
}

static void stored_results_must_match_to_the_last_bit(void **state)
{
    Recording honest = record(1, 1);
    for (int way = 0; way < 6; way++) {
        Recording edited = honest;
        Result *row = &edited.results[2];
        switch (way) {
        case 0:
            row->time_s = nextafter(row->time_s, 0);
            break;
        case 1:
            row->category++;
            break;
        case 2:
            row->rider = 0;
            break;
        case 3:
            edited.count--;
            break;
        case 4:
            edited.results[edited.count++] = *row;
            break;
        default:
            edited.results[edited.count++] = (Result){RIDERS + 1, .status = RESULT_DNS};
        }
        assert_int_equal(verify(&edited, &honest.log).status, REPLAY_MISMATCH);
    }
    buffer_free(&honest.log);
}

static void a_forgery_with_good_checksums_is_a_mismatch(void **state)
{
    const struct {
        RecordKind kind;
        int nth;
        Edit edit;
        size_t byte;
    } forgeries[] = {
        {RECORD_HEADER, 0, ALTER, 4}, /* the seed */
        {RECORD_INPUT, 50, ALTER, 3}, /* one watt for a third of a second */
        {RECORD_INPUT, 50, DROP},           {RECORD_INPUT, RIDERS, DROP}, /* the gun */
        {RECORD_POSITIONS, 9, ALTER, 3},    {RECORD_POSITIONS, 53, DROP},
        {RECORD_CHECKPOINT, 0, ALTER},      {RECORD_OUTCOME, 1, ALTER, 6},
        {RECORD_OUTCOME, RIDERS - 1, DROP}, {RECORD_END, 0, ALTER},
    };
    Recording recording = record(1, 1);
    for (size_t i = 0; i < COUNT_OF(forgeries); i++)
        assert_int_equal(verify_forged(&recording, forgeries[i].kind, forgeries[i].nth,
                                       forgeries[i].edit, forgeries[i].byte, 1),
                         REPLAY_MISMATCH);
    buffer_free(&recording.log);
}

static void the_place_that_older_logs_have_in_an_outcome_is_ignored(void **state)
{
    Recording recording = record(1, 1);
    for (size_t byte = 2; byte <= 5; byte++)
        assert_int_equal(verify_forged(&recording, RECORD_OUTCOME, 1, ALTER, byte, 1),
                         byte == 3 || byte == 4 ? REPLAY_VERIFIED : REPLAY_MISMATCH);
    buffer_free(&recording.log);
}

static void a_log_of_other_rules_verifies_if_it_runs_the_same_and_is_never_rebuilt(void **state)
{
    Recording recording = record(1, 1), other = recording;
    assert_int_equal(verify_forged(&recording, RECORD_HEADER, 0, ALTER, 0, 64), REPLAY_OTHER_RULES);
    other.log = forge(&recording.log, RECORD_HEADER, 0, ALTER, 2, 64);
    assert_int_equal(verify(&other, &other.log).status, REPLAY_VERIFIED);
    assert_int_equal(verify_forged(&other, RECORD_POSITIONS, 9, ALTER, 3, 1), REPLAY_OTHER_RULES);
    assert_int_equal(verify_forged(&other, RECORD_HEADER, 0, ALTER, 13, 64), REPLAY_OTHER_RULES);
    other.results[1].time_s -= 1;
    assert_int_equal(verify(&other, &other.log).status, REPLAY_MISMATCH);

    RebuiltRace rebuilt;
    Error err;
    assert_false(race_log_rebuild(other.log.data, other.log.size, &rebuilt, &err));
    assert_int_equal(err.code, ERR_MALFORMED);
    buffer_free(&other.log);
    buffer_free(&recording.log);
}

static void a_cut_or_damaged_log_is_incomplete(void **state)
{
    Recording recording = record(1, 1);
    Buffer *log = &recording.log;
    assert_int_equal(race_log_verify(NULL, 0, NULL, 0, NULL).status, REPLAY_INCOMPLETE);
    assert_int_equal(verify_forged(&recording, RECORD_END, 0, DROP, 0, 0), REPLAY_INCOMPLETE);
    for (size_t at = 0; at < log->size; at += log->size / 23) {
        assert_int_equal(verify(&recording, &(Buffer){log->data, at}).status, REPLAY_INCOMPLETE);
        log->data[at] ^= 4;
        assert_int_equal(verify(&recording, log).status, REPLAY_INCOMPLETE);
        log->data[at] ^= 4;
    }
    recording.results[1].time_s -= 1;
    assert_int_equal(verify(&recording, &(Buffer){log->data, log->size - 1}).status,
                     REPLAY_MISMATCH);
    buffer_free(log);
}

/* With good checksums, so that the bytes reach the decoders and the race. */
static void nonsense_in_the_options_or_an_entrant_never_verifies_or_crashes(void **state)
{
    Recording recording = record(1, 1);
    const size_t top_bytes[] = {13, 23, 31, 39, 47}; /* laps, cut-off, the air */
    const size_t capacity_top_byte = 15;
    for (int bits = 0x40; bits <= 0x80; bits *= 2) {
        int too_many = bits | 0x20; /* 0x4000 riders are possible */
        assert_int_equal(
            verify_forged(&recording, RECORD_HEADER, 0, ALTER, capacity_top_byte, too_many),
            REPLAY_MISMATCH);
        for (size_t i = 0; i < COUNT_OF(top_bytes); i++)
            assert_int_equal(verify_forged(&recording, RECORD_HEADER, 0, ALTER, top_bytes[i], bits),
                             REPLAY_MISMATCH);
        for (size_t byte = 3; byte < 36; byte += 8)
            assert_int_equal(verify_forged(&recording, RECORD_INPUT, PERSON - 1, ALTER, byte, bits),
                             REPLAY_MISMATCH);
    }
    buffer_free(&recording.log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_do_not_change_unless_the_rules_version_does),
        cmocka_unit_test(the_same_seed_gives_the_same_bytes_and_another_seed_another_race),
        cmocka_unit_test(a_true_log_verifies_even_with_records_from_a_later_version),
        cmocka_unit_test(stored_results_must_match_to_the_last_bit),
        cmocka_unit_test(a_forgery_with_good_checksums_is_a_mismatch),
        cmocka_unit_test(the_place_that_older_logs_have_in_an_outcome_is_ignored),
        cmocka_unit_test(a_log_of_other_rules_verifies_if_it_runs_the_same_and_is_never_rebuilt),
        cmocka_unit_test(a_cut_or_damaged_log_is_incomplete),
        cmocka_unit_test(nonsense_in_the_options_or_an_entrant_never_verifies_or_crashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
