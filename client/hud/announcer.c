#include "client/hud/announcer.h"

#include "common/base/text.h"

#include <math.h>

enum { SHOWN_S = 4, REPEATS_AFTER_S = 20, SETTLING_S = 20, LAST_M = 1000, SPRINT_M = 400 };

static const double CLEAR_S = 4, GOING_FOR_S = 1, ATTACKING_MPS = 1.3, AT_THE_FRONT_M = 8;

/* Returns the text to write. */
static char *tell(Announcer *announcer, const RideView *view, NewsTone tone)
{
    announcer->tone = tone;
    announcer->told_s = view->race_time_s;
    announcer->count++;
    return announcer->text;
}

static bool is_due(double told_s, const RideView *view)
{
    return view->race_time_s > told_s + REPEATS_AFTER_S;
}

static void tell_of_line(Announcer *announcer, const RideView *view)
{
    LinePlace place = view->numbers.line_place;
    if (place.line <= announcer->line)
        return;
    announcer->line = place.line;
    LineKind kind = view->event.lines.items[place.line - 1].kind;
    const FieldRider *leader = ride_find_rider(view, place.leader);
    const char *line = kind == LINE_SPRINT ? "Sprint" : kind == LINE_SUMMIT ? "Summit" : "Split";
    char rank[WORDS_SIZE], gap[WORDS_SIZE];
    if (kind == LINE_SPLIT && view->event.format != FORMAT_TIME_TRIAL)
        return;
    if (place.place == 1)
        text_format(tell(announcer, view, NEWS_GOOD), WORDS_SIZE, "%s: you are first", line);
    else
        text_format(tell(announcer, view, NEWS_PLAIN), WORDS_SIZE, "%s: %s, %s on " ISOLATED, line,
                    words_ordinal(rank, place.place), words_margin(gap, place.behind_ms / 1000.0),
                    leader ? leader->name : "the first");
}

static bool has_joined(RiderNumber number, const RoadGroup *yours, const RideView *view)
{
    const FieldRider *rider = ride_find_rider(view, number);
    return rider && rider->distance_m >= yours->tail_m && rider->distance_m <= yours->front_m;
}

static void tell_of_catches(Announcer *announcer, const Readout *readout, const RoadGroup *yours,
                            const RideView *view)
{
    if (has_joined(announcer->ahead, yours, view)) {
        text_copy(tell(announcer, view, NEWS_GOOD), WORDS_SIZE,
                  yours->leads ? "The leaders are caught" : "You have caught those ahead");
        announcer->ahead = 0;
    }
    if (has_joined(announcer->behind, yours, view)) {
        text_copy(tell(announcer, view, NEWS_PLAIN), WORDS_SIZE, "Caught from behind");
        announcer->behind = 0;
    }
    if (yours > readout->groups && !yours[-1].has_finished && -yours[-1].gap_s >= CLEAR_S)
        announcer->ahead = yours[-1].front;
    /* A straggler who gets back on is no news. */
    if (yours + 1 < readout->groups + readout->group_count && yours[1].gap_s >= CLEAR_S)
        announcer->behind = yours[1].size >= yours->size ? yours[1].front : 0;
}

/* Out of the saddle at the front, and faster than the group as a whole. */
static const FieldRider *find_attacker(const RoadGroup *yours, const RideView *view)
{
    const FieldRider *fastest = NULL;
    double total_mps = 0;
    int count = 0;
    for (const FieldRider *rider = view->riders; rider < view->riders + view->rider_count;
         rider++) {
        if (rider->distance_m < yours->tail_m)
            continue;
        double behind_m = yours->front_m - rider->distance_m;
        if (behind_m < -2 * AT_THE_FRONT_M)
            continue;
        total_mps += rider->speed_mps;
        count++;
        if (rider != view->you && rider->flags & RIDER_SPRINTING && behind_m < AT_THE_FRONT_M &&
            (!fastest || rider->speed_mps > fastest->speed_mps))
            fastest = rider;
    }
    bool is_faster =
        fastest && count > 1 &&
        fastest->speed_mps - (total_mps - fastest->speed_mps) / (count - 1) > ATTACKING_MPS;
    return is_faster ? fastest : NULL;
}

static void tell_of_the_road(Announcer *announcer, const Readout *readout, const RideView *view)
{
    const RoadGroup *yours = NULL;
    for (int i = 0; i < readout->group_count; i++)
        yours = readout->groups[i].has_you ? &readout->groups[i] : yours;
    if (view->numbers.situation != SITUATION_WHEEL_GOING)
        announcer->wheel_held_s = view->race_time_s;
    if (!yours || view->race_time_s < SETTLING_S || view->numbers.remaining_m < SPRINT_M)
        return;
    tell_of_catches(announcer, readout, yours, view);
    const FieldRider *attacker =
        is_due(announcer->attack_told_s, view) ? find_attacker(yours, view) : NULL;
    if (attacker) {
        announcer->attack_told_s = view->race_time_s;
        text_format(tell(announcer, view, NEWS_URGENT), WORDS_SIZE, "Attack: " ISOLATED,
                    attacker->name);
    } else if (view->race_time_s >= announcer->wheel_held_s + GOING_FOR_S &&
               is_due(announcer->wheel_told_s, view)) {
        announcer->wheel_told_s = view->race_time_s;
        text_copy(tell(announcer, view, NEWS_URGENT), WORDS_SIZE, "The wheel is going");
    }
}

void announcer_update(Announcer *announcer, const Readout *readout, const RideView *view)
{
    if (fabs(view->race_time_s - announcer->told_s) > SHOWN_S)
        announcer->text[0] = '\0';
    if (view->phase != RIDE_RACING || view->event.company != COMPANY_RACE)
        return;
    if (view->event.format != FORMAT_TIME_TRIAL)
        tell_of_the_road(announcer, readout, view);
    bool is_far_out = view->event.minutes || view->numbers.remaining_m > LAST_M;
    if (announcer->was_far_out && !is_far_out)
        text_copy(tell(announcer, view, NEWS_PLAIN), WORDS_SIZE, "The last kilometre");
    announcer->was_far_out = is_far_out;
    tell_of_line(announcer, view);
}
