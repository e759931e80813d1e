/* Whole rides on the simulated platform: everything between the radio, the disk and the socket is
 * the real client. */
#include "client/ride/equipment.h"
#include "client/ride/ride.h"
#include "client/store/history.h"
#include "client/store/rides.h"
#include "common/base/memory.h"
#include "common/formats/activity.h"
#include "proto/convert.h"
#include "tests/simulated/simulated.h"
#include "tests/support/racing.h"
#include "tests/support/unit.h"

#include <stdlib.h>

#define PROFILE ((Profile){1})
#define TRAINER "ble:F4:12:9A:03:5C:01"
#define STRAP "ble:F4:12:9A:03:5C:02"

#define await(condition, patience_s)                                                               \
    for (int64_t limit_ms = loop_now_ms() + INT64_C(1000) * (patience_s); !(condition);            \
         simulated_run_ms(LOOP_TICK_MS))                                                           \
        if (loop_now_ms() > limit_ms)                                                              \
    fail_msg("waited in vain for %s", #condition)

/* One run of the program. */
typedef struct {
    Sensors *sensors;
    Link *link;
    Ride *ride;
} Client;

static SimulatedDevice *const trainer = &simulated_devices[0], *const strap = &simulated_devices[1];

static int set_up(void **state)
{
    simulated_reset();
    *trainer = (SimulatedDevice){TRAINER, .power_w = 250, .cadence_rpm = 90};
    *strap = (SimulatedDevice){STRAP, true, .heart_rate_bpm = 150};
    simulated_server_offer(rolling_road(), 1);
    *state = memory_zeroed(1, sizeof(Client));
    return 0;
}

static void quit(Client *client)
{
    ride_destroy(client->ride);
    link_destroy(client->link);
    sensors_close(client->sensors);
    loop_end();
    *client = (Client){0};
}

static int tear_down(void **state)
{
    quit(*state);
    free(*state);
    simulated_reset();
    return 0;
}

static void pair_all_in_reach(void)
{
    static FindList finds;
    SensorSetup setup;
    assert_true(equipment_load(PROFILE, &setup, NULL));
    Sensors *sensors = sensors_open(&(SensorsOptions){(const char *[]){"keyboard"}, 1}, NULL);
    sensors_search(sensors, true);
    await((sensors_found(sensors, &finds), finds.count == 2), 5);
    sensors_close(sensors);
    for (int i = 0; i < finds.count; i++) {
        DeviceInfo device = finds.items[i].device;
        device.roles = setup_suggest_roles(&setup, device.roles);
        assert_true(setup_pair(&setup, &device, NULL));
    }
    assert_true(equipment_save(PROFILE, &setup, NULL));
}

static const RideView *view_of(const Client *client)
{
    return ride_view(client->ride, loop_now_ms());
}

/* On what has been paired. With no `training` it enters the event. */
static void launch(Client *client, RideOptions options, int feel_pct)
{
    ServerAddress address;
    assert_true(address_parse(SIMULATED_SERVER, &address, NULL));
    options.sensors = client->sensors =
        equipment_open(PROFILE, &(SensorsOptions){0}, feel_pct, NULL);
    options.link = client->link = link_connect(&address);
    link_request_destroy(link_log_in(client->link, "Ana", "correct horse battery"));
    await(link_status(client->link).logged_in, 5);
    options.event_id = SIMULATED_EVENT;
    options.profile = PROFILE;
    client->ride = ride_start(&options, NULL);
}

static void start(Client *client, RideOptions options, int feel_pct)
{
    launch(client, options, feel_pct);
    await(view_of(client)->phase == RIDE_RACING, 10);
}

static Client *racing(void **state)
{
    pair_all_in_reach();
    start(*state, (RideOptions){0}, FEEL_AS_STORED);
    return *state;
}

static void ride_until_s(const Client *client, double race_time_s)
{
    await(view_of(client)->race_time_s >= race_time_s, 2000);
}

static bool says(const Client *client, SensorsState state, const char *part)
{
    SensorsStatus status = sensors_status(client->sensors);
    return status.state == state && strstr(status.sentence, part);
}

static Activity *read_ride(const char *path)
{
    Buffer fit = {0};
    assert_true(storage_read(path, ACTIVITY_FILE_MAX_BYTES, &fit, NULL));
    Activity *ride = activity_decode(fit.data, fit.size, NULL);
    buffer_free(&fit);
    assert_non_null(ride);
    return ride;
}

static int seconds_at(const Activity *ride, int power_w)
{
    int count = 0;
    for (int i = 0; i < ride->count; i++)
        count += ride->samples[i].power_w == power_w;
    return count;
}

static void a_race_outlasts_a_lost_sensor_a_lost_link_and_a_crash(void **state)
{
    Client *client = racing(state);
    ride_until_s(client, 60);
    assert_int_equal(simulated_server.power_w, 250);
    assert_near(view_of(client)->numbers.heart_rate_bpm, 150, 0);

    trainer->is_away = true;
    await(simulated_server.power_w == 0, 3);
    assert_true(says(client, SENSORS_LOST, "no link to Trainer: it is not in reach"));
    ride_until_s(client, 80);
    *trainer = (SimulatedDevice){TRAINER, .power_w = 260, .cadence_rpm = 90};
    await(simulated_server.power_w == 260 && trainer->ordered_ms, 2);

    ride_until_s(client, 120);
    simulated_server.is_cut = true;
    trainer->power_w = 270;
    await(view_of(client)->link_state == LINK_RECONNECTING, 4);
    simulated_run_ms(5000);
    assert_true(race_rider(simulated_server.race, SIMULATED_PERSON).flags & RIDER_LINK_LOST);
    simulated_server.is_cut = false;
    await(simulated_server.power_w == 270 && view_of(client)->silent_s < 1, 4);
    assert_int_equal(simulated_server.entries, 2);

    ride_until_s(client, 200);
    simulated_crash();
    quit(client);
    simulated_run_ms(5000);
    simulated_reboot();
    JournalContents found;
    Journal *journal = journal_open_unfinished(PROFILE, 0, &found);
    assert_non_null(journal);
    assert_string_equal(found.title, "Club night");
    assert_between(found.record_count, 200, 202);
    journal_close(journal, true);
    free(found.records);

    trainer->power_w = 280;
    start(client, (RideOptions){0}, FEEL_AS_STORED);
    await(view_of(client)->phase == RIDE_OVER, 3000);
    const RideView *view = view_of(client);
    assert_true(view->results_final && view->your_result->from_trainer);
    assert_int_equal(view->your_result->status, RESULT_FINISHED);
    assert_between(trainer->steepest_pct, 4.3, 4.6);

    Activity *ride = read_ride(view->fit_path);
    assert_near(ride->count, view->your_result->time_s + 1, 1);
    assert_between(seconds_at(ride, 250), 60, 64);
    assert_between(seconds_at(ride, 0), 16, 22);
    assert_between(seconds_at(ride, 260), 38, 41);
    assert_between(seconds_at(ride, 270), 79, 87); /* also those that the server never had */
    assert_int_equal(ride->samples[ride->count - 1].power_w, 280);
    assert_int_equal(ride->samples[70].heart_rate_bpm, 150);
    activity_destroy(ride);

    quit(client);
    assert_near(trainer->grade_pct, 0, 0);
    assert_false(trainer->is_connected || strap->is_connected);
    assert_null(journal_open_unfinished(PROFILE, 0, &found));
    History history = history_load(PROFILE);
    assert_int_equal(history.count, 1);
    history_free(&history);
}

static void a_race_that_stands_still_is_held_up_before_the_link_is_lost(void **state)
{
    Client *client = racing(state);
    ride_until_s(client, 10);
    simulated_server.is_cut = true;
    simulated_run_ms(1000);
    assert_false(view_of(client)->is_held_up);
    await(view_of(client)->is_held_up, 2);
    assert_int_equal(view_of(client)->link_state, LINK_UP);
    simulated_server.is_cut = false;
    await(!view_of(client)->is_held_up, 10);
}

static void new_watts_leave_in_the_turn_that_brings_them_and_steady_ones_seldom(void **state)
{
    Client *client = racing(state);
    for (int power_w = 300; power_w < 340; power_w++) {
        trainer->power_w = power_w;
        await(simulated_server.power_w == power_w, 1);
        assert_int_equal(simulated_server.changed_ms, trainer->packet_ms);
    }
    int before = simulated_server.inputs;
    ride_until_s(client, view_of(client)->race_time_s + 30);
    assert_between(simulated_server.inputs - before, 90, 102);
}

static void silence_gives_no_watts_and_then_a_new_connection(void **state)
{
    pair_all_in_reach();
    Client *client = *state;
    client->sensors = equipment_open(PROFILE, &(SensorsOptions){0}, FEEL_AS_STORED, NULL);
    sensors_set_road(client->sensors, (SensorRoad){.grade = 0.065}, 0);
    await(trainer->grade_pct == 6.5 && sensors_read(client->sensors, 0).power_w == 250, 2);
    trainer->is_silent = true;
    await(says(client, SENSORS_SILENT, "sends no power"), 3);
    assert_near(sensors_read(client->sensors, 0).power_w, 0, 0);
    assert_true(sensors_status(client->sensors).needs_attention);
    trainer->grade_pct = 0;
    await(trainer->connections == 2 && trainer->grade_pct == 6.5, 5);
    trainer->is_silent = false;
    await(sensors_read(client->sensors, 0).power_w == 250, 1);
}

static void the_feel_changes_the_slope_that_is_sent_and_never_the_race(void **state)
{
    Client *client = *state;
    double times_s[2], steepest_pct[2];
    pair_all_in_reach();
    for (int halved = 0; halved < 2; halved++) {
        simulated_server_offer(rolling_road(), 1);
        trainer->steepest_pct = 0;
        start(client, (RideOptions){0}, halved ? 50 : 100);
        await(view_of(client)->your_result, 3000);
        times_s[halved] = view_of(client)->your_result->time_s;
        steepest_pct[halved] = trainer->steepest_pct;
        quit(client);
    }
    assert_near(times_s[1], times_s[0], 0);
    assert_near(steepest_pct[1], steepest_pct[0] / 2, 0.25);
}

static void a_link_is_given_up_after_ten_minutes_and_the_ride_is_saved(void **state)
{
    Client *client = racing(state);
    ride_until_s(client, 30);
    simulated_server.is_cut = true;
    simulated_run_ms(595000);
    assert_int_equal(view_of(client)->phase, RIDE_RACING);
    await(view_of(client)->phase == RIDE_FAILED, 15);
    assert_mentions(view_of(client)->error.message, "gave up after 10 minutes");
    Activity *ride = read_ride(view_of(client)->fit_path);
    assert_between(seconds_at(ride, 250), 630, 640);
    activity_destroy(ride);
}

static void a_workout_holds_its_steps_and_waits_for_a_rider_who_stops(void **state)
{
    Client *client = *state;
    Workout workout = {0};
    assert_true(workout_add_step(&workout, (WorkoutStep){STEP_IN_WATTS, 60, 150, 150}, NULL) &&
                workout_add_step(&workout, (WorkoutStep){STEP_IN_WATTS, 60, 300, 300}, NULL));
    pair_all_in_reach();
    start(client, (RideOptions){.training = &(Training){"hill"}, .workout = &workout}, 100);
    workout_free(&workout);
    ride_until_s(client, 30);
    assert_int_equal(trainer->target_w, 150);
    ride_until_s(client, 62);
    assert_int_equal(trainer->target_w, 300);

    trainer->power_w = trainer->cadence_rpm = 0;
    await(view_of(client)->phase == RIDE_PAUSED, 10);
    simulated_run_ms(60000);
    assert_true(view_of(client)->paused_by_itself);
    assert_between(view_of(client)->step.step_left_s, 48, 58);
    assert_between(trainer->target_w, 1, 100);
    int eased = trainer->target_count;
    trainer->power_w = 200;
    trainer->cadence_rpm = 90;
    await(view_of(client)->phase == RIDE_RACING && trainer->target_w == 300, 10);
    assert_true(trainer->target_count - eased > 4);
    for (int i = eased; i < trainer->target_count; i++)
        assert_true(trainer->targets_w[i] >= trainer->targets_w[i - 1]);
}

static const RideOptions RESUMING = {.resumes_training = true, .keeps_bookmark = true};

static Client *in_a_workout(void **state)
{
    Workout workout = {.name = "Tuesday"};
    for (int power_w = 100; power_w <= 300; power_w += 100)
        assert_true(
            workout_add_step(&workout, (WorkoutStep){STEP_IN_WATTS, 100, power_w, power_w}, NULL));
    assert_true(workout_add_cue(&workout, 50, 5, "Skipped", NULL) &&
                workout_add_cue(&workout, 200, 50, "Last one", NULL));
    pair_all_in_reach();
    start(*state,
          (RideOptions){.training = &(Training){"hill", .body.ftp_w = 240},
                        .workout = &workout,
                        .keeps_bookmark = true},
          100);
    workout_free(&workout);
    ride_until_s(*state, 20);
    return *state;
}

static void crash_for_s(Client *client, int duration_s)
{
    simulated_crash();
    quit(client);
    simulated_run_ms(INT64_C(1000) * duration_s);
    simulated_reboot();
}

static void a_workout_goes_on_after_a_crash_with_its_changes_and_in_one_file(void **state)
{
    Client *client = in_a_workout(state);
    ride_change_workout(client->ride, WORKOUT_SKIP);
    ride_until_s(client, 30);
    ride_change_workout(client->ride, WORKOUT_REST);
    ride_change_workout(client->ride, WORKOUT_HARDER);
    ride_until_s(client, 85);
    double end_s = view_of(client)->player->workout.duration_s;
    crash_for_s(client, 40);

    trainer->power_w = 260;
    start(client, RESUMING, 100);
    await(trainer->target_w == 210, 3);
    assert_near(view_of(client)->player->workout.duration_s, end_s, 0.001);
    assert_near(view_of(client)->body.ftp_w, 240, 0);
    ride_until_s(client, 190);
    assert_int_equal(trainer->target_w, 315);
    assert_string_equal(view_of(client)->step.words, "Last one");

    ride_stop(client->ride);
    Activity *ride = read_ride(view_of(client)->fit_path);
    assert_between(seconds_at(ride, 250), 85, 88);
    assert_between(seconds_at(ride, 260), 62, 66); /* and none for the 40 that nobody measured */
    activity_destroy(ride);
    quit(client);
    assert_null(journal_open_unfinished(PROFILE, 0, &(JournalContents){0}));
    History history = history_load(PROFILE);
    assert_int_equal(history.count, 1);
    history_free(&history);
}

static void a_pause_outlasts_a_crash_and_pedalling_ends_it(void **state)
{
    Client *client = in_a_workout(state);
    ride_until_s(client, 110);
    trainer->power_w = trainer->cadence_rpm = 0;
    await(view_of(client)->phase == RIDE_PAUSED, 10);
    simulated_run_ms(5000);
    PlayerMoment before = view_of(client)->step;
    crash_for_s(client, 10);

    launch(client, RESUMING, 100);
    await(view_of(client)->phase == RIDE_PAUSED, 10);
    simulated_run_ms(3000);
    assert_int_equal(view_of(client)->step.index, 1);
    assert_near(view_of(client)->step.step_left_s, before.step_left_s, 1);
    trainer->power_w = 200;
    await(view_of(client)->phase == RIDE_RACING, 10);

    ride_until_s(client, 130);
    crash_for_s(client, 10);
    start(client, RESUMING, 100);
    ride_until_s(client, 150);
    crash_for_s(client, 1);
    JournalContents found;
    Journal *journal = journal_open_unfinished(PROFILE, 0, &found);
    for (int i = 1; i < found.record_count; i++)
        assert_true(found.records[i].paused_s >= found.records[i - 1].paused_s);
    assert_true(found.records[found.record_count - 1].paused_s > 0);
    journal_close(journal, true);
    free(found.records);
}

static void training_that_the_server_has_lost_leaves_its_journal(void **state)
{
    Client *client = in_a_workout(state);
    crash_for_s(client, 10);
    simulated_server.has_lost_training = true;
    launch(client, RESUMING, 100);
    await(view_of(client)->phase == RIDE_FAILED, 5);
    quit(client);
    JournalContents found;
    Journal *journal = journal_open_unfinished(PROFILE, 0, &found);
    assert_non_null(journal);
    assert_between(found.record_count, 20, 22);
    journal_close(journal, true);
    free(found.records);
}

static void training_is_not_taken_from_a_program_that_still_rides_it(void **state)
{
    Client *client = in_a_workout(state);
    Error err;
    RideOptions second = {client->link, client->sensors, .event_id = SIMULATED_EVENT, PROFILE,
                          .resumes_training = true};
    assert_null(ride_start(&second, &err));
    assert_mentions(err.message, "another window");
}

/* At the usual FTP of 200 W, and with steps that would not end by themselves. */
static void offer_group_workout(void)
{
    simulated_server.format = FORMAT_GROUP_WORKOUT;
    simulated_server.workout = "- 1m 50%\n- 1m press lap 100%\n- Hold on 1km 120%\n- 1m 90% LTHR\n";
    pair_all_in_reach();
}

static int laps_in_journal(Client *client)
{
    JournalContents found;
    int laps = 1;
    crash_for_s(client, 1);
    Journal *journal = journal_open_unfinished(PROFILE, 0, &found);
    for (int i = 0; i < found.record_count; i++)
        laps += found.records[i].ends_lap;
    journal_close(journal, true);
    free(found.records);
    return laps;
}

static void a_group_workout_keeps_to_the_races_clock_whatever_the_rider_does(void **state)
{
    Client *client = *state;
    offer_group_workout();
    launch(client, (RideOptions){0}, 100);
    await(view_of(client)->phase == RIDE_PEN && view_of(client)->player, 3);
    sensors_set_target(client->sensors, 77); /* a warm-up */
    ride_until_s(client, 20);
    assert_int_equal(trainer->target_w, 100);
    assert_int_equal(view_of(client)->numbers.position, 0);

    ride_change_workout(client->ride, WORKOUT_SKIP);
    ride_change_workout(client->ride, WORKOUT_REST);
    ride_pause(client->ride, true);
    trainer->power_w = trainer->cadence_rpm = 0;
    ride_until_s(client, 40);
    assert_near(view_of(client)->step.step_left_s, 20, 1);
    trainer->power_w = 200;
    trainer->cadence_rpm = 90;
    ride_change_workout(client->ride, WORKOUT_HARDER);
    ride_until_s(client, 100);
    assert_int_equal(trainer->target_w, 210);
    ride_until_s(client, 123);
    assert_int_equal(trainer->target_w, 252);
    assert_string_equal(view_of(client)->step.words, "Hold on");
    ride_until_s(client, 245);
    assert_int_equal(view_of(client)->step.kind, STEP_OF_FTP); /* they have given no pulse */
    assert_int_equal(laps_in_journal(client), 4);
}

static void whoever_comes_late_to_a_group_workout_begins_at_the_groups_step(void **state)
{
    Client *client = *state;
    offer_group_workout();
    launch(client, (RideOptions){0}, 100);
    await(view_of(client)->phase == RIDE_PEN, 3);
    quit(client);
    simulated_run_ms(simulated_server.gun_ms + 70000 - loop_now_ms());

    start(client, (RideOptions){0}, 100);
    ride_until_s(client, 90);
    assert_int_equal(trainer->target_w, 200);
    assert_near(view_of(client)->step.step_left_s, 30, 1);
    assert_int_equal(laps_in_journal(client), 1);

    simulated_run_ms(40000);
    start(client, (RideOptions){0}, 100);
    assert_int_equal(view_of(client)->step.index, 2);
    await(trainer->target_w == 240, 15);
}

static void a_workout_that_cannot_be_read_is_not_ridden(void **state)
{
    offer_group_workout();
    simulated_server.workout = "<workout_file><workout><Nonsense/>";
    launch(*state, (RideOptions){0}, 100);
    await(view_of(*state)->phase == RIDE_FAILED, 3);
    assert_mentions(view_of(*state)->error.message, "the server's workout");
}

static void teams_their_words_and_the_board_reach_the_view(void **state)
{
    Client *client = racing(state);
    Team reds = {1, {2, 10, PATTERN_HOOPS}, "Reds\x1b"};
    simulated_server_move(SIMULATED_PERSON, &reds);
    simulated_server_move(3, &reds);
    await(view_of(client)->mate_count == 1, 1);
    const FieldRider *mate = view_of(client)->mates;
    assert_int_equal(mate->number, 3);
    assert_int_equal(mate->team->kit.pattern, PATTERN_HOOPS);
    assert_null(strchr(mate->team->name, '\x1b'));
    simulated_server_move(3, &(Team){0});
    await(view_of(client)->mate_count == 0, 1);

    ride_say(client->ride, "Chase!", true);
    await(view_of(client)->chat->lines[0].to_team, 1);

    Wire__Board board = WIRE__BOARD__INIT;
    board.call = WIRE__CALL__CALL_CHASE;
    simulated_server.board = &board;
    await(view_of(client)->board.call == CALL_CHASE, 1);
    simulated_server.board = NULL;
    simulated_run_ms(1000);
    assert_int_equal(view_of(client)->board.call, CALL_CHASE);
    await(view_of(client)->board.call == CALL_NONE, 2);
}

#define ride_test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ride_test(a_race_outlasts_a_lost_sensor_a_lost_link_and_a_crash),
        ride_test(a_race_that_stands_still_is_held_up_before_the_link_is_lost),
        ride_test(new_watts_leave_in_the_turn_that_brings_them_and_steady_ones_seldom),
        ride_test(silence_gives_no_watts_and_then_a_new_connection),
        ride_test(the_feel_changes_the_slope_that_is_sent_and_never_the_race),
        ride_test(a_link_is_given_up_after_ten_minutes_and_the_ride_is_saved),
        ride_test(a_workout_holds_its_steps_and_waits_for_a_rider_who_stops),
        ride_test(a_workout_goes_on_after_a_crash_with_its_changes_and_in_one_file),
        ride_test(a_pause_outlasts_a_crash_and_pedalling_ends_it),
        ride_test(training_that_the_server_has_lost_leaves_its_journal),
        ride_test(training_is_not_taken_from_a_program_that_still_rides_it),
        ride_test(a_group_workout_keeps_to_the_races_clock_whatever_the_rider_does),
        ride_test(whoever_comes_late_to_a_group_workout_begins_at_the_groups_step),
        ride_test(a_workout_that_cannot_be_read_is_not_ridden),
        ride_test(teams_their_words_and_the_board_reach_the_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
