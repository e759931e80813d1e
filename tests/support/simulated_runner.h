/* A logged race as the race thread runs it, on a simulated clock. */
#pragma once

#include "server/race/runner_race.h"

typedef struct {
    RunningRace *running;
    const Race *race;
    double time_scale;
    int beats; /* sixtieths of a real second */
} SimulatedRunner;

/* Takes over the race, which must be empty, and its course. */
SimulatedRunner simulated_open(Course *course, RaceOptions options);
/* As a restart does: from the log so far, and paused. */
void simulated_restart(SimulatedRunner *runner);
/* Also checks that a race that is over verifies. */
void simulated_close(SimulatedRunner *runner);

int64_t simulated_ms(const SimulatedRunner *runner);
RiderNumber simulated_join(SimulatedRunner *runner, Entrant entrant);
void simulated_tell(SimulatedRunner *runner, RaceInputKind kind, RiderNumber rider);
void simulated_pedal(SimulatedRunner *runner, RiderNumber rider, int power_w, uint32_t measured_ms);
void simulated_send(SimulatedRunner *runner, RiderNumber rider, int power_w, InputStamp stamp);
void simulated_beat(SimulatedRunner *runner);
