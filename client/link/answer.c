/* Nothing from a server is trusted: text is cleaned and numbers are kept within their limits. */
#include "client/link/answer.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <stdlib.h>

#define HEIGHT_MAX_M 1e5
#define SCORE_MAX 1e9
#define COPY_TEXT(array, text) text_copy_clean(array, sizeof(array), text)

enum { ROUNDS_MAX = 520 };

static ListedCourse read_course(const Wire__CourseInfo *message)
{
    ListedCourse course = {
        .length_m = wire_bounded(message->length_m, COURSE_LENGTH_MIN_M, COURSE_LENGTH_MAX_M),
        .ascent_m = wire_bounded(message->ascent_m, 0, COURSE_LENGTH_MAX_M),
        .loop = message->loop,
        .built_in = message->built_in,
        .usual_laps = (int)wire_bounded(message->usual_laps, 1, LAPS_MAX),
        .profile_count = (int)lesser(message->n_profile_m, LINK_PROFILE_POINTS_MAX),
    };
    text_copy_clean(course.name, sizeof course.name, message->name);
    for (int i = 0; i < course.profile_count; i++) {
        size_t from = i ? i * (message->n_profile_m - 1) / (course.profile_count - 1) : 0;
        course.profile_m[i] =
            (float)wire_bounded(message->profile_m[from], -HEIGHT_MAX_M, HEIGHT_MAX_M);
    }
    return course;
}

static int list_length(size_t count)
{
    enum { LIST_MAX = 100000 };
    return count < LIST_MAX ? (int)count : LIST_MAX;
}

static int small(int64_t value)
{
    return (int)wire_bounded((double)value, -SCORE_MAX, SCORE_MAX);
}

static void read_outline(const Wire__Outline *message, LinkAnswer *answer)
{
    Wire__CourseInfo info = WIRE__COURSE_INFO__INIT;
    if (message->info)
        info = *message->info;
    if (message->n_elevation_m) {
        info.profile_m = message->elevation_m;
        info.n_profile_m = message->n_elevation_m;
    }
    ListedCourse course = read_course(&info);
    answer->courses = memory_copy(&course, sizeof course);
    answer->course_count = 1;
}

static void read_results(const Wire__Results *message, LinkAnswer *answer)
{
    answer->event = wire_to_event(message->event);
    answer->results = wire_to_results(message, &answer->result_count);
    answer->penalty_count = list_length(message->n_penalties);
    answer->penalties = memory_zeroed(answer->penalty_count, sizeof *answer->penalties);
    for (int i = 0; i < answer->penalty_count; i++) {
        const Wire__Penalty *from = message->penalties[i];
        ListedPenalty *to = &answer->penalties[i];
        COPY_TEXT(to->name, from->name);
        COPY_TEXT(to->reason, from->reason);
        to->seconds = wire_bounded(from->seconds, -DURATION_MAX_S, DURATION_MAX_S);
        to->disqualified = from->disqualify;
        to->undone = from->undone;
    }
}

static void read_entrants(const Wire__Entrants *message, LinkAnswer *answer)
{
    answer->event = wire_to_event(message->event);
    int count = list_length(message->n_entrants);
    answer->entrants = memory_zeroed(count, sizeof *answer->entrants);
    for (int i = 0; i < count; i++) {
        const Wire__Entrant *from = message->entrants[i];
        if (from->removed)
            continue;
        ListedEntrant *to = &answer->entrants[answer->entrant_count++];
        COPY_TEXT(to->name, from->name);
        COPY_TEXT(to->category, from->category);
        to->gap_s = wire_bounded(from->gap_s, 0, DURATION_MAX_S);
        to->in_pen = from->in_pen;
    }
}

static void read_series(Wire__Series *const *messages, size_t count, LinkAnswer *answer)
{
    answer->series_count = list_length(count);
    answer->series = memory_zeroed(answer->series_count, sizeof *answer->series);
    for (int i = 0; i < answer->series_count; i++) {
        ListedSeries *to = &answer->series[i];
        to->id = messages[i]->id;
        COPY_TEXT(to->name, messages[i]->name);
        to->rounds = small(messages[i]->rounds);
        to->best_rounds = small(messages[i]->best_rounds);
    }
}

static ListedStanding read_standing(const Wire__Standing *message, int round_count)
{
    ListedStanding standing = {
        .position = small(message->position),
        .member = message->member,
        .total = small(message->total),
        .rounds = memory_zeroed(round_count, sizeof(ListedScore)),
    };
    COPY_TEXT(standing.name, message->name);
    COPY_TEXT(standing.category, message->category);
    for (int i = 0; i < round_count && (size_t)i < message->n_rounds; i++) {
        const Wire__RoundScore *score = message->rounds[i];
        standing.rounds[i] = (ListedScore){small(score->place), small(score->points),
                                           small(score->prime_points), score->dropped};
    }
    return standing;
}

static void read_standings(const Wire__Standings *message, LinkAnswer *answer)
{
    Wire__Series *series = message->series ? message->series : &(Wire__Series)WIRE__SERIES__INIT;
    read_series(&series, 1, answer);
    answer->event_count = (int)lesser(message->n_rounds, ROUNDS_MAX);
    answer->events = memory_zeroed(answer->event_count, sizeof *answer->events);
    for (int i = 0; i < answer->event_count; i++)
        answer->events[i] = wire_to_event(message->rounds[i]);
    answer->standing_count = (int)lesser(message->n_standings, RACE_RIDERS_MAX);
    answer->standings = memory_zeroed(answer->standing_count, sizeof *answer->standings);
    for (int i = 0; i < answer->standing_count; i++)
        answer->standings[i] = read_standing(message->standings[i], answer->event_count);
}

static void read_member(const Wire__Profile *message, ListedMember *member)
{
    COPY_TEXT(member->name, message->name);
    COPY_TEXT(member->category, message->category);
    COPY_TEXT(member->category_reason, message->category_reason);
    member->rating = small(message->rating);
    member->races = small(message->races);
    member->wins = small(message->wins);
    member->kit = wire_to_kit(message->kit, kit_from_seed(message->member));
    int count = list_length(message->n_results);
    member->results = memory_zeroed(count, sizeof *member->results);
    for (int i = 0; i < count; i++) {
        const Wire__ProfileResult *from = message->results[i];
        if (from->result)
            member->results[member->result_count++] =
                (MemberResult){wire_to_event(from->event), wire_to_result(from->result),
                               small(from->rating_change)};
    }
}

bool answer_read(const Wire__Reply *reply, LinkAnswer *answer, Error *err)
{
    switch (reply->body_case) {
    case WIRE__REPLY__BODY_LOGINS:
        answer->logins = wire_to_logins(reply->logins, &answer->login_count);
        return true;
    case WIRE__REPLY__BODY_COURSES:
        answer->course_count = list_length(reply->courses->n_courses);
        answer->courses = memory_zeroed(answer->course_count, sizeof *answer->courses);
        for (int i = 0; i < answer->course_count; i++)
            answer->courses[i] = read_course(reply->courses->courses[i]);
        return true;
    case WIRE__REPLY__BODY_EVENTS:
        answer->events = wire_to_events(reply->events, &answer->event_count);
        return true;
    case WIRE__REPLY__BODY_COURSE:
        answer->course = wire_to_course(reply->course, err);
        return answer->course != NULL;
    case WIRE__REPLY__BODY_RESULTS:
        read_results(reply->results, answer);
        return true;
    case WIRE__REPLY__BODY_EVENT:
        answer->event = wire_to_event(reply->event);
        return true;
    case WIRE__REPLY__BODY_OUTLINE:
        read_outline(reply->outline, answer);
        return true;
    case WIRE__REPLY__BODY_ENTRANTS:
        read_entrants(reply->entrants, answer);
        return true;
    case WIRE__REPLY__BODY_SERIES_LIST:
        read_series(reply->series_list->series, reply->series_list->n_series, answer);
        return true;
    case WIRE__REPLY__BODY_STANDINGS:
        read_standings(reply->standings, answer);
        return true;
    case WIRE__REPLY__BODY_PROFILE:
        read_member(reply->profile, &answer->member);
        return true;
    default:
        return true;
    }
}

void answer_free(LinkAnswer *answer)
{
    free(answer->logins);
    free(answer->courses);
    free(answer->events);
    course_destroy(answer->course);
    free(answer->results);
    free(answer->penalties);
    free(answer->entrants);
    free(answer->series);
    for (int i = 0; i < answer->standing_count; i++)
        free(answer->standings[i].rounds);
    free(answer->standings);
    free(answer->member.results);
    *answer = (LinkAnswer){0};
}
