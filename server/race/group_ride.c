/* A ride that is not a race: who leads it, at what pace, and the help that keeps it together.
 *
 * The person whose gate says so leads while they ride, and otherwise a bot does. They take over
 * again once they are back with it. In a workout a bot always leads, at the step's share of its
 * pace.
 *
 * With "keep together", a pedalling person's watts move them as usual within the group. Beyond
 * that, help is added or taken away: just enough to hold the wheel, to come back to the group, or
 * to stay behind the leader. It is a force like any other, so contact and bends still apply, and it
 * counts in nobody's watts. Nothing else in a race sets it. */
#include "common/base/memory.h"
#include "server/bots/companion.h"
#include "server/race/referee.h"

#include <stdlib.h>

enum { REVIEW_PERIOD = TICK_HZ / 5, COASTING_TICKS = 5 * TICK_HZ, STOPPING_TICKS = 15 * TICK_HZ };
enum { FREE_STEP_PCT = 60, EASIEST_PCT = 30 };

static const double STOPPING_MPS = 4, BACK_WITH_IT_M = 30, ROW_M = 2.5;
static const double ROAD_TO_SPARE_M = 50, SLOWEST_MPS = 2;
static const double CATCHING_PER_S = 0.12, CATCHING_MAX_MPS = 8, WHEEL_M = 1.5, CLOSING_MAX_MPS = 1;
static const double BEHIND_LEADER_M = 2.4, HOLDING_BACK_PER_S = 0.3;
static const double RESPONSE_S = 1, HELP_MAX_MPS2 = 1.5;
static const double NOTICED_W = 15;

typedef struct {
    bool is_bot, may_lead, is_heard;
    uint32_t pedalled_tick; /* or joined */
    double mean_help_w;
} Member;

typedef struct {
    Venue venue;
    Member *members;
    int leader; /* or -1 */
    int step;
} GroupRide;

static void *create(Venue venue)
{
    GroupRide *ride = memory_zeroed(1, sizeof *ride);
    *ride = (GroupRide){venue, memory_zeroed(venue.bunch->capacity, sizeof(Member)), -1};
    venue.contest->leader_most_mps = SPEED_MAX_MPS;
    return ride;
}

static void destroy(void *state)
{
    GroupRide *ride = state;
    free(ride->members);
    free(ride);
}

static void code(void *state, Coder *coder)
{
    GroupRide *ride = state;
    code_bytes(coder, ride->members, ride->venue.bunch->count * sizeof(Member));
    CODE(coder, ride->leader);
    code_count(coder, &ride->step, PACE_STEPS_MAX - 1);
}

static void enter(void *state, int index, const Entrant *entrant)
{
    GroupRide *ride = state;
    Bunch *bunch = ride->venue.bunch;
    const RaceOptions *options = ride->venue.options;
    bool may_lead = entrant->gate.leads && !entrant->bot && options->paces.count == 0;
    ride->members[index] = (Member){entrant->bot, may_lead, true, bunch->tick};
    bunch->riders[index].is_towed = options->keep_together && !entrant->bot;
    if (may_lead && bunch->tick == 0 && bunch->riders[index].solid && bunch->riders[0].solid)
        bunch_swap_places(bunch, index, 0);
}

/* ---- The leader ---- */

static bool is_riding(const GroupRide *ride, int index)
{
    const Rider *rider = &ride->venue.bunch->riders[index];
    const Member *member = &ride->members[index];
    bool has_stopped = ride->venue.bunch->tick - member->pedalled_tick > STOPPING_TICKS &&
                       rider->speed_mps < STOPPING_MPS;
    return rider->racing && (member->is_bot || (member->is_heard && !has_stopped));
}

/* Higher is better: the person who should lead, a bot, anybody. */
static int claim_to_lead(const GroupRide *ride, int index)
{
    const Rider *riders = ride->venue.bunch->riders;
    const Member *member = &ride->members[index];
    bool is_near = ride->leader < 0 ||
                   riders[ride->leader].distance_m - riders[index].distance_m < BACK_WITH_IT_M;
    if (!is_riding(ride, index))
        return 0;
    return member->may_lead && is_near ? 3 : member->is_bot ? 2 : 1;
}

static void choose_leader(GroupRide *ride)
{
    const Bunch *bunch = ride->venue.bunch;
    const RunningOrder *standings = &bunch->pens[0];
    int best = ride->leader, best_claim = best < 0 ? 0 : claim_to_lead(ride, best), riding = 0;
    for (int place = 0; place < standings->count; place++) {
        int index = standings->order[place], claim = claim_to_lead(ride, index);
        riding += claim > 0;
        if (claim > best_claim) {
            best = index;
            best_claim = claim;
        }
    }
    ride->leader = best_claim > 0 ? best : -1;
    Contest *contest = ride->venue.contest;
    contest->leader = ride->leader < 0 ? NULL : &bunch->riders[ride->leader];
    contest->group_length_m = ROW_M * lesser(riding - 1, PACELINE_MAX + riding / 3.0);
}

static void follow_the_workout(GroupRide *ride)
{
    const PacePlan *paces = &ride->venue.options->paces;
    const Bunch *bunch = ride->venue.bunch;
    Contest *contest = ride->venue.contest;
    while (ride->step < paces->count - 1 && bunch->tick / TICK_HZ >= paces->steps[ride->step].end_s)
        ride->step++;
    int pct = paces->steps[ride->step].threshold_pct;
    contest->pace_wkg =
        ride->venue.options->pace_wkg * (pct ? greater(pct, EASIEST_PCT) : FREE_STEP_PCT) / 100;
    if (bunch->road.loop || !contest->leader)
        return;
    /* The road must last as long as the workout. */
    double left_m = contest->finish_m - ROAD_TO_SPARE_M - contest->leader->distance_m;
    double left_s = greater((double)contest->end_tick - bunch->tick, 1) * TICK_S;
    contest->leader_most_mps = clamp(left_m / left_s, SLOWEST_MPS, SPEED_MAX_MPS);
}

static void prepare(void *state)
{
    GroupRide *ride = state;
    if (ride->venue.bunch->tick % REVIEW_PERIOD != 0)
        return;
    choose_leader(ride);
    if (ride->venue.options->paces.count > 0)
        follow_the_workout(ride);
}

/* ---- Keeping together ---- */

typedef struct {
    double least_mps, most_mps;
} SpeedRange;

static SpeedRange speeds_that_stay(const Contest *contest, const Rider *rider)
{
    const Rider *leader = contest->leader;
    const Group *group = &rider->group;
    double behind_m = leader->distance_m - rider->distance_m;
    double least_mps =
        leader->speed_mps +
        lesser(CATCHING_PER_S * (behind_m - contest->group_length_m), CATCHING_MAX_MPS);
    if (group->next_gap_m < FAR_M && behind_m > 0)
        least_mps =
            greater(least_mps, lesser(group->next_mps, leader->speed_mps + CLOSING_MAX_MPS) +
                                   lesser(HOLDING_BACK_PER_S * (group->next_gap_m - WHEEL_M),
                                          CLOSING_MAX_MPS));
    double most_mps = greater(leader->speed_mps + HOLDING_BACK_PER_S * (behind_m - BEHIND_LEADER_M),
                              leader->speed_mps / 2);
    return (SpeedRange){lesser(least_mps, most_mps), most_mps};
}

static void help(const Contest *contest, Rider *rider)
{
    Controls *controls = &rider->controls;
    SpeedRange range = speeds_that_stay(contest, rider);
    /* Nothing is left to brake away, so nobody is told to ease off in the middle of an interval. */
    double allowed_mps = lesser(rider->room.follow_mps, rider->stretch->limit_mps);
    Resistance load = rider_load(rider, &contest->bunch->road, rider->drag_factor);
    double bounds_mps[] = {range.least_mps, range.most_mps}, bounds_w[2];
    for (int i = 0; i < 2; i++) {
        double wanted_mps2 = (lesser(bounds_mps[i], allowed_mps) - rider->speed_mps) / RESPONSE_S +
                             contest->leader->acceleration_mps2;
        bounds_w[i] = physics_power_w(&load, greater(rider->speed_mps, 1),
                                      lesser(wanted_mps2, HELP_MAX_MPS2));
    }
    controls->help_w =
        greater(clamp(controls->power_w, bounds_w[0], bounds_w[1]), 0) - controls->power_w;
    if (bounds_w[1] < 0)
        controls->brake_to_mps = greater(range.most_mps, rider->speed_mps - HELP_MAX_MPS2 * TICK_S);
    double behind_m = contest->leader->distance_m - rider->distance_m;
    SwarmState state = behind_m < 0                                        ? SWARM_YIELDING
                       : behind_m > contest->group_length_m + LOST_WHEEL_M ? SWARM_JOINING
                                                                           : SWARM_NORMAL;
    controls->line =
        (LineChoice){state, greater(range.least_mps, contest->leader->speed_mps), FAR_M};
}

static void steer(void *state, int index, const PersonSteering *steering, bool is_heard)
{
    (void)steering;
    GroupRide *ride = state;
    Member *member = &ride->members[index];
    uint32_t tick = ride->venue.bunch->tick;
    Rider *rider = &ride->venue.bunch->riders[index];
    Controls *controls = &rider->controls;
    member->is_heard = is_heard;
    member->pedalled_tick = controls->power_w > 0 ? tick : member->pedalled_tick;
    controls->help_w = 0;
    controls->brake_to_mps = SPEED_MAX_MPS;
    controls->sets_pace = index == ride->leader;
    if (index == ride->leader) {
        bool is_in_front = rider->group.place == 0;
        controls->line = (LineChoice){is_in_front ? SWARM_NORMAL : SWARM_ESCAPING,
                                      rider->speed_mps + 1, FAR_M, .insist = !is_in_front};
    } else if (rider->is_towed && ride->leader >= 0 &&
               tick - member->pedalled_tick <= COASTING_TICKS &&
               (controls->power_w > 0 || rider->speed_mps > SLOWEST_MPS)) {
        help(ride->venue.contest, rider);
    }
    member->mean_help_w = physics_lag(member->mean_help_w, controls->help_w, 2);
}

static void show(const void *state, int index, RiderView *view)
{
    const GroupRide *ride = state;
    view->board.kind = BOARD_LEADER;
    view->board.leader = (RiderNumber)(ride->leader + 1);
    view->board.is_helped = ride->venue.bunch->riders[index].racing &&
                            fabs(ride->members[index].mean_help_w) > NOTICED_W;
}

const Referee GROUP_RIDE_REFEREE = {
    .tree = group_rider_tree,
    .is_for_paper_bots_too = true,
    .create = create,
    .destroy = destroy,
    .code = code,
    .layout = sizeof(Member),
    .enter = enter,
    .prepare = prepare,
    .steer = steer,
    .show = show,
};
