/* The flocking rules across the road. Cohesion draws a rider to shelter, alignment to the line of
 * the group, and avoidance round whoever is slower; separation, in contact.c, overrides them all.
 * Scores are in metres a second: what each of these, or a change of mind, is worth in speed. */
#include "server/sim/steering.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/sim/contact.h"
#include "server/sim/draft.h"
#include "server/sim/pair.h"

#include <math.h>

enum { RIDERS_BEHIND_MAX = 12, NEAR_STEP_COUNT = 9, NUDGE_HOLD_TICKS = 5 * TICK_HZ };
enum { CROWD = 50 }; /* in a larger bunch, every line has shelter */

static const double LANE_M = 0.72;
static const double LOOK_AHEAD_S = 4, TRAFFIC_AHEAD_S = 10;

static const struct {
    double cohesion;  /* for full shelter */
    double alignment; /* for each metre astray */
    double outwards;  /* for each metre from the middle, and each rider to be passed */
    bool uses_lanes;
} WEIGHTS[SWARM_STATE_COUNT] = {
    [SWARM_NORMAL] = {.cohesion = 1.5, .alignment = 0.15},
    [SWARM_JOINING] = {.cohesion = 1.5, .uses_lanes = true},
    [SWARM_ESCAPING] = {.cohesion = 0.3, .outwards = 0.03, .uses_lanes = true},
    [SWARM_YIELDING] = {0},
    [SWARM_MARKING] = {.cohesion = 1, .alignment = 2, .uses_lanes = true},
};

static const double WORTH_OF_KEEPING_TARGET = 0.17, WORTH_OF_NEW_TARGET = 0.5;
static const double COST_OF_MOVING_PER_M = 0.05;
static const double COST_OF_OUTSIDE_PER_M = 0.03;
static const double ECHELON_SLOPE =
    0.25; /* of the wakes, at which a leader hugs the windward edge */
static const double COST_OF_ASKING_FOR_ROOM = 0.2;
static const double COST_OF_HOLDING_UP = 2;
static const double COST_OF_BLOCKING_PER_M = 1;

typedef struct {
    const Rider *rider;
    Nearby ahead;
    Wakes wakes;
    double behind_mps[NEARBY_MAX + 1]; /* the speed that is possible behind each rider ahead */
    double margin_m;                   /* at the edges, which this rider may not aim for */
    double left_m, right_m;            /* the offsets within reach without asking for room */
    double cohesion;                   /* the worth of full shelter */
    int traffic;                       /* riders ahead who are slower than this one wants to go */
    bool makes_way;                    /* for a rider behind who insists */
    bool may_ask_for_room;
} Surroundings;

static void wall_off(Surroundings *around, double offset_m)
{
    double own_m = around->rider->offset_m;
    if (offset_m <= own_m - IN_LINE_M)
        around->left_m = greater(around->left_m, lesser(offset_m + ELBOW_ROOM_M, own_m));
    else if (offset_m >= own_m + IN_LINE_M)
        around->right_m = lesser(around->right_m, greater(offset_m - ELBOW_ROOM_M, own_m));
}

static double clear_gap_m(const Nearby *others, int i, const Spot *own)
{
    return others->gap_m[i] - greater(others->spots[i]->extra_length_m, own->extra_length_m);
}

/* Shelter is worth more in a bunch, where there is more to be had, and to a person, who cannot
 * change their watts to suit the line: unless the speed that it gives them is already counted. */
static double worth_of_shelter(const Rider *rider)
{
    const LineChoice *line = &rider->controls.line;
    if (line->insist && rider->led_s > 0 && rider->group.place > 0) /* their turn has come */
        return 0;
    bool needs_more =
        line->state == SWARM_NORMAL && line->shelter_mps == 0 &&
        (line->insist || (group_is_bunch(&rider->group) && rider->group.size <= CROWD));
    return WEIGHTS[line->state].cohesion * (needs_more ? 2 : 1);
}

static void look_around(Surroundings *around, const Neighbours *neighbours, int rank,
                        const Rider *rider)
{
    const LineChoice *line = &rider->controls.line;
    const Spot *own = &neighbours->spots[rank];
    Nearby *ahead = &around->ahead, behind;
    around->rider = rider;
    neighbours_ahead(neighbours, rank, SIGHT_M - RIDER_LENGTH_M, NEARBY_MAX, ahead);
    draft_find_wakes(ahead, draft_wake_slope(rider), &around->wakes);
    around->left_m = -FAR_M;
    around->right_m = FAR_M;
    around->cohesion = worth_of_shelter(rider);
    around->traffic = 0;
    bool obstacle = false;
    for (int i = 0; i < ahead->count; i++) {
        double other_mps = ahead->spots[i]->speed_mps, closing_mps = line->speed_mps - other_mps;
        if (contact_is_abreast(clear_gap_m(ahead, i, own), rider->speed_mps, other_mps))
            wall_off(around, ahead->offset_m[i]);
        around->behind_mps[i] =
            other_mps +
            greater(ahead->gap_m[i] - rider_safe_gap_m(rider->speed_mps), 0) / LOOK_AHEAD_S;
        around->traffic += closing_mps * TRAFFIC_AHEAD_S > ahead->gap_m[i];
        obstacle |= closing_mps > 2 && closing_mps * LOOK_AHEAD_S > ahead->gap_m[i];
    }
    around->behind_mps[ahead->count] = INFINITY;
    neighbours_behind(neighbours, rank, 10, RIDERS_BEHIND_MAX, &behind);
    for (int i = 0; i < behind.count; i++)
        if (contact_is_abreast(clear_gap_m(&behind, i, own), behind.spots[i]->speed_mps,
                               rider->speed_mps))
            wall_off(around, behind.offset_m[i]);

    bool may_use_lanes = WEIGHTS[line->state].uses_lanes || obstacle;
    around->margin_m = may_use_lanes ? 0 : LANE_M;
    around->makes_way = !line->insist && rider->passer_m < FAR_M;
    around->may_ask_for_room =
        line->insist || around->makes_way ||
        stretch_funnel(rider->stretch, rider->offset_m, around->margin_m - 0.01) != rider->offset_m;
}

static double speed_possible_mps(const Surroundings *around, double offset_m, double shelter)
{
    const LineChoice *line = &around->rider->controls.line;
    Pair speed_mps = pair_of(line->speed_mps + shelter * line->shelter_mps);
    for (int i = 0; i < around->ahead.count; i += 2) {
        PairMask is_clear =
            pair_abs(pair_at(&around->ahead.offset_m[i]) - offset_m) >= ELBOW_ROOM_M - 0.01;
        speed_mps = pair_lesser(speed_mps, pair_at(&around->behind_mps[i]) +
                                               pair_either(is_clear, pair_of(FAR_M), pair_of(0)));
    }
    return lesser(speed_mps[0], speed_mps[1]);
}

static bool is_walled_off(const Surroundings *around, double offset_m)
{
    return offset_m < around->left_m - 0.05 || offset_m > around->right_m + 0.05;
}

/* A leader takes the middle, or in a crosswind the windward side, which leaves room for an
 * echelon. */
static double astray_m(const Surroundings *around, double offset_m)
{
    const Rider *rider = around->rider;
    if (rider->controls.line.state == SWARM_MARKING)
        return fabs(offset_m - rider->controls.line.mark_m);
    if (rider->group.place > 0)
        return greater(fabs(offset_m - rider->group.line_m) - rider->controls.line.spread_m, 0);
    double leeward = rider->group.size > 1 ? draft_wake_slope(rider) / ECHELON_SLOPE : 0;
    leeward = clamp(leeward, -1, 1);
    double apart_m = fabs(offset_m + leeward * greater(rider->stretch->edge_m - LANE_M, 0));
    return (1 + fabs(leeward)) * greater(apart_m - LANE_M * (1 - fabs(leeward)), 0);
}

static double score_line(const Surroundings *around, double offset_m)
{
    const Rider *rider = around->rider;
    double score = -COST_OF_MOVING_PER_M * fabs(offset_m - rider->offset_m);
    if (is_walled_off(around, offset_m)) {
        if (!around->may_ask_for_room)
            return -FAR_M;
        score -= COST_OF_ASKING_FOR_ROOM;
    }
    double shelter = 1 - draft_factor(&around->wakes, offset_m);
    score += speed_possible_mps(around, offset_m, shelter);
    if (around->makes_way && fabs(offset_m - rider->passer_m) < ELBOW_ROOM_M)
        score -= COST_OF_HOLDING_UP;
    const LineChoice *line = &rider->controls.line;
    double outwards = WEIGHTS[line->state].uses_lanes
                          ? WEIGHTS[line->state].outwards * around->traffic
                          : -COST_OF_OUTSIDE_PER_M;
    score += around->cohesion * shelter + outwards * fabs(offset_m) -
             WEIGHTS[line->state].alignment * astray_m(around, offset_m);
    if (line->state == SWARM_YIELDING)
        score -= COST_OF_BLOCKING_PER_M *
                 greater(1.5 * LANE_M - fabs(offset_m - rider->group.line_m), 0);
    return score;
}

/* Where the wake of the nearest wheel within easy reach passes this rider. */
static double best_wheel_m(const Surroundings *around)
{
    if (around->rider->controls.line.state == SWARM_MARKING)
        return around->rider->controls.line.mark_m;
    double own_m = around->rider->offset_m, best_m = own_m, least_cost = FAR_M;
    for (int i = 0; i < around->ahead.count && around->ahead.gap_m[i] < least_cost; i++) {
        double gap_m = around->ahead.gap_m[i], wake_m = around->wakes.offset_m[i];
        double cost = gap_m + 2 * fabs(wake_m - own_m);
        if (gap_m > 0 && cost < least_cost) {
            least_cost = cost;
            best_m = wake_m;
        }
    }
    return best_m;
}

void steering_choose_line(const Neighbours *neighbours, int rank, Rider *rider, uint32_t tick)
{
    static const double steps_m[] = {0,   -0.35, 0.35, -0.72, 0.72, -1.44, 1.44, -2.2,
                                     2.2, -3,    3,    -4,    4,    -6,    6};
    size_t step_count = rider->controls.line.looks_wide ? COUNT_OF(steps_m) : NEAR_STEP_COUNT;
    bool has_new_aim = rider->steered_as != rider->controls.line.state;
    rider->steered_as = rider->controls.line.state;
    if (tick < rider->nudge_end_tick) {
        rider->target_m = stretch_funnel(rider->stretch, rider->target_m, 0);
        return;
    }
    Surroundings around;
    look_around(&around, neighbours, rank, rider);

    double old_m = stretch_funnel(rider->stretch, rider->target_m, around.margin_m), best_m = old_m;
    double best_score =
        score_line(&around, old_m) + WORTH_OF_KEEPING_TARGET +
        (tick - rider->target_tick < TICK_HZ && !has_new_aim ? WORTH_OF_NEW_TARGET : 0);
    for (size_t i = 0; i <= step_count; i++) {
        double line_m = i < step_count ? rider->offset_m + steps_m[i] : best_wheel_m(&around);
        line_m = stretch_funnel(rider->stretch, line_m, around.margin_m);
        double score = line_m == old_m || line_m == best_m ? -FAR_M : score_line(&around, line_m);
        if (score > best_score) {
            best_score = score;
            best_m = line_m;
        }
    }
    if (best_m != old_m)
        rider->target_tick = tick;
    rider->target_m = best_m;
    rider->asks_for_room = around.may_ask_for_room && is_walled_off(&around, best_m);
}

void steering_nudge(Rider *rider, int direction, uint32_t tick)
{
    double from_m = tick < rider->nudge_end_tick ? rider->target_m : rider->offset_m;
    rider->target_m = stretch_funnel(rider->stretch, from_m + direction * LANE_M, 0);
    rider->nudge_end_tick = tick + NUDGE_HOLD_TICKS;
    rider->asks_for_room = false;
}

LineChoice steering_line_for_power(const Rider *rider, const Road *road, double power_w)
{
    Resistance open = rider_load(rider, road, 1),
               sheltered = rider_load(rider, road, rider->drag_factor);
    double limit_mps = rider->stretch->limit_mps;
    double open_mps = lesser(physics_steady_speed_mps(&open, power_w), limit_mps);
    bool passing = rider->controls.line.state == SWARM_ESCAPING;
    double others_mps = lesser(rider->speed_mps, rider->group.speed_mps);
    /* While a group gathers speed, everyone's power would beat it; the sign of being stronger is
     * to be held back, or to be gaining. */
    bool stronger = rider->spare_w > 0.05 * power_w ||
                    rider->speed_mps > rider->group.speed_mps + (passing ? -0.1 : 0.4);
    if (stronger && open_mps > others_mps + (passing ? 0.1 : 0.4))
        return (LineChoice){SWARM_ESCAPING, lesser(open_mps, rider->speed_mps + 3), FAR_M,
                            .insist = true};
    double sheltered_mps = greater(physics_steady_speed_mps(&sheltered, power_w), rider->speed_mps);
    double wanted_mps = lesser(sheltered_mps, greater(rider->group.speed_mps, rider->speed_mps));
    return (LineChoice){SWARM_NORMAL, wanted_mps, FAR_M, .insist = true};
}
