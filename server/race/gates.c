#include "server/race/gates.h"

#include "common/base/maths.h"

static const double BEHIND_THE_LAST_M = 4, MOVING_MPS = 2;

static void hold(Race *race, int index, int slot)
{
    Entry *entry = &race->entries[index];
    entry->start_tick = (uint32_t)greater(entry->entrant.gate.start_s * TICK_HZ, race->bunch->tick);
    entry->bot.start_tick = entry->start_tick;
    bunch_hold(race->bunch, index, slot);
    race->held_count++;
}

static bool is_mass_start(const Race *race)
{
    for (int index = 0; index < race->bunch->count; index++)
        if (race->entries[index].entrant.gate.start_s || race->entries[index].entrant.gate.category)
            return false;
    return !race->options.solitary;
}

/* Of those who start at the same time, and joined earlier. */
static int count_mates(const Race *race, int index)
{
    int mates = 0, start_s = race->entries[index].entrant.gate.start_s;
    for (const Entry *other = race->entries; other < race->entries + index; other++)
        mates += !other->status && other->entrant.gate.start_s == start_s;
    return mates;
}

void gates_line_up(Race *race)
{
    for (int index = 0, count = is_mass_start(race) ? 0 : race->bunch->count; index < count;
         index++)
        if (!race->entries[index].status)
            hold(race, index,
                 race->options.solitary ? index % race->bunch->grid_columns
                                        : count_mates(race, index));
    bunch_rank(race->bunch);
}

void gates_open(Race *race)
{
    Bunch *bunch = race->bunch;
    for (int index = 0; race->held_count > 0 && index < bunch->count; index++) {
        const Entry *entry = &race->entries[index];
        if (!bunch->riders[index].held || bunch->tick < entry->start_tick)
            continue;
        race->held_count--;
        bunch_release(bunch, index, entry->entrant.gate.category, race->options.solitary);
    }
}

static const Rider *last_on_the_road(const Bunch *bunch, int category)
{
    const Standings *standings = &bunch->pens[category];
    for (int place = standings->count - 1; place >= 0; place--) {
        const Rider *rider = &bunch->riders[standings->order[place]];
        if (rider->speed_mps > MOVING_MPS)
            return rider;
    }
    return NULL;
}

/* The back of the race is a wheel to follow, and takes no place from anybody. Against the clock or
 * a handicap it would, so there the ride begins at the line. */
void gates_admit_late(Race *race, int index)
{
    Entry *entry = &race->entries[index];
    hold(race, index, 0);
    bunch_rank(race->bunch);
    entry->is_late = !race->options.solitary && entry->start_tick == race->bunch->tick;
    bool joins_the_back = entry->is_late && !race->options.is_handicap;
    const Rider *last =
        joins_the_back ? last_on_the_road(race->bunch, entry->entrant.gate.category) : NULL;
    if (!last || last->distance_m < BEHIND_THE_LAST_M)
        return;
    entry->from_m = last->distance_m - BEHIND_THE_LAST_M;
    bunch_place(race->bunch, index, entry->from_m, last->speed_mps);
    while (entry->lines_passed < race->options.lines.count &&
           race->options.lines.items[entry->lines_passed].distance_m <= entry->from_m)
        entry->lines_passed++;
}
