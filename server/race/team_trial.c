/* A team time trial. Each team is a party of the bunch, and rides the line of bots/rotation.h.
 *
 * Steering takes a person to their place in that line. As behind any wheel it may brake, but never
 * harder than coasting would, so a line turns whether or not its riders ease at the right moment.
 * Only the intent to move up leaves the line: a jump is more likely the start of a turn.
 *
 * Teams pass through each other. Where two meet they are shown on different sides of the road,
 * which changes nothing in how either rides. */
#include "common/base/memory.h"
#include "server/bots/team_pace.h"
#include "server/bots/team_triallist.h"
#include "server/race/referee.h"

#include <stdlib.h>

static const double COASTING_MPS2 = 0.3;
static const double MEETING_M = 45, ASIDE_M = 1.1, ASIDE_MPS = 0.5;

typedef struct {
    TeamNumber number;
    int across[LINES_MAX];      /* how many of its riders are */
    int last_needed[LINES_MAX]; /* the one on whom its split was taken, from 1 */
    double aside_m, wanted_aside_m;
} TrialTeam;

typedef struct {
    Venue venue;
    Rotation *rotation;
    TrialTeam *teams; /* by party */
} TeamTrial;

static void *create(Venue venue)
{
    TeamTrial *trial = memory_zeroed(1, sizeof *trial);
    *trial = (TeamTrial){venue, rotation_create(venue.contest, venue.options->counts),
                         memory_zeroed(venue.bunch->capacity, sizeof(TrialTeam))};
    venue.contest->rotation = trial->rotation;
    return trial;
}

static void destroy(void *state)
{
    TeamTrial *trial = state;
    rotation_destroy(trial->rotation);
    free(trial->teams);
    free(trial);
}

static void code(void *state, Coder *coder)
{
    TeamTrial *trial = state;
    const Bunch *bunch = trial->venue.bunch;
    code_bytes(coder, trial->rotation->stations, bunch->count * sizeof(Station));
    code_bytes(coder, trial->rotation->teams, bunch->party_count * sizeof(TeamState));
    code_bytes(coder, trial->teams, bunch->party_count * sizeof(TrialTeam));
}

/* A rider with no team is one. */
static void enter(void *state, int index, const Entrant *entrant)
{
    TeamTrial *trial = state;
    Bunch *bunch = trial->venue.bunch;
    int party = entrant->gate.team ? 0 : bunch->party_count;
    while (party < bunch->party_count && trial->teams[party].number != entrant->gate.team)
        party++;
    trial->teams[party].number = entrant->gate.team;
    bunch_join_party(bunch, index, party);
    rotation_enter(trial->rotation, index, !entrant->bot);
}

static const Rider *first_of(const Bunch *bunch, int party)
{
    const RunningOrder *standings = &bunch->parties[party].standings;
    return standings->count > 0 ? &bunch->riders[standings->order[0]] : NULL;
}

/* Of two that meet, the one that entered first keeps right. */
static double side_of_the_road(const Bunch *bunch, int party)
{
    const Rider *own = first_of(bunch, party);
    int side = 0;
    for (int other = 0; own && other < bunch->party_count; other++) {
        const Rider *met = other == party ? NULL : first_of(bunch, other);
        double apart_m = met ? fabs(met->lap_m - own->lap_m) : 0;
        if (met &&
            (apart_m < MEETING_M || (bunch->road.loop && apart_m > bunch->road.lap_m - MEETING_M)))
            side += other > party ? 1 : -1;
    }
    return clamp_int(side, -2, 2) * ASIDE_M;
}

static void prepare(void *state)
{
    TeamTrial *trial = state;
    const Bunch *bunch = trial->venue.bunch;
    for (int party = 0; party < bunch->party_count; party++) {
        TrialTeam *team = &trial->teams[party];
        /* Not staggered, so that equal teams ride equal races. */
        if (bunch->tick % ROTATION_PERIOD == 0) {
            team_pace_plan(trial->rotation, party);
            rotation_review(trial->rotation, party);
        }
        if (rider_is_due(party, bunch->tick, TICK_HZ))
            team->wanted_aside_m = side_of_the_road(bunch, party);
        team->aside_m +=
            clamp(team->wanted_aside_m - team->aside_m, -ASIDE_MPS * TICK_S, ASIDE_MPS * TICK_S);
    }
}

static void steer(void *state, int index, const PersonSteering *steering, bool is_heard)
{
    TeamTrial *trial = state;
    Rider *rider = &trial->venue.bunch->riders[index];
    Station *station = &trial->rotation->stations[index];
    Controls *controls = &rider->controls;
    station->is_free = is_heard && steering->intent == INTENT_MOVE_UP;
    controls->brake_to_mps = SPEED_MAX_MPS;
    if (!is_heard) /* a stand-in takes no turn */
        station->skips_until_tick = trial->venue.bunch->tick + TICK_HZ;
    if (!rotation_is_in_line(trial->rotation, index))
        return;
    controls->line = rotation_line(trial->rotation, index);
    controls->sets_pace = !station->is_swinging;
    bool is_on_its_wheel = station->wheel >= 0 && rider->room.wheel == station->wheel;
    bool has_gap_to_close = rotation_gap_m(trial->rotation, index) > LOST_WHEEL_M;
    if (station->is_swinging || !(is_on_its_wheel || has_gap_to_close))
        controls->brake_to_mps = greater(rotation_speed_mps(trial->rotation, index),
                                         rider->speed_mps - COASTING_MPS2 * TICK_S);
}

static void note_time(void *state, int index, int line, double time_s)
{
    (void)time_s;
    TeamTrial *trial = state;
    const Bunch *bunch = trial->venue.bunch;
    if (line == trial->venue.options->lines.count)
        return;
    const Party *party = &bunch->parties[bunch->riders[index].party];
    TrialTeam *team = &trial->teams[party - bunch->parties];
    int starters = 0;
    for (int i = 0; i < party->count; i++)
        starters += trial->rotation->stations[party->members[i]].has_started;
    if (++team->across[line] == (int)lesser(starters, trial->rotation->counts))
        team->last_needed[line] = index + 1;
}

static bool is_rival(const void *state, int index, int other, int line)
{
    const TeamTrial *trial = state;
    const Rider *riders = trial->venue.bunch->riders;
    return riders[other].party != riders[index].party &&
           trial->teams[riders[other].party].last_needed[line] == other + 1;
}

static bool take_call(void *state, int index, TeamCall call)
{
    TeamTrial *trial = state;
    return team_pace_call(trial->rotation, index, call);
}

static uint16_t tenths(double time_s)
{
    return (uint16_t)clamp(10 * time_s, 0, UINT16_MAX);
}

/* The list goes by the road, except that whoever is dropping back comes after the line. */
static bool is_listed_last(const Station *station)
{
    return station->is_swinging || station->is_dropped;
}

static RiderNumber next_listed(const TeamTrial *trial, const RunningOrder *standings, int after)
{
    const Station *stations = trial->rotation->stations;
    int place = after < 0 ? 0 : trial->venue.bunch->riders[after].standing + 1;
    for (int last = after >= 0 && is_listed_last(&stations[after]); last < 2; last++, place = 0)
        for (; place < standings->count; place++)
            if (is_listed_last(&stations[standings->order[place]]) == last)
                return (RiderNumber)(standings->order[place] + 1);
    return 0;
}

static void show(const void *state, int index, RiderView *view)
{
    const TeamTrial *trial = state;
    const Bunch *bunch = trial->venue.bunch;
    const Rider *rider = &bunch->riders[index];
    const Station *station = &trial->rotation->stations[index];
    const RunningOrder *standings = &bunch->parties[rider->party].standings;
    const TeamState *team = &trial->rotation->teams[rider->party];
    double edge_m = greater(rider->stretch->edge_m, fabs(rider->offset_m));
    view->offset_m =
        (float)clamp(rider->offset_m + trial->teams[rider->party].aside_m, -edge_m, edge_m);
    view->board = (RiderBoard){
        .kind = BOARD_TEAM_LINE,
        .call = bunch->tick < team->eases_until_tick      ? CALL_EASE
                : bunch->tick < station->skips_until_tick ? CALL_SKIP_TURN
                                                          : CALL_NONE,
        .is_in_trouble = station->is_in_trouble,
        .is_dropped = station->is_dropped,
        .is_waiting = team->is_waiting,
        .first = next_listed(trial, standings, -1),
        .next = rider->racing ? next_listed(trial, standings, index) : 0,
    };
    const Station *front =
        view->board.first ? &trial->rotation->stations[view->board.first - 1] : NULL;
    if (front && front->is_pulling && front->front >= 0) {
        view->board.turn_ds = tenths((bunch->tick - front->turn_tick) * TICK_S);
        view->board.turn_planned_ds = tenths(front->planned_s);
    }
    if (station->is_swinging && rider->racing && !view->bot)
        view->situation = SITUATION_SWINGING_OFF;
}

const Referee TEAM_TRIAL_REFEREE = {
    .tree = team_triallist_tree,
    .is_for_paper_bots_too = true,
    .create = create,
    .destroy = destroy,
    .code = code,
    .layout = sizeof(Station) << 32 | sizeof(TeamState) << 16 | sizeof(TrialTeam),
    .enter = enter,
    .prepare = prepare,
    .steer = steer,
    .note_time = note_time,
    .take_call = take_call,
    .is_rival = is_rival,
    .show = show,
};
