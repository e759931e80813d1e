/* What one event of 20,000 people costs for each of them, over one of 2,000. They enter through the
 * API over a minute, ride 100 m of a wide road, and are stored in a database in memory. It counts
 * processor time, without sockets or a log. Exits with 1 if somebody has no finish. */
#include "tests/support/large_field.h"

#include "common/base/maths.h"
#include "server/club/events.h"
#include "server/club/results.h"
#include "tests/support/racing.h"

#include <stdio.h>
#include <time.h>

enum { SMALL_FIELD = 2000, PEN_S = 60, ROAD_M = 100, ROAD_WIDTH_M = 20 };

typedef enum { SEATING, GUN, RIDING, STORING, ENDING, STAGE_COUNT } Stage;

static const char *const STAGE_NAMES[STAGE_COUNT] = {
    "Club: entering and seating", "Club and race: the gun", "Race: waiting and riding",
    "Club: storing and telling finishes", "Club: judging and telling results"};

typedef struct {
    int people, finishers, race_s;
    double spent_s[STAGE_COUNT], longest_s[STAGE_COUNT];
    double since_s, sent_bytes;
} Cost;

static double processor_time_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* For all since the last charge. */
static void charge(Cost *cost, Stage stage)
{
    double now_s = processor_time_s();
    cost->spent_s[stage] += now_s - cost->since_s;
    cost->longest_s[stage] = greater(cost->longest_s[stage], now_s - cost->since_s);
    cost->since_s = now_s;
}

static void seat(LargeField *field, Cost *cost)
{
    for (int second = 1, member = 0; second <= PEN_S; second++) {
        for (; member < field->count * second / PEN_S; member++) {
            large_field_enter(field, member);
            delivery_free(&field->members[member].answer);
            charge(cost, SEATING);
        }
        large_field_run_club(field);
        charge(cost, SEATING);
    }
}

static void ride(LargeField *field, Cost *cost)
{
    Race *race = field->opened.race;
    for (; race_phase(race) == PHASE_RACING; cost->race_s++) {
        for (int tick = 0; tick < TICK_HZ; tick++) {
            race_step(race);
            charge(cost, RIDING);
        }
        large_field_run_club(field);
        charge(cost, race_phase(race) == PHASE_OVER ? ENDING : STORING);
    }
}

static Cost measure(int people)
{
    Course *course = plain_road((RoadPlan){ROAD_M, .width_m = ROAD_WIDTH_M});
    LargeField *field = large_field_create(course, (Setup){0}, people);
    Cost cost = {people, .since_s = processor_time_s()};
    seat(field, &cost);
    large_field_fire_gun(field);
    charge(&cost, GUN);
    ride(field, &cost);
    cost.sent_bytes = (double)field->bytes_sent;
    EventResults results;
    if (club_get_results(field->club, field->event.id, 0, false, &results, NULL))
        for (int i = 0; i < results.count; i++)
            cost.finishers += results.rows[i].result.place > 0;
    event_results_free(&results);
    large_field_destroy(field);
    course_destroy(course);
    return cost;
}

int main(void)
{
    Cost small = measure(SMALL_FIELD), large = measure(EVENT_PEOPLE_MAX);
    printf("%-36s %9d %9d %6s %18s\n", "One event, in us for each person", small.people,
           large.people, "ratio", "longest step, ms");
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        double small_us = 1e6 * small.spent_s[stage] / small.people;
        double large_us = 1e6 * large.spent_s[stage] / large.people;
        printf("%-36s %9.1f %9.1f %6.2f %18.1f\n", STAGE_NAMES[stage], small_us, large_us,
               large_us / small_us, 1e3 * large.longest_s[stage]);
    }
    printf("%-36s %9d %9d\n", "Seconds to the last finish", small.race_s, large.race_s);
    printf("%-36s %9.0f %9.0f\n", "kB of names and results to each",
           small.sent_bytes / small.people / 1e3, large.sent_bytes / large.people / 1e3);
    printf("%-36s %9d %9d\n", "Finishes stored", small.finishers, large.finishers);
    return small.finishers != small.people || large.finishers != large.people;
}
