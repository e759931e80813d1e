/* What a rider's tick costs on one core, with full tactics. It counts processor time, so other work
 * on the machine matters little. Exits with 1 on a missed target. */
#include "common/base/memory.h"
#include "server/courses/builtin.h"
#include "server/race/race.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    WARM_UP_S = 30,
    TURNS = 12,
    TURN_S = 5,
    WHOLE_RACE_S = 86400,
    SPEED_UP_MIN = 200,
    CROWD_MIN = 50000
};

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

/* Races that take a tick each in turn, as on a server. */
typedef struct {
    const char *course;
    int race_count, bots;
    Race **races;
    int ticks;
    double spent_s;
} Trial;

static Trial trial_start(const char *course, int race_count, int bots, int warm_up_s)
{
    Trial trial = {course, race_count, bots, memory_zeroed(race_count, sizeof(Race *))};
    for (int i = 0; i < race_count; i++) {
        trial.races[i] = start(course, bots, i + 1);
        for (int tick = 0; tick < warm_up_s * TICK_HZ; tick++)
            race_step(trial.races[i]);
    }
    return trial;
}

static void trial_ride(Trial *trial, int duration_s)
{
    double began_s = processor_time_s();
    for (int tick = 0; tick < duration_s * TICK_HZ && race_phase(trial->races[0]) == PHASE_RACING;
         tick++, trial->ticks++)
        for (int i = 0; i < trial->race_count; i++)
            race_step(trial->races[i]);
    trial->spent_s += processor_time_s() - began_s;
}

/* Prints and gives the nanoseconds of a rider's tick. */
static double trial_end(Trial *trial)
{
    double tick_s = trial->spent_s / trial->ticks;
    double cost_ns = 1e9 * tick_s / trial->race_count / trial->bots;
    printf("  %-10s %4d x %5d bots %6.0f ns a rider's tick %8.1f x real time\n", trial->course,
           trial->race_count, trial->bots, cost_ns, 1 / (tick_s * TICK_HZ));
    fflush(stdout);
    for (int i = 0; i < trial->race_count; i++) {
        Course *own = (Course *)race_options(trial->races[i])->course;
        race_destroy(trial->races[i]);
        course_destroy(own);
    }
    free(trial->races);
    return cost_ns;
}

static double measure_lake(int race_count, int warm_up_s, int duration_s)
{
    Trial trial = trial_start("lake", race_count, 100, warm_up_s);
    trial_ride(&trial, duration_s);
    return trial_end(&trial);
}

/* The trials take turns, so that a busy spell of the machine falls on all. Ten small races fill as
 * much memory as the large one, which tells the cost of the cache from that of the crowd. */
static double measure_growth(void)
{
    Trial large = trial_start("island", 1, 10000, WARM_UP_S);
    Trial small = trial_start("island", 1, 1000, WARM_UP_S);
    Trial ten_small = trial_start("island", 10, 1000, WARM_UP_S);
    for (int turn = 0; turn < TURNS; turn++) {
        trial_ride(&large, TURN_S);
        trial_ride(&small, TURN_S);
        trial_ride(&ten_small, TURN_S);
    }
    double large_ns = trial_end(&large), small_ns = trial_end(&small);
    trial_end(&ten_small);
    return large_ns / small_ns;
}

static bool judge(const char *measured, double value, double target, bool is_met)
{
    printf("  %-62s %9.2f  target %-7g %s\n", measured, value, target, is_met ? "" : "MISSED");
    return is_met;
}

int main(void)
{
    puts("The simulation");
    double speed_up = 1e9 / (measure_lake(1, 0, WHOLE_RACE_S) * TICK_HZ * 100);
    double crowd = 1e9 / (measure_lake(CROWD_MIN / 100, WARM_UP_S, 10) * TICK_HZ);
    double growth = measure_growth();
    bool is_met =
        judge("one race of 100, times real time", speed_up, SPEED_UP_MIN, speed_up >= SPEED_UP_MIN);
    is_met &= judge("riders at 60 Hz in bunches of 100", crowd, CROWD_MIN, crowd >= CROWD_MIN);
    is_met &= judge("a rider's cost among 10,000, over that among 1,000", growth,
                    LARGE_RACE_COST_MAX, growth <= LARGE_RACE_COST_MAX);
    return is_met ? EXIT_SUCCESS : EXIT_FAILURE;
}
