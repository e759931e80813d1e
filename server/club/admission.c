#include "server/club/admission.h"

#include "common/base/clock.h"
#include "server/club/events.h"
#include "server/club/rating.h"
#include "server/store/entry_rows.h"
#include "server/store/result_rows.h"
#include "server/store/seat_rows.h"

static bool check_not_started(const Event *event, const LiveRace *live, Error *err)
{
    static const char *const states[] = {[EVENT_RACING] = "has already started",
                                         [EVENT_FINISHED] = "is over",
                                         [EVENT_ABANDONED] =
                                             "was cancelled, or abandoned when the server stopped"};
    EventState state = live ? live->event.state : event->state;
    return state == EVENT_SCHEDULED ||
           error_set(err, ERR_CONFLICT, "event %u, %s, %s", event->id, event->name, states[state]);
}

static bool is_full(const Event *event, int people, Error *err)
{
    return error_set(err, ERR_CONFLICT, "event %u is full, with %d %s", event->id, people,
                     people == 1 ? "person" : "people");
}

static bool check_in_time(const Event *event, const LiveRace *live, Error *err)
{
    if (!live || live->event.state != EVENT_RACING || live->ended_ms)
        return check_not_started(event, live, err);
    char late[CLOCK_TEXT_SIZE], allowed[CLOCK_TEXT_SIZE];
    double late_s = (double)(clock_monotonic_ms() - live->gun_ms) / 1000;
    if (late_s < event->setup.late_s)
        return true;
    return error_set(err, ERR_CONFLICT, "event %u, %s, has already started, %s ago; %s%s",
                     event->id, event->name, clock_format_duration(late, late_s, 0),
                     event->setup.late_s ? "riders could join for " : "it takes no late riders",
                     event->setup.late_s ? clock_format_duration(allowed, event->setup.late_s, 0)
                                         : "");
}

static bool check_rules(const Applicant *applicant, const Event *event, const Rating *rating,
                        Error *err)
{
    if (event->setup.trainers_only && applicant->no_trainer)
        return error_set(err, ERR_DENIED, "%s is for trainers and power meters only; pair one",
                         event->name);
    if (applicant->category && !event->setup.categories)
        return error_set(err, ERR_RANGE, "%s has no categories", event->name);
    if (applicant->category < 0 || applicant->category > rating->category)
        return error_set(err, ERR_DENIED,
                         "your rating is %d, with a floor of %d from your power, so ride in %s or "
                         "above",
                         rating->points, rating->floor, category_name(rating->category));
    return event->entered || event->entrants < EVENT_PEOPLE_MAX ||
           is_full(event, EVENT_PEOPLE_MAX, err);
}

static bool take_a_seat(Races *races, Store *store, const Applicant *applicant, int rating,
                        LiveRace *live, Error *err)
{
    const Event *event = &live->event;
    AccountId account = applicant->account->id;
    Seat seat = {.look = applicant->look, .rating = rating};
    if (live->seat_count == live->capacity) /* and so is not listed as absent later */
        return store_remove_entry(store, event->id, account, err) &&
               is_full(event, live->capacity - event->setup.bots, err);
    if (event->state == EVENT_RACING &&
        !(live_race_late_gate(live, store, account, &seat.gate, err) &&
          store_unmark_absent(store, event->id, account, err)))
        return false;
    /* First, so that no log has a rider whom a restart could not name. */
    SeatRow row = {live->seat_count + 1,     account,        "", seat.look, rating,
                   applicant->account->body, clock_unix_ms()};
    if (!store_put_seat(store, event->id, &row, err))
        return false;
    live_race_join(live, applicant->account, seat);
    races_announce(races, live);
    return true;
}

bool admission_enter(Races *races, Store *store, const Applicant *applicant, Event *event,
                     LiveRace **live, Error *err)
{
    const Account *account = applicant->account;
    if (!store_check_not_barred(store, event->id, account->id, err))
        return false;
    *live = races_find_event(races, event->id);
    RiderNumber rider = *live ? live_race_find(*live, account->id) : 0;
    Rating rating = {0};
    if (!rider || (*live)->event.state == EVENT_SCHEDULED) {
        if (!check_in_time(event, *live, err) || !rating_of(store, account, &rating, err))
            return false;
        rating.points = rider ? (*live)->seats[rider - 1].rating : rating.points;
        rating.category = rating_category(rating.points);
        /* Their own category is not pinned, so that it follows the rating until the pen. */
        EntryRow entry = {account->id, .rating = rating.points,
                          .category =
                              applicant->category < rating.category ? applicant->category : 0};
        if (!check_rules(applicant, event, &rating, err) ||
            !store_put_entry(store, event->id, &entry, err))
            return false;
        event->entrants += !event->entered;
        event->entered = true;
    }
    if (!*live && event->start_ms - clock_unix_ms() > PEN_OPENS_BEFORE_MS)
        return true;
    if (!*live && !(*live = races_open_pen(races, event, err)))
        return false;
    (*live)->gates_are_stale = true;
    if (!rider)
        return take_a_seat(races, store, applicant, rating.points, *live, err);
    live_race_apply(*live, (RaceInput){.kind = INPUT_LINK_BACK, .rider = rider});
    return true;
}

bool admission_withdraw(Races *races, Store *store, AccountId account, const Event *event,
                        Error *err)
{
    LiveRace *live = races_find_event(races, event->id);
    if (!check_not_started(event, live, err) || !store_remove_entry(store, event->id, account, err))
        return false;
    live_race_take_out(live, account);
    if (live)
        live->gates_are_stale = true;
    return true;
}
