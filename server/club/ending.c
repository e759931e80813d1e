#include "server/club/ending.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/club/judging.h"
#include "server/club/mapped_log.h"
#include "server/club/start_list.h"
#include "server/race/log_format.h"
#include "server/store/entry_rows.h"
#include "server/store/result_rows.h"

#include <stdlib.h>

bool ending_count_finishers(Store *store, EventId id, int *count, Error *err)
{
    int row_count;
    ResultRow *rows = store_list_results(store, id, &row_count, err);
    if (!rows)
        return false;
    *count = 0;
    for (int i = 0; i < row_count; i++)
        *count += !rows[i].result.bot && rows[i].result.status == RESULT_FINISHED;
    free(rows);
    return true;
}

static void take_outcome(Reader *body, ResultRow *rows)
{
    Result logged;
    if (!record_read_outcome(body, &logged) || !rows[logged.rider].result.rider)
        return;
    Result *seated = &rows[logged.rider].result;
    logged.bot = seated->bot;
    logged.team = seated->team;
    text_copy(logged.name, sizeof logged.name, seated->name);
    *seated = logged;
}

/* Bots that filled a team joined at the gun, and only the log knows of them. */
static void take_filler(Reader *body, const Event *event, ResultRow *rows)
{
    RaceInput input;
    if (!record_read_input(body, &input) || input.kind != INPUT_JOIN || !input.entrant.bot ||
        input.rider > RACE_RIDERS_MAX || rows[input.rider].result.rider)
        return;
    ResultRow *row = &rows[input.rider];
    Gate gate = input.entrant.gate;
    row->result = (Result){input.rider,
                           .bot = true,
                           .status = RESULT_DNF,
                           .category = gate.category,
                           .start_s = gate.start_s,
                           .team.number = gate.team};
    race_bot_name(event->setup.seed, input.rider - 1, row->result.name);
    for (const ResultRow *mate = rows; mate < row; mate++)
        row->team = mate->account && mate->result.team.number == gate.team ? mate->team : row->team;
}

/* Reads positions and outcomes without re-running the race, so a log of any rules will do. `rows`
 * is by rider number, from 1. */
static void read_log(const DataFolder *folder, const Event *event, ResultRow *rows)
{
    MappedLog log;
    if (!mapped_log_open(&log, folder, event->id, NULL))
        return;
    size_t start = log_header_size(log.data, log.size);
    Reader in = reader_over(log.data, start && start <= log.size ? log.size : 0), last = {0};
    read_bytes(&in, start);
    for (Record record; record_read(&in, &record);)
        if (record.kind == RECORD_POSITIONS)
            last = record.body;
        else if (record.kind == RECORD_OUTCOME)
            take_outcome(&record.body, rows);
        else if (record.kind == RECORD_INPUT)
            take_filler(&record.body, event, rows);
    for (int rider = 1, count = read_u16(&last); rider <= count && rider <= RACE_RIDERS_MAX;
         rider++) {
        Result *result = &rows[rider].result;
        double distance_m = record_read_position(&last).distance_cm / 100.0;
        if (result->status == RESULT_DNF && result->distance_m == 0)
            result->distance_m = clamp(distance_m, 0, event->distance_m);
    }
    mapped_log_close(&log);
}

static void seat_rider(ResultRow *rows, RiderNumber rider, const Starter *starter)
{
    Result *result = &rows[rider].result;
    result->rider = rider;
    result->status = RESULT_DNF;
    result->bot = !starter->entry.account;
    result->category = starter->gate.category;
    result->start_s = starter->gate.start_s;
    result->team = starter->team;
    text_copy(result->name, sizeof result->name, starter->entry.name);
    rows[rider].account = starter->entry.account;
}

static int compare_accounts(const void *left, const void *right)
{
    AccountId a = *(const AccountId *)left, b = *(const AccountId *)right;
    return (a > b) - (a < b);
}

static int compare_starters(const void *left, const void *right)
{
    const Starter *a = left, *b = right;
    return compare_accounts(&a->entry.account, &b->entry.account);
}

static bool seat_riders(Store *store, const Event *event, ResultRow *rows, Error *err)
{
    int starter_count, seat_count;
    Course *course = store_load_course(store, event->course, err);
    Starter *starters = course ? start_list(store, event, course, &starter_count, err) : NULL;
    SeatRow *seats = starters ? store_list_seats(store, event->id, &seat_count, err) : NULL;
    bool ok = seats != NULL;
    for (int i = 0; ok && i < event->setup.bots; i++)
        seat_rider(rows, i + 1, &starters[i]);
    if (ok)
        qsort(starters, starter_count, sizeof *starters, compare_starters);
    for (const SeatRow *seat = seats; ok && seat < seats + seat_count; seat++) {
        const Starter *starter = bsearch(&(Starter){{seat->account}}, starters, starter_count,
                                         sizeof *starters, compare_starters);
        if (!starter || seat->rider > RACE_RIDERS_MAX)
            continue;
        seat_rider(rows, seat->rider, starter);
        rows[seat->rider].look = seat->look;
        rows[seat->rider].rating = seat->rating;
        rows[seat->rider].team = seat->membership.id;
        rows[seat->rider].result.team = seat->membership.team;
    }
    free(seats);
    free(starters);
    course_destroy(course);
    return ok;
}

static bool add_the_rest(Store *store, EventId id, ResultRow *rows, Error *err)
{
    int count;
    ResultRow *stored = store_list_results(store, id, &count, err);
    if (!stored)
        return false;
    AccountId *accounts = memory_zeroed(count, sizeof *accounts);
    for (int i = 0; i < count; i++) {
        accounts[i] = stored[i].account;
        if (stored[i].result.rider <= RACE_RIDERS_MAX)
            rows[stored[i].result.rider].result.rider = 0;
    }
    qsort(accounts, count, sizeof *accounts, compare_accounts);
    for (ResultRow *row = rows + 1; row <= rows + RACE_RIDERS_MAX; row++)
        if (row->account &&
            bsearch(&row->account, accounts, count, sizeof *accounts, compare_accounts))
            row->result.rider = 0;
    free(accounts);
    free(stored);
    bool ok = true;
    for (int rider = 1; ok && rider <= RACE_RIDERS_MAX; rider++)
        ok = !rows[rider].result.rider || store_add_result(store, id, &rows[rider], err);
    return ok;
}

static bool close_event(Store *store, const DataFolder *folder, Event *event, bool may_abandon,
                        ResultRow *rows, Error *err)
{
    int finishers;
    if (!ending_count_finishers(store, event->id, &finishers, err) ||
        !seat_riders(store, event, rows, err))
        return false;
    read_log(folder, event, rows);
    for (int rider = 1; rider <= RACE_RIDERS_MAX; rider++)
        finishers += rows[rider].account && rows[rider].result.status == RESULT_FINISHED;
    event->state = may_abandon && finishers == 0 ? EVENT_ABANDONED : EVENT_FINISHED;
    return (event->state == EVENT_ABANDONED || add_the_rest(store, event->id, rows, err)) &&
           judging_end(store, event->id, event->state, err);
}

bool ending_close(Store *store, const DataFolder *folder, Event *event, bool may_abandon,
                  Error *err)
{
    ResultRow *rows = memory_zeroed(RACE_RIDERS_MAX + 1, sizeof *rows);
    bool was_allowed = store_allow_reserve(store, true);
    bool ok = store_begin(store, err) &&
              store_end(store, close_event(store, folder, event, may_abandon, rows, err), err);
    store_allow_reserve(store, was_allowed);
    free(rows);
    return ok;
}
