/* Updates what a bot has noticed about the road and the riders. */
#include "server/bots/outlook.h"

#include "common/base/maths.h"
#include "server/sim/climate.h"

enum { TIME_CHECK_PERIOD = 20 * TICK_HZ };

static const double EYES_M = 30;
static const double IN_SIGHT_M = 250;
static const double ATTACK_SEEN_M = 40;

void outlook_read_road(Outlook *outlook, const Contest *contest, const Rider *rider)
{
    const RoadBook *book = &contest->book;
    const RoadFacts *facts = road_book_at(book, rider->lap_m);
    double slowness = clamp(facts->speed_mps / greater(rider->speed_mps, 1), 0.5, 4);
    outlook->slowness = lerp(outlook->slowness, slowness, 0.08);
    outlook->progress = greater(rider->distance_m, 0) / contest->finish_m;
    outlook->left_s =
        outlook->slowness * (contest->finish_s - road_book_time_s(book, rider->distance_m));
    if (contest->end_tick) {
        double tick = contest->bunch->tick;
        outlook->progress = greater(outlook->progress, tick / contest->end_tick);
        outlook->left_s = lesser(outlook->left_s, (contest->end_tick - tick) * TICK_S);
    }
    outlook->foot_s = outlook->slowness * facts->foot_s;
    outlook->top_s = lesser(outlook->slowness * facts->top_s, outlook->left_s);
    outlook->water_m = facts->water_m;
    outlook->shape = facts->shape;
    outlook->strain = climate_strain(&contest->air, rider->speed_mps);
}

static bool is_letting_go(const Rider *rider)
{
    const Group *group = &rider->group;
    return group->behind_pacer_m > 0 && group->next_gap_m > LOST_WHEEL_M &&
           group->next_gap_m < FAR_M && rider->speed_mps < group->next_mps;
}

static void feel_the_pace(Outlook *outlook, const Road *road, const Rider *rider)
{
    if (rider->stretch->limit_mps < rider->speed_mps + 2)
        return; /* a bend says nothing of the pace */
    Resistance open = rider_load(rider, road, 1);
    double pace_w = physics_power_w(&open, rider->group.speed_mps, rider->group.acceleration_mps2);
    outlook->pace_share = lerp(outlook->pace_share, pace_w / rider->reserve.critical_w, 0.06);
    open.weight_share = 0;
    outlook->air_share = physics_power_w(&open, rider->speed_mps, 0) / rider->reserve.critical_w;
}

static void spot_attack(Outlook *outlook, const Bunch *bunch, int index, double reaction_s)
{
    const Rider *rider = &bunch->riders[index];
    int attacker = rider->group.attacker;
    double ahead_m = attacker < 0 ? 0 : bunch->riders[attacker].distance_m - rider->distance_m;
    if (ahead_m <= 0 || ahead_m > ATTACK_SEEN_M)
        attacker = -1;
    if (attacker >= 0 && outlook->spotted < 0)
        outlook->reacts_at_tick = bunch->tick + (uint32_t)(reaction_s * TICK_HZ);
    outlook->spotted = attacker;
    outlook->attacker = bunch->tick >= outlook->reacts_at_tick ? attacker : -1;
}

static void learn_gap(double *gap_s, double gap_m, double speed_mps, bool time_check)
{
    if (time_check || gap_m < IN_SIGHT_M || gap_m >= FAR_M || *gap_s * speed_mps < IN_SIGHT_M / 2 ||
        *gap_s >= FAR_M)
        *gap_s = gap_m >= FAR_M ? FAR_M : gap_m / speed_mps;
}

void outlook_watch_riders(Outlook *outlook, const Contest *contest, int index, double reaction_s)
{
    const Bunch *bunch = contest->bunch;
    const Rider *rider = &bunch->riders[index];
    const Group *group = &rider->group;
    feel_the_pace(outlook, &bunch->road, rider);
    outlook->wheel_is_fading =
        rider->room.wheel_gap_m < LOST_WHEEL_M && is_letting_go(&bunch->riders[rider->room.wheel]);
    outlook->sees_rider = lesser(group->next_gap_m, group->chase_m) < EYES_M;
    spot_attack(outlook, bunch, index, reaction_s);
    outlook->sprint_on_s = group->sprint_is_on ? outlook->sprint_on_s + OUTLOOK_PERIOD * TICK_S : 0;

    bool time_check = bunch->tick % TIME_CHECK_PERIOD < OUTLOOK_PERIOD;
    double speed_mps = greater(group->speed_mps, 2);
    learn_gap(&outlook->ahead_s, group->chase_m, speed_mps, time_check);
    learn_gap(&outlook->leaders_s, group->leaders_m, speed_mps, time_check);
    learn_gap(&outlook->behind_s, group->lead_m, speed_mps, time_check);
}
