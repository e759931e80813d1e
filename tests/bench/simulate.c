/* What a rider's tick costs on one core, with full tactics. It counts processor time, so other work
 * on the machine matters little. Exits with 1 on a missed target. */
#include "common/base/memory.h"
#include "server/courses/builtin.h"
#include "server/race/race.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WARM_UP_S = 30, SPEED_UP_MIN = 200, CROWD_MIN = 50000 };

static const double LARGE_RACE_COST_MAX = 1.5;

static double processor_time_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Each race has its own course, as on a server. */
static Race *start(const char *name, int bots, uint64_t seed)
{
    Course *course = builtin_course_create(name);
    RaceOptions options = {course, seed, .capacity = bots,
                           .air = race_air(&WEATHER_DEFAULT, course)};
    Race *race = race_create(&options, NULL);
    for (int index = 0; index < bots; index++) {
        Entrant bot = race_bot(&(Setup){.seed = seed}, index, course);
        race_apply(race, &(RaceInput){INPUT_JOIN, index + 1, .entrant = bot});
    }
    race_apply(race, &(RaceInput){.kind = INPUT_GUN});
    return race;
}

/* The races take a tick each in turn. A duration of 0 is one whole race. Gives nanoseconds. */
static double measure(const char *course, int race_count, int bots, int duration_s)
{
    Race **races = memory_zeroed(race_count, sizeof(Race *));
    for (int i = 0; i < race_count; i++) {
        races[i] = start(course, bots, i + 1);
        for (int tick = 0; duration_s && tick < WARM_UP_S * TICK_HZ; tick++)
            race_step(races[i]);
    }
    double began_s = processor_time_s();
    int ticks = 0;
    for (; duration_s ? ticks < duration_s * TICK_HZ : race_phase(races[0]) == PHASE_RACING;
         ticks++)
        for (int i = 0; i < race_count; i++)
            race_step(races[i]);
    double cost_ns = 1e9 * (processor_time_s() - began_s) / ticks / race_count / bots;
    printf("  %-10s %4d x %5d bots %6.0f ns a rider's tick %8.1f x real time\n", course, race_count,
           bots, cost_ns, 1e9 / (cost_ns * TICK_HZ * race_count * bots));
    fflush(stdout);
    for (int i = 0; i < race_count; i++) {
        Course *own = (Course *)race_options(races[i])->course;
        race_destroy(races[i]);
        course_destroy(own);
    }
    free(races);
    return cost_ns;
}

static bool judge(const char *measured, double value, double target, bool is_met)
{
    printf("  %-62s %9.2f  target %-7g %s\n", measured, value, target, is_met ? "" : "MISSED");
    return is_met;
}

int main(void)
{
    puts("The simulation");
    double speed_up = 1e9 / (measure("lake", 1, 100, 0) * TICK_HZ * 100);
    double crowd = 1e9 / (measure("lake", CROWD_MIN / 100, 100, 10) * TICK_HZ);
    double growth = measure("island", 1, 10000, 60) / measure("island", 1, 1000, 60);
    bool is_met =
        judge("one race of 100, times real time", speed_up, SPEED_UP_MIN, speed_up >= SPEED_UP_MIN);
    is_met &= judge("riders at 60 Hz in bunches of 100", crowd, CROWD_MIN, crowd >= CROWD_MIN);
    is_met &= judge("a rider's cost among 10,000, over that among 1,000", growth,
                    LARGE_RACE_COST_MAX, growth <= LARGE_RACE_COST_MAX);
    return is_met ? EXIT_SUCCESS : EXIT_FAILURE;
}
