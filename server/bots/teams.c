#include "server/bots/teams.h"

#include "common/base/memory.h"

#include <stdlib.h>

enum { EASE_TICKS = 30 * TICK_HZ }; /* in which the team starts no lead-out of its own */
enum { SMALL_BREAK = 4, CHASE_MIN_TICKS = 30 * TICK_HZ, CALL_MAX_TICKS = 300 * TICK_HZ };

static const double LEAD_OUT_S = 100, ALL_WORK_S = 240, PRIME_IN_REACH_S = 120;
static const double COST_J_PER_M = 200;
static const double FIT_TO_LEAD_OUT = 0.3, SPENT = 0.04, FIT_TO_WORK = 0.45, FRESHER = 0.25;

typedef struct {
    TeamMember member;
    int next; /* in the squad, or -1 */
    Orders orders;
} Mate;

typedef struct {
    int first, bots;
    int leader, pilot, worker; /* or -1 */
    TeamCall call;
    uint32_t call_tick;
    double call_line_m;
} Squad;

struct Teams {
    const Contest *contest;
    Mate *mates; /* by rider */
    Squad *squads;
    int squad_count;
};

Teams *teams_create(const Contest *contest)
{
    Teams *teams = memory_zeroed(1, sizeof *teams);
    int capacity = contest->bunch->capacity;
    *teams = (Teams){contest, memory_zeroed(capacity, sizeof(Mate)),
                     memory_zeroed(capacity, sizeof(Squad))};
    return teams;
}

void teams_destroy(Teams *teams)
{
    if (!teams)
        return;
    free(teams->mates);
    free(teams->squads);
    free(teams);
}

void teams_code(Teams *teams, Coder *coder)
{
    int count = teams->contest->bunch->count;
    code_bytes(coder, teams->mates, count * sizeof(Mate));
    code_count(coder, &teams->squad_count, count);
    code_bytes(coder, teams->squads, teams->squad_count * sizeof(Squad));
}

uint64_t teams_layout(void)
{
    return sizeof(Mate) << 16 | sizeof(Squad);
}

static const Rider *rider_at(const Teams *teams, int index)
{
    return &teams->contest->bunch->riders[index];
}

static Squad *squad_of(const Teams *teams, int index)
{
    int number = teams->mates[index].orders.squad;
    return number ? &teams->squads[number - 1] : NULL;
}

void teams_enter(Teams *teams, int index, TeamMember member)
{
    if (!member.team)
        return;
    Squad *squad = teams->squads;
    for (; squad < teams->squads + teams->squad_count; squad++) {
        const TeamMember *other = &teams->mates[squad->first].member;
        if (other->team == member.team && other->category == member.category)
            break;
    }
    if (squad == teams->squads + teams->squad_count)
        teams->squads[teams->squad_count++] = (Squad){-1, 0, -1, -1, -1};
    teams->mates[index] = (Mate){member, squad->first, {(int)(squad - teams->squads) + 1}};
    squad->first = index;
    squad->bots += !member.is_person;
    if (member.is_person && (squad->leader < 0 || !teams->mates[squad->leader].member.is_person))
        squad->leader = index;
}

/* ---- Who does what ---- */

static bool is_in_the_race(const Rider *rider)
{
    return rider->racing || (rider->held && rider->present);
}

/* By the engine on a road with a long climb, and otherwise by the kick. */
static double claim_to_lead(const Teams *teams, int index)
{
    const Rider *rider = rider_at(teams, index);
    const TeamMember *member = &teams->mates[index].member;
    if (member->is_person)
        return FAR_M;
    return teams->contest->book.has_long_climb ? rider->reserve.critical_w / rider->mass_kg
                                               : member->sprint_w / rider->drag_area_m2;
}

static void choose_leader(const Teams *teams, Squad *squad)
{
    if (squad->leader >= 0 && is_in_the_race(rider_at(teams, squad->leader)))
        return;
    squad->leader = -1;
    squad->call = CALL_NONE;
    for (int index = squad->first; index >= 0; index = teams->mates[index].next)
        if (is_in_the_race(rider_at(teams, index)) &&
            (squad->leader < 0 ||
             claim_to_lead(teams, index) >= claim_to_lead(teams, squad->leader)))
            squad->leader = index;
}

static bool is_helping(const Teams *teams, const Squad *squad, int index)
{
    const Rider *rider = rider_at(teams, index), *leader = rider_at(teams, squad->leader);
    return index != squad->leader && !teams->mates[index].member.is_person && rider->racing &&
           leader->racing && rider->group.pacer == leader->group.pacer;
}

static double reserve_of(const Teams *teams, int index)
{
    return reserve_share(&rider_at(teams, index)->reserve);
}

/* What it has left, less what getting to the leader would cost. */
static double worth_j(const Teams *teams, const Squad *squad, int index)
{
    const Rider *rider = rider_at(teams, index);
    return rider->reserve.left_j -
           COST_J_PER_M * fabs(rider->distance_m - rider_at(teams, squad->leader)->distance_m);
}

/* With at least this much left, other than `busy`; or -1. */
static int freshest_helper(const Teams *teams, const Squad *squad, double least, int busy)
{
    int best = -1;
    for (int index = squad->first; index >= 0; index = teams->mates[index].next)
        if (index != busy && is_helping(teams, squad, index) && reserve_of(teams, index) > least &&
            (best < 0 || worth_j(teams, squad, index) > worth_j(teams, squad, best)))
            best = index;
    return best;
}

static double time_to_s(const Teams *teams, int index, double line_m)
{
    const Rider *rider = rider_at(teams, index);
    return (line_m - rider->distance_m) / greater(rider->group.speed_mps, 3);
}

static double time_left_s(const Teams *teams, int index)
{
    const Contest *contest = teams->contest;
    double left_s = time_to_s(teams, index, contest->finish_m);
    return contest->end_tick
               ? lesser(left_s, ((double)contest->end_tick - contest->bunch->tick) * TICK_S)
               : left_s;
}

static void review_call(const Teams *teams, Squad *squad)
{
    const Rider *leader = rider_at(teams, squad->leader);
    uint32_t ticks = teams->contest->bunch->tick - squad->call_tick;
    bool is_done = squad->call == CALL_CHASE
                       ? leader->group.riders_ahead == 0 && ticks > CHASE_MIN_TICKS
                       : squad->call == CALL_LEAD_OUT && leader->distance_m > squad->call_line_m;
    if (is_done || ticks > (squad->call == CALL_EASE ? EASE_TICKS : CALL_MAX_TICKS))
        squad->call = CALL_NONE;
}

static void choose_helpers(const Teams *teams, Squad *squad)
{
    /* In a small group, a pair that only watched each other would let any attack go. */
    bool is_worth_it = squad->pilot >= 0 || group_is_bunch(&rider_at(teams, squad->leader)->group);
    bool leads_out =
        squad->call == CALL_LEAD_OUT ||
        (squad->call == CALL_NONE && is_worth_it && time_left_s(teams, squad->leader) < LEAD_OUT_S);
    if (!leads_out)
        squad->pilot = -1;
    else if (squad->pilot < 0 || !is_helping(teams, squad, squad->pilot) ||
             reserve_of(teams, squad->pilot) < SPENT)
        squad->pilot = freshest_helper(teams, squad, FIT_TO_LEAD_OUT, -1);
    int fresh = freshest_helper(teams, squad, FIT_TO_WORK, squad->pilot);
    if (squad->worker < 0 || squad->worker == squad->pilot ||
        !is_helping(teams, squad, squad->worker) ||
        (fresh >= 0 && reserve_of(teams, fresh) > reserve_of(teams, squad->worker) + FRESHER))
        squad->worker = fresh;
}

static Duty duty_of(const Teams *teams, const Squad *squad, int index, bool has_helper)
{
    if (index == squad->leader)
        return squad->pilot >= 0 ? DUTY_BE_LED_OUT : has_helper ? DUTY_SIT_IN : DUTY_NONE;
    if (!is_helping(teams, squad, index))
        return DUTY_NONE;
    if (index == squad->pilot)
        return DUTY_LEAD_OUT;
    return index == squad->worker || squad->call == CALL_CHASE ||
                   time_left_s(teams, index) < ALL_WORK_S
               ? DUTY_WORK
               : DUTY_HELP;
}

/* A rider who has been dropped from the bunch is not chasing a team-mate in it. */
static bool is_up_the_road(const Rider *mate, const Rider *rider)
{
    return mate->group.riders_ahead < rider->group.riders_ahead &&
           mate->group.size <= greater(rider->group.size, SMALL_BREAK);
}

static void give_orders(Teams *teams, const Squad *squad)
{
    const Rider *foremost = rider_at(teams, squad->leader);
    bool has_helper = false;
    for (int index = squad->first; index >= 0; index = teams->mates[index].next) {
        const Rider *rider = rider_at(teams, index);
        foremost = rider->racing && rider->distance_m > foremost->distance_m ? rider : foremost;
        has_helper |= is_helping(teams, squad, index);
    }
    for (int index = squad->first; index >= 0; index = teams->mates[index].next) {
        Orders *orders = &teams->mates[index].orders;
        orders->duty = duty_of(teams, squad, index, has_helper);
        orders->has_mate_ahead = is_up_the_road(foremost, rider_at(teams, index));
        orders->is_told_to_chase = squad->call == CALL_CHASE && orders->duty == DUTY_WORK;
        orders->partner = index == squad->leader ? squad->pilot : squad->leader;
        orders->line_m =
            squad->call == CALL_LEAD_OUT ? squad->call_line_m : teams->contest->finish_m;
    }
}

void teams_review(Teams *teams)
{
    for (Squad *squad = teams->squads; squad < teams->squads + teams->squad_count; squad++) {
        choose_leader(teams, squad);
        if (squad->leader < 0 || squad->bots == 0)
            continue;
        review_call(teams, squad);
        choose_helpers(teams, squad);
        give_orders(teams, squad);
    }
}

/* ---- Calls ---- */

static double next_line_m(const Teams *teams, int index)
{
    const TimingLines *primes = &teams->contest->primes;
    for (const TimingLine *line = primes->items; line < primes->items + primes->count; line++) {
        double ahead_s = time_to_s(teams, index, line->distance_m);
        if (ahead_s > 0 && ahead_s < PRIME_IN_REACH_S)
            return line->distance_m;
    }
    return teams->contest->finish_m;
}

bool teams_call(Teams *teams, int index, TeamCall call)
{
    Squad *squad = squad_of(teams, index);
    if (!squad || squad->bots == 0 ||
        (call != CALL_LEAD_OUT && call != CALL_CHASE && call != CALL_EASE))
        return false;
    squad->leader = index;
    squad->call = call;
    squad->call_tick = teams->contest->bunch->tick;
    squad->call_line_m = next_line_m(teams, index);
    return true;
}

const Orders *teams_orders(const Teams *teams, int index)
{
    return &teams->mates[index].orders;
}

int teams_leader(const Teams *teams, int index)
{
    const Squad *squad = squad_of(teams, index);
    return squad && squad->bots > 0 ? squad->leader : -1;
}

TeamCall teams_call_in_force(const Teams *teams, int index)
{
    const Squad *squad = squad_of(teams, index);
    return squad ? squad->call : CALL_NONE;
}

int teams_called_pilot(const Teams *teams, int index)
{
    const Squad *squad = squad_of(teams, index);
    return squad && squad->leader == index && squad->call == CALL_LEAD_OUT ? squad->pilot : -1;
}
