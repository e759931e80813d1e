/* `simulate`: a race of bots alone, as fast as the machine goes, through the same race code. */
#include "server/cli/commands.h"

#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/options.h"
#include "common/base/output.h"
#include "server/cli/course_argument.h"
#include "server/race/race.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BOTS_DEFAULT = 20 };

typedef struct {
    const char *course, *data, *trace;
    int laps, bots, level, model, trace_hz; /* level and trace_hz are 0 unless given */
    double wkg;                             /* 0 unless given */
    uint64_t seed;
    Weather weather;
    bool json;
} Request;

typedef struct {
    Result *results;
    double *final_energy; /* by rider number */
    int count;
} Outcomes;

static Race *start_race(const Request *request, const Course *course, Error *err)
{
    if (request->bots > race_grid_size(course)) {
        error_set(err, ERR_RANGE, "%s has room for %d riders, not %d", course->name,
                  race_grid_size(course), request->bots);
        return NULL;
    }
    RaceOptions options = {
        .course = course,
        .seed = request->seed,
        .laps = request->laps,
        .capacity = request->bots,
        .air = race_air(&request->weather, course),
    };
    Race *race = race_create(&options, err);
    if (!race)
        return NULL;
    int level = request->level ? request->level : LEVEL_DEFAULT;
    double wkg = request->wkg > 0 ? request->wkg : level_threshold_wkg(level);
    for (int index = 0; index < request->bots; index++)
        race_apply(race, &(RaceInput){INPUT_JOIN, index + 1,
                                      .entrant = race_bot(request->seed, index, wkg, course)});
    race_apply(race, &(RaceInput){.kind = INPUT_GUN});
    return race;
}

static void trace_riders(FILE *trace, const Race *race)
{
    for (int number = 1; number <= race_rider_count(race); number++) {
        RiderView view = race_rider(race, number);
        if (view.flags & (RIDER_FINISHED | RIDER_OUT))
            continue;
        char name[NAME_SIZE], state[RACE_STATE_SIZE];
        race_bot_name(race_options(race)->seed, number - 1, name);
        race_rider_state(race, number, state);
        fprintf(trace, "%.3f,%s,%.3f,%.3f,%.2f,%.1f,%.3f,%.3f,%s\n",
                (double)race_tick(race) / TICK_HZ, name, view.distance_m, view.offset_m,
                view.speed_mps * KMH_PER_MPS, view.power_w, view.drag_factor, view.reserve, state);
    }
}

/* Stops early if the trace cannot be written. */
static void run_race(Race *race, FILE *trace, int trace_hz, Outcomes *outcomes)
{
    while (race_phase(race) == PHASE_RACING && !(trace && ferror(trace))) {
        race_step(race);
        /* Once in each 1/trace_hz of a second, whether or not that is a whole number of ticks. */
        if (trace && (uint64_t)race_tick(race) * trace_hz % TICK_HZ < (uint64_t)trace_hz)
            trace_riders(trace, race);
        while (outcomes->count < race_outcome_count(race)) {
            Result result = race_outcome(race, outcomes->count);
            race_bot_name(race_options(race)->seed, result.rider - 1, result.name);
            outcomes->final_energy[result.rider] = race_rider(race, result.rider).reserve;
            outcomes->results[outcomes->count++] = result;
        }
    }
    results_sort(outcomes->results, outcomes->count);
}

static bool run_and_trace(Race *race, const Request *request, Outcomes *outcomes, Error *err)
{
    if (!request->trace) {
        run_race(race, NULL, 0, outcomes);
        return true;
    }
    FILE *trace = fopen(request->trace, "we");
    if (trace) {
        fputs("time_s,rider,distance_m,offset_m,speed_kmh,power_w,drag_factor,energy,state\n",
              trace);
        run_race(race, trace, request->trace_hz ? request->trace_hz : 1, outcomes);
        bool written = !ferror(trace);
        if (fclose(trace) == 0 && written)
            return true;
    }
    return error_set(err, ERR_IO, "cannot write %s: %s", request->trace, strerror(errno));
}

static void print_outcomes(const Outcomes *outcomes, const Request *request)
{
    if (!request->json) {
        results_print_table(outcomes->results, outcomes->count, 0);
        return;
    }
    json_t *rows = json_array();
    for (int i = 0; i < outcomes->count; i++) {
        const Result *result = &outcomes->results[i];
        json_t *row = result_to_json(result);
        /* Racers take their bottles on the move. */
        json_object_set_new(row, "drink_stops", json_integer(0));
        json_object_set_new(row, "final_energy",
                            output_rounded(outcomes->final_energy[result->rider], 3));
        json_array_append_new(rows, row);
    }
    output_json(json_pack("{s:o}", "results", rows));
}

static bool simulate(const Request *request, const Course *course, Error *err)
{
    Race *race = start_race(request, course, err);
    if (!race)
        return false;
    Outcomes outcomes = {
        .results = memory_zeroed(request->bots, sizeof(Result)),
        .final_energy = memory_zeroed(request->bots + 1, sizeof(double)),
    };
    bool done = run_and_trace(race, request, &outcomes, err);
    if (done)
        print_outcomes(&outcomes, request);
    free(outcomes.results);
    free(outcomes.final_energy);
    race_destroy(race);
    return done;
}

int command_simulate(int argc, char **argv)
{
    Request request = {.bots = BOTS_DEFAULT, .seed = 1, .weather = WEATHER_DEFAULT};
    const Option options[] = {
        {"--course", "COURSE", "a route file or a course's name", true, .text = &request.course},
        {"--laps", "N", "laps of a loop (default: its usual distance)", .integer = &request.laps,
         .min = 1, .max = LAPS_MAX},
        {"--bots", "N", "the size of the field (default 20)", .integer = &request.bots, .min = 1,
         .max = BOTS_MAX},
        {"--model", "MODEL", "the rider model", .choice = &request.model,
         .choices = (const char *const[]){"race", NULL}},
        {"--level", "1-5", "thresholds near 1.8, 2.5, 3.2, 4.0 or 5.0 W/kg (default 3)",
         .integer = &request.level, .min = LEVEL_MIN, .max = LEVEL_MAX},
        {"--wkg", "X", "thresholds near this, instead of a level", .number = &request.wkg,
         .min = 0.5, .max = 10},
        {"--seed", "N", "the same seed gives the same race (default 1)", .seed = &request.seed},
        WEATHER_OPTIONS(request.weather),
        {"--trace", "FILE.csv", "write where every rider is, and why", .text = &request.trace},
        {"--trace-hz", "N", "rows a second for each rider (default 1)",
         .integer = &request.trace_hz, .min = 1, .max = TICK_HZ},
        DATA_OPTION(request.data),
        {"--json", NULL, "print JSON", .flag = &request.json},
        {0},
    };
    const Usage usage = {
        .command = "paceline-server simulate",
        .summary = "Races bots against each other, as fast as the machine goes.",
        .example = "paceline-server simulate --course lake --bots 30 --level 4 --trace race.csv",
        .options = options,
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    if (request.level && request.wkg > 0)
        return options_mistake(&usage, "give --level or --wkg, not both");
    if (request.trace_hz && !request.trace)
        return options_mistake(&usage, "--trace-hz needs --trace");

    Error err;
    Course *course = course_argument_load(request.course, request.data, NULL, &err);
    bool done = course && simulate(&request, course, &err);
    course_destroy(course);
    return done ? EXIT_DONE : log_failure(&err);
}
