#include "server/bots/team_pace.h"

enum { UNDER_WAY_TICKS = 15 * TICK_HZ };
enum { HALVINGS = 12, EASE_TICKS = 30 * TICK_HZ, SKIP_TICKS = 90 * TICK_HZ };

static const double STEP_S = ROTATION_PERIOD * TICK_S;
/* Drag on a wheel, with the time spent dropping back. A person follows less closely. */
static const double BOT_SHELTERED = 0.57, PERSON_SHELTERED = 0.68;
static const double SPENDING_S = 220, KEPT_SHARE = 0.12, KEPT_UNTIL_S = 150, SPENT_SHARE = 0.2;
static const double TURN_S = 45, TURN_MIN_S = 8, TURN_MAX_S = 90;
static const double RESTS_BELOW = 0.12, RESTS_UNTIL = 0.3; /* of an equal share */
static const double PULL_MAX = 1.7, PULL_MAX_DOWNHILL = 1.35;
static const double LOOKS_AHEAD_M = 2000, HARDER = 0.7, EASIER = 0.9, SLOWER_MAX = 0.7,
                    LEANS_FROM_SHARE = 0.3;
static const double FOR_A_PERSON = 0.92, EASED = 0.93; /* of the speed */
static const double LOSING_M = 2.5, WAITING_PER_S = 0.08, WAITING_MAX_MPS = 5, CRAWLING_MPS = 1;
static const double FADING_S = 12, PROVING_S = 20, FORGETTING_S = 400;

/* Riders who are together, and what bounds them. */
typedef struct {
    Rotation *rotation;
    const int *members;
    int size;
    int needed; /* of them, for the count */
    const Stretch *stretch;
    double left_s;
} Piece;

static void judge_legs(Rotation *rotation, int index)
{
    const Rider *rider = &rotation->contest->bunch->riders[index];
    Station *station = &rotation->stations[index];
    Reserve *legs = &station->legs;
    uint32_t tick = rotation->contest->bunch->tick;
    station->start_tick = station->has_started ? station->start_tick : tick;
    station->has_started |= rider->controls.power_w > 0;
    station->mean_w = lerp(station->mean_w, rider->controls.power_w, STEP_S / 2);
    if (!station->is_person) {
        *legs = rider->reserve;
        return;
    }
    reserve_step(legs, station->mean_w, STEP_S);
    bool is_losing = tick - station->start_tick > UNDER_WAY_TICKS &&
                     station->mean_w < legs->critical_w &&
                     (station->is_dropped || rotation_gap_m(rotation, index) > LOSING_M);
    bool is_trying = station->mean_w > 0.3 * rider->reserve.critical_w;
    if (is_losing && is_trying) {
        legs->critical_w = lerp(legs->critical_w, station->mean_w, STEP_S / FADING_S);
        legs->left_j =
            lerp(legs->left_j, lesser(KEPT_SHARE * legs->full_j, legs->left_j), STEP_S / FADING_S);
    } else if (legs->left_j < KEPT_SHARE * legs->full_j && station->mean_w > legs->critical_w) {
        legs->critical_w = lerp(legs->critical_w, station->mean_w, STEP_S / PROVING_S);
    } else if (legs->critical_w < rider->reserve.critical_w) {
        legs->critical_w = lerp(legs->critical_w, rider->reserve.critical_w, STEP_S / FORGETTING_S);
    }
}

static double kept_j(const Piece *piece, const Reserve *legs)
{
    return KEPT_SHARE * legs->full_j * lesser(piece->left_s / KEPT_UNTIL_S, 1);
}

static double cost_w(const Piece *piece, int index, double drag_factor, double speed_mps)
{
    const Bunch *bunch = piece->rotation->contest->bunch;
    Resistance load =
        rider_load_on(&bunch->riders[index], &bunch->road, piece->stretch, drag_factor);
    return greater(physics_power_w(&load, speed_mps, 0), 0);
}

static double drain_w(const Reserve *legs, double power_w)
{
    double over_w = power_w - legs->critical_w;
    return over_w > 0 ? over_w : over_w * (1 - reserve_share(legs));
}

/* Of the time that the rider can spend on the front at this speed; negative if they cannot even
 * follow. */
static double share_at(const Piece *piece, int index, double speed_mps)
{
    const Station *station = &piece->rotation->stations[index];
    const Reserve *legs = &station->legs;
    double sheltered = station->is_person ? PERSON_SHELTERED : BOT_SHELTERED;
    double front_w = drain_w(legs, cost_w(piece, index, 1, speed_mps));
    double wheel_w = drain_w(legs, cost_w(piece, index, sheltered, speed_mps));
    double allowed_w = (legs->left_j - kept_j(piece, legs)) / clamp(piece->left_s, 10, SPENDING_S);
    return allowed_w >= front_w ? 1 : (allowed_w - wheel_w) / greater(front_w - wheel_w, 1e-3);
}

static bool skips(const Rotation *rotation, int index)
{
    return rotation->contest->bunch->tick < rotation->stations[index].skips_until_tick;
}

static bool can_hold(const Piece *piece, double speed_mps, bool with_all_people)
{
    double total = 0;
    int following = 0, willing = 0;
    for (int place = 0; place < piece->size; place++) {
        int index = piece->members[place];
        double share = share_at(piece, index, speed_mps);
        if (share < 0 && with_all_people && piece->rotation->stations[index].is_person)
            return false;
        following += share >= 0;
        willing += !skips(piece->rotation, index);
        total += skips(piece->rotation, index) ? 0 : greater(share, 0);
    }
    return (total >= 1 || !willing) && following >= piece->needed;
}

static double fastest_mps(const Piece *piece, bool with_all_people)
{
    double low_mps = CRAWLING_MPS, high_mps = SPEED_MAX_MPS;
    for (int i = 0; i < HALVINGS; i++) {
        double middle_mps = (low_mps + high_mps) / 2;
        *(can_hold(piece, middle_mps, with_all_people) ? &low_mps : &high_mps) = middle_mps;
    }
    return low_mps;
}

/* Watts buy most time where the road is slower than what follows, and the legs recover where it is
 * faster. A steady climb is neither. */
static double lean_into_the_road(const Piece *piece)
{
    const Contest *contest = piece->rotation->contest;
    const Rider *front = &contest->bunch->riders[piece->members[0]];
    double ahead_m = clamp(contest->finish_m - front->distance_m, 1, LOOKS_AHEAD_M);
    double mean_mps =
        ahead_m / greater(road_book_time_s(&contest->book, front->distance_m + ahead_m) -
                              road_book_time_s(&contest->book, front->distance_m),
                          0.01);
    double slower = mean_mps / road_book_at(&contest->book, front->lap_m)->speed_mps - 1;
    double least = 1;
    for (int place = 0; place < piece->needed; place++)
        least =
            lesser(least, reserve_share(&piece->rotation->stations[piece->members[place]].legs));
    return 1 + (slower > 0
                    ? HARDER * lesser(slower, SLOWER_MAX) * lesser(least / LEANS_FROM_SHARE, 1)
                    : EASIER * slower);
}

static void share_the_work(const Piece *piece, double speed_mps)
{
    Rotation *rotation = piece->rotation;
    double total = 0;
    for (int place = 0; place < piece->size; place++)
        total += greater(share_at(piece, piece->members[place], speed_mps), 0);
    double lean = lean_into_the_road(piece);
    double most = piece->stretch->grade < -CLIMB_GRADE ? PULL_MAX_DOWNHILL : PULL_MAX;
    for (int place = 0; place < piece->size; place++) {
        int index = piece->members[place];
        Station *station = &rotation->stations[index];
        const Reserve *legs = &station->legs;
        double equal_shares =
            total > 0 ? piece->size * share_at(piece, index, speed_mps) / total : 1;
        station->turn_s = clamp(equal_shares * TURN_S, TURN_MIN_S, TURN_MAX_S);
        station->pull_w =
            lean * lesser(cost_w(piece, index, 1, speed_mps), most * legs->critical_w);
        station->is_spent = !station->is_person && legs->left_j < SPENT_SHARE * kept_j(piece, legs);
        /* A turn that has begun is not cut short by what it costs. */
        bool is_weak = !station->is_pulling &&
                       equal_shares < (station->is_resting ? RESTS_UNTIL : RESTS_BELOW);
        station->is_resting = is_weak || skips(rotation, index);
    }
}

static double waiting_mps(const Rider *awaited, double gap_m)
{
    double slower_mps = lesser(WAITING_PER_S * (gap_m - LOSING_M), WAITING_MAX_MPS);
    return greater(greater(awaited->speed_mps - slower_mps, awaited->speed_mps / 2), CRAWLING_MPS);
}

/* `last_needed` is the rider on whom the clock would stop now, or -1. */
static void wait_for_the_needed(const Piece *piece, int last_needed, TeamState *team)
{
    Rotation *rotation = piece->rotation;
    const Rider *riders = rotation->contest->bunch->riders;
    double most_mps = SPEED_MAX_MPS;
    for (int place = 0; place < piece->needed; place++) {
        int index = piece->members[place];
        if (rotation_gap_m(rotation, index) > LOSING_M && !rotation->stations[index].is_swinging)
            most_mps =
                lesser(most_mps, waiting_mps(&riders[index], rotation_gap_m(rotation, index)));
    }
    const Rider *tail = &riders[piece->members[piece->size - 1]];
    if (last_needed >= 0 && riders[last_needed].standing > tail->standing)
        most_mps = lesser(most_mps, waiting_mps(&riders[last_needed],
                                                tail->distance_m - riders[last_needed].distance_m));
    team->is_waiting |= most_mps < SPEED_MAX_MPS;
    for (int place = 0; place < piece->size; place++)
        rotation->stations[piece->members[place]].most_mps = most_mps;
}

/* How many of those still riding the clock waits for. Whoever never pedals has not started. */
static int count_needed(const Rotation *rotation, const Party *party)
{
    const Bunch *bunch = rotation->contest->bunch;
    int starters = 0, finishers = 0, riding = 0;
    for (int i = 0; i < party->count; i++) {
        const Rider *rider = &bunch->riders[party->members[i]];
        bool has_started = rotation->stations[party->members[i]].has_started;
        starters += has_started;
        finishers += has_started && rider->present && !rider->racing;
        riding += has_started && rider->racing;
    }
    return clamp_int((int)lesser(rotation->counts, starters) - finishers, 0, riding);
}

void team_pace_plan(Rotation *rotation, int number)
{
    const Contest *contest = rotation->contest;
    const Bunch *bunch = contest->bunch;
    const Party *party = &bunch->parties[number];
    const RunningOrder *standings = &party->standings;
    TeamState *team = &rotation->teams[number];
    team->is_waiting = false;
    if (standings->count == 0)
        return;
    for (int place = 0; place < standings->count; place++)
        judge_legs(rotation, standings->order[place]);
    const Rider *first = &bunch->riders[standings->order[0]];
    double usual_mps = road_book_at(&contest->book, first->lap_m)->speed_mps;
    team->slowness =
        lerp(team->slowness, clamp(usual_mps / greater(first->speed_mps, 1), 0.5, 4), STEP_S / 30);
    int needed = count_needed(rotation, party);
    for (int start = 0, size; start < standings->count; start += size) {
        size = rotation_piece_size(rotation, number, start);
        const Rider *front = &bunch->riders[standings->order[start]];
        Piece piece = {rotation,
                       &standings->order[start],
                       size,
                       clamp_int(needed - start, 0, size),
                       front->stretch,
                       team->slowness * (contest->finish_s -
                                         road_book_time_s(&contest->book, front->distance_m))};
        double speed_mps =
            greater(fastest_mps(&piece, true), FOR_A_PERSON * fastest_mps(&piece, false));
        share_the_work(&piece, speed_mps * (bunch->tick < team->eases_until_tick ? EASED : 1));
        wait_for_the_needed(&piece, needed > 0 ? standings->order[needed - 1] : -1, team);
    }
}

bool team_pace_call(Rotation *rotation, int index, TeamCall call)
{
    const Bunch *bunch = rotation->contest->bunch;
    if (call == CALL_EASE)
        rotation->teams[bunch->riders[index].party].eases_until_tick = bunch->tick + EASE_TICKS;
    if (call == CALL_SKIP_TURN)
        rotation->stations[index].skips_until_tick = bunch->tick + SKIP_TICKS;
    return call == CALL_EASE || call == CALL_SKIP_TURN;
}
