/* A race that is saved and restored goes on as if it had not been. */
#include "common/base/memory.h"
#include "common/base/random.h"
#include "server/race/log_format.h"
#include "server/race/race_state.h"
#include "tests/support/busy_race.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#include <zlib.h>

enum { MID_RACE_TURN = 2000 };

static Buffer save(const RebuiltRace *race)
{
    Buffer bytes = {0};
    race_state_write(&bytes, race);
    return bytes;
}

static RebuiltRace restore(const Buffer *bytes)
{
    RebuiltRace race;
    Error err = {0};
    if (!race_state_read(bytes->data, bytes->size, &race, &err))
        fail_msg("%s", err.message);
    return race;
}

/* The old race is freed, so that a sanitizer sees any pointer into it. */
static void hand_over(RebuiltRace *race)
{
    Buffer bytes = save(race);
    RebuiltRace restored = restore(&bytes);
    rebuilt_race_free(race);
    *race = restored;
    buffer_free(&bytes);
}

static void assert_same_bytes(const Buffer *a, const Buffer *b)
{
    assert_int_equal(a->size, b->size);
    assert_true(a->size == 0 || memcmp(a->data, b->data, a->size) == 0);
}

static void assert_same_rider(const Race *a, const Race *b, RiderNumber rider)
{
    RiderView x = race_rider(a, rider), y = race_rider(b, rider);
    assert_true(x.offset_m == y.offset_m && x.energy == y.energy && x.spare_w == y.spare_w);
    assert_true(x.position == y.position && x.flags == y.flags && x.points == y.points);
    assert_true(x.intent == y.intent && x.situation == y.situation && x.wheel == y.wheel);
    assert_true(x.line_place.place == y.line_place.place && x.wait_s == y.wait_s);
    assert_true(x.board.kind == y.board.kind && x.board.call == y.board.call);
    assert_true(x.board.first == y.board.first && x.board.next == y.board.next);
    assert_true(x.board.leader == y.board.leader && x.board.place == y.board.place);
    assert_true(x.board.riders_left == y.board.riders_left && x.board.turn_ds == y.board.turn_ds);
    char paths[2][RACE_STATE_SIZE];
    race_rider_state(a, rider, paths[0]);
    race_rider_state(b, rider, paths[1]);
    assert_string_equal(paths[0], paths[1]);
}

static void assert_same_race(const RebuiltRace *a, const RebuiltRace *b)
{
    assert_int_equal(race_state_hash(a->race), race_state_hash(b->race));
    assert_int_equal(race_phase(a->race), race_phase(b->race));
    assert_int_equal(race_people_racing(a->race), race_people_racing(b->race));
    assert_int_equal(a->logged_bytes, b->logged_bytes);
    assert_int_equal(a->outcomes_logged, b->outcomes_logged);
    assert_int_equal(a->end_logged, b->end_logged);
    for (int rider = 1; rider <= race_rider_count(a->race); rider++) {
        assert_same_rider(a->race, b->race, rider);
        assert_same_bytes(&a->traces[rider].watts, &b->traces[rider].watts);
    }
    assert_int_equal(a->passings.count, b->passings.count);
    for (size_t i = 0; i < a->passings.count; i++) {
        const Moment *x = &a->passings.moments[i], *y = &b->passings.moments[i];
        assert_true(x->time_s == y->time_s && x->rider_count == y->rider_count);
        assert_memory_equal(x->distances_m, y->distances_m, x->rider_count * sizeof(float));
    }
}

static RebuiltRace ride_until(RaceFormat format, int capacity, int end_turn, Buffer *log)
{
    RebuiltRace race = busy_race_create(format, 1, capacity);
    for (int turn = 0; turn < end_turn && !race.end_logged; turn++)
        busy_race_turn(&race, turn, log);
    return race;
}

static void ride_with_and_without_hand_overs(RaceFormat format, uint64_t seed)
{
    RebuiltRace kept = busy_race_create(format, seed, BUSY_RIDERS);
    RebuiltRace moved = busy_race_create(format, seed, BUSY_RIDERS);
    Buffer kept_log = {0}, moved_log = {0};
    Random random = random_stream(seed, format);
    hand_over(&moved);
    assert_null(moved.traces);
    for (int turn = 0; !kept.end_logged; turn++) {
        int outcomes = kept.outcomes_logged;
        busy_race_turn(&kept, turn, &kept_log);
        busy_race_turn(&moved, turn, &moved_log);
        if (race_phase(kept.race) != PHASE_RACING || kept.outcomes_logged > outcomes ||
            random_unit(&random) < 0.005) {
            hand_over(&moved);
            assert_same_race(&kept, &moved);
        }
    }
    assert_int_equal(kept.outcomes_logged, BUSY_RIDERS);
    assert_true(race_settlements(kept.race) > 20);
    assert_same_bytes(&kept_log, &moved_log);
    rebuilt_race_free(&kept);
    rebuilt_race_free(&moved);
    buffer_free(&kept_log);
    buffer_free(&moved_log);
}

static void a_race_of_any_format_goes_on_the_same_from_any_moment(void **state)
{
    for (int format = 0; format < FORMAT_COUNT; format++)
        for (uint64_t seed = 1; seed <= 2; seed++)
            ride_with_and_without_hand_overs(format, seed);
}

/* The follower starts from a state, and is given the log as it grows. */
static void follow_from(RaceFormat format, int saved_turn)
{
    Buffer log = {0};
    RebuiltRace leader = ride_until(format, BUSY_RIDERS, saved_turn, &log);
    Buffer bytes = save(&leader);
    RebuiltRace follower = restore(&bytes);
    assert_true(race_log_continue(&follower, NULL, 0, NULL));
    assert_non_null(follower.traces);
    for (int turn = saved_turn; !leader.end_logged; turn++) {
        busy_race_turn(&leader, turn, &log);
        if (turn % 7 == 0 || leader.end_logged)
            assert_true(race_log_continue(&follower, log.data + follower.logged_bytes,
                                          log.size - follower.logged_bytes, NULL));
    }
    assert_same_race(&leader, &follower);
    rebuilt_race_free(&leader);
    rebuilt_race_free(&follower);
    buffer_free(&bytes);
    buffer_free(&log);
}

static void a_saved_race_follows_the_rest_of_its_log(void **state)
{
    for (int format = 0; format < FORMAT_COUNT; format++)
        follow_from(format, format * 503);
}

static void a_trace_that_was_handed_in_stays_empty(void **state)
{
    Buffer log = {0};
    RebuiltRace race = ride_until(FORMAT_SCRATCH, BUSY_RIDERS, 2600, &log);
    Result left = race_outcome(race.race, 0);
    assert_true(race.traces[left.rider].watts.size > 0);
    buffer_free(&race.traces[left.rider].watts);
    hand_over(&race);
    for (int turn = 2600; turn < 2800; turn++)
        busy_race_turn(&race, turn, &log);
    assert_int_equal(race.traces[left.rider].watts.size, 0);
    rebuilt_race_free(&race);
    buffer_free(&log);
}

static void assert_does_not_continue(const Buffer *saved, const uint8_t *records, size_t size,
                                     const char *why)
{
    RebuiltRace race = restore(saved);
    Error err = {0};
    assert_false(race_log_continue(&race, records, size, &err));
    assert_mentions(err.message, why);
    rebuilt_race_free(&race);
}

static void records_that_are_torn_missing_or_another_races_are_refused(void **state)
{
    Buffer log = {0}, other_log = {0}, early_log = {0};
    RebuiltRace fresh = busy_race_create(FORMAT_SCRATCH, 1, BUSY_RIDERS);
    RebuiltRace early = ride_until(FORMAT_SCRATCH, BUSY_RIDERS, 100, &early_log);
    RebuiltRace race = ride_until(FORMAT_SCRATCH, BUSY_RIDERS, 400, &log);
    RebuiltRace other = ride_until(FORMAT_POINTS, BUSY_RIDERS, 1, &other_log);
    Buffer unlogged = save(&fresh), begun = save(&early);
    assert_does_not_continue(&unlogged, other_log.data, other_log.size, "this race's header");
    assert_does_not_continue(&unlogged, log.data, log.size - 1, "cut short");
    size_t end = log.size;
    race_log_write_end(&log, race.race);
    assert_does_not_continue(&begun, log.data + end, log.size - end, "records are missing");
    RebuiltRace *races[] = {&fresh, &early, &race, &other};
    Buffer *buffers[] = {&log, &other_log, &early_log, &unlogged, &begun};
    for (size_t i = 0; i < COUNT_OF(races); i++)
        rebuilt_race_free(races[i]);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
}

static Buffer save_mid_race(RaceFormat format, int capacity)
{
    Buffer log = {0};
    RebuiltRace race = ride_until(format, capacity, MID_RACE_TURN, &log);
    Buffer bytes = save(&race);
    rebuilt_race_free(&race);
    buffer_free(&log);
    return bytes;
}

static void the_size_follows_the_riders_who_joined(void **state)
{
    for (int format = 0; format < FORMAT_COUNT; format++) {
        Buffer full = save_mid_race(format, BUSY_RIDERS), roomy = save_mid_race(format, 500);
        assert_int_equal(full.size, roomy.size);
        /* Its seven ledgers alone would be 200 kB if they were not packed. */
        assert_between(full.size, 1000 * BUSY_RIDERS, 150000);
        buffer_free(&full);
        buffer_free(&roomy);
    }
}

static void assert_refused(const uint8_t *bytes, size_t size, const char *why)
{
    RebuiltRace race;
    Error err = {0};
    assert_false(race_state_read(bytes, size, &race, &err));
    assert_null(race.race);
    assert_mentions(err.message, why);
}

/* The first `size` bytes, with a checksum that is right for them. */
static void assert_refused_when_sealed(const Buffer *bytes, size_t size, const char *why)
{
    Buffer sealed = {0};
    buffer_append(&sealed, bytes->data, size);
    write_u32(&sealed, (uint32_t)crc32_z(0, bytes->data, size));
    assert_refused(sealed.data, sealed.size, why);
    buffer_free(&sealed);
}

static void bytes_that_are_damaged_cut_or_another_builds_are_refused(void **state)
{
    for (int format = 0; format < FORMAT_COUNT; format++) {
        Buffer bytes = save_mid_race(format, BUSY_RIDERS);
        for (size_t at = 0; at < bytes.size - sizeof(uint32_t); at += 1 + at / 16) {
            assert_refused(bytes.data, at, "cut short");
            assert_refused_when_sealed(&bytes, at, "");
            bytes.data[at] ^= 4;
            assert_refused(bytes.data, bytes.size, "damaged");
            bytes.data[at] ^= 4;
        }
        assert_refused_when_sealed(&bytes, bytes.size - sizeof(uint32_t) - 1, "no possible race");
        assert_refused_when_sealed(&bytes, bytes.size, "no possible race");
        bytes.data[0] ^= 1;
        assert_refused_when_sealed(&bytes, bytes.size - sizeof(uint32_t), "another build");
        buffer_free(&bytes);
    }
}

/* Two races that are alive at once have no address in common. */
static void the_bytes_hold_no_address(void **state)
{
    for (int format = 0; format < FORMAT_COUNT; format++) {
        Buffer log = {0};
        RebuiltRace race = ride_until(format, BUSY_RIDERS, MID_RACE_TURN, &log);
        Buffer first = save(&race);
        RebuiltRace twin = restore(&first);
        Buffer second = save(&twin);
        assert_same_bytes(&first, &second);
        rebuilt_race_free(&race);
        rebuilt_race_free(&twin);
        buffer_free(&first);
        buffer_free(&second);
        buffer_free(&log);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_race_of_any_format_goes_on_the_same_from_any_moment),
        cmocka_unit_test(a_saved_race_follows_the_rest_of_its_log),
        cmocka_unit_test(a_trace_that_was_handed_in_stays_empty),
        cmocka_unit_test(records_that_are_torn_missing_or_another_races_are_refused),
        cmocka_unit_test(the_size_follows_the_riders_who_joined),
        cmocka_unit_test(bytes_that_are_damaged_cut_or_another_builds_are_refused),
        cmocka_unit_test(the_bytes_hold_no_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
