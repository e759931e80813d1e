#include "tests/support/simulated_runner.h"

#include "common/base/memory.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum { SILENCE_MS = 1500, BOOTED_MS = 5000 };

int64_t simulated_ms(const SimulatedRunner *runner)
{
    return BOOTED_MS + (int64_t)runner->beats * 1000 / TICK_HZ;
}

SimulatedRunner simulated_open(Course *course, RaceOptions options)
{
    options.course = course;
    options.air = (RaceAir){1.225, .temperature_c = 15};
    RaceOpening opening = {.start = {course, race_create(&options, NULL)}, .log = 1};
    assert_non_null(opening.start.race);
    return (SimulatedRunner){running_race_create(1, &opening, BOOTED_MS), opening.start.race, 1};
}

void simulated_restart(SimulatedRunner *runner)
{
    Buffer log = runner->running->unsent_log;
    runner->running->unsent_log = (Buffer){0};
    running_race_destroy(runner->running);
    RaceOpening opening = {.log = 1};
    assert_true(race_log_rebuild(log.data, log.size, &opening.start, NULL));
    runner->running = running_race_create(1, &opening, simulated_ms(runner));
    runner->running->unsent_log = log;
    runner->race = opening.start.race;
    simulated_tell(runner, INPUT_PAUSE, 0);
}

void simulated_close(SimulatedRunner *runner)
{
    const Buffer *log = &runner->running->unsent_log;
    int count = race_outcome_count(runner->race);
    Result *results = memory_zeroed(count + 1, sizeof *results);
    for (int i = 0; i < count; i++)
        results[i] = race_outcome(runner->race, i);
    if (race_phase(runner->race) == PHASE_OVER)
        assert_string_equal(race_log_verify(log->data, log->size, results, count, NULL).reason, "");
    free(results);
    running_race_destroy(runner->running);
}

RiderNumber simulated_join(SimulatedRunner *runner, Entrant entrant)
{
    RaceInput join = {INPUT_JOIN, race_rider_count(runner->race) + 1, .entrant = entrant};
    running_race_apply(runner->running, &join, (InputStamp){0}, simulated_ms(runner));
    return join.rider;
}

void simulated_tell(SimulatedRunner *runner, RaceInputKind kind, RiderNumber rider)
{
    running_race_apply(runner->running, &(RaceInput){kind, rider}, (InputStamp){0},
                       simulated_ms(runner));
}

void simulated_pedal(SimulatedRunner *runner, RiderNumber rider, int power_w, uint32_t measured_ms)
{
    simulated_send(runner, rider, power_w, (InputStamp){measured_ms});
}

void simulated_send(SimulatedRunner *runner, RiderNumber rider, int power_w, InputStamp stamp)
{
    running_race_apply(runner->running,
                       &(RaceInput){INPUT_POWER, rider, .pedalling = {power_w, 90, true}}, stamp,
                       simulated_ms(runner));
}

void simulated_beat(SimulatedRunner *runner)
{
    running_race_notice_silence(runner->running, SILENCE_MS, simulated_ms(runner));
    running_race_owe(runner->running, 1, runner->time_scale, simulated_ms(runner));
    while (running_race_step(runner->running))
        continue;
    runner->beats++;
}
