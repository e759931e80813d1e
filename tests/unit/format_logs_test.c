/* Every format through its log, and through a snapshot's board. */
#include "common/base/memory.h"
#include "common/base/random.h"
#include "proto/convert.h"
#include "server/net/viewpoint.h"
#include "server/race/log_format.h"
#include "server/race/recall.h"
#include "tests/support/nights.h"
#include "tests/support/unit.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BOTS = 6, PERSON, MATE, LATE, RIDERS = LATE };

static const RaceFormat WITH_TEAMS[] = {FORMAT_SCRATCH,    FORMAT_TEAM_TIME_TRIAL,
                                        FORMAT_POINTS,     FORMAT_ELIMINATION,
                                        FORMAT_GROUP_RIDE, FORMAT_GROUP_WORKOUT};

typedef struct {
    Race *race;
    Buffer log;
    Result results[RIDERS];
    int count;
    size_t halfway_bytes;
    uint64_t hash;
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

static void join(Recording *recording, int number)
{
    bool is_apart = format_has_own_clocks(race_options(recording->race)->format);
    Gate gate = {is_apart ? 10 * (number % 2) : 0, 0, (TeamNumber)(1 + number % 2),
                 number == PERSON};
    Entrant entrant = {60 + 2 * number,
                       8,
                       0.28 + 0.004 * number,
                       220 + 5 * number,
                       16000,
                       900,
                       MODEL_RACE,
                       number % CHARACTER_COUNT,
                       gate,
                       number <= BOTS};
    apply(recording, (RaceInput){INPUT_JOIN, number, .entrant = entrant});
}

static void play_the_people(Recording *recording, uint32_t tick)
{
    if (tick == 1500)
        join(recording, LATE);
    for (int rider = PERSON; rider <= LATE && tick % 30 == 0; rider++)
        if (rider != MATE || tick < 5000 || tick > 5600)
            apply(recording, (RaceInput){INPUT_POWER, rider,
                                         .pedalling = {420 - 25 * rider + tick % 70, 88, true}});
    if (tick == 5000)
        apply(recording, (RaceInput){INPUT_LINK_LOST, MATE});
    if (tick == 3000)
        apply(recording, (RaceInput){INPUT_SETTLE, MATE, .stall = {200, 150, 90}});
    if (tick % 2000 == 900)
        apply(recording, (RaceInput){INPUT_CALL, PERSON, .call = 1 + tick / 2000 % 4});
}

static void ride_on(Recording *recording)
{
    Race *race = recording->race;
    while (race_phase(race) == PHASE_RACING) {
        play_the_people(recording, race_tick(race));
        race_step(race);
        race_log_write_tick(&recording->log, race);
        log_outcomes(recording);
        if (race_tick(race) == 100 * TICK_HZ)
            recording->halfway_bytes = recording->log.size;
    }
    race_log_write_end(&recording->log, race);
    recording->hash = race_state_hash(race);
    for (int i = 0; i < recording->count; i++)
        recording->hash =
            random_mix(recording->hash ^ (uint64_t)(recording->results[i].time_s * 1e9));
}

/* Wind, a bend and a hill, from numbers that owe nothing to libm. */
static Recording record(RaceFormat format)
{
    Course *course = plain_road((RoadPlan){1000, .loop = true});
    bend_road(course, 300, 330, 15);
    for (int i = 100; i < 180; i++)
        course->samples[i].grade = i < 140 ? 0.05f : -0.05f;
    RaceOptions options = {course,
                           1,
                           4,
                           RIDERS,
                           {1.2, 2, -1, 33, 60},
                           .format = format,
                           .counts = 3,
                           .pace_wkg = format_is_scored(format) ? 0 : 2.5,
                           .keep_together = !format_is_scored(format)};
    options.lines = race_timing_lines(&(Setup){.format = format}, course, options.laps);
    if (FORMATS[format].end == END_WITH_WORKOUT)
        options.paces = (PacePlan){{{60, 55}, {150, 110}, {200, 0}}, 3};
    Recording recording = {race_create(&options, NULL)};
    race_log_write_header(&recording.log, recording.race);
    for (int number = 1; number <= MATE; number++)
        join(&recording, number);
    apply(&recording, (RaceInput){INPUT_GUN});
    ride_on(&recording);
    race_destroy(recording.race);
    course_destroy(course);
    return recording;
}

static ReplayStatus verify(const Recording *recording)
{
    return race_log_verify(recording->log.data, recording->log.size, recording->results,
                           recording->count, NULL)
        .status;
}

/* If this fails, results have changed: raise RULES_VERSION and add a row. Never edit one. */
static void results_do_not_change_unless_the_rules_version_does(void **state)
{
    static const uint64_t golden[][COUNT_OF(WITH_TEAMS)] = {
        [6] = {0x98c8c548e90d5b67, 0x768bb4ea191c0076, 0x27e64b3dfe202288, 0x06b7ea5da497a7ac,
               0x794a2cba8f3029c0, 0x9229ccfae2562a26},
    };
    assert_int_equal(COUNT_OF(golden), RULES_VERSION + 1);
    bool is_same = true;
    for (size_t i = 0; i < COUNT_OF(WITH_TEAMS); i++) {
        Recording recording = record(WITH_TEAMS[i]);
        if (recording.hash != golden[RULES_VERSION][i])
            print_error("%s now gives 0x%016" PRIx64 "\n", FORMAT_NAMES[WITH_TEAMS[i]],
                        recording.hash);
        is_same &= recording.hash == golden[RULES_VERSION][i];
        buffer_free(&recording.log);
    }
    assert_true(is_same);
}

static void each_format_verifies_and_not_with_another_team_or_fate(void **state)
{
    for (size_t i = 0; i < COUNT_OF(WITH_TEAMS); i++) {
        Recording honest = record(WITH_TEAMS[i]), moved = honest, spared = honest;
        assert_int_equal(honest.count, RIDERS);
        assert_int_equal(verify(&honest), REPLAY_VERIFIED);
        moved.results[3].team.number ^= 3;
        assert_int_equal(verify(&moved), REPLAY_MISMATCH);
        spared.results[1].eliminated ^= true;
        assert_int_equal(verify(&spared), REPLAY_MISMATCH);
        buffer_free(&honest.log);
    }
}

static void a_race_of_each_format_goes_on_after_a_restart_to_the_same_bytes(void **state)
{
    for (size_t i = 0; i < COUNT_OF(WITH_TEAMS); i++) {
        Recording whole = record(WITH_TEAMS[i]);
        RebuiltRace rebuilt;
        assert_true(race_log_rebuild(whole.log.data, whole.halfway_bytes + 5, &rebuilt, NULL));
        Recording rest = {rebuilt.race, .count = rebuilt.outcomes_logged};
        buffer_append(&rest.log, whole.log.data, rebuilt.logged_bytes);
        ride_on(&rest);
        assert_int_equal(rest.log.size, whole.log.size);
        assert_memory_equal(rest.log.data, whole.log.data, whole.log.size);
        rebuilt_race_free(&rebuilt);
        buffer_free(&whole.log);
        buffer_free(&rest.log);
    }
}

static void a_header_that_claims_help_in_a_scored_race_is_no_race(void **state)
{
    enum { FROM_THE_END = 1 + sizeof(double) + sizeof(uint16_t) };
    Recording recording = record(FORMAT_POINTS);
    Reader in = reader_over(recording.log.data, recording.log.size);
    Buffer forged = {0};
    Record header;
    buffer_append(&forged, read_bytes(&in, strlen(LOG_MAGIC)), strlen(LOG_MAGIC));
    assert_true(record_read(&in, &header));
    size_t start = record_begin(&forged, RECORD_HEADER, 0);
    buffer_append(&forged, header.body.data, header.body.size);
    forged.data[forged.size - FROM_THE_END] = 1;
    record_end(&forged, start);
    ReplayVerdict verdict = race_log_verify(forged.data, forged.size, NULL, 0, NULL);
    assert_int_equal(verdict.status, REPLAY_MISMATCH);
    assert_mentions(verdict.reason, "nobody is kept with the group");
    buffer_free(&forged);
    buffer_free(&recording.log);
}

static void a_moment_of_any_format_is_ridden_again_as_a_plain_race(void **state)
{
    static Recall recall;
    Course *course = plain_road((RoadPlan){1000, .loop = true});
    for (size_t i = 0; i < COUNT_OF(WITH_TEAMS); i++) {
        Recording recording = record(WITH_TEAMS[i]);
        assert_true(recall_moment(recording.log.data, recording.log.size, (RecallWish){60, PERSON},
                                  &recall, NULL));
        Race *race = night_create(
            course, (Setup){.format = WITH_TEAMS[i], .laps = 4, .from_s = recall.time_s});
        for (int other = 0; other < recall.other_count; other++) {
            const RecalledRider *rider = &recall.others[other];
            assert_true(
                race_apply(race, &(RaceInput){INPUT_JOIN, other + 1, .entrant = rider->entrant}));
            assert_true(race_apply(
                race, &(RaceInput){INPUT_PLACE, other + 1, .placement = rider->placement}));
        }
        tell(race, INPUT_GUN, 0);
        ride_to_the_end(race);
        assert_true(recall.other_count >= BOTS);
        for (int rider = 1; rider <= recall.other_count; rider++)
            assert_near(result_of(race, rider).distance_m, 4000, 0);
        race_destroy(race);
        buffer_free(&recording.log);
    }
    course_destroy(course);
}

/* ---- The board ---- */

/* What a rider's first snapshot says of the race as it stands. A second at once has no board. */
static Wire__Reply *snapshot_of(const Race *race, RiderNumber rider, bool watching)
{
    int count = race_rider_count(race);
    RaceFrame *frame = memory_zeroed(1, sizeof *frame + count * sizeof(RiderView));
    *frame = (RaceFrame){.phase = race_phase(race), .tick = race_tick(race), .rider_count = count};
    for (int i = 0; i < count; i++)
        frame->riders[i] = race_rider(race, i + 1);
    Broadcast *broadcast = broadcast_create();
    broadcast_show(broadcast, shared_bytes_adopt(frame, sizeof *frame));
    Viewpoint viewpoint = {rider, watching};
    Wire__Reply *replies[2];
    for (int i = 0; i < 2; i++) {
        Buffer bytes = {0};
        assert_true(viewpoint_write(&viewpoint, broadcast, &bytes));
        replies[i] = wire__reply__unpack(NULL, bytes.size, bytes.data);
        buffer_free(&bytes);
    }
    assert_null(replies[1]->snapshot->board);
    wire__reply__free_unpacked(replies[1], NULL);
    viewpoint_free(&viewpoint);
    broadcast_destroy(broadcast);
    return replies[0];
}

static void the_board_has_the_first_five_by_points_and_the_viewer(void **state)
{
    Course *road = plain_road((RoadPlan){1400});
    Race *race = night_create(road, (Setup){.format = FORMAT_POINTS});
    for (int i = 0; i < 30; i++)
        night_bot(race, 3.2, (Gate){0});
    RiderNumber slow = night_person(race, 60, (Gate){0});
    tell(race, INPUT_GUN, 0);
    ride_for_s(race, 90);
    Wire__Reply *reply = snapshot_of(race, slow, true);
    const Wire__Board *board = reply->snapshot->board;
    assert_int_equal(board->n_points, 6);
    assert_true(board->points[0]->position == 1 && board->points[0]->points >= 5);
    assert_true(board->points[1]->points <= board->points[0]->points);
    assert_true(board->points[5]->rider == slow && board->points[5]->points == 0);
    wire__reply__free_unpacked(reply, NULL);
    race_destroy(race);
    course_destroy(road);
}

static void the_board_has_the_viewers_own_line_and_who_is_dropped(void **state)
{
    Course *road = plain_road((RoadPlan){5000});
    Race *race = night_create(road, (Setup){.format = FORMAT_TEAM_TIME_TRIAL});
    night_person(race, 300, (Gate){.team = 2});
    for (int i = 0; i < 3; i++)
        night_person(race, i < 2 ? 250 : 50, (Gate){.team = 1});
    tell(race, INPUT_GUN, 0);
    ride_for_s(race, 25);
    Wire__Reply *reply = snapshot_of(race, 4, false);
    const Wire__TeamLine *line = reply->snapshot->board->team_line;
    assert_true(line->n_order == 2 && line->order[0] == 2 && line->order[1] == 3);
    assert_true(line->n_dropped == 1 && line->dropped[0] == 4 && line->is_waiting);
    assert_near(line->turn_ms, 25000, 300);
    wire__reply__free_unpacked(reply, NULL);
    race_destroy(race);
    course_destroy(road);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_do_not_change_unless_the_rules_version_does),
        cmocka_unit_test(each_format_verifies_and_not_with_another_team_or_fate),
        cmocka_unit_test(a_race_of_each_format_goes_on_after_a_restart_to_the_same_bytes),
        cmocka_unit_test(a_header_that_claims_help_in_a_scored_race_is_no_race),
        cmocka_unit_test(a_moment_of_any_format_is_ridden_again_as_a_plain_race),
        cmocka_unit_test(the_board_has_the_first_five_by_points_and_the_viewer),
        cmocka_unit_test(the_board_has_the_viewers_own_line_and_who_is_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
