#include "server/club/riding.h"

#include "common/base/clock.h"
#include "common/base/text.h"
#include "common/course/variation.h"
#include "server/club/catalogue.h"
#include "server/club/control.h"
#include "server/club/events.h"
#include "server/club/live_teams.h"
#include "server/club/parts.h"
#include "server/club/rating.h"
#include "server/courses/builtin.h"
#include "server/store/entry_rows.h"
#include "server/store/result_rows.h"

static bool check_not_started(const Event *event, const LiveRace *live, Error *err)
{
    static const char *const states[] = {[EVENT_RACING] = "has already started",
                                         [EVENT_FINISHED] = "is over",
                                         [EVENT_ABANDONED] =
                                             "was cancelled, or abandoned when the server stopped"};
    EventState state = live ? live->event.state : event->state;
    if (event->replaced_by)
        return error_set(err, ERR_CONFLICT, RESTARTED_SENTENCE, event->replaced_by);
    return state == EVENT_SCHEDULED ||
           error_set(err, ERR_CONFLICT, "event %u, %s, %s", event->id, event->name, states[state]);
}

static bool is_full(const Event *event, int people, Error *err)
{
    return error_set(err, ERR_CONFLICT, "event %u is full, with %d %s", event->id, people,
                     people == 1 ? "person" : "people");
}

static bool check_in_time(Store *store, const Event *event, LiveRace *live, Error *err)
{
    if (!live || live->event.state != EVENT_RACING || live->ended_ms)
        return check_not_started(event, live, err);
    char late[CLOCK_TEXT_SIZE], allowed[CLOCK_TEXT_SIZE];
    double late_s = (double)(clock_monotonic_ms() - live->gun_ms) / 1000;
    if (late_s < event->setup.late_s || live_race_has_open_wave(live, store))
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
                         rating->points, rating->floor,
                         categories_name(&event->pens, rating->category));
    return event->entered || event->entrants < EVENT_PEOPLE_MAX ||
           is_full(event, EVENT_PEOPLE_MAX, err);
}

static bool take_a_seat(Races *races, Store *store, const Account *account, Seat seat, int category,
                        LiveRace *live, Error *err)
{
    const Event *event = &live->event;
    if (live->seat_count == live->capacity) /* and so is not listed as absent later */
        return store_remove_entry(store, event->id, account->id, err) &&
               is_full(event, live->capacity - event->setup.bots, err);
    seat.account = account->id;
    seat.gate.leads = account->id == event->leader;
    text_copy(seat.name, sizeof seat.name, account->name);
    if (!live_teams_assign(live, store, &seat, err) ||
        !store_wears_leaders_jersey(store, event, account->id, category, &seat.leads_series, err))
        return false;
    if (event->state == EVENT_RACING && !(live_race_late_gate(live, store, &seat, err) &&
                                          store_unmark_absent(store, event->id, account->id, err)))
        return false;
    /* First, so that no log has a rider whom a restart could not name. */
    SeatRow row = {live->seat_count + 1,
                   account->id,
                   "",
                   seat.look,
                   seat.rating,
                   account->body,
                   clock_unix_ms(),
                   {seat.team_id, seat.team}};
    if (!store_put_seat(store, event->id, &row, err))
        return false;
    live_race_join(live, account, seat);
    races_announce(races, live);
    return true;
}

/* Until the gun, each `enter` may change the category. */
static bool store_entry(Store *store, const Account *account, const Applicant *applicant,
                        Event *event, LiveRace *live, Rating *rating, Error *err)
{
    RiderNumber rider = live_race_find(live, account->id);
    if (!check_in_time(store, event, live, err) || !rating_of(store, account, rating, err))
        return false;
    if (!rider && !body_is_whole(&account->given))
        return error_set(err, ERR_DENIED,
                         "give your weight, height and FTP first: on the club's site, in the "
                         "window's settings, or with `paceline login`");
    rating->points = live && rider ? live->seats[rider - 1].rating : rating->points;
    rating->category = categories_for_rating(&event->pens, rating->points);
    /* The rider's own category is stored as 0, so that it follows their rating until the pen
     * opens. */
    EntryRow entry = {account->id, .rating = rating->points,
                      .category = applicant->category < rating->category ? applicant->category : 0};
    if (!check_rules(applicant, event, rating, err) ||
        !store_put_entry(store, event->id, &entry, err))
        return false;
    if (!event->entered)
        store_note_entrant(store, event->id);
    event->entrants += !event->entered;
    event->entered = true;
    event->changes = 0;
    return true;
}

static bool find_applicant(Store *store, EventId id, const Applicant *applicant, Account *account,
                           Event *event, Error *err)
{
    *event = (Event){0};
    return store_get_account(store, applicant->account, account, err) &&
           store_check_not_barred(store, id, account->id, err) &&
           store_get_event_to_enter(store, id, account->id, event, err);
}

bool club_add_entry(Club *club, EventId id, const Applicant *applicant, Event *event, Error *err)
{
    Account account;
    LiveRace *live = races_find_event(club->races, id);
    if (!find_applicant(club->store, id, applicant, &account, event, err) ||
        !check_not_started(event, live, err) ||
        !store_entry(club->store, &account, applicant, event, live, &(Rating){0}, err))
        return false;
    if (live)
        live->gates_are_stale = true;
    return true;
}

bool club_enter(Club *club, EventId id, const Applicant *applicant, Event *event, Error *err)
{
    Store *store = club->store;
    Account account;
    if (!find_applicant(store, id, applicant, &account, event, err))
        return false;
    LiveRace *live = races_find_event(club->races, id);
    RiderNumber rider = live_race_find(live, account.id);
    bool is_coming_back = live && rider && live->event.state != EVENT_SCHEDULED;
    Rating rating = {0};
    if (!is_coming_back && !store_entry(store, &account, applicant, event, live, &rating, err))
        return false;
    if (!live && event->start_ms - clock_unix_ms() > PEN_OPENS_BEFORE_MS)
        return true;
    if (!live && !(live = races_open_pen(club->races, event, err)))
        return false;
    live->gates_are_stale = true;
    int category = !event->setup.categories ? 0
                   : applicant->category    ? applicant->category
                                            : rating.category;
    if (!rider)
        return take_a_seat(club->races, store, &account,
                           (Seat){.look = applicant->look, .rating = rating.points}, category, live,
                           err);
    live->seats[rider - 1].has_left = false;
    live_race_apply(live, (RaceInput){.kind = INPUT_LINK_BACK, .rider = rider});
    return true;
}

bool club_withdraw(Club *club, EventId id, AccountId account, Error *err)
{
    Event event;
    LiveRace *live = races_find_event(club->races, id);
    if (!store_get_event(club->store, id, account, &event, err) ||
        !check_not_started(&event, live, err) || !store_remove_entry(club->store, id, account, err))
        return false;
    live_race_take_out(live, account);
    if (live)
        live->gates_are_stale = true;
    return true;
}

static Course *lay_out_again(Club *club, AccountId account, const Event *ridden, Error *err)
{
    if (ridden->kind == KIND_EVENT)
        return club_load_event_course(club, ridden, err);
    return course_clone(races_find_training(club->races, account)->course);
}

static Course *lay_out_training(Club *club, const TrainingPlan *plan, Error *err)
{
    if (plan->again)
        return lay_out_again(club, plan->account, &plan->again->event, err);
    const Setup *setup = &plan->setup;
    CourseId id;
    Course *named = plan->course ? NULL : club_load_course(club, plan->course_name, &id, err);
    const Course *road = named ? named : plan->course;
    Variation variation = {setup->reversed, setup->from_m,
                           .endless = setup->company != COMPANY_RACE};
    Course *course = road ? course_vary(road, variation, err) : NULL;
    course_destroy(named);
    return course;
}

/* The seed is a new one, as the next round's follows from the old. */
static Event event_again(const RecalledRace *again)
{
    const Setup *old = &again->event.setup;
    Event event = event_for_training(&(Setup){.laps = old->minutes ? 0 : old->laps,
                                              .minutes = old->minutes,
                                              .bots = again->lineup.recall.other_count,
                                              .bots_wait = old->bots_wait,
                                              .weather = old->weather,
                                              .primes = old->primes,
                                              .from_s = again->lineup.recall.time_s});
    text_copy(event.name, sizeof event.name, again->event.name);
    return event;
}

static bool plan_training(const TrainingPlan *plan, const Course *course, Event *event, Error *err)
{
    const Setup *setup = &event->setup;
    *event = plan->again ? event_again(plan->again) : event_for_training(&plan->setup);
    if (setup->format != FORMAT_SCRATCH || setup->categories || setup->trainers_only ||
        setup->team_size || setup->fill_teams)
        return error_set(err, ERR_RANGE, "formats, categories and rules are for events");
    if (!plan->again)
        builtin_course_fill_weather(course, &event->setup.weather);
    return event_resolve(event, course, err);
}

bool club_train(Club *club, const TrainingPlan *plan, RaceId *race, RaceId *replaced, Error *err)
{
    Account account;
    if (!store_get_account(club->store, plan->account, &account, err))
        return false;
    account.body = body_with_fallback(plan->body, account.body);
    Course *course = body_check(&account.body, err) ? lay_out_training(club, plan, err) : NULL;
    if (!course)
        return false;
    const LiveRace *earlier = races_find_training(club->races, account.id);
    *replaced = earlier && !earlier->ended_ms ? earlier->id : 0;
    Event event;
    const LiveRace *live = NULL;
    if (plan_training(plan, course, &event, err))
        live = races_train(club->races, &account, plan->look, &event, course,
                           plan->again ? &plan->again->lineup : NULL, err);
    else
        course_destroy(course);
    *race = live ? live->id : 0;
    return live != NULL;
}

bool club_wake_training(Club *club, AccountId account, Error *err)
{
    return !races_wake_training(club->races, account) ||
           error_set(err, ERR_BUSY,
                     "the server has restarted, and is rebuilding your training ride");
}

bool club_resume_training(Club *club, AccountId account, int64_t start_ms, RaceId *race, Error *err)
{
    const LiveRace *live = races_find_training(club->races, account);
    if (!live || (start_ms && start_ms != live->event.start_ms))
        return error_set(err, ERR_NOT_FOUND, "the server no longer has your training ride");
    live_race_apply(live,
                    (RaceInput){.kind = INPUT_LINK_BACK, .rider = live_race_find(live, account)});
    *race = live->id;
    return true;
}

bool club_pause_training(Club *club, RaceId race, bool paused, Error *err)
{
    const LiveRace *live = races_find(club->races, race);
    if (!live || live->event.kind != KIND_TRAINING)
        return error_set(err, ERR_CONFLICT, "only training can be paused");
    live_race_apply(live, (RaceInput){.kind = paused ? INPUT_PAUSE : INPUT_RESUME});
    return true;
}

void club_call_team(Club *club, RaceId race, RiderNumber rider, TeamCall call)
{
    const LiveRace *live = races_find(club->races, race);
    if (live && call != CALL_NONE)
        live_race_apply(live, (RaceInput){INPUT_CALL, rider, .call = call});
}

void club_give_up(Club *club, RaceId race, AccountId account)
{
    const LiveRace *live = races_find(club->races, race);
    if (live && live->event.kind == KIND_TRAINING)
        live_race_apply(live, (RaceInput){.kind = INPUT_RESUME});
    live_race_take_out(live, account);
}
