/* What a rider is told of the race, and the advice that they are given. */
#include "client/hud/announcer.h"

#include "tests/support/unit.h"

enum { RIDERS = 4 };

typedef struct {
    FieldRider riders[RIDERS];
    RideView view;
    Readout readout;
    Announcer announcer;
} Watch;

/* You are the last of four in a line, at 10 m/s, a minute into a race of 5 km. */
static void begin(Watch *watch)
{
    *watch = (Watch){{{"Ana", 1}, {"Ben", 2}, {"Cy", 3}, {"You", 4}}};
    for (int i = 0; i < RIDERS; i++) {
        watch->riders[i].distance_m = 600 - 2.5 * i;
        watch->riders[i].speed_mps = 10;
    }
    watch->view = (RideView){
        RIDE_RACING,
        .body = BODY_DEFAULT,
        .event = {.distance_m = 5000},
        .race_time_s = 60,
        .riders = watch->riders,
        .rider_count = RIDERS,
        .you = &watch->riders[RIDERS - 1],
        .numbers = {.speed_mps = 10, .remaining_m = 4400, .situation = SITUATION_ON_WHEEL}};
}

static const char *news_after(Watch *watch, int duration_s)
{
    for (int second = 0; second < duration_s; second++) {
        watch->view.race_time_s++;
        for (int i = 0; i < RIDERS; i++)
            watch->riders[i].distance_m += watch->riders[i].speed_mps;
        watch->view.numbers.remaining_m = 5000 - watch->view.you->distance_m;
        readout_update(&watch->readout, &watch->view, (int64_t)(1000 * watch->view.race_time_s));
        announcer_update(&watch->announcer, &watch->readout, &watch->view);
    }
    return watch->announcer.text;
}

static void an_attack_is_told_once_then_makes_a_group_and_its_catch_is_told(void **state)
{
    Watch watch;
    begin(&watch);
    watch.riders[1].flags = RIDER_SPRINTING;
    assert_string_equal(news_after(&watch, 5), "");
    watch.riders[1].speed_mps = 13;
    assert_mentions(news_after(&watch, 1), "Ben");
    assert_int_equal(watch.announcer.tone, NEWS_URGENT);
    assert_string_equal(news_after(&watch, 6), "");
    assert_int_equal(watch.readout.group_count, 1);
    news_after(&watch, 1);
    assert_int_equal(watch.readout.group_count, 2);
    news_after(&watch, 10);
    watch.riders[1].flags = 0;
    watch.riders[1].speed_mps = 7;
    assert_string_equal(news_after(&watch, 12), "The leaders are caught");
    assert_int_equal(watch.announcer.count, 2);
}

static void a_wheel_that_goes_the_last_kilometre_and_a_prime_are_told(void **state)
{
    Watch watch;
    begin(&watch);
    news_after(&watch, 1);
    watch.view.numbers.situation = SITUATION_WHEEL_GOING;
    assert_string_equal(news_after(&watch, 1), "The wheel is going");
    watch.view.numbers.situation = SITUATION_ON_WHEEL;
    assert_string_equal(news_after(&watch, 338), "");
    assert_string_equal(news_after(&watch, 1), "The last kilometre");

    watch.view.event.lines = (TimingLines){.count = 2, .items = {{LINE_SPLIT}, {LINE_SUMMIT}}};
    watch.view.numbers.line_place = (LinePlace){0, 0, 1, 1};
    assert_string_equal(news_after(&watch, 1), "The last kilometre");
    watch.view.numbers.line_place = (LinePlace){42, 3, 2, 2};
    assert_mentions(news_after(&watch, 1), "Summit: 2nd, +0.042 on");
    assert_mentions(watch.announcer.text, "Cy");
}

static int spare_w_when(Situation situation, double power_w, double remaining_m, bool is_erg)
{
    RideNumbers numbers = {power_w, .speed_mps = 10, .remaining_m = remaining_m, .spare_w = 43,
                           .situation = situation};
    return readout_spare_w(&(Readout){numbers},
                           &(RideView){.body = BODY_DEFAULT, .numbers = numbers}, is_erg);
}

static void only_somebody_who_means_to_sit_on_a_wheel_is_told_to_ease_off(void **state)
{
    assert_int_equal(spare_w_when(SITUATION_ON_WHEEL, 220, 3000, false), 40);
    assert_int_equal(spare_w_when(SITUATION_ON_WHEEL, 220, 3000, true), 0);
    assert_int_equal(spare_w_when(SITUATION_ON_WHEEL, 765, 3000, false), 0);
    assert_int_equal(spare_w_when(SITUATION_ON_WHEEL, 220, 200, false), 0);
    assert_int_equal(spare_w_when(SITUATION_BOXED_IN, 220, 3000, false), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_attack_is_told_once_then_makes_a_group_and_its_catch_is_told),
        cmocka_unit_test(a_wheel_that_goes_the_last_kilometre_and_a_prime_are_told),
        cmocka_unit_test(only_somebody_who_means_to_sit_on_a_wheel_is_told_to_ease_off),
    };
    return cmocka_run_group_tests_name("announcer", tests, NULL, NULL);
}
