/* One race, advanced in fixed ticks. It reads no clock, does no I/O and allocates nothing in a
 * tick, so the same options and inputs always give the same bytes; replays depend on that.
 *
 * A race begins in the pen, where riders join and stand on the grid, and runs from the gun until
 * everyone has an outcome. It always ends: at the cut-off, or when a rider has stood still for
 * RACE_IDLE_LIMIT_S, that rider is out (DNS if they never pedalled, otherwise DNF). */
#pragma once

#include "common/athlete/body.h"
#include "common/athlete/power.h"
#include "common/course/course.h"
#include "common/course/passings.h"
#include "common/event/result.h"
#include "common/event/setup.h"
#include "server/bots/character.h"
#include "server/sim/air.h"

/* Goes up whenever the same inputs would give another result; a golden hash enforces it. */
enum { RULES_VERSION = 6 };
enum { RACE_IDLE_LIMIT_S = 600, RACE_STATE_SIZE = 128 };
enum { RACE_SETTLES_S = 10 }; /* how far back a stall is settled */

typedef struct Race Race;

/* The weather as physics needs it. libm made these, so the log stores them. */
typedef Air RaceAir;

enum { PACE_STEPS_MAX = 1000 };

/* A group workout, as far as the race needs it: how hard the group rides, and until when. */
typedef struct {
    struct {
        uint32_t end_s;
        uint16_t threshold_pct;
    } steps[PACE_STEPS_MAX];
    int count;
} PacePlan;

typedef struct {
    const Course *course; /* borrowed; must outlive the race */
    uint64_t seed;
    int laps;     /* 0 selects the course's usual laps */
    int capacity; /* the most riders that can ever join, bots included */
    RaceAir air;
    double cutoff_s; /* from the gun; 0 selects race_default_cutoff_s */
    int duration_s;  /* unless 0, the race ends then, and the furthest wins */
    bool bots_wait;  /* for the first person to join */
    Company company;
    double pace_wkg; /* of a pace group, or a bot that leads a group ride; in a workout, at 100% */
    RaceFormat format;
    bool has_pens;      /* each category is timed from its own gate */
    int counts;         /* of a team's riders; 0 selects TEAM_COUNTS_USUAL */
    bool keep_together; /* refused in a format that does not allow it */
    bool trainers_only; /* other watts, and estimated ones, count as none */
    TimingLines lines;
    PacePlan paces; /* with any steps, the race ends with the last, whatever duration_s says */
    int from_s;     /* the race's time in the pen; above 0, riders may be placed on the road */
} RaceOptions;

enum { GATE_MAX_S = 24 * 3600 };

typedef struct {
    int start_s; /* after the gun */
    int category;
    TeamNumber team; /* at most the race's capacity */
    bool leads;      /* a group ride; while no such person is riding, a bot does */
} Gate;

typedef struct {
    double mass_kg, bike_mass_kg, drag_area_m2, ftp_w;
    double reserve_j, sprint_w;
    RiderModel model; /* these two are a bot's */
    CharacterKind character;
    Gate gate;
    bool bot;
} Entrant;

typedef struct {
    uint16_t power_w;
    uint8_t cadence_rpm;
    bool from_trainer, estimated, sensor_is_silent;
} Pedalling;

enum { EFFORT_MAX = 100 };

/* Where a rider is in a race that begins part-way, and the state of their legs. */
typedef struct {
    double distance_m, offset_m, speed_mps;
    double effort, mean_effort; /* now and so far, as shares of threshold */
    double reserve;             /* the share left */
} Placement;

/* A stall is a time in which a person's watts did not arrive. This places one late reading in
 * it. */
typedef struct {
    uint16_t began, measured; /* ticks ago */
    uint16_t lasts;           /* the ticks that the reading covers; 0 if not known */
} Stall;

/* These values are in race logs. */
typedef enum {
    INPUT_JOIN = 1, /* `rider` must be one more than the last to join */
    INPUT_POWER,    /* holds until the next; also ends a lost link */
    INPUT_NUDGE,
    INPUT_LEAVE,     /* in the pen, the rider may come back with INPUT_LINK_BACK; later, a DNF */
    INPUT_LINK_LOST, /* a stand-in takes over for a while, and then the rider coasts */
    INPUT_LINK_BACK, /* this, or INPUT_POWER, claims the finish of a rider who was carried */
    INPUT_GUN,
    INPUT_PAUSE,
    INPUT_RESUME,
    INPUT_GATE,    /* in the pen only */
    INPUT_WORKOUT, /* in training only */
    INPUT_END,     /* after the gun: whoever has no outcome is out, and the race is over */
    INPUT_SETTLE,  /* after the INPUT_POWER that came late, or the INPUT_LINK_LOST, of a stall */
    INPUT_INTENT,
    INPUT_PLACE, /* in the pen of a race that begins part-way */
    INPUT_CALL,
} RaceInputKind;

typedef struct {
    RaceInputKind kind;
    RiderNumber rider;
    union {
        Entrant entrant;
        Pedalling pedalling;
        Gate gate;
        Stall stall;
        Placement placement;
        struct {
            uint32_t target_w, end_s;
        } workout;
        Intent intent;
        TeamCall call;
        int nudge; /* -1 asks for the next line to the left, 1 to the right */
    };
} RaceInput;

typedef enum { BOARD_NONE, BOARD_LEADER, BOARD_TEAM_LINE, BOARD_POINTS, BOARD_CUT } BoardKind;

/* What the format or their team adds to one rider's view. A list, of their team on the road or of
 * their category by points, runs from `first` through each rider's `next`. */
typedef struct {
    uint8_t kind; /* a BoardKind */
    uint8_t call; /* the TeamCall in force */
    uint8_t line; /* the next cut, from 1 */
    bool is_in_trouble, is_dropped, is_waiting, is_helped, is_at_risk;
    RiderNumber first, next, leader;
    uint16_t place; /* by points; or before a cut, from the back */
    uint16_t riders_left;
    uint16_t turn_ds, turn_planned_ds; /* of whoever is on the front, in tenths of a second */
} RiderBoard;

/* What the rest of the server may read about a rider. */
typedef struct {
    double distance_m; /* of the front wheel, from the start line over all laps; negative behind */
    float offset_m, speed_mps;
    float power_w, power_wkg, cadence_rpm;
    float drag_factor;  /* 1 with no shelter */
    float headwind_mps; /* negative from behind */
    float spare_w;      /* what holding a wheel leaves unused */
    float reserve;      /* the share left of the work that can be done above threshold */
    float energy;       /* a bot's slow fatigue, from 1 down to 0; always 1 for a person */
    float wait_s;       /* until the rider's start; in the pen, from the gun */
    float gap_s; /* since their category's leader passed this point; only in the club's frames */
    uint16_t drinks;
    uint8_t braking;   /* a BrakingReason */
    uint16_t position; /* 1 leads; 0 when out, and where the order on the road means nothing */
    uint8_t flags;     /* RIDER_* */
    bool bot;
    uint8_t intent, situation; /* a person's Intent and Situation */
    RiderNumber wheel;         /* whom a person is following, or 0 */
    LinePlace line_place;
    uint16_t points; /* so far, in a points race */
    RiderBoard board;
} RiderView;

RaceAir race_air(const Weather *weather, const Course *course);
/* Generous enough for a beginner: it exists so that a race ends, not to sort riders. */
double race_default_cutoff_s(const Course *course, int laps);
/* Splits at laps or tenths; with primes, the first PRIMES_MAX sprints and summits; and whatever the
 * format scores at. */
TimingLines race_timing_lines(const Setup *setup, const Course *course, int laps);
/* The most riders that fit on the grid, which only a short loop limits. If more start at one time,
 * or more than GRID_PEOPLE_MAX people, all start on the line, and nobody shelters or hinders
 * anybody. Waves avoid that: in a mass start, each `start_s` has its own grid and clock. */
int race_grid_size(const Course *course);
int race_grid_columns(const Course *course);
/* As the setup has them, or for a race over a time, more than anybody can ride. */
int race_laps(const Setup *setup, const Course *course);
RaceOptions race_options_for(const Setup *setup, const Course *course, int capacity);
Entrant race_person(const Body *body, const Course *course);
/* Whether a race would let it join. */
bool race_entrant_is_possible(const Entrant *entrant);
/* Bot number `index` (from 0) of a field, and its name. Both depend on the arguments alone, and no
 * two names in a field are the same. */
Entrant race_bot(const Setup *setup, int index, const Course *course);
void race_bot_name(uint64_t seed, int index, char name[NAME_SIZE]);

Race *race_create(const RaceOptions *options, Error *err); /* NULL on failure */
void race_destroy(Race *race);
/* The only way in. False when it changed nothing, and then it need not be logged. Any values
 * are safe to pass. */
bool race_apply(Race *race, const RaceInput *input);
/* One tick. Nothing moves in the pen, while paused or once the race is over. */
void race_step(Race *race);

/* With laps and cut-off resolved. */
const RaceOptions *race_options(const Race *race);
RacePhase race_phase(const Race *race);
/* Ticks ridden since the gun; race time is this over TICK_HZ. */
uint32_t race_tick(const Race *race);
int race_rider_count(const Race *race);
RiderView race_rider(const Race *race, RiderNumber rider);
Whereabouts race_whereabouts(const Race *race, RiderNumber rider);
const Entrant *race_entrant(const Race *race, RiderNumber rider);
/* People who have no outcome yet. */
int race_people_racing(const Race *race);
bool race_has_outcome(const Race *race, RiderNumber rider); /* false for a stranger */
/* Outcomes in the order they were decided, which never change. Names are left empty, and places
 * are for results_rank to give. */
int race_outcome_count(const Race *race);
Result race_outcome(const Race *race, int index);
/* False unless this is a person between their start and their finish. Sets what is amiss as a
 * TRACE_* mark, or 0. */
bool race_rider_is_pedalling(const Race *race, RiderNumber rider, int *mark);
/* Of a person, over a second that ended at most RACE_SETTLES_S + 1 ago. */
double race_rider_watts(const Race *race, RiderNumber rider, uint32_t end_tick);
/* How often past watts have been changed: one rider's, and anybody's. */
int race_rider_settlements(const Race *race, RiderNumber rider);
int race_settlements(const Race *race);
/* What a bot is doing, as its path through its tree; empty for a person. */
void race_rider_state(const Race *race, RiderNumber rider, char state[RACE_STATE_SIZE]);
/* Differs as soon as two runs of a race differ in any bit of any rider's motion. */
uint64_t race_state_hash(const Race *race);
