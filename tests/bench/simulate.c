/* How much faster than real time a race of bots runs, on one core. It counts processor time, so
 * other work on the machine matters little. Fails if 100 bots miss their target. */
#include "common/base/memory.h"
#include "server/courses/builtin.h"
#include "server/race/race.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TARGET_BOTS = 100, TARGET_SPEED_UP = 200 };

static const struct {
    const char *course;
    int bots;
} CASES[] = {{"lake", 20}, {"lake", 100}, {"island", 100}, {"velodrome", 100}, {"velodrome", 500}};

static double processor_time_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Race time over processor time. */
static double measure_speed_up(const Course *course, int bots)
{
    double began_s = processor_time_s();
    RaceOptions options = {course, 1, .capacity = bots, .air = race_air(&WEATHER_DEFAULT, course)};
    Race *race = race_create(&options, NULL);
    for (int index = 0; index < bots; index++) {
        Entrant bot = race_bot(&(Setup){.seed = options.seed}, index, course);
        race_apply(race, &(RaceInput){INPUT_JOIN, index + 1, .entrant = bot});
    }
    race_apply(race, &(RaceInput){.kind = INPUT_GUN});
    while (race_phase(race) == PHASE_RACING)
        race_step(race);
    double race_s = (double)race_tick(race) / TICK_HZ;
    race_destroy(race);
    return race_s / (processor_time_s() - began_s);
}

int main(void)
{
    bool missed = false;
    printf("%-10s %6s %12s %18s\n", "course", "bots", "x real time", "ns a rider-tick");
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Course *course = builtin_course_create(CASES[i].course);
        double speed_up = measure_speed_up(course, CASES[i].bots);
        course_destroy(course);
        printf("%-10s %6d %12.0f %18.0f\n", CASES[i].course, CASES[i].bots, speed_up,
               1e9 / (speed_up * TICK_HZ * CASES[i].bots));
        missed |= CASES[i].bots == TARGET_BOTS && speed_up < TARGET_SPEED_UP;
    }
    if (missed)
        fprintf(stderr, "%d bots must run at least %d times faster than real time\n", TARGET_BOTS,
                TARGET_SPEED_UP);
    return missed ? EXIT_FAILURE : EXIT_SUCCESS;
}
