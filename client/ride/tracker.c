#include "client/ride/tracker.h"

#include "common/base/maths.h"
#include "common/base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Groups part at a wider gap than they join at, so that one on the limit does not flicker. */
static const double PARTS_AT_S = 2, JOINS_AT_S = 1.2;
static const double STEP_MAX_S = 10, UNDER_WAY_MPS = 1;

static const FormatRules *rules_of(const Tracker *tracker)
{
    return &FORMATS[tracker->view->event.format];
}

static Whereabouts whereabouts_of(const Tracker *tracker, const Tracked *tracked)
{
    return (Whereabouts){tracked->number, tracker->time_s, tracked->rider->distance_m,
                         tracked->rider->speed_mps};
}

static const Passings *passings_of(const Tracker *tracker)
{
    static const Passings none;
    return tracker->view->passings ? tracker->view->passings : &none;
}

/* ---- Who is who ---- */

static Tracked *admit(Tracker *tracker, int number)
{
    tracker->riders =
        memory_reserve(tracker->riders, &tracker->rider_capacity, number, sizeof *tracker->riders);
    for (; tracker->rider_count < number; tracker->rider_count++)
        tracker->riders[tracker->rider_count] =
            (Tracked){(RiderNumber)(tracker->rider_count + 1), .start_s = NAN};
    return &tracker->riders[number - 1];
}

static void take_riders(Tracker *tracker, const Starters *starters)
{
    const RideView *view = tracker->view;
    for (Tracked *one = tracker->riders; one < tracker->riders + tracker->rider_count; one++) {
        one->is_followed_up = one->rider && !tracker->has_jumped;
        one->rider = NULL;
        if (one->is_named_by_result) { /* results do not outlast their view */
            one->name = NULL;
            one->team = NULL;
        }
        one->is_named_by_result = false;
        one->result = NULL;
    }
    for (const FieldRider *rider = view->riders; rider < view->riders + view->rider_count;
         rider++) {
        Tracked *one = admit(tracker, rider->number);
        one->rider = rider->flags & (RIDER_OUT | RIDER_IN_PEN) ? NULL : rider;
        one->name = rider->name;
        one->bot = rider->bot;
        one->team = rider->team;
        const ListedStarter *starter =
            rider->number <= starters->count ? &starters->items[rider->number - 1] : NULL;
        if (starter && strcmp(starter->name, rider->name) == 0) {
            one->category = starter->category;
            one->start_s = starter->start_s;
        }
    }
}

static bool is_decided(const Tracker *tracker, const Tracked *one, const Result *result)
{
    if (result->finish_s > 0)
        return result->finish_s <= tracker->time_s;
    return result->start_s < tracker->time_s && (!one->rider || one->rider->flags & RIDER_FINISHED);
}

/* A late rider in a mass start is timed with those who started before them. */
static double clock_zero_s(const ListedEvent *event, double start_s, const Result *result)
{
    if (format_has_own_clocks(event->format))
        return start_s;
    if (result && result->late)
        return result->finish_s - result->time_s;
    return format_times_from_gate(event->format) && !event->from_s && start_s > 0 ? start_s : 0;
}

/* A replay's results have the crossings as they were timed, and who has yet to start. */
static void take_timing(Tracker *tracker, Tracked *one, const Result *result)
{
    const ListedEvent *event = &tracker->view->event;
    double clock_s =
        event->categories ? result->start_s : clock_zero_s(event, result->start_s, result);
    for (int line = 0; line < event->lines.count; line++) {
        bool is_timed = line < result->split_count && result->splits_ms[line];
        double at_s = is_timed ? clock_s + result->splits_ms[line] / 1000.0 : INFINITY;
        one->crossed_s[line] = at_s <= tracker->time_s ? (float)at_s : 0;
    }
}

static void take_results(Tracker *tracker, bool is_replay)
{
    const RideView *view = tracker->view;
    for (const Result *result = view->results; result < view->results + view->result_count;
         result++) {
        if (result->rider < 1 || result->rider > RACE_RIDERS_MAX)
            continue;
        Tracked *one = admit(tracker, result->rider);
        if (!one->name) {
            one->is_named_by_result = true;
            one->name = result->name;
            one->team = result->team.number ? &result->team : NULL;
        }
        one->bot = result->bot;
        one->category = result->category;
        one->start_s = result->start_s;
        bool is_known = (!is_replay && result->finish_s == 0) || is_decided(tracker, one, result);
        one->result = is_known ? result : NULL;
        if (is_replay)
            take_timing(tracker, one, result);
    }
}

/* ---- Lines ---- */

static void time_lines(Tracker *tracker, Tracked *one, double last_s)
{
    const TimingLines *lines = &tracker->view->event.lines;
    double now_m = one->rider->distance_m;
    for (int line = 0; line < lines->count; line++) {
        double line_m = lines->items[line].distance_m, at_s;
        if (line_m > now_m && tracker->has_jumped)
            one->crossed_s[line] = 0;
        if (line_m > now_m || one->crossed_s[line] > 0)
            continue;
        if (one->is_followed_up && one->last_m < line_m)
            at_s = lerp(last_s, tracker->time_s, (line_m - one->last_m) / (now_m - one->last_m));
        else if (passings_of(tracker)->count > 1)
            at_s = passings_time_s(passings_of(tracker), whereabouts_of(tracker, one), line_m,
                                   one->rider->speed_mps);
        else
            continue; /* where everybody has been is still to come */
        one->crossed_s[line] = (float)greater(at_s, 0.001);
    }
    one->last_m = now_m;
}

/* ---- Order and groups ---- */

static int contest_of(const Tracker *tracker, const Tracked *one)
{
    ShelterRule shelter = rules_of(tracker)->shelter;
    if (shelter == SHELTER_ANYBODY)
        return one->category;
    return shelter == SHELTER_TEAM && one->team ? one->team->number : UINT16_MAX + one->number;
}

static double home_s(const Tracked *one)
{
    return one->result ? one->result->finish_s : INFINITY;
}

static int front_first(const void *left, const void *right)
{
    const Tracked *a = *(Tracked *const *)left, *b = *(Tracked *const *)right;
    if (a->contest != b->contest)
        return a->contest - b->contest;
    if (a->is_home != b->is_home)
        return b->is_home - a->is_home;
    if (a->is_home && home_s(a) != home_s(b))
        return home_s(a) < home_s(b) ? -1 : 1;
    if (!a->result && !b->result && a->rider->distance_m != b->rider->distance_m)
        return a->rider->distance_m > b->rider->distance_m ? -1 : 1;
    return a->number - b->number;
}

/* A rider is drawn over the line a moment before they are flagged. */
static bool has_come_home(const Tracked *one, const ListedEvent *event)
{
    if (one->result)
        return one->result->status == RESULT_FINISHED && !one->result->eliminated;
    return one->rider && event->distance_m > 0 && one->rider->distance_m >= event->distance_m;
}

static int put_in_order(Tracker *tracker)
{
    int count = 0;
    tracker->order = memory_reserve(tracker->order, &tracker->order_capacity,
                                    tracker->rider_count + 1, sizeof(Tracked *));
    for (Tracked *one = tracker->riders; one < tracker->riders + tracker->rider_count; one++) {
        one->is_home = has_come_home(one, &tracker->view->event);
        one->contest = contest_of(tracker, one);
        if (one->is_home || (one->rider && !one->result && !(one->rider->flags & RIDER_FINISHED)))
            tracker->order[count++] = one;
        else
            one->place = one->group = 0;
    }
    qsort(tracker->order, count, sizeof(Tracked *), front_first);
    return count;
}

static double gap_s(const Tracker *tracker, const Tracked *ahead, const Tracked *behind)
{
    return passings_gap_s(passings_of(tracker), whereabouts_of(tracker, ahead),
                          whereabouts_of(tracker, behind));
}

static bool are_together(const Tracker *tracker, const Tracked *ahead, const Tracked *behind,
                         bool were_apart)
{
    /* Those who stand on a grid have no gaps in time. */
    if (ahead->rider->speed_mps < UNDER_WAY_MPS || behind->rider->distance_m <= 0)
        return ahead->rider->distance_m - behind->rider->distance_m < 15;
    return gap_s(tracker, ahead, behind) < (were_apart ? JOINS_AT_S : PARTS_AT_S);
}

static void form_groups(Tracker *tracker, int count)
{
    tracker->groups = memory_reserve(tracker->groups, &tracker->group_capacity, count + 1,
                                     sizeof *tracker->groups);
    tracker->group_count = 0;
    TrackedGroup *group = NULL;
    int earlier_group = 0; /* of the rider ahead, in the last step */
    for (int i = 0; i < count; i++) {
        Tracked *one = tracker->order[i];
        const Tracked *ahead =
            i > 0 && tracker->order[i - 1]->contest == one->contest ? tracker->order[i - 1] : NULL;
        bool were_apart = !tracker->has_jumped && one->group != earlier_group;
        earlier_group = one->group;
        one->place = ahead ? ahead->place + 1 : 1;
        one->group = 0;
        if (one->is_home)
            continue;
        bool is_first = !group || !ahead || ahead->is_home;
        if (is_first || !are_together(tracker, ahead, one, were_apart)) {
            int rank = is_first ? 0 : group->rank + 1;
            group = &tracker->groups[tracker->group_count++];
            *group = (TrackedGroup){&tracker->order[i], .rank = rank};
            group->gap_s = rank ? gap_s(tracker, group[-rank].riders[0], one) : 0;
        }
        group->size++;
        group->people += !one->bot;
        one->group = tracker->group_count;
    }
}

void tracker_step(Tracker *tracker, const RideView *view, const Starters *starters, bool is_replay)
{
    double last_s = tracker->time_s;
    tracker->has_jumped =
        !tracker->view || view->race_time_s < last_s || view->race_time_s > last_s + STEP_MAX_S;
    tracker->view = view;
    tracker->is_replay = is_replay;
    tracker->time_s = view->race_time_s;
    take_riders(tracker, starters);
    take_results(tracker, is_replay);
    for (Tracked *one = tracker->riders; one < tracker->riders + tracker->rider_count; one++) {
        if (one->rider && !is_replay && !one->result)
            time_lines(tracker, one, last_s);
    }
    form_groups(tracker, put_in_order(tracker));
}

void tracker_free(Tracker *tracker)
{
    free(tracker->riders);
    free(tracker->order);
    free(tracker->groups);
    *tracker = (Tracker){0};
}

/* ---- Questions ---- */

const Tracked *tracker_find(const Tracker *tracker, RiderNumber number)
{
    bool is_known =
        number >= 1 && number <= tracker->rider_count && tracker->riders[number - 1].name;
    return is_known ? &tracker->riders[number - 1] : NULL;
}

const TrackedGroup *tracker_group_of(const Tracker *tracker, const Tracked *rider)
{
    return rider && rider->group ? &tracker->groups[rider->group - 1] : NULL;
}

const TrackedGroup *tracker_group_behind(const Tracker *tracker, const TrackedGroup *group)
{
    bool has_next = group + 1 < tracker->groups + tracker->group_count && group[1].rank > 0;
    return has_next ? group + 1 : NULL;
}

const Tracked *tracker_pace_setter(const Tracker *tracker)
{
    const RideView *view = tracker->view;
    if (format_is_scored(view->event.format))
        return NULL;
    const Tracked *named = tracker_find(tracker, view->board.leader);
    for (int i = 0; !named && view->event.leader[0] && i < tracker->rider_count; i++) {
        const Tracked *one = &tracker->riders[i];
        if (one->name && !one->bot && strcmp(one->name, view->event.leader) == 0)
            named = one;
    }
    return named && named->group ? named : NULL;
}

bool tracker_is_waiting(const Tracked *rider)
{
    const FieldRider *at = rider->rider;
    return at && at->distance_m <= 0 && at->speed_mps == 0 && at->flags & RIDER_OFF_ROAD &&
           !(at->flags & RIDER_LINK_LOST);
}

/* NAN if they have none. */
static double time_to(const Tracker *tracker, const Tracked *one, int line)
{
    if (line == TRACKER_FINISH)
        return one->is_home && one->result ? one->result->time_s : NAN;
    double clock_s = clock_zero_s(&tracker->view->event, one->start_s, one->result);
    return one->crossed_s[line] > 0 ? one->crossed_s[line] - clock_s : NAN;
}

static int quickest_first(const void *left, const void *right)
{
    const LineTime *a = left, *b = right;
    if (a->time_s != b->time_s)
        return a->time_s < b->time_s ? -1 : 1;
    return a->rider->number - b->rider->number;
}

/* Leaves, of each team, only the rider who stops its clock. */
static int keep_counting_riders(const Tracker *tracker, LineTime *times, int count)
{
    int counts = tracker->view->event.counts ? tracker->view->event.counts : TEAM_COUNTS_USUAL;
    int teams = 0, kept = 0;
    for (const Tracked *one = tracker->riders; one < tracker->riders + tracker->rider_count; one++)
        teams = (int)greater(teams, one->team ? one->team->number : 0);
    int *awaited = memory_zeroed(teams + 1, sizeof *awaited);
    for (const Tracked *one = tracker->riders; one < tracker->riders + tracker->rider_count; one++)
        if (one->team && awaited[one->team->number] < counts &&
            !(one->result && one->result->status == RESULT_DNS))
            awaited[one->team->number]++;
    for (int i = 0; i < count; i++)
        if (!times[i].rider->team || --awaited[times[i].rider->team->number] == 0)
            times[kept++] = times[i];
    free(awaited);
    return kept;
}

LineTime *tracker_times(const Tracker *tracker, int line, int category, int *count)
{
    LineTime *times = memory_zeroed(tracker->rider_count + 1, sizeof *times);
    *count = 0;
    for (const Tracked *one = tracker->riders; one < tracker->riders + tracker->rider_count; one++)
        if (one->name && one->category == category && !isnan(time_to(tracker, one, line)))
            times[(*count)++] = (LineTime){one, time_to(tracker, one, line)};
    qsort(times, *count, sizeof *times, quickest_first);
    if (rules_of(tracker)->score == SCORE_TEAM_TIME)
        *count = keep_counting_riders(tracker, times, *count);
    return times;
}
