/* The calls that other threads make. Each takes the link's lock. */
#include "client/link/entrant.h"

#include "client/link/entrant_state.h"
#include "common/base/clock.h"
#include "common/base/memory.h"

#include <stdlib.h>

static void on_dropped(void *context)
{
    Entrant *entrant = context;
    entrant->seated = false;
}

static Entrant *create(Link *link, RideKind kind)
{
    Entrant *entrant = memory_zeroed(1, sizeof *entrant);
    entrant->link = link;
    entrant->kind = kind;
    link_listen(link, (LinkListener){entrant_on_step, entrant_on_pushed, on_dropped, entrant});
    return entrant;
}

Entrant *entrant_train(Link *link, const Training *training, const Course *upload, Look look)
{
    Arena arena = {0};
    Wire__Train *train = WIRE_NEW(&arena, wire__train);
    train->setup = wire_from_setup(&arena, &training->setup, upload ? "" : training->course);
    train->body = wire_from_body(&arena, &training->body);
    train->look = look_pack(look);
    if (upload)
        train->course = wire_from_course(&arena, upload);

    link_lock(link);
    Entrant *entrant = create(link, KIND_TRAINING);
    entrant_ask(entrant, ASK_ENTRY, LINK_SUBMIT(link, train, TRAIN, train, ENTRY));
    entrant_on_step(entrant); /* a link that never started has no thread to do this */
    link_unlock(link);
    arena_free(&arena);
    return entrant;
}

static Entrant *join_event(Link *link, Application application, bool watching)
{
    link_lock(link);
    Entrant *entrant = create(link, KIND_EVENT);
    entrant->application = application;
    entrant->watching = watching;
    entrant_ask_next(entrant);
    entrant_on_step(entrant);
    link_unlock(link);
    return entrant;
}

Entrant *entrant_enter(Link *link, Application application)
{
    return join_event(link, application, false);
}

Entrant *entrant_watch(Link *link, uint32_t event_id)
{
    return join_event(link, (Application){event_id}, true);
}

void entrant_destroy(Entrant *entrant)
{
    if (!entrant)
        return;
    link_listen(entrant->link, (LinkListener){0});
    link_request_destroy(entrant->request);
    link_request_destroy(entrant->saying);
    snapshot_baseline_free(&entrant->baseline);
    field_destroy(entrant->field);
    course_destroy(entrant->course);
    free(entrant->results);
    free(entrant);
}

static void update_passings(const Field *field, EntrantLists *lists)
{
    unsigned version;
    const Passings *passings = field_passings(field, &version);
    if (lists->passings_version != version)
        passings_copy(&lists->passings, passings);
    lists->passings_version = version;
}

static void update_lists(const Entrant *entrant, const EntrantStatus *status, EntrantLists *lists)
{
    lists->thoughts = entrant->thoughts;
    lists->chat = entrant->chat;
    if (entrant->field)
        update_passings(entrant->field, lists);
    lists->rider_count = 0;
    int highest = status->course ? field_highest_number(entrant->field) : 0;
    for (int number = 1; number <= highest; number++) {
        FieldRider rider;
        if (!field_rider(entrant->field, number, status->time_s, &rider) ||
            ((rider.flags & (RIDER_OUT | RIDER_IN_PEN)) && number != entrant->you))
            continue;
        lists->riders = memory_reserve(lists->riders, &lists->rider_capacity,
                                       lists->rider_count + 1, sizeof rider);
        lists->riders[lists->rider_count++] = rider;
    }
    if (lists->results_version == entrant->results_version)
        return;
    lists->results_version = entrant->results_version;
    lists->result_count = entrant->result_count;
    free(lists->results);
    lists->results = lists->result_count
                         ? memory_copy(entrant->results, lists->result_count * sizeof(Result))
                         : NULL;
}

EntrantStatus entrant_status(Entrant *entrant, EntrantLists *lists)
{
    link_lock(entrant->link);
    EntrantStatus status = entrant->status;
    if (entrant->field) {
        int64_t now_ms = clock_monotonic_ms();
        status.time_s = field_time_s(entrant->field, now_ms);
        status.server_time_s = field_server_time_s(entrant->field, now_ms);
        if (field_rider(entrant->field, entrant->you, status.time_s, &status.you))
            status.course = entrant->course;
    }
    if (lists)
        update_lists(entrant, &status, lists);
    link_unlock(entrant->link);
    return status;
}

void entrant_lists_free(EntrantLists *lists)
{
    free(lists->riders);
    passings_free(&lists->passings);
    free(lists->results);
    *lists = (EntrantLists){0};
}

void entrant_send_effort(Entrant *entrant, Effort effort)
{
    link_lock(entrant->link);
    effort_log_add(&entrant->efforts, effort);
    if (entrant->seated && !entrant->leave_ms)
        effort_send(entrant->link, effort);
    link_unlock(entrant->link);
}

void entrant_pause(Entrant *entrant, bool paused)
{
    Wire__Pause message = WIRE__PAUSE__INIT;
    message.paused = paused;
    link_lock(entrant->link);
    if (entrant->seated) /* the snapshots will show whether it worked */
        link_request_destroy(LINK_SUBMIT(entrant->link, pause, PAUSE, &message, DONE));
    link_unlock(entrant->link);
}

void entrant_say(Entrant *entrant, const char *text)
{
    Wire__Say message = WIRE__SAY__INIT;
    message.text = (char *)text;
    link_lock(entrant->link);
    link_request_destroy(entrant->saying);
    entrant->saying = LINK_SUBMIT(entrant->link, say, SAY, &message, DONE);
    link_unlock(entrant->link);
}

void entrant_follow(Entrant *entrant, RiderNumber rider)
{
    Wire__Follow message = WIRE__FOLLOW__INIT;
    message.rider = rider;
    link_lock(entrant->link);
    entrant->you = rider;
    if (entrant->seated)
        link_request_destroy(LINK_SUBMIT(entrant->link, follow, FOLLOW, &message, DONE));
    link_unlock(entrant->link);
}
