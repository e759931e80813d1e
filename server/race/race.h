/* One race, advanced in fixed ticks. It reads no clock, does no I/O and allocates nothing after
 * race_create, so the same options and inputs always give the same bytes; replays depend on that.
 *
 * A race begins in the pen, where riders join and stand on the grid, and runs from the gun until
 * everyone but a ghost has an outcome. It always ends: at the cut-off, or when a rider has stood
 * still for RACE_IDLE_LIMIT_S, that rider is out (DNS if they never pedalled, otherwise DNF).
 * docs/races.md has the rules. */
#pragma once

#include "common/athlete/body.h"
#include "common/course/course.h"
#include "common/event/result.h"
#include "common/event/rules.h"
#include "server/sim/air.h"

/* Goes up whenever the same inputs would give another result; a golden hash enforces it. */
enum { RULES_VERSION = 1, RACE_IDLE_LIMIT_S = 600, RACE_STATE_SIZE = 96 };
enum { SPLITS_MAX = 64, SPLIT_NAME_SIZE = 32, GATE_MAX_S = DURATION_MAX_S };
enum { STAND_IN_SPELL_S = 15, STAND_IN_TOTAL_S = 30 };

typedef struct Race Race;

/* The weather as physics needs it. libm made these, so the log stores them. */
typedef Air RaceAir;

typedef struct {
    const Course *course; /* borrowed; must outlive the race */
    uint64_t seed;
    int laps;     /* 0 selects the course's usual laps */
    int capacity; /* the most riders that can ever join, bots included */
    RaceAir air;
    double cutoff_s; /* from each rider's gate; 0 selects race_default_cutoff_s */
    Model model;
    Format format;   /* a time trial has no draft; the gates of any format are the caller's */
    Company company; /* any but a race goes on until its people leave, which is their finish */
    int duration_s;  /* not 0: a race over this time from the gun, ranked by distance */
    bool adaptive;   /* bots lift their pace when a person closes, and ease when far ahead */
    double pace_wkg; /* what a pace group holds; 0 selects its bots' own threshold */
    /* The race stays open this long after the gun, even if empty, and whoever left the pen may
     * come back until this long after their gate. Refusing later joins is up to the caller. */
    int late_join_s;
    const float *ghost_m; /* copied; the distance of a ghost entrant at each second from 0 */
    int ghost_count;      /* at most DURATION_MAX_S + 1 */
} RaceOptions;

typedef struct {
    bool bot;
    double mass_kg, bike_mass_kg, drag_area_m2, ftp_w;
    int character, level; /* of a bot */
    bool ghost;           /* rides the options' `ghost_m`; needs no body, and gets no outcome */
    double gate_s;        /* from the gun to this rider's start */
} Entrant;

/* These values are in race logs. */
typedef enum {
    INPUT_JOIN = 1, /* until the race is over; `rider` must be one more than the last to join */
    INPUT_POWER,    /* holds until the next; also ends a lost link */
    INPUT_NUDGE,
    INPUT_LEAVE,     /* in the pen, the rider may come back with INPUT_LINK_BACK; later, a DNF */
    INPUT_LINK_LOST, /* a stand-in holds the wheel for a while, then the rider coasts */
    INPUT_LINK_BACK,
    INPUT_GUN,
    INPUT_PAUSE,
    INPUT_RESUME,
    INPUT_GATE,         /* in the pen only; for bots too */
    INPUT_REMOVE,       /* by an organiser, at any time before an outcome: a DSQ */
    INPUT_WORKOUT_STEP, /* for COMPANY_WORKOUT; holds until the next */
    INPUT_RESTART,      /* the runner's own, for a rebuilt race: a pause, with every link lost */
} RaceInputKind;

typedef struct {
    RaceInputKind kind;
    RiderNumber rider;
    union {
        Entrant entrant;
        struct {
            uint16_t power_w;
            uint8_t cadence_rpm;
            bool from_trainer;
            bool bridged; /* the client is covering a gap in its sensor's readings */
        } pedalling;
        double gate_s;
        struct {
            uint16_t target_w; /* 0 for a step with no target */
            uint16_t next_target_w;
            uint32_t seconds_left;
        } step;
        int nudge; /* -1 asks for the next line to the left, 1 to the right */
    };
} RaceInput;

/* A rider as the outside sees them. */
typedef struct {
    double distance_m; /* of the front wheel, from the start line over all laps; negative behind */
    float offset_m, speed_mps;
    float power_w, power_wkg, cadence_rpm;
    float drag_factor;  /* 1 with no shelter */
    float headwind_mps; /* negative from behind */
    float spare_w;      /* what holding a wheel leaves unused */
    float reserve;      /* the share left of the work that can be done above threshold */
    uint16_t position;  /* 1 leads; 0 when out */
    uint16_t flags;     /* RIDER_* */
    bool bot;
    uint8_t braking;     /* a Braking: why */
    uint32_t gate_in_ms; /* race time from now, or in the pen from the gun, to their start */
} RiderView;

typedef struct {
    char name[SPLIT_NAME_SIZE]; /* "Lap 2", "Sprint 1", "Summit 1", "10 km" */
    double distance_m;          /* from the start line over all laps */
    bool prime;
} Split;

/* What is known about a ride beside its Result. Times are on the gun's clock. */
typedef struct {
    double gate_s;
    double start_s; /* later than the gate for someone who came late */
    int link_losses;
    double link_lost_s;
    int stand_in_uses;
    double stand_in_s;
    int sensor_gaps; /* that the client bridged */
    double bridged_s;
    double wind_s; /* ridden with no shelter to speak of */
    double work_kj;
    int split_count;
    double splits_s[SPLITS_MAX]; /* at each of race_splits; 0 where the rider never came */
} RideFacts;

RaceAir race_air(const Weather *weather, const Course *course);
/* Generous enough for a beginner: it exists so that a race ends, not to sort riders. */
double race_default_cutoff_s(const Course *course, int laps);
/* The most riders that fit on the grid, which only a short loop limits. Any more cannot join. */
int race_grid_size(const Course *course);
/* In order of distance, and without the finish; returns how many. 0 laps are the usual ones.
 * Where there would be too many, primes come first and laps are thinned evenly. */
int race_splits(const Course *course, int laps, Split splits[SPLITS_MAX]);
/* Alone at steady watts from a standing start, with bends and wind. It costs at most two laps of
 * the course's samples, and is within about 1% of riding it. */
double race_estimate_time_s(const Course *course, int laps, const Entrant *entrant, double power_w,
                            const RaceAir *air);
Entrant race_person(const Body *body, const Course *course);
/* Bot number `index` (from 0) of a field around this threshold, and its name. Both depend on
 * the arguments alone, and no two names in a field are the same. */
Entrant race_bot(uint64_t seed, int index, double threshold_wkg, const Course *course);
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
/* As they joined, with their gate as it is now. The rider must exist. */
Entrant race_entrant(const Race *race, RiderNumber rider);
/* People who have no outcome yet. */
int race_people_racing(const Race *race);
/* Outcomes in the order they were decided, which never change; names are left empty. `time_s`
 * runs from the gun, and the averages cover the rider's own riding time. */
int race_outcome_count(const Race *race);
Result race_outcome(const Race *race, int index);
/* So far, and final once the rider has an outcome. The rider must exist. */
RideFacts race_facts(const Race *race, RiderNumber rider);
/* What a bot is doing, as its path through its tree; empty for a person. */
void race_rider_state(const Race *race, RiderNumber rider, char state[RACE_STATE_SIZE]);
/* Differs as soon as two runs of a race differ in any bit of any rider's motion. */
uint64_t race_state_hash(const Race *race);
