/* The same bytes as a request, as a reply, as the web's JSON, as a ride's summary and as a link. */
#include "common/athlete/ride_summary.h"
#include "proto/address.h"
#include "proto/convert.h"
#include "server/web/wire_json.h"
#include "tests/fuzz/fuzz.h"

static void take_course(const Wire__Course *message)
{
    Course *course = message ? wire_to_course(message, NULL) : NULL;
    if (course)
        course_summarise(course);
    course_destroy(course);
}

static void take_request(const Wire__Request *request)
{
    if (!request || request->body_case != WIRE__REQUEST__BODY_TRAIN)
        return;
    Setup setup = wire_to_setup(request->train->setup);
    Body body = wire_to_body(request->train->body, BODY_DEFAULT);
    setup_check(&setup, NULL);
    body_check(&body, NULL);
    take_course(request->train->course);
}

static void take_reply(const Wire__Reply *reply)
{
    int count;
    if (reply->body_case == WIRE__REPLY__BODY_ENTRY) {
        wire_to_event(reply->entry->event);
        take_course(reply->entry->course);
    } else if (reply->body_case == WIRE__REPLY__BODY_RESULTS) {
        Result *results = wire_to_results(reply->results, &count);
        results_rank(results, count);
        json_decref(results_to_json(results, count));
        free(results);
    } else if (reply->body_case == WIRE__REPLY__BODY_EVENTS) {
        free(wire_to_events(reply->events, &count));
    } else if (reply->body_case == WIRE__REPLY__BODY_LOGINS) {
        free(wire_to_logins(reply->logins, &count));
    } else if (reply->body_case == WIRE__REPLY__BODY_FAILURE) {
        wire_to_error(reply->failure, &(Error){0});
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    take_request(wire_unpack(&arena, &wire__request__descriptor, data, size));
    const Wire__Reply *reply = wire_unpack(&arena, &wire__reply__descriptor, data, size);
    if (reply)
        take_reply(reply);

    char *text = memcpy(arena_zeroed(&arena, size + 1, 1), data, size);
    json_t *json = json_loads(text, 0, NULL);
    if (json)
        wire_from_json(&arena, &wire__train__descriptor, json, &(Error){0});
    json_decref(json);
    summary_decode(text, &(RideSummary){0}, &(Error){0});
    address_parse(text, &(ServerAddress){0}, NULL);
    arena_free(&arena);
    return 0;
}
