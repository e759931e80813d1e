#include "server/club/recovery.h"

#include "common/base/clock.h"
#include "common/base/text.h"
#include "server/club/event_teams.h"
#include "server/club/live_teams.h"
#include "server/club/mapped_file.h"
#include "server/club/mapped_log.h"
#include "server/race/race_log.h"
#include "server/store/entry_rows.h"
#include "server/store/log_files.h"
#include "server/store/result_rows.h"

#include <stdlib.h>

/* After this long the riders will have left, so the race is not resumed. */
enum { BEHIND_MAX_MINUTES = 30 };

static bool seat_riders(LiveRace *live, const Race *race, Store *store, Error *err)
{
    int count;
    SeatRow *rows = store_list_seats(store, live->event.id, &count, err);
    if (!rows)
        return false;
    live->seat_count = live->seats_announced = race_rider_count(race);
    for (int i = 0; i < live->seat_count; i++) {
        const Entrant *entrant = race_entrant(race, i + 1);
        live->seats[i] = (Seat){.name = FORMER_MEMBER, .gate = entrant->gate};
        live->evidence[i] = (Evidence){BODY_DEFAULT};
        if (entrant->bot)
            race_bot_name(live->event.setup.seed, i, live->seats[i].name);
    }
    bool ok = true;
    for (const SeatRow *row = rows; ok && row < rows + count; row++) {
        if (row->rider < 1 || row->rider > live->seat_count)
            continue;
        Seat *seat = &live->seats[row->rider - 1];
        *seat = (Seat){row->account,
                       "",
                       row->look,
                       seat->gate,
                       row->rating,
                       row->membership.id,
                       event_team_of_person(&row->membership, row->name, seat->gate.team)};
        live->evidence[row->rider - 1] = (Evidence){row->body, row->seated_ms};
        text_copy(seat->name, sizeof seat->name, row->name);
        ok = store_wears_leaders_jersey(store, &live->event, row->account, seat->gate.category,
                                        &seat->leads_series, err);
    }
    free(rows);
    live_teams_restore_bots(live);
    return ok;
}

/* The log must hold every stored result. If writing it had failed it may not, and that part of the
 * race would be ridden twice. */
static bool check_has_results(const Race *race, const ResultRow *rows, int count, Error *err)
{
    for (const ResultRow *row = rows; row < rows + count; row++)
        if (row->result.rider && !race_has_outcome(race, row->result.rider))
            return error_set(err, ERR_MALFORMED, "its log stops before %s's result",
                             row->result.name);
    return true;
}

/* The club's side of a race that has these riders, and these results stored. */
static LiveRace *bring_back(RaceId id, OrderSink orders, const Event *event, Store *store,
                            const RebuiltRace *riders, const ResultRow *rows, int count, Error *err)
{
    LiveRace *live = live_race_create(id, orders, event, course_clone(riders->course),
                                      race_options(riders->race)->capacity);
    if ((event->workout && !(live->workout = store_load_event_workout(store, event, err))) ||
        !seat_riders(live, riders->race, store, err)) {
        live_race_destroy(live);
        return NULL;
    }
    for (const ResultRow *row = rows; row < rows + count; row++)
        if (row->result.rider && row->result.rider <= live->seat_count)
            live->evidence[row->result.rider - 1].has_stored_result = true;
    return live;
}

static bool check_in_time(const Event *event, const Race *race, Error *err)
{
    int64_t reached_ms = event->start_ms + (int64_t)race_tick(race) * 1000 / TICK_HZ;
    return race_people_racing(race) == 0 ||
           clock_unix_ms() - reached_ms <= BEHIND_MAX_MINUTES * INT64_C(60000) ||
           error_set(err, ERR_CONFLICT, "it has stood still for over %d minutes",
                     BEHIND_MAX_MINUTES);
}

static bool has_a_person_finished(const Race *race)
{
    for (int i = 0; i < race_outcome_count(race); i++) {
        Result result = race_outcome(race, i);
        if (!result.bot && result.status == RESULT_FINISHED)
            return true;
    }
    return false;
}

static bool read_race(const DataFolder *folder, EventId id, bool has_results, RebuiltRace *rebuilt,
                      Error *err)
{
    if (log_files_has_unwritten_finish(folder, id))
        return error_set(err, ERR_MALFORMED, "a finish could not be written to its log");
    MappedLog log;
    bool ok = mapped_log_open(&log, folder, id, err) &&
              race_log_rebuild(log.data, log.size, rebuilt, err) &&
              (race_phase(rebuilt->race) != PHASE_PEN ||
               error_set(err, ERR_NOT_FOUND, "its log stops before the start"));
    mapped_log_close(&log);
    if (!ok && has_results && err->code == ERR_NOT_FOUND)
        err->code = ERR_MALFORMED;
    return ok;
}

LiveRace *recovery_rebuild(RaceId id, OrderSink orders, const Event *event, Store *store,
                           const DataFolder *folder, Error *err)
{
    int count;
    ResultRow *rows = store_list_results(store, event->id, &count, err);
    if (!rows)
        return NULL;
    bool has_results = false;
    for (int i = 0; i < count; i++)
        has_results |= rows[i].result.rider != 0;

    RebuiltRace rebuilt = {0};
    LiveRace *live = NULL;
    bool ok = read_race(folder, event->id, has_results, &rebuilt, err);
    bool goes_on = ok && check_in_time(event, rebuilt.race, err);
    ok = goes_on || (ok && has_a_person_finished(rebuilt.race));
    if (ok && check_has_results(rebuilt.race, rows, count, err))
        live = bring_back(id, orders, event, store, &rebuilt, rows, count, err);
    free(rows);
    if (live)
        live_race_reopen(live, &rebuilt, goes_on);
    else
        rebuilt_race_free(&rebuilt);
    return live;
}

LiveRace *recovery_adopt(Custody custody, OrderSink orders, const Event *event, Store *store,
                         const DataFolder *folder, Error *err)
{
    char path[PATH_SIZE];
    RaceId id;
    RebuiltRace riders;
    if (!custody.adopt ||
        !custody.adopt(custody.context, event,
                       mapped_file_open(data_folder_race_log(folder, event->id, path), NULL), &id,
                       &riders)) {
        error_set(err, ERR_NOT_FOUND, "it is not running anywhere");
        return NULL;
    }
    int count;
    ResultRow *rows = store_list_results(store, event->id, &count, err);
    LiveRace *live = rows ? bring_back(id, orders, event, store, &riders, rows, count, err) : NULL;
    free(rows);
    rebuilt_race_free(&riders);
    if (!live) {
        orders.send(orders.context, &(RaceOrder){ORDER_DISCARD, id});
        return NULL;
    }
    live->event.state = EVENT_RACING;
    live->gun_ms = clock_monotonic_ms() - (clock_unix_ms() - event->start_ms);
    return live;
}
