/* The live table of a points race. It is worked out by the same points_award as the result, in each
 * tick in which somebody has passed a line. A rider who gives up keeps what they have won. */
#include "common/base/memory.h"
#include "common/event/points.h"
#include "server/bots/racer.h"
#include "server/race/referee.h"

#include <stdlib.h>

typedef struct {
    int points, place;
    RiderNumber next; /* in the table of its category */
} TableRow;

typedef struct {
    Venue venue;
    Scorer *scorers; /* these two by rider */
    TableRow *rows;
    int *order; /* of those who entered, from the most points */
    int count;
    RiderNumber firsts[CATEGORY_COUNT + 1];
    bool is_stale;
} PointsRace;

static void *create(Venue venue)
{
    PointsRace *race = memory_zeroed(1, sizeof *race);
    int capacity = venue.bunch->capacity;
    *race = (PointsRace){venue, memory_zeroed(capacity, sizeof(Scorer)),
                         memory_zeroed(capacity, sizeof(TableRow)),
                         memory_zeroed(capacity, sizeof(int))};
    venue.contest->primes_score = true;
    return race;
}

static void destroy(void *state)
{
    PointsRace *race = state;
    free(race->scorers);
    free(race->rows);
    free(race->order);
    free(race);
}

static void code(void *state, Coder *coder)
{
    PointsRace *race = state;
    int riders = race->venue.bunch->count;
    code_bytes(coder, race->rows, riders * sizeof(TableRow));
    code_count(coder, &race->count, riders);
    for (int i = 0; i < race->count; i++) {
        code_count(coder, &race->order[i], riders - 1);
        Scorer *scorer = &race->scorers[race->order[i]];
        scorer->splits_ms = race->venue.splits[race->order[i]].ms;
        CODE(coder, scorer->finish_ms);
        code_count(coder, &scorer->category, CATEGORY_COUNT);
        CODE(coder, scorer->points);
    }
    CODE(coder, race->firsts);
    code_bool(coder, &race->is_stale);
}

static void enter(void *state, int index, const Entrant *entrant)
{
    PointsRace *race = state;
    race->scorers[index] =
        (Scorer){race->venue.splits[index].ms, .category = entrant->gate.category};
    race->order[race->count++] = index;
    race->is_stale = true;
}

static void note_time(void *state, int index, int line, double time_s)
{
    PointsRace *race = state;
    const TimingLines *lines = &race->venue.options->lines;
    if (line == lines->count)
        race->scorers[index].finish_ms = (uint32_t)clamp(1000 * time_s + 0.5, 0, UINT32_MAX);
    race->is_stale |= line == lines->count || line_is_prime(lines->items[line].kind);
}

/* A tie goes to the first over the line, and until then is shared. */
static bool is_above(const PointsRace *race, int index, int other)
{
    if (race->rows[index].points != race->rows[other].points)
        return race->rows[index].points > race->rows[other].points;
    uint32_t own_ms = race->scorers[index].finish_ms, other_ms = race->scorers[other].finish_ms;
    return own_ms && (!other_ms || own_ms < other_ms);
}

static void sort_table(PointsRace *race)
{
    for (int i = 1; i < race->count; i++) {
        int index = race->order[i], slot = i;
        for (; slot > 0 && is_above(race, index, race->order[slot - 1]); slot--)
            race->order[slot] = race->order[slot - 1];
        race->order[slot] = index;
    }
}

static void link_table(PointsRace *race)
{
    int listed[CATEGORY_COUNT + 1] = {0}, lasts[CATEGORY_COUNT + 1] = {0};
    for (int i = 0; i < race->count; i++) {
        int index = race->order[i], category = race->scorers[index].category;
        int above = lasts[category];
        TableRow *row = &race->rows[index];
        bool is_first = listed[category]++ == 0;
        *(is_first ? &race->firsts[category] : &race->rows[above].next) = (RiderNumber)(index + 1);
        row->place =
            is_first || is_above(race, above, index) ? listed[category] : race->rows[above].place;
        row->next = 0;
        lasts[category] = index;
    }
}

static bool review(void *state, Dismissal *dismissal)
{
    (void)dismissal;
    PointsRace *race = state;
    if (!race->is_stale)
        return false;
    race->is_stale = false;
    points_award(&race->venue.options->lines, race->scorers, race->venue.bunch->count);
    for (int i = 0; i < race->count; i++)
        race->rows[race->order[i]].points = points_total(&race->scorers[race->order[i]]);
    sort_table(race);
    link_table(race);
    return false;
}

/* Bots score too. */
static bool is_rival(const void *state, int index, int other, int line)
{
    (void)state, (void)index, (void)other, (void)line;
    return true;
}

static void show(const void *state, int index, RiderView *view)
{
    const PointsRace *race = state;
    const TableRow *row = &race->rows[index];
    view->points = (uint16_t)row->points;
    view->board.kind = BOARD_POINTS;
    view->board.first = race->firsts[race->scorers[index].category];
    view->board.next = row->next;
    view->board.place = (uint16_t)row->place;
}

const Referee POINTS_REFEREE = {
    .tree = tactician_tree,
    .create = create,
    .destroy = destroy,
    .code = code,
    .layout = sizeof(Scorer) << 16 | sizeof(TableRow),
    .enter = enter,
    .note_time = note_time,
    .review = review,
    .is_rival = is_rival,
    .show = show,
};
