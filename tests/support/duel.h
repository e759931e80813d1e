/* One scripted rider against seven bots, all with the same body. The script has the bots' legs,
 * eyes and steering, and differs only in its tree. */
#pragma once

#include "common/course/course.h"

enum { SCRIPT_SETTING_COUNT = 4 };

typedef enum {
    SCRIPT_SIT_AND_SPRINT,
    SCRIPT_FROM_THE_GUN,
    SCRIPT_TIME_TRIAL,
    SCRIPT_LAST_KILOMETRE,
    SCRIPT_TOKEN_TURNS,
    SCRIPT_COUNT
} ScriptKind;

typedef struct {
    const char *name;
    const char *parameter; /* what a setting is */
    double settings[SCRIPT_SETTING_COUNT];
} Script;

const Script *script_of(ScriptKind kind);

typedef struct {
    const Course *course;
    ScriptKind script;
    double setting;
    double strength; /* multiplies the script's threshold, reserve and sprint */
} Duel;

typedef struct {
    int wins;
    double reserve_left; /* the script's median share at the line */
} DuelScore;

/* One race for each of `races` seeds from `first_seed`. */
DuelScore duel_score(Duel duel, uint64_t first_seed, int races);
