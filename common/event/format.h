/* What kind of night an event is. A format is one row of FORMATS: who starts when, who shelters
 * whom, what scores and when it ends. Code asks the row, and never which format it is. */
#pragma once

#include <stdbool.h>

/* These values are on the wire, stored and in race logs. */
typedef enum {
    FORMAT_SCRATCH,
    FORMAT_TIME_TRIAL,
    FORMAT_HANDICAP,
    FORMAT_TEAM_TIME_TRIAL,
    FORMAT_POINTS,
    FORMAT_ELIMINATION,
    FORMAT_GROUP_RIDE,
    FORMAT_GROUP_WORKOUT,
    FORMAT_COUNT
} RaceFormat;

/* The values of this and of ScoreRule are on the wire. */
typedef enum {
    START_TOGETHER,      /* or by pens, with categories */
    START_RIDERS_APART,  /* each on their own clock */
    START_TEAMS_APART,   /* likewise; everybody is in a team, if only of one */
    START_WEAKEST_FIRST, /* all on the gun's clock */
} StartRule;

/* Riders who cannot shelter each other do not hinder each other either. */
typedef enum { SHELTER_ANYBODY, SHELTER_TEAM, SHELTER_NOBODY } ShelterRule;

typedef enum {
    SCORE_TIME,      /* or distance, over a time */
    SCORE_TEAM_TIME, /* that of the last rider who counts */
    SCORE_POINTS,    /* as points.h has them; a tie goes to the first over the line */
    SCORE_SURVIVAL,  /* the last rider at each LINE_CUT is out, and the rest sprint */
    SCORE_NOTHING,   /* no places, and chat is free; a leader sets the pace */
} ScoreRule;

typedef enum { END_AT_LINE, END_AT_LINE_OR_TIME, END_WITH_WORKOUT } EndRule;

/* Where somebody who comes after their start is put. */
typedef enum {
    LATE_AT_BACK,
    LATE_AT_LINE,
    LATE_AFTER_ALL, /* on their own clock */
    LATE_BESIDE_LEADER,
    LATE_NEVER,
} LateRule;

typedef enum { OPTION_NEVER, OPTION_BY_CHOICE, OPTION_ALWAYS } FormatOption;

typedef struct {
    const char *title;   /* "team time trial" */
    const char *summary; /* the rules, in a sentence or two for a rider */
    StartRule start;
    ShelterRule shelter;
    ScoreRule score;
    EndRule end;
    LateRule late;
    FormatOption categories, primes;
    FormatOption keep_together; /* only where nothing scores */
    int usual_interval_s;       /* between starts; 0 if there is none */
    bool is_rated;
} FormatRules;

extern const FormatRules FORMATS[FORMAT_COUNT];
extern const char *const FORMAT_NAMES[]; /* for --format: by RaceFormat, and then NULL */

static inline bool format_is_scored(RaceFormat format)
{
    return FORMATS[format].score != SCORE_NOTHING;
}

/* Whether a rider's time runs from their own start, whatever the categories. */
static inline bool format_has_own_clocks(RaceFormat format)
{
    return FORMATS[format].usual_interval_s > 0;
}

/* Whether a rider who starts after the gun, also in a pen or a wave, is timed from then. */
static inline bool format_times_from_gate(RaceFormat format)
{
    return FORMATS[format].start != START_WEAKEST_FIRST;
}

/* Whether riders start with their team and may shelter it, so that bots can ride for one. */
static inline bool format_has_bot_teams(RaceFormat format)
{
    StartRule start = FORMATS[format].start;
    return format_is_scored(format) && (start == START_TOGETHER || start == START_TEAMS_APART);
}

/* As training, which is a scratch race or a ride alone. */
static inline bool format_can_be_ridden_again(RaceFormat format)
{
    return FORMATS[format].score == SCORE_TIME || FORMATS[format].score == SCORE_POINTS;
}

const char *format_article(RaceFormat format); /* "a" or "an", before its title */
