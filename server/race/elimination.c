/* An elimination race. In each category, the last rider at each LINE_CUT is out as soon as all the
 * others have crossed it, until two are left.
 *
 * - Riders who cross in one tick go by when in the tick. If the last two are exactly level, both
 * stay.
 * - Giving up spares nobody: the last of the rest is still out.
 * - Stragglers do not hold the race up. Once as many cuts as there are of them have been crossed by
 *   everybody else, they take those cuts, from the furthest back.
 * - A lost link is no excuse, though the stand-in holds the rider's place for a while.
 * - Whoever has not pedalled by the first cut has not started, and takes none. */
#include "common/base/memory.h"
#include "server/bots/racer.h"
#include "server/race/referee.h"

#include <stdlib.h>

enum { FINALISTS = 2, PERIL_PERIOD = TICK_HZ / 5, AT_RISK_PLACES = 3 };

static const double WARNING_S = 30, WARNING_MIN_M = 100, SAFE_MARGIN_M = 20;

typedef struct {
    bool is_in, has_pedalled;
    int category;
    int cuts_passed;
    double crossed_s; /* the last of them */
    uint32_t crossed_tick;
} Survivor;

typedef struct {
    Venue venue;
    int cut_lines[LINES_MAX]; /* among the timing lines */
    int cut_count;
    Survivor *riders;
    Peril *perils;
    int next_cuts[CATEGORY_COUNT + 1], left[CATEGORY_COUNT + 1];
    bool has_news;
} Elimination;

static void *create(Venue venue)
{
    Elimination *race = memory_zeroed(1, sizeof *race);
    race->venue = venue;
    race->riders = memory_zeroed(venue.bunch->capacity, sizeof(Survivor));
    race->perils = memory_zeroed(venue.bunch->capacity, sizeof(Peril));
    for (int line = 0; line < venue.options->lines.count; line++)
        if (venue.options->lines.items[line].kind == LINE_CUT)
            race->cut_lines[race->cut_count++] = line;
    venue.contest->perils = race->perils;
    return race;
}

static void destroy(void *state)
{
    Elimination *race = state;
    free(race->riders);
    free(race->perils);
    free(race);
}

static void code(void *state, Coder *coder)
{
    Elimination *race = state;
    int count = race->venue.bunch->count;
    code_bytes(coder, race->riders, count * sizeof(Survivor));
    code_bytes(coder, race->perils, count * sizeof(Peril));
    CODE(coder, race->next_cuts);
    CODE(coder, race->left);
    code_bool(coder, &race->has_news);
}

static void enter(void *state, int index, const Entrant *entrant)
{
    Elimination *race = state;
    race->riders[index] = (Survivor){true, entrant->bot, entrant->gate.category};
    race->perils[index].line_m = FAR_M;
    race->left[entrant->gate.category]++;
}

static void steer(void *state, int index, const PersonSteering *steering, bool is_heard)
{
    (void)steering, (void)is_heard;
    Elimination *race = state;
    race->riders[index].has_pedalled |= race->venue.bunch->riders[index].controls.power_w > 0;
}

static void note_time(void *state, int index, int line, double time_s)
{
    Elimination *race = state;
    Survivor *rider = &race->riders[index];
    if (rider->cuts_passed == race->cut_count || line != race->cut_lines[rider->cuts_passed])
        return;
    rider->cuts_passed++;
    rider->crossed_s = time_s;
    rider->crossed_tick = race->venue.bunch->tick;
    race->has_news = true;
}

static double cut_m(const Elimination *race, int cut)
{
    return race->venue.options->lines.items[race->cut_lines[cut]].distance_m;
}

/* ---- Who is out ---- */

static bool is_contending(const Elimination *race, int index, int category)
{
    const Survivor *rider = &race->riders[index];
    return rider->is_in && rider->has_pedalled && rider->category == category &&
           race->venue.bunch->riders[index].present;
}

/* Of those who crossed this cut in this tick; -1 for a dead heat. */
static int last_across(const Elimination *race, int category, int cut)
{
    int last = -1;
    double last_s = 0;
    for (int index = 0; index < race->venue.bunch->count; index++) {
        const Survivor *rider = &race->riders[index];
        if (!is_contending(race, index, category) || rider->cuts_passed != cut + 1 ||
            rider->crossed_tick != race->venue.bunch->tick || rider->crossed_s < last_s)
            continue;
        last = rider->crossed_s > last_s ? index : -1;
        last_s = rider->crossed_s;
    }
    return last;
}

static int furthest_back(const Elimination *race, int category)
{
    const Rider *riders = race->venue.bunch->riders;
    int last = -1;
    for (int index = 0; index < race->venue.bunch->count; index++)
        if (is_contending(race, index, category) &&
            (last < 0 || bunch_earned_m(&riders[index]) <= bunch_earned_m(&riders[last])))
            last = index;
    return last;
}

/* Whether the category's next cut is settled; if so, `out` is who takes it, or -1. */
static bool settle_cut(Elimination *race, int category, int *out)
{
    int cut = race->next_cuts[category], left = 0, short_of[LINES_MAX + 1] = {0};
    for (int index = 0; index < race->venue.bunch->count; index++)
        if (is_contending(race, index, category)) {
            short_of[(int)greater(race->riders[index].cuts_passed, cut)]++;
            left++;
        }
    race->left[category] = left;
    int cuts_left = (int)lesser(race->cut_count - cut, left - FINALISTS);
    for (int ahead = 0, stragglers = 0; ahead < cuts_left; ahead++) {
        stragglers += short_of[cut + ahead];
        if (stragglers <= ahead + 1) {
            *out = stragglers ? furthest_back(race, category) : last_across(race, category, cut);
            return true;
        }
    }
    return false;
}

static bool find_non_starter(Elimination *race, Dismissal *dismissal)
{
    for (int index = 0; index < race->venue.bunch->count; index++) {
        Survivor *rider = &race->riders[index];
        if (rider->is_in && !rider->has_pedalled && race->next_cuts[rider->category] > 0 &&
            race->venue.bunch->riders[index].racing) {
            rider->is_in = false;
            *dismissal = (Dismissal){index};
            return true;
        }
    }
    return false;
}

static bool find_last(Elimination *race, Dismissal *dismissal)
{
    for (int category = 0; category <= CATEGORY_COUNT; category++)
        for (int out; race->left[category] + race->venue.bunch->pens[category].count > 0 &&
                      settle_cut(race, category, &out);) {
            int cut = race->next_cuts[category]++;
            if (out < 0 || !race->venue.bunch->riders[out].racing)
                continue;
            race->riders[out].is_in = false;
            *dismissal = (Dismissal){out, race->left[category], cut_m(race, cut)};
            return true;
        }
    return false;
}

static bool review(void *state, Dismissal *dismissal)
{
    Elimination *race = state;
    if (!race->has_news && race->venue.bunch->tick % PERIL_PERIOD != 0)
        return false;
    race->has_news = find_last(race, dismissal) || find_non_starter(race, dismissal);
    return race->has_news;
}

/* ---- Who is at risk ---- */

/* The first that the rider has not crossed, or -1 if nobody would be out there. */
static int own_cut(const Elimination *race, int index)
{
    const Survivor *rider = &race->riders[index];
    int next = race->next_cuts[rider->category], cut = (int)greater(rider->cuts_passed, next);
    return cut < race->cut_count && cut - next < race->left[rider->category] - FINALISTS ? cut : -1;
}

static void weigh_perils(Elimination *race, int category)
{
    const Bunch *bunch = race->venue.bunch;
    const RunningOrder *standings = &bunch->pens[category];
    int count = standings->count;
    while (count > 0 && !race->riders[standings->order[count - 1]].has_pedalled)
        count--;
    for (int place = 0; place < count; place++) {
        int index = standings->order[place], cut = own_cut(race, index);
        /* The cuts that this rider has crossed will go to those furthest back. */
        int last = (int)greater(count - 1 - greater(cut - race->next_cuts[category], 0), place);
        int rival = standings->order[last > place ? last : (int)greater(place - 1, 0)];
        race->perils[index] =
            (Peril){cut < 0 ? FAR_M : cut_m(race, cut),
                    bunch->riders[index].distance_m - bunch->riders[rival].distance_m,
                    bunch->riders[rival].speed_mps, last - place + 1};
    }
}

static void prepare(void *state)
{
    Elimination *race = state;
    if (race->venue.bunch->tick % PERIL_PERIOD == 0)
        for (int category = 0; category <= CATEGORY_COUNT; category++)
            weigh_perils(race, category);
}

static void show(const void *state, int index, RiderView *view)
{
    const Elimination *race = state;
    const Rider *rider = &race->venue.bunch->riders[index];
    const Peril *peril = &race->perils[index];
    int category = race->riders[index].category, cut = own_cut(race, index);
    RiderBoard *board = &view->board;
    board->kind = BOARD_CUT;
    board->line = (uint8_t)(cut < 0 ? 0 : race->cut_lines[cut] + 1);
    board->riders_left = (uint16_t)race->left[category];
    if (!rider->racing || cut < 0)
        return;
    board->place = (uint16_t)greater(peril->from_last, 1);
    board->is_at_risk =
        board->place <= lesser(AT_RISK_PLACES, race->left[category] - 1) &&
        peril->margin_m < SAFE_MARGIN_M &&
        cut_m(race, cut) - rider->distance_m < greater(WARNING_S * rider->speed_mps, WARNING_MIN_M);
}

const Referee ELIMINATION_REFEREE = {
    .tree = tactician_tree,
    .create = create,
    .destroy = destroy,
    .code = code,
    .layout = sizeof(Survivor) << 16 | sizeof(Peril),
    .enter = enter,
    .prepare = prepare,
    .steer = steer,
    .note_time = note_time,
    .review = review,
    .show = show,
};
