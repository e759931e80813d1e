/* What a rider's tick costs on one core, with full tactics. It counts processor time, so other work
 * on the machine matters little. Exits with 1 on a missed target. */
#include "common/base/memory.h"
#include "server/courses/builtin.h"
#include "server/race/race.h"
#include "tests/support/racing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WARM_UP_S = 30, WHOLE_RACE_S = 86400, SPEED_UP_MIN = 200, CROWD_MIN = 75000 };
/* The smaller race is short, so it is ridden with this many seeds, one after another. */
enum { LARGE_RACE = 10000, SMALL_RACE = 1000, SMALL_RACE_SEEDS = 4 };

static const double LARGE_RACE_COST_MAX = 1.5;

static double processor_time_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Each race has its own course, as on a server. "flat" is 1.5 km, and as wide as a route file's. */
static Race *start(const char *name, int bots, uint64_t seed)
{
    Course *course = strcmp(name, "flat") == 0 ? plain_road((RoadPlan){1500, .width_m = 7})
                                               : builtin_course_create(name);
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

typedef struct {
    const char *course;
    int bots, warm_up_s, duration_s;
} Trial;

typedef struct {
    double spent_s;
    double racing_ticks;   /* of all riders, each until they have an outcome */
    double finisher_ticks; /* the part of that which was ridden by those who finished */
} Work;

static double cost_ns(Work work)
{
    return 1e9 * work.spent_s / work.racing_ticks;
}

static void end(Race *race, Work *work)
{
    for (int i = 0; i < race_outcome_count(race); i++)
        work->finisher_ticks += race_outcome(race, i).time_s * TICK_HZ;
    Course *own = (Course *)race_options(race)->course;
    race_destroy(race);
    course_destroy(own);
}

/* The races take a tick each in turn, as on a server. Adds to `work`. */
static void ride(Trial trial, int race_count, int first_seed, Work *work)
{
    Race **races = memory_zeroed(race_count, sizeof(Race *));
    for (int i = 0; i < race_count; i++) {
        races[i] = start(trial.course, trial.bots, first_seed + i);
        for (int tick = 0; tick < trial.warm_up_s * TICK_HZ; tick++)
            race_step(races[i]);
    }
    double began_s = processor_time_s();
    for (int tick = 0; tick < trial.duration_s * TICK_HZ && race_phase(races[0]) == PHASE_RACING;
         tick++)
        for (int i = 0; i < race_count; i++) {
            work->racing_ticks += trial.bots - race_outcome_count(races[i]);
            race_step(races[i]);
        }
    work->spent_s += processor_time_s() - began_s;
    for (int i = 0; i < race_count; i++)
        end(races[i], work);
    free(races);
}

static void print(Trial trial, int race_count, Work work)
{
    printf("  %-10s %4d x %5d bots %6.0f ns a racing rider's tick", trial.course, race_count,
           trial.bots, cost_ns(work));
    if (trial.duration_s == WHOLE_RACE_S)
        printf(", of which finishers rode %.0f%%", 100 * work.finisher_ticks / work.racing_ticks);
    putchar('\n');
    fflush(stdout);
}

static Work measure(Trial trial, int race_count)
{
    Work work = {0};
    ride(trial, race_count, 1, &work);
    print(trial, race_count, work);
    return work;
}

/* Each race is timed alone. The small ones come either side of the large one, in case the machine's
 * speed drifts. */
static double measure_growth(const char *course, int warm_up_s, int duration_s)
{
    Trial small = {course, SMALL_RACE, warm_up_s, duration_s};
    Work small_work = {0}, large_work = {0};
    for (int seed = 1; seed <= SMALL_RACE_SEEDS; seed++) {
        ride(small, 1, seed, &small_work);
        if (seed == SMALL_RACE_SEEDS / 2)
            large_work = measure((Trial){course, LARGE_RACE, warm_up_s, duration_s}, 1);
    }
    print(small, 1, small_work);
    return cost_ns(large_work) / cost_ns(small_work);
}

static bool judge(const char *measured, double value, double target, bool is_met)
{
    printf("  %-62s %9.2f  target %-7g %s\n", measured, value, target, is_met ? "" : "MISSED");
    return is_met;
}

int main(void)
{
    puts("The simulation");
    Work whole = measure((Trial){"lake", 100, 0, WHOLE_RACE_S}, 1);
    double speed_up = 1e9 / (cost_ns(whole) * TICK_HZ * 100);
    Work many = measure((Trial){"lake", 100, WARM_UP_S, 10}, CROWD_MIN / 100);
    double crowd = 1e9 / (cost_ns(many) * TICK_HZ);
    double island = measure_growth("island", WARM_UP_S, 60);
    /* Ten small races fill as much memory as the large one, which tells the cost of the cache from
     * that of the crowd. */
    measure((Trial){"island", SMALL_RACE, WARM_UP_S, 20}, LARGE_RACE / SMALL_RACE);
    double flat = measure_growth("flat", 0, WHOLE_RACE_S);
    bool is_met =
        judge("one race of 100, times real time", speed_up, SPEED_UP_MIN, speed_up >= SPEED_UP_MIN);
    is_met &= judge("riders at 60 Hz in bunches of 100", crowd, CROWD_MIN, crowd >= CROWD_MIN);
    is_met &= judge("a rider's cost among 10,000, over 1,000, on the island", island,
                    LARGE_RACE_COST_MAX, island <= LARGE_RACE_COST_MAX);
    is_met &= judge("the same for a whole race of 1.5 km, grid and finishers too", flat,
                    LARGE_RACE_COST_MAX, flat <= LARGE_RACE_COST_MAX);
    return is_met ? EXIT_SUCCESS : EXIT_FAILURE;
}
