#include "common/base/memory.h"
#include "server/bots/model.h"
#include "server/sim/climate.h"
#include "tests/support/unit.h"

static void the_climate_index_has_its_published_values(void **state)
{
    static const double cases[][4] = {{0, 50, 21.40, 0},
                                      {25, 50, 23.20, 0},
                                      {28, 50, 25.58, 0},
                                      {30, 50, 27.72, 0.24},
                                      {35, 70, 37.76, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Air air = {.temperature_c = cases[i][0], .humidity_pct = cases[i][1]};
        assert_near(climate_index(cases[i][0], cases[i][1], 11), cases[i][2], 0.006);
        assert_near(climate_strain(&air, 11), cases[i][3], 0.006);
    }
}

static void heat_never_helps_and_cold_is_no_strain(void **state)
{
    for (int humidity_pct = 0; humidity_pct <= 100; humidity_pct += 5) {
        for (int tenths_mps = 0; tenths_mps <= 30; tenths_mps++) {
            double air_mps = tenths_mps / 10.0;
            assert_between(climate_index(15, humidity_pct, air_mps), 0, 27);
            for (int c = TEMPERATURE_MIN_C; c < TEMPERATURE_MAX_C; c++)
                assert_true(climate_index(c + 1, humidity_pct, air_mps) >=
                            climate_index(c, humidity_pct, air_mps));
        }
    }
}

static Energy after(Energy energy, RiderModel model, double effort, double strain, int duration_s)
{
    for (int second = 0; second < duration_s; second++)
        energy_spend(&energy, &model_numbers(model)->energy, effort, strain, 1);
    return energy;
}

static void rest_refills_energy_but_never_back_above_the_cap(void **state)
{
    Energy little_used = after(ENERGY_FULL, MODEL_PAPER, 1, 0, 200);
    assert_near(little_used.level, 1 - 200 * (1 / 500.0 - 1 / 780.0), 1e-9);
    assert_near(after(little_used, MODEL_PAPER, 0, 0, 3600).level, 1, 0);
    Energy much_used = after(ENERGY_FULL, MODEL_PAPER, 1, 0, 400);
    assert_near(after(much_used, MODEL_PAPER, 0, 0, 3600).level, 0.8, 0);
}

static void in_the_worst_heat_only_a_drink_restores_anything(void **state)
{
    Energy energy = {.level = 0.3};
    assert_near(after(energy, MODEL_PAPER, 0, 1, 600).level, 0.3, 0);
    energy_drink(&energy, &model_numbers(MODEL_PAPER)->energy);
    assert_near(after(energy, MODEL_PAPER, 0, 1, 600).level, 0.3 + 60 * 0.6 / 780, 1e-9);
}

static void each_band_begins_at_its_edge(void **state)
{
    static const double cases[][2] = {{1, 1},      {0.8, 1},   {0.79, 0.9}, {0.5, 0.9},
                                      {0.49, 0.7}, {0.2, 0.7}, {0.19, 0.6}, {0, 0.6}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_near(energy_power_share(&(Energy){cases[i][0]}, &model_numbers(MODEL_PAPER)->energy),
                    cases[i][1], 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_climate_index_has_its_published_values),
        cmocka_unit_test(heat_never_helps_and_cold_is_no_strain),
        cmocka_unit_test(rest_refills_energy_but_never_back_above_the_cap),
        cmocka_unit_test(in_the_worst_heat_only_a_drink_restores_anything),
        cmocka_unit_test(each_band_begins_at_its_edge),
    };
    return cmocka_run_group_tests_name("energy", tests, NULL, NULL);
}
