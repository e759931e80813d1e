/* Nothing from a server is trusted: text is cleaned and numbers are kept within their limits. */
#include "client/link/answer.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

#define HEIGHT_MAX_M 1e5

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

static void read_rulings(const Wire__Results *message, char out[LINK_RULINGS_SIZE])
{
    char all[LINK_RULINGS_SIZE] = "", penalty[LINK_LABEL_SIZE];
    for (size_t i = 0; i < message->n_rulings; i++) {
        const Wire__Ruling *ruling = message->rulings[i];
        text_format(penalty, sizeof penalty, "+%g s", ruling->penalty_s);
        if (!ruling->undone)
            text_format(all + strlen(all), sizeof all - strlen(all), "%s%s: %s (%s)",
                        all[0] ? " · " : "", ruling->name,
                        ruling->disqualifies ? "disqualified" : penalty, ruling->reason);
    }
    text_copy_clean(out, LINK_RULINGS_SIZE, all);
}

bool answer_read(const Wire__Reply *reply, int64_t now_ms, LinkAnswer *answer, Error *err)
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
        for (int i = 0; i < answer->event_count; i++)
            answer->events[i].heard_ms = now_ms;
        answer->rating = (int)lesser(reply->events->rating, INT32_MAX);
        answer->category = (int)lesser(reply->events->category, CATEGORY_COUNT);
        return true;
    case WIRE__REPLY__BODY_EVENT:
        answer->event = wire_to_event(reply->event);
        return true;
    case WIRE__REPLY__BODY_COURSE:
        answer->course = wire_to_course(reply->course, err);
        return answer->course != NULL;
    case WIRE__REPLY__BODY_RESULTS:
        answer->event = wire_to_event(reply->results->event);
        answer->results = wire_to_results(reply->results, &answer->result_count);
        read_rulings(reply->results, answer->rulings);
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
    *answer = (LinkAnswer){0};
}
