/* Power is weighted by time rather than by frames, so a slow machine shows the same mean. */
#include "client/hud/readout.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GROUP_GAP_S 2.0
#define ALL_OUT 1.6 /* of FTP */

enum { SPARE_SHOWN_W = 15, FINALE_S = 45, WIND_UP_S = 20 };

static bool is_ahead(const FieldRider *rider, const FieldRider *other)
{
    if (rider->distance_m != other->distance_m)
        return rider->distance_m > other->distance_m;
    return rider->number < other->number;
}

const FieldRider *readout_neighbour(const RideView *view, const FieldRider *from, bool ahead)
{
    const FieldRider *nearest = NULL;
    for (const FieldRider *rider = view->riders; rider < view->riders + view->rider_count; rider++)
        if (rider != from && is_ahead(rider, from) == ahead &&
            (!nearest || is_ahead(nearest, rider) == ahead))
            nearest = rider;
    return nearest;
}

/* A rider, in the order of the race: finishers as they crossed the line, and then the road. */
typedef struct {
    const FieldRider *rider;
    Whereabouts whereabouts;
} Competitor;

typedef struct {
    Competitor *competitors;
    int count, yours;
    const Passings *passings;
} Order;

static bool has_finished(const Competitor *competitor)
{
    return competitor->rider->flags & RIDER_FINISHED;
}

static int front_first(const void *left, const void *right)
{
    Whereabouts a = ((const Competitor *)left)->whereabouts,
                b = ((const Competitor *)right)->whereabouts;
    if (a.distance_m != b.distance_m)
        return a.distance_m > b.distance_m ? -1 : 1;
    if (a.time_s != b.time_s)
        return a.time_s < b.time_s ? -1 : 1;
    return a.number - b.number;
}

/* `result` is NULL until it has come. */
static Whereabouts whereabouts_of(const FieldRider *rider, const Result *result,
                                  const RideView *view, const Passings *passings)
{
    Whereabouts now = {rider->number, view->race_time_s, rider->distance_m, rider->speed_mps};
    double line_m = view->event.distance_m;
    /* A rider is drawn over the line a moment before they are flagged. */
    if (!(rider->flags & RIDER_FINISHED) && (line_m == 0 || rider->distance_m < line_m))
        return now;
    if (result && result->finish_s > 0)
        return (Whereabouts){rider->number, result->finish_s,
                             view->event.minutes ? result->distance_m : line_m, rider->speed_mps};
    return (Whereabouts){rider->number, passings_time_s(passings, now, line_m, rider->speed_mps),
                         lesser(rider->distance_m, line_m), rider->speed_mps};
}

/* Out of an elimination race, and still rolling. */
static bool is_eliminated(const FieldRider *rider, const Result *result, const RideView *view)
{
    if (result)
        return result->eliminated;
    return FORMATS[view->event.format].score == SCORE_SURVIVAL && rider->flags & RIDER_FINISHED &&
           rider->distance_m < view->event.distance_m;
}

static Order order_of(const RideView *view)
{
    static const Passings none;
    Order order = {memory_zeroed(view->rider_count, sizeof(Competitor)),
                   .passings = view->passings ? view->passings : &none};
    int highest = view->riders[view->rider_count - 1].number;
    const Result **results = memory_zeroed(highest + 1, sizeof(const Result *));
    for (const Result *result = view->results; result < view->results + view->result_count;
         result++)
        if (result->rider <= highest)
            results[result->rider] = result;
    for (int i = 0; i < view->rider_count; i++) {
        const FieldRider *rider = &view->riders[i];
        if (rider != view->you && is_eliminated(rider, results[rider->number], view))
            continue;
        order.competitors[order.count++] = (Competitor){
            rider, whereabouts_of(rider, results[rider->number], view, order.passings)};
    }
    free(results);
    qsort(order.competitors, order.count, sizeof(Competitor), front_first);
    while (order.competitors[order.yours].rider != view->you)
        order.yours++;
    return order;
}

/* Between two places in the order; negative if the second is ahead. */
static double gap_s(const Order *order, int from, int to)
{
    Whereabouts a = order->competitors[from].whereabouts, b = order->competitors[to].whereabouts;
    return to < from ? -passings_gap_s(order->passings, b, a)
                     : passings_gap_s(order->passings, a, b);
}

static const char *mark_of(const FieldRider *rider)
{
    bool is_stood_in_for = rider->flags & RIDER_STAND_IN;
    if (rider->flags & RIDER_FINISHED)
        return is_stood_in_for ? "No link: " : ""; /* the finish is still to be claimed */
    return is_stood_in_for ? "Stand-in: " : rider->flags & RIDER_LINK_LOST ? "No link: " : "";
}

bool readout_is_leader(const RideView *view, const FieldRider *rider)
{
    return format_is_scored(view->event.format) ? rider->leads_series
                                                : rider->number == view->board.leader;
}

static void find_leader(Readout *readout, const Order *order, RiderNumber leader)
{
    readout->has_leader = false;
    for (int place = 0; place < order->count; place++)
        if (order->competitors[place].rider->number == leader) {
            readout->has_leader = true;
            readout->leader_gap_s = gap_s(order, order->yours, place);
        }
}

/* With you in the middle, but full at either end of a race. */
static void list_nearby(Readout *readout, const Order *order, const RideView *view)
{
    readout->nearby_count = (int)lesser(order->count, READOUT_NEARBY_MAX);
    int first =
        clamp_int(order->yours - READOUT_NEARBY_MAX / 2, 0, order->count - readout->nearby_count);
    for (int i = 0; i < readout->nearby_count; i++) {
        const FieldRider *rider = order->competitors[first + i].rider;
        NearbyRider *row = &readout->nearby[i];
        text_format(row->name, sizeof row->name, "%s%s", mark_of(rider), rider->name);
        row->bot = rider->bot;
        row->is_mate = field_are_team_mates(rider, view->you);
        row->is_leader = readout_is_leader(view, rider);
        row->effort_wkg = rider->effort_wkg;
        row->you = first + i == order->yours;
        row->gap_s = gap_s(order, order->yours, first + i);
    }
}

/* Those who have finished are one group. */
static bool begins_a_group(const Order *order, int place)
{
    if (place == 0)
        return true;
    return !has_finished(&order->competitors[place]) &&
           (has_finished(&order->competitors[place - 1]) ||
            gap_s(order, place - 1, place) >= GROUP_GAP_S);
}

static void list_groups(Readout *readout, const Order *order)
{
    int *starts = memory_zeroed(order->count + 1, sizeof *starts), groups = 0, yours = 0;
    for (int place = 0; place < order->count; place++) {
        if (begins_a_group(order, place))
            starts[groups++] = place;
        yours = place == order->yours ? groups - 1 : yours;
    }
    starts[groups] = order->count;
    int first = clamp_int(yours - 2, 0, (int)greater(groups - READOUT_GROUPS_MAX, 0));
    readout->group_count = (int)lesser(groups, READOUT_GROUPS_MAX);
    for (int i = 0; i < readout->group_count; i++) {
        int group = i == 0 ? 0 : first + i;
        readout->groups[i] = (RoadGroup){
            .size = starts[group + 1] - starts[group],
            .gap_s = group < yours   ? gap_s(order, starts[yours], starts[group + 1] - 1)
                     : group > yours ? gap_s(order, starts[yours + 1] - 1, starts[group])
                                     : 0,
            .front = order->competitors[starts[group]].rider->number,
            .front_m = order->competitors[starts[group]].rider->distance_m,
            .tail_m = order->competitors[starts[group + 1] - 1].rider->distance_m,
            .leads = group == 0,
            .has_finished = has_finished(&order->competitors[starts[group]]),
            .has_you = group == yours,
        };
    }
    free(starts);
}

void readout_update(Readout *readout, const RideView *view, int64_t now_ms)
{
    if (readout->started) {
        double elapsed_s = (now_ms - readout->updated_ms) / 1000.0;
        readout->steps[0].work_j += view->numbers.power_w * elapsed_s;
        readout->steps[0].duration_s += elapsed_s;
    }
    readout->updated_ms = now_ms;
    if (format_times_from_gate(view->event.format) && !view->event.from_s && view->wait_s > 0)
        readout->own_start_s = round(greater(view->race_time_s, 0) + view->wait_s);
    if (readout->started && now_ms - readout->shown_ms < READOUT_STEP_MS)
        return;

    double work_j = 0, duration_s = 0;
    for (int i = 0; i < READOUT_STEPS; i++) {
        work_j += readout->steps[i].work_j;
        duration_s += readout->steps[i].duration_s;
    }
    memmove(&readout->steps[1], &readout->steps[0], (READOUT_STEPS - 1) * sizeof readout->steps[0]);
    memset(&readout->steps[0], 0, sizeof readout->steps[0]);
    readout->started = true;
    readout->shown_ms = now_ms;
    readout->numbers = view->numbers;
    if (duration_s > 0)
        readout->numbers.power_w = round(work_j / duration_s);
    readout->effort_wkg = view->you->effort_wkg;
    Order order = order_of(view);
    list_nearby(readout, &order, view);
    find_leader(readout, &order, format_is_scored(view->event.format) ? 0 : view->board.leader);
    readout->group_count = 0;
    if (view->phase != RIDE_PEN && !has_finished(&order.competitors[order.yours]))
        list_groups(readout, &order);
    free(order.competitors);
}

/* Riders wind up for a prime, and for a line at which one is out. */
static bool is_near_a_line(const RideNumbers *numbers, const TimingLines *lines)
{
    for (const TimingLine *line = lines->items; line < lines->items + lines->count; line++) {
        double ahead_m = line->distance_m - numbers->distance_m;
        if (line->kind != LINE_SPLIT && ahead_m > 0 && ahead_m < WIND_UP_S * numbers->speed_mps)
            return true;
    }
    return false;
}

int readout_spare_w(const Readout *readout, const RideView *view, bool holds_watts)
{
    const RideNumbers *numbers = &readout->numbers;
    bool is_finale = view->event.minutes ? numbers->remaining_s < FINALE_S
                                         : numbers->remaining_m < FINALE_S * numbers->speed_mps;
    bool means_to_sit = numbers->situation == SITUATION_ON_WHEEL &&
                        numbers->intent != INTENT_MOVE_UP && !view->player && !holds_watts &&
                        format_is_scored(view->event.format) &&
                        !is_near_a_line(numbers, &view->event.lines) && !is_finale &&
                        view->numbers.power_w < ALL_OUT * view->body.ftp_w;
    return means_to_sit && numbers->spare_w >= SPARE_SHOWN_W ? numbers->spare_w / 5 * 5 : 0;
}

bool readout_to_go(char number[WORDS_SIZE], char label[WORDS_SIZE], const RideNumbers *numbers,
                   const ListedEvent *event, const Units *units)
{
    bool is_near =
        numbers->remaining_m<units->near_below_m - 5, is_long = numbers->remaining_s> 3599;
    DisplayUnit unit = is_near ? units->near : units->far;
    double left = numbers->remaining_m * unit.per_metric;
    if (event->company && event->minutes == MINUTES_MAX) {
        text_copy(label, WORDS_SIZE, units->far.name);
        text_format(number, WORDS_SIZE, "%.1f", numbers->distance_m * units->far.per_metric);
        return false;
    }
    if (event->minutes && !is_near) {
        text_copy(label, WORDS_SIZE, is_long ? "min to go" : "to go");
        if (is_long)
            text_format(number, WORDS_SIZE, "%.0f", ceil(numbers->remaining_s / 60));
        else
            words_countdown(number, numbers->remaining_s);
        return numbers->remaining_s < 60;
    }
    text_format(label, WORDS_SIZE, "%s to go", unit.name);
    text_format(number, WORDS_SIZE, "%.*f", !is_near, is_near ? 10 * round(left / 10) : left);
    return is_near;
}
