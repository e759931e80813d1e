/* What server and client both say about a race: its set-up, its limits and a rider's state. */
#pragma once

#include "common/base/error.h"

#include <stdint.h>

enum {
    TICK_HZ = 60,
    LAPS_MAX = 1000,
    TIMED_LAPS_MAX = 30000, /* over a time, a short loop must not run out */
    BOTS_MAX = 10000,       /* in `simulate`; a server allows HOSTED_BOTS_MAX */
    HOSTED_BOTS_MAX = 500,
    RACE_RIDERS_MAX = 21000,
    GRID_PEOPLE_MAX = 4000, /* who start at one time, however long the road */
    RACE_DISTANCE_MAX_M = 3000000,
    STAND_IN_TURN_MAX_S = 15,
    LEVEL_MIN = 1,
    LEVEL_MAX = 5,
    LEVEL_DEFAULT = 3,
    TIME_SCALE_MAX = 1000,
    CATEGORY_COUNT = 4,   /* 1 is A, the strongest; 0 is a race with none */
    NAME_LENGTH_MAX = 40, /* a rider's name, in code points */
    NAME_SIZE = 4 * NAME_LENGTH_MAX + 1,
};

/* A rider who crosses the line with their link lost for longer than RACE_LINK_FORGIVEN_S must
 * reconnect within RACE_CLAIM_S for the finish to count. */
enum { RACE_LINK_FORGIVEN_S = 10, RACE_CLAIM_S = 120 };

/* 1, 2, 3... in the order of joining a race; 0 is nobody. */
typedef uint16_t RiderNumber;

typedef enum { PHASE_PEN, PHASE_RACING, PHASE_PAUSED, PHASE_OVER } RacePhase;

/* These values are on the wire and in race logs. */
enum {
    RIDER_BRAKING = 1 << 0,
    RIDER_SPRINTING = 1 << 1, /* out of the saddle */
    RIDER_FINISHED = 1 << 2,  /* rolling out past the line */
    RIDER_LINK_LOST = 1 << 3,
    RIDER_OFF_ROAD = 1 << 4, /* pulled over, or on the way there; not solid */
    RIDER_OUT = 1 << 5,      /* left, or was taken out: draw nothing */
    RIDER_IN_PEN = 1 << 6,   /* starts later, and has not been called to the line */
    RIDER_STAND_IN = 1 << 7, /* the link is lost, and the server holds the rider's place */
};

extern const char *const CATEGORY_NAMES[]; /* from A, and then NULL */

/* "A" to "D", or "" for none. */
const char *category_name(int category);

/* These values are on the wire, and the first in race logs. */
typedef enum { MODEL_RACE, MODEL_PAPER, MODEL_COUNT } RiderModel;
typedef enum {
    BRAKING_NONE,
    BRAKING_FOR_BEND,
    BRAKING_FOR_RIDER,
    BRAKING_TO_MAKE_ROOM,
    BRAKING_TO_STOP,
    BRAKING_REASON_COUNT
} BrakingReason;

/* What a person asks of their steering. These values are on the wire and in race logs. */
typedef enum {
    INTENT_NONE,
    INTENT_SIT_IN,
    INTENT_HOLD_WHEEL,
    INTENT_MOVE_UP,
    INTENT_TAKE_TURNS,
    INTENT_COUNT
} Intent;

/* What has come of it. These values are on the wire. */
typedef enum {
    SITUATION_OPEN_ROAD,
    SITUATION_ON_WHEEL,
    SITUATION_WHEEL_GOING,
    SITUATION_PASSING,
    SITUATION_BOXED_IN,
    SITUATION_LEADING,
    SITUATION_SWINGING_OFF,
    SITUATION_COUNT
} Situation;

/* What a person asks of their team, by a phrase of chat.h. These values are on the wire and in race
 * logs. */
typedef enum {
    CALL_NONE,
    CALL_LEAD_OUT,
    CALL_CHASE,
    CALL_EASE,      /* ends a chase or a lead-out; in a team time trial, slows the line a while */
    CALL_SKIP_TURN, /* in a team time trial: the caller stays at the back for a while */
    CALL_COUNT
} TeamCall;

/* How a person stood at the last timing line that they passed. */
typedef struct {
    uint32_t behind_ms; /* the leader */
    RiderNumber leader; /* 0 if it is themselves */
    uint16_t place;     /* 0 if they joined beyond it */
    uint8_t line;       /* from 1; 0 before the first */
} LinePlace;

/* These values are on the wire and stored. */
typedef enum { SKY_CLEAR, SKY_CLOUDY, SKY_RAIN, SKY_FOG, SKY_COUNT } Sky;

extern const char *const SKY_NAMES[]; /* by Sky, and then NULL */

typedef struct {
    double temperature_c, humidity_pct;
    double wind_mps, wind_from_deg; /* a compass bearing: 0 blows from the north */
    int sky;                        /* a Sky; rain also lowers the grip in bends */
    bool is_wind_chosen; /* then a calm also holds on a road that has a wind of its own */
    double hour;         /* of the day at the gun, for the light; 0 selects HOUR_USUAL */
} Weather;

#define WEATHER_DEFAULT ((Weather){.temperature_c = 20, .humidity_pct = 50})

enum { TEMPERATURE_MIN_C = -20, TEMPERATURE_MAX_C = 50, WIND_MAX_MPS = 25 };
enum { HOUR_EARLIEST = 5, HOUR_USUAL = 10, HOUR_LATEST = 21 };

/* Rows for an Option table. */
/* clang-format off */
#define WEATHER_OPTIONS(weather)                                                                   \
    {"--temperature", "C", "air temperature (default 20)", .number = &(weather).temperature_c,     \
     .min = TEMPERATURE_MIN_C, .max = TEMPERATURE_MAX_C},                                          \
    {"--humidity", "PERCENT", "relative humidity (default 50)",                                    \
     .number = &(weather).humidity_pct, .max = 100},                                               \
    {"--wind", "M_PER_S", "wind speed (default 0, or 9 on the coast)",                             \
     .number = &(weather).wind_mps, .max = WIND_MAX_MPS, .given = &(weather).is_wind_chosen},      \
    {"--wind-from", "DEGREES", "where the wind comes from (default 0, north)",                     \
     .number = &(weather).wind_from_deg, .max = 360},                                              \
    {"--sky", NULL, "the sky (default clear); rain lowers the grip in bends",                      \
     .choice = &(weather).sky, .choices = SKY_NAMES},                                              \
    {"--hour", "H", "the time of day at the start, from 5 to 21 (default 10)",                     \
     .number = &(weather).hour, .min = HOUR_EARLIEST, .max = HOUR_LATEST}
/* clang-format on */

bool weather_check(const Weather *weather, Error *err);
