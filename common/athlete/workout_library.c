#include "common/athlete/workout_library.h"

#include "common/base/memory.h"
#include "common/base/text.h"

#include <strings.h>

enum { BLOCKS_MAX = 8, RAMP_STEPS = 45 };

/* A number of repeats of work and then rest. Powers are percentages of FTP. */
typedef struct {
    int times;
    int on_s, on_pct, on_rpm;
    int off_s, off_pct;
    const char *words; /* said as the block begins */
} IntervalSet;

#define STEADY(seconds, percent, words)                                                            \
    {                                                                                              \
        1, seconds, percent, 0, 0, 0, words                                                        \
    }
#define EASY(seconds) STEADY(seconds, 50, NULL)

static const struct {
    const char *key, *name, *description;
    int warm_up_s, cool_down_s;
    IntervalSet blocks[BLOCKS_MAX]; /* none is the ramp test */
} library[] = {
    {"ramp-test", "Ramp test",
     "A little harder each minute, until you cannot go on. Your FTP is set to 75% of your best "
     "minute.",
     300, 300},
    {"recovery",
     "Coffee spin",
     "Half an hour that leaves you fresher than it found you.",
     300,
     300,
     {{4, 240, 55, 90, 60, 50, "If in doubt, go easier"}}},
    {"endurance",
     "Steady hour",
     "The pace at which you can talk, with a change of cadence.",
     480,
     240,
     {{4, 540, 68, 85, 180, 72, "Settle in, and drink"}}},
    {"long-endurance",
     "Long way round",
     "Two hours of base, with a lift in each half hour.",
     600,
     300,
     {{3, 1500, 66, 0, 300, 80, "Eat something each half hour"}, STEADY(900, 65, "Nearly home")}},
    {"tempo",
     "Working the front",
     "Three long turns at a pace that you could hold for longer.",
     600,
     300,
     {{3, 720, 82, 90, 180, 55, "Smooth and quiet"}}},
    {"sweet-spot",
     "Sweet spot",
     "Much of the gain of threshold work, for less of the cost.",
     600,
     300,
     {{3, 660, 90, 90, 240, 55, "Hard, but never desperate"}}},
    {"threshold",
     "Two twenties",
     "The classic for a time trial or a long climb.",
     600,
     300,
     {{2, 30, 110, 100, 60, 55, "Two short openers"},
      {2, 1200, 97, 0, 300, 55, "Think of five minutes at a time"}}},
    {"over-unders",
     "Over and under",
     "Recover while still working, as after closing a gap.",
     600,
     300,
     {{4, 60, 108, 95, 120, 90, "Under is your rest"},
      EASY(300),
      {4, 60, 108, 95, 120, 90, "The second set"},
      EASY(300),
      {4, 60, 108, 95, 120, 90, "The last set"}}},
    {"vo2",
     "Five hills",
     "Four minutes each, at the top of your breathing.",
     720,
     300,
     {{5, 240, 112, 95, 240, 50, "The first should feel too easy"}}},
    {"thirty-thirties",
     "Criterium corners",
     "Kick, coast, and kick again.",
     600,
     300,
     {{8, 30, 128, 100, 30, 50, "Out of each corner"},
      EASY(300),
      {8, 30, 128, 100, 30, 50, "Again"},
      EASY(300),
      {8, 30, 128, 100, 30, 50, "The last laps"}}},
    {"sprints",
     "Town signs",
     "Eight sprints, with time to get your breath back.",
     720,
     300,
     {{8, 15, 200, 110, 225, 55, "Spin up just before each one"}}},
    {"low-cadence",
     "Big gear",
     "Strength for steep roads. Stop if your knees complain.",
     600,
     300,
     {{5, 300, 85, 65, 180, 55, "Stay seated"}}},
    {"openers",
     "Before the race",
     "Twenty minutes that make the start hurt less.",
     420,
     120,
     {STEADY(180, 85, "Build to race breathing"),
      EASY(120),
      {3, 20, 140, 105, 100, 50, "Quick legs"}}},
};

int workout_library_count(void)
{
    return COUNT_OF(library);
}

const char *workout_library_key(int index)
{
    return library[index].key;
}

int workout_library_find(const char *name)
{
    for (int i = 0; i < workout_library_count(); i++)
        if (strcasecmp(name, library[i].key) == 0 || strcasecmp(name, library[i].name) == 0)
            return i;
    return -1;
}

static void add(Workout *workout, int duration_s, double from_pct, double to_pct, int cadence_rpm)
{
    workout_add_step(
        workout, (WorkoutStep){STEP_OF_FTP, duration_s, from_pct / 100, to_pct / 100, cadence_rpm},
        NULL);
}

static void say(Workout *workout, const char *words)
{
    workout_add_cue(workout, workout->duration_s, 0, words ? words : "", NULL);
}

/* It reaches three times the stored FTP, as that may be a poor guess. */
static void add_ramp(Workout *workout)
{
    say(workout, "Stay seated. When you cannot go on, just stop");
    for (int minute = 0; minute < RAMP_STEPS; minute++) {
        add(workout, 60, 52 + 6 * minute, 52 + 6 * minute, 0);
        workout->steps[workout->step_count - 1].is_test = true;
    }
}

Workout workout_library_build(int index)
{
    Workout workout = {0};
    const IntervalSet *blocks = library[index].blocks;
    text_copy(workout.name, sizeof workout.name, library[index].name);
    text_copy(workout.description, sizeof workout.description, library[index].description);
    add(&workout, library[index].warm_up_s, 40, blocks->on_pct > 70 ? 72 : 50, 0);
    if (!blocks->times)
        add_ramp(&workout);
    for (const IntervalSet *block = blocks; block < blocks + BLOCKS_MAX && block->times; block++) {
        say(&workout, block->words);
        for (int i = 0; i < block->times; i++) {
            add(&workout, block->on_s, block->on_pct, block->on_pct, block->on_rpm);
            add(&workout, block->off_s, block->off_pct, block->off_pct, 0);
        }
    }
    say(&workout, "That was the work. Spin it out");
    add(&workout, library[index].cool_down_s, 50, 35, 0);
    return workout;
}
