#include "tests/support/busy_race.h"

#include "common/base/random.h"
#include "server/race/gaps.h"
#include "tests/support/racing.h"

enum { BOTS = 11, LEADER, LEAVER, ABSENT, LATE = BUSY_RIDERS };
enum { GUN_TURN = 30, LATE_TURN = 700, PAUSE_TURN = 1500, RESUME_TURN = 1530, LEAVE_TURN = 2500 };
enum { READING_PERIOD = 15, SILENCE_PERIOD = 1700, SILENCE_TURNS = 400, ABSENT_TURN = 4000 };

RebuiltRace busy_race_create(RaceFormat format, uint64_t seed, int capacity)
{
    Course *course = plain_road((RoadPlan){300, .loop = true});
    bend_road(course, 100, 130, 15);
    for (int i = 30; i < 50; i++)
        course->samples[i].grade = i < 40 ? 0.05f : -0.05f;
    RaceOptions options = {course,
                           seed,
                           4,
                           capacity,
                           {1.2, 2, -1, 33, 60},
                           .cutoff_s = 170,
                           .format = format,
                           .has_pens = seed % 2 && format_is_scored(format),
                           .counts = 3,
                           .pace_wkg = format_is_scored(format) ? 0 : 3,
                           .keep_together = !format_is_scored(format)};
    options.lines = race_timing_lines(&(Setup){.format = format}, course, options.laps);
    if (FORMATS[format].end == END_WITH_WORKOUT)
        options.paces = (PacePlan){{{30, 55}, {70, 110}, {100, 0}}, 3};
    return (RebuiltRace){course, race_create(&options, NULL)};
}

static void log_outcomes(RebuiltRace *race, Buffer *log)
{
    for (; race->outcomes_logged < race_outcome_count(race->race); race->outcomes_logged++)
        race_log_write_outcome(log, race->race, race->outcomes_logged);
    if (race_phase(race->race) == PHASE_OVER && !race->end_logged) {
        race_log_write_end(log, race->race);
        race->end_logged = true;
    }
}

static void apply(RebuiltRace *race, Buffer *log, RaceInput input)
{
    if (race_apply(race->race, &input))
        race_log_write_input(log, race->race, &input);
    log_outcomes(race, log);
}

static RaceInput joining(const RaceOptions *options, int number)
{
    int team = number % 4, category = options->has_pens ? 1 + team % 2 : 0;
    bool is_apart = FORMATS[options->format].start != START_TOGETHER;
    Entrant entrant = {60 + number,
                       8,
                       0.28 + 0.003 * number,
                       230 + 5 * number,
                       16000,
                       900,
                       number == BOTS ? MODEL_PAPER : MODEL_RACE,
                       number % CHARACTER_COUNT,
                       {4 * (is_apart ? team : category), category, team, number == LEADER},
                       number <= BOTS};
    return (RaceInput){INPUT_JOIN, number, .entrant = entrant};
}

static void play_person(RebuiltRace *race, Buffer *log, RiderNumber rider, int turn)
{
    Random random = random_stream(race_options(race->race)->seed + turn, rider);
    int silent_turns = (turn + 290 * rider) % SILENCE_PERIOD;
    bool is_gone = rider == ABSENT && turn > ABSENT_TURN;
    if (silent_turns < SILENCE_TURNS || is_gone) {
        apply(race, log, (RaceInput){INPUT_LINK_LOST, rider});
        return;
    }
    Pedalling pedalling = {(uint16_t)random_between(&random, 180, 480), 88, true};
    apply(race, log, (RaceInput){INPUT_POWER, rider, .pedalling = pedalling});
    double dice = random_unit(&random);
    int choice = (int)random_between(&random, 0, 4);
    uint16_t began = (uint16_t)random_between(&random, 40, 700);
    if (dice < 0.1)
        apply(race, log,
              (RaceInput){INPUT_SETTLE, rider, .stall = {began, began - 20, 15 * choice}});
    else if (dice < 0.15)
        apply(race, log, (RaceInput){INPUT_INTENT, rider, .intent = choice});
    else if (dice < 0.17)
        apply(race, log, (RaceInput){INPUT_NUDGE, rider, .nudge = choice % 2 ? 1 : -1});
    else if (dice < 0.18)
        apply(race, log, (RaceInput){INPUT_CALL, rider, .call = 1 + choice});
}

static void give_inputs(RebuiltRace *race, Buffer *log, int turn)
{
    if (turn + 1 < LATE || turn == LATE_TURN)
        apply(race, log, joining(race_options(race->race), race_rider_count(race->race) + 1));
    if (turn == GUN_TURN)
        apply(race, log, (RaceInput){INPUT_GUN});
    if (turn == PAUSE_TURN || turn == RESUME_TURN)
        apply(race, log, (RaceInput){turn == PAUSE_TURN ? INPUT_PAUSE : INPUT_RESUME});
    if (turn == LEAVE_TURN)
        apply(race, log, (RaceInput){INPUT_LEAVE, LEAVER});
    for (int rider = BOTS + 1; rider <= BUSY_RIDERS; rider++)
        if ((turn + rider) % READING_PERIOD == 0)
            play_person(race, log, (RiderNumber)rider, turn);
    if (race_tick(race->race) >= race_options(race->race)->cutoff_s * TICK_HZ)
        apply(race, log, (RaceInput){INPUT_END});
}

void busy_race_turn(RebuiltRace *race, int turn, Buffer *log)
{
    size_t size = log->size;
    if (!race->traces)
        race->traces = traces_create(race->race);
    if (race->logged_bytes == 0)
        race_log_write_header(log, race->race);
    give_inputs(race, log, turn);
    if (race_phase(race->race) == PHASE_RACING) {
        race_step(race->race);
        race_log_write_tick(log, race->race);
        traces_extend(race->traces, race->race);
        gaps_extend(&race->passings, race->race);
        log_outcomes(race, log);
    }
    race->logged_bytes += log->size - size;
}
