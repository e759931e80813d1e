/* An entrant listens to its link, so it runs on the link's thread and under the link's lock. It
 * has at most one question open, and decides the next from its stage. */
#include "client/link/entrant.h"

#include "client/link/answer.h"
#include "client/link/exchange.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ASK_AGAIN_MS = 1000,
    PEN_RECHECK_MS = 60000, /* the start may be moved, and a laptop's clock stops in its sleep */
    SNAPSHOTS_OVERDUE_MS = 3000,
    LEAVE_TIMEOUT_MS = 1500,
};

typedef enum { ASK_ENTRY, ASK_RESULTS, ASK_LEAVE } Question;

struct Entrant {
    Link *link;
    uint32_t event_id; /* 0 for training */
    Application application;
    bool watching;
    EntrantStatus status;

    LinkRequest *request;
    Question question;
    int64_t ask_ms; /* the next question waits until then */
    int64_t leave_ms;
    Error refusal; /* why we could not enter, should the results not explain it */

    bool seated; /* this connection is in the race */
    RiderNumber you;
    Course *course;
    Field *field;
    SnapshotBaseline baseline;
    Result *results;
    int result_count;
    unsigned results_version;
    BotThoughts thoughts;
    Chat chat;
    LinkRequest *saying;
};

static bool has_ended(const Entrant *entrant)
{
    return entrant->status.stage >= ENTRANT_OVER;
}

static void ask(Entrant *entrant, Question question, LinkRequest *request)
{
    link_request_destroy(entrant->request);
    entrant->request = request;
    entrant->question = question;
}

/* A finish stands whatever goes wrong after it. */
static void fail(Entrant *entrant, const Error *why)
{
    entrant->status.stage = entrant->status.has_outcome ? ENTRANT_OVER : ENTRANT_FAILED;
    entrant->status.error = *why;
    entrant->seated = false;
}

/* ---- Results ---- */

static void results_changed(Entrant *entrant)
{
    results_rank(entrant->results, entrant->result_count);
    entrant->results_version++;
    LinkStatus link = link_status(entrant->link);
    for (int i = 0; i < entrant->result_count && !entrant->watching; i++) {
        const Result *result = &entrant->results[i];
        if (entrant->you ? result->rider == entrant->you
                         : !result->bot && strcmp(result->name, link.name) == 0) {
            entrant->status.has_outcome = true;
            entrant->status.outcome = *result;
        }
    }
}

static void add_outcome(Entrant *entrant, Result outcome)
{
    int row = 0;
    while (row < entrant->result_count && entrant->results[row].rider != outcome.rider)
        row++;
    if (row >= RACE_RIDERS_MAX)
        return;
    if (row == entrant->result_count)
        entrant->results = memory_resize(entrant->results, ++entrant->result_count, sizeof outcome);
    entrant->results[row] = outcome;
}

static void take_results(Entrant *entrant, const Wire__Results *message, bool final)
{
    free(entrant->results);
    entrant->results = wire_to_results(message, &entrant->result_count);
    results_changed(entrant);
    if (message->event)
        entrant->status.event = wire_to_event(message->event);
    entrant->status.results_final = final || entrant->status.event.state >= EVENT_FINISHED;
    entrant->status.stage = entrant->status.results_final ? ENTRANT_OVER : ENTRANT_FOLLOWING;
    entrant->seated = false;
}

static void take_fetched_results(Entrant *entrant, const Wire__Results *message)
{
    take_results(entrant, message, false);
    /* Being listed as absent does not say why the rider could not come in. */
    entrant->status.has_outcome &= entrant->status.outcome.rider || entrant->status.results_final;
    if (entrant->watching ? !entrant->status.results_final : !entrant->status.has_outcome)
        fail(entrant, &entrant->refusal);
    entrant->ask_ms = clock_monotonic_ms() + ASK_AGAIN_MS;
}

/* The server need not tell somebody who has gone how their race ended. */
static void finish_leaving(Entrant *entrant)
{
    EntrantStatus status = entrant_status(entrant, NULL);
    if (status.course && !status.has_outcome && status.time_s > 0) {
        Result result = {.rider = entrant->you, .status = RESULT_DNF};
        text_copy(result.name, sizeof result.name, status.you.name);
        result.distance_m = greater(0, status.you.distance_m);
        result.avg_speed_kmh = result.distance_m / status.time_s * KMH_PER_MPS;
        if (status.event.company == COMPANY_PACE_GROUP ||
            status.event.company == COMPANY_FREE_RIDE) {
            result.status = RESULT_FINISHED; /* stopping is how these end */
            result.time_s = result.finish_s = status.time_s;
        }
        add_outcome(entrant, result);
        results_changed(entrant);
    }
    entrant->status.stage = ENTRANT_OVER;
    entrant->seated = false;
}

/* ---- Entering ---- */

static void introduce(Entrant *entrant, const Wire__Rider *rider)
{
    field_introduce(entrant->field, rider->number, rider->name, rider->bot,
                    look_unpack(rider->look));
}

static bool sit_down(Entrant *entrant, const Wire__Entry *entry, Error *err)
{
    if (!entry->course || entry->you < 1 || entry->you > RACE_RIDERS_MAX)
        return error_set(err, ERR_MALFORMED,
                         "the server sent an entry without a course or a place");
    if (!entrant->course)
        entrant->course = wire_to_course(entry->course, err);
    if (!entrant->course)
        return error_prefix(err, "the server's course");
    if (!entrant->field)
        entrant->field =
            field_create(link_status(entrant->link).time_scale, link_snapshot_hz(entrant->link));

    RiderNumber followed = entrant->you;
    entrant->you = (RiderNumber)entry->you;
    for (size_t i = 0; i < entry->n_riders; i++)
        introduce(entrant, entry->riders[i]);
    entrant->result_count = 0;
    entrant->status.has_outcome = false;
    for (size_t i = 0; i < entry->n_outcomes; i++)
        add_outcome(entrant, wire_to_result(entry->outcomes[i]));
    results_changed(entrant);
    snapshot_baseline_free(&entrant->baseline);
    entrant->baseline = (SnapshotBaseline){0};
    entrant->seated = true;
    entrant->status.stage = ENTRANT_RIDING;
    if (entrant->watching && followed)
        entrant_follow(entrant, followed);
    return true;
}

static void take_entry(Entrant *entrant, const Wire__Entry *entry)
{
    EntrantStatus *status = &entrant->status;
    status->event = wire_to_event(entry->event);
    status->gun_ms = status->event.start_monotonic_ms;
    Error why;
    if (entry->pen_opens_in_ms > 0) {
        int64_t now_ms = clock_monotonic_ms();
        status->stage = ENTRANT_WAITING;
        status->pen_opens_ms = now_ms + (int64_t)lesser(entry->pen_opens_in_ms, 1e14);
        entrant->ask_ms = now_ms + (int64_t)lesser(entry->pen_opens_in_ms, PEN_RECHECK_MS);
    } else if (!sit_down(entrant, entry, &why)) {
        fail(entrant, &why);
    }
}

static void take_failure(Entrant *entrant, const Error *why)
{
    bool passing = why->code == ERR_BUSY || why->code == ERR_IO;
    if (passing && entrant->status.stage != ENTRANT_JOINING) {
        entrant->ask_ms = clock_monotonic_ms() + ASK_AGAIN_MS;
    } else if (why->code == ERR_CONFLICT && entrant->event_id && entrant->question == ASK_ENTRY) {
        entrant->refusal = *why;
        ask(entrant, ASK_RESULTS, link_get_results(entrant->link, entrant->event_id));
    } else {
        fail(entrant, why);
    }
}

static void collect_answer(Entrant *entrant)
{
    Error why;
    LinkRequest *request = entrant->request;
    LinkRequestState state = link_request_poll(request, &why);
    if (state == REQUEST_PENDING)
        return;
    entrant->request = NULL;
    if (entrant->question == ASK_LEAVE)
        finish_leaving(entrant);
    else if (state == REQUEST_FAILED)
        take_failure(entrant, &why);
    else if (entrant->question == ASK_ENTRY)
        take_entry(entrant, link_request_reply(request)->entry);
    else
        take_fetched_results(entrant, link_request_reply(request)->results);
    link_request_destroy(request);
}

static void ask_next(Entrant *entrant)
{
    Link *link = entrant->link;
    Wire__EventId event = WIRE__EVENT_ID__INIT;
    Wire__Enter enter = WIRE__ENTER__INIT;
    enter.id = event.id = entrant->event_id;
    enter.look = look_pack(entrant->application.look);
    enter.category = entrant->application.category;
    enter.no_trainer = entrant->application.no_trainer;
    Wire__Empty empty = WIRE__EMPTY__INIT;
    if (entrant->status.stage == ENTRANT_FOLLOWING)
        ask(entrant, ASK_RESULTS, link_get_results(link, event.id));
    else if (entrant->watching)
        ask(entrant, ASK_ENTRY, LINK_SUBMIT(link, watch, WATCH, &event, ENTRY));
    else if (event.id)
        ask(entrant, ASK_ENTRY, LINK_SUBMIT(link, enter, ENTER, &enter, ENTRY));
    else
        ask(entrant, ASK_ENTRY, LINK_SUBMIT(link, resume_training, RESUME_TRAINING, &empty, ENTRY));
}

static void add_line(Chat *chat, const char *name, const char *text)
{
    memmove(chat->lines + 1, chat->lines, (CHAT_LINES - 1) * sizeof *chat->lines);
    text_copy(chat->lines[0].name, sizeof chat->lines[0].name, name);
    text_copy_clean(chat->lines[0].text, sizeof chat->lines[0].text, text);
    chat->lines[0].heard_ms = clock_monotonic_ms();
}

static void on_step(void *context)
{
    Entrant *entrant = context;
    Error refusal;
    if (entrant->saying && link_request_poll(entrant->saying, &refusal) == REQUEST_FAILED) {
        add_line(&entrant->chat, "", refusal.message);
        link_request_destroy(entrant->saying);
        entrant->saying = NULL;
    }
    if (!has_ended(entrant) && entrant->request)
        collect_answer(entrant);
    if (has_ended(entrant))
        return;

    LinkStatus link = link_status(entrant->link);
    int64_t now_ms = clock_monotonic_ms();
    if (entrant->leave_ms) {
        if (now_ms - entrant->leave_ms > LEAVE_TIMEOUT_MS)
            finish_leaving(entrant);
    } else if (link.state == LINK_FAILED) {
        fail(entrant, &link.error);
    } else if (entrant->seated && link_silence_ms(entrant->link) > SNAPSHOTS_OVERDUE_MS) {
        /* TCP would take minutes to notice. */
        Error why;
        error_set(&why, ERR_IO, "the server has gone quiet");
        link_redial(entrant->link, &why);
    } else if (!entrant->seated && !entrant->request && link.state == LINK_UP &&
               now_ms >= entrant->ask_ms) {
        ask_next(entrant);
    }
}

/* ---- What the server sends by itself ---- */

static void take_thoughts(BotThoughts *thoughts, const Wire__Thoughts *message)
{
    thoughts->count = (int)lesser(message->n_thoughts, BOT_THOUGHTS_MAX);
    for (int i = 0; i < thoughts->count; i++) {
        BotThought *thought = &thoughts->items[i];
        thought->rider = (RiderNumber)message->thoughts[i]->rider;
        text_copy_clean(thought->character, sizeof thought->character,
                        message->thoughts[i]->character);
        text_copy_clean(thought->path, sizeof thought->path, message->thoughts[i]->path);
    }
}

static void take_words(Entrant *entrant, const Wire__Said *said)
{
    FieldRider rider;
    if (said->rider == 0)
        add_line(&entrant->chat, "Race control", said->text);
    else if (said->rider <= RACE_RIDERS_MAX &&
             field_rider(entrant->field, (int)said->rider, 0, &rider))
        add_line(&entrant->chat, rider.name, said->text);
}

static void take_snapshot(Entrant *entrant, const Wire__Snapshot *snapshot)
{
    EntrantStatus *status = &entrant->status;
    int64_t now_ms = clock_monotonic_ms();
    status->phase = (RacePhase)clamp_int(snapshot->phase, PHASE_PEN, PHASE_OVER);
    if (status->phase == PHASE_PEN || status->phase == PHASE_PAUSED)
        status->gun_ms = now_ms + snapshot->countdown_ms;
    status->position = (int)lesser(snapshot->position, RACE_RIDERS_MAX);
    status->draft_pct = (int)lesser(snapshot->draft_pct, 100);
    status->spare_w = (int)lesser(snapshot->spare_w, POWER_MAX_W);
    status->reserve_pct = (int)lesser(snapshot->reserve_pct, 100);
    status->headwind_mps = snapshot->headwind_cmps / 100.0;
    status->wait_s = snapshot->wait_ms / 1000.0;
    bool known = (unsigned)snapshot->braking < BRAKING_REASON_COUNT;
    status->braking = known ? (BrakingReason)snapshot->braking : BRAKING_NONE;
    if (snapshot->thoughts)
        take_thoughts(&entrant->thoughts, snapshot->thoughts);

    field_tick(entrant->field, snapshot->tick, status->phase, now_ms);
    Reader in = reader_over(snapshot->riders.data, snapshot->riders.len);
    RiderState state;
    snapshot_begin(&entrant->baseline);
    while (snapshot_read(&entrant->baseline, &in, snapshot->tick, &state))
        field_place(entrant->field, &state);
    if (in.failed) {
        Error why;
        error_set(&why, ERR_MALFORMED, "the server sent a snapshot that cannot be read");
        link_redial(entrant->link, &why);
    }
}

static void on_pushed(void *context, const Wire__Reply *reply)
{
    Entrant *entrant = context;
    if (!entrant->seated)
        return;
    switch (reply->body_case) {
    case WIRE__REPLY__BODY_SNAPSHOT:
        take_snapshot(entrant, reply->snapshot);
        break;
    case WIRE__REPLY__BODY_JOINED:
        for (size_t i = 0; i < reply->joined->n_riders; i++)
            introduce(entrant, reply->joined->riders[i]);
        break;
    case WIRE__REPLY__BODY_SAID:
        take_words(entrant, reply->said);
        break;
    case WIRE__REPLY__BODY_OUTCOMES:
        for (size_t i = 0; i < reply->outcomes->n_results; i++)
            add_outcome(entrant, wire_to_result(reply->outcomes->results[i]));
        results_changed(entrant);
        break;
    case WIRE__REPLY__BODY_RESULTS:
        take_results(entrant, reply->results, true);
        break;
    default:
        break;
    }
}

static void on_dropped(void *context)
{
    Entrant *entrant = context;
    entrant->seated = false;
}

/* ---- For other threads ---- */

static Entrant *create(Link *link, uint32_t event_id)
{
    Entrant *entrant = memory_zeroed(1, sizeof *entrant);
    entrant->link = link;
    entrant->event_id = event_id;
    link_listen(link, (LinkListener){on_step, on_pushed, on_dropped, entrant});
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
    Entrant *entrant = create(link, 0);
    ask(entrant, ASK_ENTRY, LINK_SUBMIT(link, train, TRAIN, train, ENTRY));
    on_step(entrant); /* a link that never started has no thread to do this */
    link_unlock(link);
    arena_free(&arena);
    return entrant;
}

static Entrant *join_event(Link *link, Application application, bool watching)
{
    link_lock(link);
    Entrant *entrant = create(link, application.event_id);
    entrant->application = application;
    entrant->watching = watching;
    ask_next(entrant);
    on_step(entrant);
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

static void update_lists(const Entrant *entrant, const EntrantStatus *status, EntrantLists *lists)
{
    lists->thoughts = entrant->thoughts;
    lists->chat = entrant->chat;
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
    free(lists->results);
    *lists = (EntrantLists){0};
}

bool entrant_send_effort(Entrant *entrant, Effort effort)
{
    Wire__Input input = WIRE__INPUT__INIT;
    input.power_w = effort.power_w;
    input.cadence_rpm = effort.cadence_rpm;
    input.heart_rate_bpm = effort.heart_rate_bpm;
    input.from_trainer = effort.from_trainer;
    input.estimated_power = effort.estimated;
    input.sensor_is_silent = effort.sensor_is_silent;
    input.target_w = effort.target_w;
    input.end_s = effort.end_s;
    input.nudge = effort.nudge;
    link_lock(entrant->link);
    bool sending = entrant->seated && !entrant->leave_ms;
    if (sending)
        link_send_input(entrant->link, &input);
    link_unlock(entrant->link);
    return sending;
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

void entrant_leave(Entrant *entrant)
{
    Link *link = entrant->link;
    link_lock(link);
    if (!has_ended(entrant) && !entrant->leave_ms) {
        entrant->leave_ms = clock_monotonic_ms();
        Wire__Empty empty = WIRE__EMPTY__INIT;
        ask(entrant, ASK_LEAVE,
            entrant->status.stage == ENTRANT_WAITING
                ? link_withdraw(link, entrant->event_id)
                : LINK_SUBMIT(link, leave, LEAVE, &empty, DONE));
    }
    link_unlock(link);
}

Body training_body(Body chosen, Body usual)
{
    return (Body){
        .mass_kg = chosen.mass_kg > 0 ? chosen.mass_kg : usual.mass_kg,
        .height_cm = chosen.height_cm > 0 ? chosen.height_cm : usual.height_cm,
        .ftp_w = chosen.ftp_w > 0 ? chosen.ftp_w : usual.ftp_w,
    };
}

double training_own_wkg(const Body *body)
{
    return clamp(body->ftp_w / body->mass_kg, WKG_MIN, WKG_MAX);
}

double training_easy_wkg(const Body *body)
{
    return clamp(round(8 * body->ftp_w / body->mass_kg) / 10, WKG_MIN, WKG_MAX);
}
