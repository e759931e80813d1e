/* Riders are drawn smoothly, and close to the truth, however their snapshots arrive. */
#include "client/link/field.h"
#include "common/base/maths.h"
#include "common/base/random.h"
#include "tests/support/unit.h"

#include <math.h>

enum { NEAR = 1, FAR = 2, FRAME_MS = 10, SNAPSHOT_MS = 50 };

/* Both riders surge between 8 and 12 m/s. */
static double true_distance_m(double time_s)
{
    return 10 * time_s + 4 * sin(time_s / 2);
}

static void place(Field *field, RiderNumber number, uint32_t tick)
{
    double time_s = (double)tick / TICK_HZ;
    field_place(field, &(RiderState){
                           .number = number,
                           .tick = tick,
                           .distance_cm = (int32_t)lround(100 * true_distance_m(time_s)),
                           .speed_cmps = (int32_t)lround(100 * (10 + 2 * cos(time_s / 2))),
                       });
}

static void deliver(Field *field, uint32_t tick, RacePhase phase, int64_t now_ms)
{
    field_tick(field, tick, phase, now_ms);
    place(field, NEAR, tick);
}

typedef struct {
    double time_scale;  /* as the server announces it */
    double server_rate; /* race seconds in one of our seconds */
    int jitter_ms;
    int delay_ms, stall_ms; /* a stall comes every 4 s */
} Network;

typedef struct {
    double slowest, fastest;     /* the drawn clock, against the server's rate */
    double lag_s;                /* the most, in real time */
    double error_m[FAR + 1];     /* from the truth at the drawn time */
    double stutter_mps[FAR + 1]; /* in one frame's speed */
} Watched;

static Watched watch(Network network)
{
    Field *field = field_create(network.time_scale, 1000 / SNAPSHOT_MS);
    Random random = random_stream(1, 1);
    Watched seen = {.slowest = INFINITY};
    FieldRider before[FAR + 1] = {0};
    double before_s = 0;
    int sent = 0, arrival_ms = 0;
    for (int now_ms = 0; now_ms < 60000; now_ms += FRAME_MS) {
        while (arrival_ms <= now_ms) {
            uint32_t tick = (uint32_t)(sent * SNAPSHOT_MS * network.server_rate * TICK_HZ / 1000);
            deliver(field, tick, PHASE_RACING, now_ms);
            if (sent++ % 10 == 0)
                place(field, FAR, tick);
            arrival_ms = sent * SNAPSHOT_MS + random_below(&random, network.jitter_ms + 1) +
                         network.delay_ms;
            if (arrival_ms > 4000 && arrival_ms % 4000 < network.stall_ms)
                arrival_ms += network.stall_ms - arrival_ms % 4000;
        }
        double time_s = field_time_s(field, now_ms), step_s = time_s - before_s;
        for (int number = NEAR; number <= FAR; number++) {
            FieldRider rider;
            assert_true(field_rider(field, number, time_s, &rider));
            double moved_m = rider.distance_m - before[number].distance_m;
            double true_m = true_distance_m(time_s) - true_distance_m(before_s);
            seen.error_m[number] =
                greater(seen.error_m[number], fabs(rider.distance_m - true_distance_m(time_s)));
            if (step_s > 0)
                seen.stutter_mps[number] =
                    greater(seen.stutter_mps[number], fabs(moved_m - true_m) / step_s);
            before[number] = rider;
        }
        if (now_ms > 3 * network.delay_ms) {
            double pace = step_s / network.server_rate * 1000 / FRAME_MS;
            seen.slowest = lesser(seen.slowest, pace);
            seen.fastest = greater(seen.fastest, pace);
        }
        seen.lag_s = greater(seen.lag_s, now_ms / 1000.0 - time_s / network.server_rate);
        before_s = time_s;
    }
    field_destroy(field);
    return seen;
}

static void a_jittery_link_moves_nobody_in_jerks(void **state)
{
    Watched seen = watch((Network){.time_scale = 1, .server_rate = 1, .jitter_ms = 80});
    assert_between(seen.slowest, 0.89, 1);
    assert_between(seen.fastest, 1, 1.11);
    assert_between(seen.lag_s, 0.1, 0.2);
    assert_between(seen.error_m[NEAR], 0, 0.02);
    assert_between(seen.stutter_mps[NEAR], 0, 0.4);
}

static void delay_with_stalls_of_half_a_second_never_stops_or_jumps_the_picture(void **state)
{
    Watched seen = watch((Network){1, 1, .jitter_ms = 200, .delay_ms = 200, .stall_ms = 500});
    assert_between(seen.slowest, 0.89, 1);
    assert_between(seen.fastest, 1, 1.11);
    assert_between(seen.error_m[NEAR], 0, 0.3);
    assert_between(seen.stutter_mps[NEAR], 0, 1.5);
}

static void a_rider_sent_twice_a_second_is_smooth_too(void **state)
{
    Watched seen = watch((Network){.time_scale = 1, .server_rate = 1, .jitter_ms = 30});
    assert_between(seen.error_m[FAR], 0, 0.2);
    assert_between(seen.stutter_mps[FAR], 0, 1);
}

static void the_clock_follows_a_server_whose_own_runs_fast_or_slow(void **state)
{
    for (int percent = 98; percent <= 102; percent += 4) {
        Watched seen = watch((Network){.time_scale = 1, .server_rate = percent / 100.0});
        assert_between(seen.lag_s, 0.05, 0.15);
        assert_between(seen.slowest, 0.88, 1.1);
        assert_between(seen.fastest, 0.9, 1.1);
    }
}

static void a_time_scale_is_only_a_ceiling(void **state)
{
    Watched reached = watch((Network){.time_scale = 4, .server_rate = 4});
    assert_between(reached.slowest, 0.89, 1);
    assert_between(reached.error_m[NEAR], 0, 0.05);
    Watched missed = watch((Network){.time_scale = 100, .server_rate = 4});
    assert_between(missed.slowest, 0, 1);
    assert_between(missed.error_m[NEAR], 0, 0.2);
}

static Field *field_ten_seconds_in(void)
{
    Field *field = field_create(1, 20);
    for (int i = 0; i <= 200; i++)
        deliver(field, 3 * i, PHASE_RACING, SNAPSHOT_MS * i);
    return field;
}

static void riders_stop_when_snapshots_do_and_catch_up_at_once(void **state)
{
    Field *field = field_ten_seconds_in();
    assert_near(field_time_s(field, 20000), 11, 0.001);
    assert_near(field_server_time_s(field, 20000), 20, 0.001);

    deliver(field, 1200, PHASE_RACING, 20000);
    FieldRider rider;
    assert_near(field_time_s(field, 20000), 19.9, 0.001);
    assert_true(field_rider(field, NEAR, 19.9, &rider));
    assert_near(rider.distance_m, true_distance_m(19.9), 0.5);
    field_destroy(field);
}

static void the_past_of_a_rider_sent_every_3_s_is_known_and_a_restart_takes_it_back(void **state)
{
    Field *field = field_create(1, 1000 / SNAPSHOT_MS);
    for (int sent = 0; sent <= 1200; sent++) {
        deliver(field, 3 * sent, PHASE_RACING, (int64_t)sent * SNAPSHOT_MS);
        if (sent % 60 == 0)
            place(field, FAR, 3 * sent);
    }
    unsigned version;
    const Passings *passings = field_passings(field, &version);
    Whereabouts far = {FAR, 60, true_distance_m(60)};
    for (int time_s = 1; time_s < 60; time_s++)
        assert_near(passings_time_s(passings, far, true_distance_m(time_s), 0), time_s, 0.12);
    deliver(field, 57 * TICK_HZ, PHASE_PAUSED, 70000);
    assert_between(passings->moments[passings->count - 1].time_s, 56, 57);
    field_destroy(field);
}

static void a_pause_holds_the_clock(void **state)
{
    Field *field = field_ten_seconds_in();
    for (int now_ms = 10050; now_ms <= 15000; now_ms += SNAPSHOT_MS)
        deliver(field, 600, PHASE_PAUSED, now_ms);
    assert_near(field_time_s(field, 15040), 10, 1e-9);
    assert_near(field_server_time_s(field, 15040), 10, 1e-9);
    deliver(field, 603, PHASE_RACING, 15050);
    assert_between(field_time_s(field, 15100), 10.04, 10.05);
    field_destroy(field);
}

static void names_are_cleaned_and_strangers_are_not_drawn(void **state)
{
    Field *field = field_create(1, 20);
    field_introduce(field, NEAR, "Ana\x1b[2J", false, (Look){0});
    field_introduce(field, 3, "Never placed", true, (Look){0});
    field_introduce(field, 0, "Nobody", true, (Look){0});
    field_introduce(field, UINT32_MAX, "Too far", true, (Look){0});
    deliver(field, 0, PHASE_PEN, 0);
    FieldRider rider;
    assert_int_equal(field_highest_number(field), 3);
    assert_false(field_rider(field, 3, 0, &rider));
    assert_true(field_rider(field, NEAR, field_time_s(field, 5000), &rider));
    assert_near(rider.distance_m, 0, 0);
    assert_mentions(rider.name, "Ana");
    assert_null(strchr(rider.name, '\x1b'));
    field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jittery_link_moves_nobody_in_jerks),
        cmocka_unit_test(delay_with_stalls_of_half_a_second_never_stops_or_jumps_the_picture),
        cmocka_unit_test(a_rider_sent_twice_a_second_is_smooth_too),
        cmocka_unit_test(the_clock_follows_a_server_whose_own_runs_fast_or_slow),
        cmocka_unit_test(a_time_scale_is_only_a_ceiling),
        cmocka_unit_test(riders_stop_when_snapshots_do_and_catch_up_at_once),
        cmocka_unit_test(the_past_of_a_rider_sent_every_3_s_is_known_and_a_restart_takes_it_back),
        cmocka_unit_test(a_pause_holds_the_clock),
        cmocka_unit_test(names_are_cleaned_and_strangers_are_not_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
