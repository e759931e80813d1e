/* Everyone on one road. Set riders' controls, then step: each rule reads the places that riders
 * had when the tick began. A step reads no clock and allocates nothing.
 *
 * Neighbours, contact, making room and the roadside run at 60 Hz, shelter and groups at 5 Hz,
 * and steering at 2 Hz. When a person or a sprinter is walled in, the rear rider of the pair
 * eases, and bots move out of their line.
 *
 * Progress is measured along the centre line, so the inside of a bend is no quicker. It is
 * shorter on the screen, so riders there leave longer gaps, ride further apart, and keep out of
 * the innermost part of a hairpin. */
#pragma once

#include "common/base/coder.h"
#include "server/sim/groups.h"
#include "server/sim/motion.h"
#include "server/sim/neighbours.h"

/* Riders who have the road to themselves, as a team has in a time trial. */
typedef struct {
    int *members;
    int count;
    Neighbours neighbours;
    RunningOrder standings;
} Party;

typedef struct {
    Road road;
    Rider *riders;
    int count, capacity;
    int *awake;  /* in order, whom a tick has to look at: all but the gone, the held and... */
    int *parked; /* ...these, who are at rest for good, and only refill their reserve */
    int awake_count, parked_count;
    Neighbours neighbours;
    RunningOrder pens[CATEGORY_COUNT + 1]; /* each category is a race of its own */
    uint32_t tick;
    int grid_columns;
    Party *parties; /* with any, everybody on the road is in one, and the pens stay empty */
    int party_count;
} Bunch;

typedef struct {
    double mass_kg; /* with the bike */
    double drag_area_m2;
    double critical_w, reserve_j;
    bool feels_no_shelter; /* as in the paper */
} Physique;

/* How many riders fit behind the start line: on a short loop, the grid would meet itself. */
int bunch_grid_size(const Course *course);
int bunch_grid_columns(const Course *course);
Bunch *bunch_create(const Course *course, const Air *air, int capacity);
void bunch_destroy(Bunch *bunch);
/* All that has happened to a bunch. Reading fills one that is new, on the same road. */
void bunch_code(Bunch *bunch, Coder *coder);
/* One of its riders, or NULL. */
void bunch_code_pointer(const Bunch *bunch, Coder *coder, const Rider **rider);
/* Stands a rider on the next place of the grid. There must be room. */
Rider *bunch_add(Bunch *bunch, const Physique *physique);
/* Takes a rider off the road for good. */
void bunch_remove(Rider *rider);
/* Out of the race and out of the way, on a place of the grid. Rank the bunch before its release. */
void bunch_hold(Bunch *bunch, int index, int slot);
/* Puts a rider somewhere along the road. */
void bunch_place(Bunch *bunch, int index, double distance_m, double speed_mps);
/* And across it, as far as the road allows. */
void bunch_place_across(Bunch *bunch, int index, double offset_m);
/* Exchanges two riders' places on the grid. */
void bunch_swap_places(Bunch *bunch, int index, int other);
/* For a held rider. `number` is a party that exists, or `party_count` for a new one. It allocates.
 */
void bunch_join_party(Bunch *bunch, int index, int number);
void bunch_release(Bunch *bunch, int index, int category, bool solitary);
/* Brings the standings up to date. */
void bunch_rank(Bunch *bunch);
/* And the groups, after riders have been placed. */
void bunch_regroup(Bunch *bunch);
/* The drag factor of a solid rider, from where everybody has been placed. */
double bunch_find_shelter(Bunch *bunch, int index);
void bunch_step(Bunch *bunch);
/* The speed one tick later, for this rider at another place with nobody in the way. */
double bunch_speed_alone_mps(const Rider *rider, const Road *road, double distance_m,
                             double drag_factor, double speed_mps, double power_w);
/* The distance that counts for lines and results. It is less any distance that the rider must give
 * back (see owed_m), and plus any still due to them, up to the wheel in front and a second's
 * travel. */
static inline double bunch_earned_m(const Rider *rider)
{
    if (rider->owed_m == 0)
        return rider->distance_m;
    double room_m = greater(rider->room.advance_m - rider->speed_mps * TICK_S, 0);
    return rider->distance_m +
           lesser(rider->owed_m, lesser(room_m, rider->speed_mps * MAKING_UP_S));
}

/* When, in seconds, a rider who passed `distance_m` during the last step did so. */
double bunch_crossing_time_s(const Bunch *bunch, const Rider *rider, double distance_m);
