/* One rider on the road: a place, a speed, and the controls that a person or a bot sets. Nothing
 * here knows which of the two it is. */
#pragma once

#include "server/sim/physics.h"
#include "server/sim/road.h"

/* The gap reported where there is nobody to measure to. */
#define FAR_M 1e9

/* Beyond this gap, a rider has lost the wheel in front. */
#define LOST_WHEEL_M 3.0

/* A rider's state in the swarm, which sets the weights of the flocking rules in steering.c. */
typedef enum {
    SWARM_NORMAL,   /* find a wheel, and keep out of the passing lanes */
    SWARM_JOINING,  /* get to a wheel further up, by any lane */
    SWARM_ESCAPING, /* find open road */
    SWARM_YIELDING, /* leave the line of riders, so that it can come through */
    SWARM_MARKING,  /* keep to the wake of one rider */
    SWARM_STATE_COUNT
} SwarmState;

typedef struct {
    SwarmState state;
    double speed_mps;   /* the speed wanted; a line that allows more scores no higher */
    double spread_m;    /* how far to stray from the line of the rider who sets the pace */
    bool insist;        /* riders alongside make room */
    bool looks_wide;    /* at the whole road, and not only at the lines nearby */
    double shelter_mps; /* what full shelter adds to the speed wanted, where the watts are given */
    double mark_m;      /* the offset of the wake, when marking */
} LineChoice;

typedef struct {
    double power_w;
    double help_w;       /* added to the power, or taken from it, to keep a group ride together */
    double brake_to_mps; /* SPEED_MAX_MPS leaves the brakes alone */
    LineChoice line;
    bool sets_pace; /* at the front of a group, the others take their speed from this rider */
    bool pull_over; /* leave the road, and stop being solid */
    bool are_final; /* they will never change again, so a rider who is at rest can be parked */
} Controls;

/* What the riders nearby allow in this tick. */
typedef struct {
    double advance_m, sideways_m[2]; /* hard limits, which make overlap impossible; left, right */
    double follow_mps;               /* what keeps a safe gap to the wheel in front */
    double zip_mps;                  /* what lets a rider alongside in */
    double wheel_gap_m;              /* to the nearest rider straight ahead, or FAR_M */
    double passer_m; /* the offset of someone who is held up just behind, or FAR_M */
    double push_mps; /* to the right, away from riders who are too close alongside */
    int wheel;       /* the rider straight ahead, or -1 */
    int shove;       /* -1 or 1: somebody on the inside of a hairpin needs this line */
} Room;

#define ROOM_UNLIMITED                                                                             \
    ((Room){FAR_M, {FAR_M, FAR_M}, SPEED_MAX_MPS, SPEED_MAX_MPS, FAR_M, FAR_M, 0, -1})

/* The riders who are together in the race, as one of them sees it. */
typedef struct {
    int size, place; /* place 0 is the front */
    int pacer;       /* the first rider who sets the pace, or else the first */
    int passengers;  /* others in the group who have been missing their turns */
    double speed_mps, acceleration_mps2, line_m; /* the pacer's */
    double behind_pacer_m;
    double next_gap_m, next_mps; /* the rider one place up, if in this group; else FAR_M */
    double to_tail_m;
    double chase_m, lead_m;        /* from this group to the one ahead, and behind; or FAR_M */
    double leaders_m;              /* to the group that leads the race; 0 in it */
    int riders_ahead, size_behind; /* in all groups ahead, and in the next one behind */
    int attacker;                  /* the first rider who is jumping away, or -1 */
    bool sprint_is_on;             /* somebody is out of the saddle, and in the wind */
} Group;

/* Up to this many ride as a line and share the work; more are a bunch. */
enum { PACELINE_MAX = 10 };

static inline bool group_is_bunch(const Group *group)
{
    return group->size > PACELINE_MAX;
}

/* What most of a tick's passes read comes first, so that a large race fetches less memory. */
typedef struct {
    bool racing;   /* counts in the standings and in groups */
    bool present;  /* false once gone for good */
    bool solid;    /* false at the roadside */
    bool held;     /* at a start gate, where nobody can touch it */
    bool solitary; /* in a time trial: never solid, never sheltered, and in no group */
    bool indexed, drafts;
    bool is_towed;      /* may be given help, so its watts alone do not say where it would be */
    bool is_escaping;   /* has jumped from a bunch, which keeps its own pace */
    bool asks_for_room; /* someone alongside is between the rider and the target */
    int8_t shoves;      /* the way in which this rider needs those alongside to move, or 0 */
    int standing;       /* among those still racing; 0 leads */
    double distance_m;  /* of the front wheel, from the start line over all laps */
    double lap_m;       /* the same, within the lap */
    double offset_m, speed_mps;
    double owed_m; /* distance still to add after late readings; negative to take back */
    const Stretch *stretch;
    int still_ticks, free_ticks; /* standing, and the part of that with room to move */
    Controls controls;
    SwarmState steered_as; /* when the target was chosen */
    BrakingReason slowed_by;
    Room room;
    double passer_m; /* that of the last tick's room */

    double target_m; /* the offset being steered to */
    double sideways_mps;
    double acceleration_mps2; /* smoothed */
    double mass_kg;           /* with the bike */
    double drag_area_m2;
    double drag_factor; /* 1 with no shelter */
    double spare_w;     /* power that is being braked away, smoothed */
    double braking_w;   /* the same, beyond the power put in */
    Reserve reserve;

    uint32_t target_tick, nudge_end_tick;
    int shelterer;   /* the rider who gives most shelter, or -1 */
    int party;       /* where there are any, a rider meets only those of the same */
    double led_s;    /* how long this turn on the front has lasted */
    double pulled_s; /* the part of that in which the pace was kept up */
    double sat_s;    /* time in a group since the rider's last real turn */
    double lane_m;   /* the line that a solitary rider keeps */
    Group group;
} Rider;

_Static_assert(sizeof(Rider) % 128 != 0, "or one field of all riders would share few cache sets");

static inline Resistance rider_load_on(const Rider *rider, const Road *road, const Stretch *stretch,
                                       double drag_factor)
{
    return (Resistance){
        .mass_kg = rider->mass_kg,
        .drag_area_m2 = rider->drag_area_m2 * drag_factor,
        .density_kgm3 = road->density_kgm3,
        .headwind_mps = stretch->headwind_mps,
        .weight_share = stretch->weight_share,
    };
}

static inline Resistance rider_load(const Rider *rider, const Road *road, double drag_factor)
{
    return rider_load_on(rider, road, rider->stretch, drag_factor);
}

/* The closest that a rider follows at this speed. */
static inline double rider_safe_gap_m(double speed_mps)
{
    return 0.15 + 0.04 * speed_mps;
}

/* Spreads work that is done every `period` ticks evenly over the riders. */
static inline bool rider_is_due(int index, uint32_t tick, uint32_t period)
{
    return (tick + (uint32_t)index) % period == 0;
}

/* Whether those alongside may have to give way. */
static inline bool rider_presses(const Rider *rider)
{
    return rider->asks_for_room | (rider->shoves != 0);
}

/* Other riders can see this, so bots may react to it. */
static inline bool rider_is_out_of_saddle(const Rider *rider)
{
    return rider->controls.power_w > 2 * rider->reserve.critical_w;
}

/* Below this, the brakes only take off what the pedals put in too much. */
static inline BrakingReason rider_braking_reason(const Rider *rider)
{
    const double shown_w = 100;
    return rider->braking_w > shown_w ? rider->slowed_by : BRAKING_NONE;
}
