/* Who starts when in a live race: the start list until the gun, and then those who come late. */
#include "server/club/live_race.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/club/start_list.h"

#include <stdlib.h>

enum { TIME_TO_LINE_UP_S = 15, FRAME_AGE_MAX_S = 2 };

typedef struct {
    AccountId account;
    int category, start_s;
} ListedWave;

/* The start list as it last stood, for entrants who come after the gun and before their wave. */
typedef struct WaveList {
    int last_starts_s[CATEGORY_COUNT + 1]; /* by category */
    int count;                             /* 0 where there are no waves */
    ListedWave items[];                    /* by account */
} WaveList;

static int compare_accounts(const void *left, const void *right)
{
    const ListedWave *a = left, *b = right;
    return (a->account > b->account) - (a->account < b->account);
}

/* The start list, of which the waves are kept. Release it with free(). */
static Starter *read_list(LiveRace *live, Store *store, int *count, Error *err)
{
    Starter *list = start_list(store, &live->event, live->course, count, err);
    if (!list)
        return NULL;
    int kept = *count > 0 && list[0].is_in_a_wave ? *count : 0;
    WaveList *waves = memory_zeroed(1, sizeof *waves + kept * sizeof(ListedWave));
    for (const Starter *row = list; row < list + kept; row++) {
        int *last_s = &waves->last_starts_s[row->gate.category];
        *last_s = (int)greater(*last_s, row->gate.start_s);
        waves->items[waves->count++] =
            (ListedWave){row->entry.account, row->gate.category, row->gate.start_s};
    }
    qsort(waves->items, kept, sizeof(ListedWave), compare_accounts);
    free(live->waves);
    live->waves = waves;
    return list;
}

bool live_race_set_gates(LiveRace *live, Store *store, Error *err)
{
    if (!live->gates_are_stale)
        return true;
    int count;
    Starter *list = read_list(live, store, &count, err);
    if (!list)
        return false;
    for (int i = 0; i < count; i++) {
        RiderNumber rider =
            i < live->event.setup.bots ? i + 1 : live_race_find(live, list[i].entry.account);
        Gate *gate = rider ? &live->seats[rider - 1].gate : NULL;
        if (gate &&
            (gate->start_s != list[i].gate.start_s || gate->category != list[i].gate.category)) {
            gate->start_s = list[i].gate.start_s;
            gate->category = list[i].gate.category;
            live_race_apply(live, (RaceInput){INPUT_GATE, rider, .gate = *gate});
        }
    }
    free(list);
    live->gates_are_stale = false;
    return true;
}

/* ---- After the gun ---- */

static int race_time_s(const LiveRace *live)
{
    return live->frame ? (int)(live->frame->tick / TICK_HZ) : 0;
}

/* A restart forgets the waves. */
static bool recall_waves(LiveRace *live, Store *store, Error *err)
{
    int count;
    if (!live->waves)
        free(read_list(live, store, &count, err));
    return live->waves != NULL;
}

static bool is_open(const LiveRace *live, int start_s)
{
    return race_time_s(live) < start_s + live->event.setup.late_s;
}

bool live_race_has_open_wave(LiveRace *live, Store *store)
{
    if (!recall_waves(live, store, &(Error){0}) || live->waves->count == 0)
        return false;
    for (int category = 0; category <= CATEGORY_COUNT; category++)
        if (is_open(live, live->waves->last_starts_s[category]))
            return true;
    return false;
}

/* Of the category's that start after `from_s` and by `last_s`; with none that has riders,
 * `last_s`. */
static int emptiest_wave_s(const LiveRace *live, int category, int from_s, int last_s)
{
    int *sizes = memory_zeroed(last_s + 1, sizeof *sizes), best_s = last_s;
    for (const Seat *seat = live->seats; seat < live->seats + live->seat_count; seat++)
        if (seat->gate.category == category && seat->gate.start_s <= last_s)
            sizes[seat->gate.start_s]++;
    for (int start_s = last_s; start_s > from_s; start_s--)
        if (sizes[start_s] > 0 && sizes[start_s] <= sizes[best_s])
            best_s = start_s;
    free(sizes);
    return best_s;
}

/* In their own wave if that is still to start, or else another that is, or else behind the last. */
static bool start_in_a_wave(const LiveRace *live, Seat *late, Error *err)
{
    const WaveList *waves = live->waves;
    int category = late->gate.category, last_s = waves->last_starts_s[category];
    int from_s = race_time_s(live) + FRAME_AGE_MAX_S;
    const ListedWave *own = bsearch(&(ListedWave){late->account}, waves->items, waves->count,
                                    sizeof *own, compare_accounts);
    late->gate.start_s = own && own->category == category && own->start_s > from_s
                             ? own->start_s
                             : emptiest_wave_s(live, category, from_s, last_s);
    char ago[CLOCK_TEXT_SIZE];
    return is_open(live, last_s) ||
           error_set(err, ERR_CONFLICT, "the last wave of your pen has already started, %s ago",
                     clock_format_duration(ago, race_time_s(live) - last_s, 0));
}

/* With their team if that is still to start, and otherwise after everybody. */
static bool start_after_all(const LiveRace *live, Seat *late, Error *err)
{
    const Setup *setup = &live->event.setup;
    int now_s = race_time_s(live);
    late->gate.start_s = now_s + TIME_TO_LINE_UP_S;
    for (const Seat *seat = live->seats; seat < live->seats + live->seat_count; seat++) {
        if (FORMATS[setup->format].start == START_TEAMS_APART &&
            seat->team.number == late->team.number) {
            late->gate.start_s = seat->gate.start_s;
            return seat->gate.start_s > now_s + FRAME_AGE_MAX_S ||
                   error_set(err, ERR_CONFLICT, "your team, %s, has started", late->team.name);
        }
        late->gate.start_s =
            (int)greater(late->gate.start_s, seat->gate.start_s + setup->interval_s);
    }
    /* The race takes no later gate. */
    late->gate.start_s = (int)lesser(late->gate.start_s, GATE_MAX_S);
    return true;
}

static bool start_as_listed(const LiveRace *live, Store *store, Seat *late, Error *err)
{
    int count;
    Starter *list = start_list(store, &live->event, live->course, &count, err);
    if (!list)
        return false;
    for (int i = 0; i < count; i++)
        if (list[i].entry.account == late->account)
            late->gate.start_s = list[i].gate.start_s;
    free(list);
    return true;
}

static bool start_with_pen(const LiveRace *live, Store *store, Seat *late, Error *err)
{
    if (!live->event.setup.categories)
        return true;
    for (int i = live->seat_count - 1; i >= 0; i--)
        if (live->seats[i].gate.category == late->gate.category) {
            late->gate.start_s = live->seats[i].gate.start_s;
            return true;
        }
    return start_as_listed(live, store, late, err);
}

bool live_race_late_gate(LiveRace *live, Store *store, Seat *late, Error *err)
{
    const FormatRules *format = &FORMATS[live->event.setup.format];
    EntryRow entry;
    if (!recall_waves(live, store, err) ||
        !store_get_entry(store, live->event.id, late->account, &entry, err))
        return false;
    late->gate.category = start_list_category(&entry, &live->event);
    if (format->late == LATE_AFTER_ALL)
        return start_after_all(live, late, err);
    if (format->start == START_WEAKEST_FIRST)
        return start_as_listed(live, store, late, err);
    return live->waves->count > 0 ? start_in_a_wave(live, late, err)
                                  : start_with_pen(live, store, late, err);
}
