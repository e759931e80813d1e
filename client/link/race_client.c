/* It has at most one question open, and decides the next from its stage. */
#include "client/link/race_client.h"

#include "client/link/wire_link.h"
#include "client/platform/loop.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/formats/workout_file.h"

#include <stdlib.h>
#include <string.h>

enum {
    ASK_AGAIN_MS = 1000,
    PEN_RECHECK_MS = 60000, /* the start may be moved, and a laptop's clock stops in its sleep */
    SNAPSHOTS_OVERDUE_MS = 3000, /* TCP would take minutes to notice */
    LEAVE_TIMEOUT_MS = 1500,
    BOARD_STALE_TICKS = 2 * TICK_HZ,
};

typedef enum { ASK_ENTRY, ASK_RESULTS, ASK_LEAVE } Question;

struct RaceClient {
    Link *link;
    RideKind kind;
    Application application; /* for an event */
    bool watching;
    RaceClientStatus status;

    LinkRequest *request;
    Question question;
    int64_t ask_ms; /* the next question waits until then */
    bool is_leaving;
    int64_t now_ms, leave_ms; /* of the last step, and of the first that was leaving */
    Error refusal;            /* why we could not enter, should the results not explain it */

    bool seated;                 /* this connection is in the race */
    int link_losses, link_moves; /* as of the last step */
    RiderNumber you;
    EffortLog efforts;
    int64_t snapshot_ms; /* when the last one came */
    int64_t board_tick;
    Course *course;
    Workout workout;
    Field *field;
    SnapshotBaseline baseline;
    Result *results;
    size_t result_capacity;
    TeamResult *teams;
    int result_count, team_count;
    unsigned results_version;
    BotThoughts thoughts;
    Chat chat;
    LinkRequest *saying;
    bool had_outcome[RACE_RIDERS_MAX + 1]; /* by number: `results` may have a row */
};

/* ---- What the server tells of the race: snapshots, riders, words and results ---- */

static void rank_results(RaceClient *client)
{
    Scoring scoring = listing_scoring(&client->status.event);
    results_judge(&scoring, client->results, client->result_count);
    free(client->teams);
    client->teams = results_rank_teams(&scoring, client->results, client->result_count,
                                       sizeof *client->results, &client->team_count);
    client->results_version++;
    LinkStatus link = link_status(client->link);
    for (int i = 0; i < client->result_count && !client->watching; i++) {
        const Result *result = &client->results[i];
        if (client->you ? result->rider == client->you
                        : !result->bot && strcmp(result->name, link.name) == 0) {
            client->status.has_outcome = true;
            client->status.outcome = *result;
        }
    }
}

static void add_outcome(RaceClient *client, Result outcome)
{
    /* Only a repeat is searched for, as a large field would take minutes. */
    int row = client->had_outcome[outcome.rider] ? 0 : client->result_count;
    while (row < client->result_count && client->results[row].rider != outcome.rider)
        row++;
    if (row >= RACE_RIDERS_MAX)
        return;
    client->had_outcome[outcome.rider] = true;
    if (row == client->result_count)
        client->results = memory_reserve(client->results, &client->result_capacity,
                                         ++client->result_count, sizeof outcome);
    FieldRider rider;
    if (!outcome.team.name[0] && client->field &&
        field_rider(client->field, outcome.rider, 0, &rider) && rider.team)
        outcome.team = *rider.team;
    client->results[row] = outcome;
}

static void take_results(RaceClient *client, const Wire__Results *message, bool final)
{
    free(client->results);
    client->results = wire_to_results(message, &client->result_count);
    client->result_capacity = client->result_count;
    for (int i = 0; i < client->result_count; i++)
        client->had_outcome[client->results[i].rider] = true;
    if (message->event)
        client->status.event = wire_to_event(message->event);
    rank_results(client);
    client->status.results_final = final || client->status.event.state >= EVENT_FINISHED;
    client->status.stage = client->status.results_final ? CLIENT_OVER : CLIENT_FOLLOWING;
    client->seated = false;
}

static void introduce(RaceClient *client, const Wire__Rider *rider)
{
    field_introduce(client->field, rider->number, rider->name, rider->bot,
                    look_unpack(rider->look));
    Team team = wire_to_team(rider->team);
    field_set_team(client->field, rider->number, &team, rider->leads_series);
}

static void add_line(RaceClient *client, const char *name, const char *text, bool to_team)
{
    Chat *chat = &client->chat;
    memmove(chat->lines + 1, chat->lines, (CHAT_LINES - 1) * sizeof *chat->lines);
    text_copy(chat->lines[0].name, sizeof chat->lines[0].name, name);
    text_copy_clean(chat->lines[0].text, sizeof chat->lines[0].text, text);
    chat->lines[0].to_team = to_team;
    chat->lines[0].heard_ms = client->now_ms;
    chat->lines_heard++;
}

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

static void take_words(RaceClient *client, const Wire__Said *said)
{
    FieldRider rider;
    if (said->rider == 0)
        add_line(client, CHAT_ORGANISER_NAME, said->text, false);
    else if (said->rider <= RACE_RIDERS_MAX &&
             field_rider(client->field, (int)said->rider, 0, &rider))
        add_line(client, rider.name, said->text, said->to_team);
}

/* A server with nothing more to say just stops sending one. */
static void take_board(RaceClient *client, const Wire__Board *board, uint32_t tick)
{
    if (board) {
        client->status.board = scoreboard_read(board, &client->status.event.lines);
        client->board_tick = tick;
    } else if (tick - client->board_tick > BOARD_STALE_TICKS) {
        client->status.board = (Scoreboard){0};
    }
}

static void take_snapshot(RaceClient *client, const Wire__Snapshot *snapshot)
{
    RaceClientStatus *status = &client->status;
    int64_t now_ms = client->snapshot_ms = client->now_ms;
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
    status->intent = (unsigned)snapshot->intent < INTENT_COUNT ? (Intent)snapshot->intent : 0;
    status->situation =
        (unsigned)snapshot->situation < SITUATION_COUNT ? (Situation)snapshot->situation : 0;
    status->wheel = (RiderNumber)snapshot->wheel;
    const Wire__LinePlace *place = snapshot->line_place;
    if (place && place->line <= (unsigned)status->event.lines.count)
        status->line_place = (LinePlace){place->behind_ms, (RiderNumber)place->leader,
                                         (uint16_t)place->place, (uint8_t)place->line};
    if (snapshot->thoughts)
        take_thoughts(&client->thoughts, snapshot->thoughts);
    take_board(client, snapshot->board, snapshot->tick);

    field_tick(client->field, snapshot->tick, status->phase, now_ms);
    Reader in = reader_over(snapshot->riders.data, snapshot->riders.len);
    RiderState state;
    snapshot_begin(&client->baseline);
    while (snapshot_read(&client->baseline, &in, snapshot->tick, &state))
        field_place(client->field, &state);
    Reader past = reader_over(snapshot->past.data, snapshot->past.len);
    field_recall(client->field, &past);
    if (in.failed || past.failed) {
        link_redial(client->link,
                    &(Error){ERR_MALFORMED, "the server sent a snapshot that cannot be read"});
        client->seated = false;
    }
}

static void take_news(RaceClient *client, const Wire__Reply *reply)
{
    switch (reply->body_case) {
    case WIRE__REPLY__BODY_SNAPSHOT:
        take_snapshot(client, reply->snapshot);
        break;
    case WIRE__REPLY__BODY_JOINED:
        for (size_t i = 0; i < reply->joined->n_riders; i++)
            introduce(client, reply->joined->riders[i]);
        break;
    case WIRE__REPLY__BODY_EVENT: /* snapshots tell of a new start, and new rules close the pen */
        if (reply->event->id == client->status.event.id)
            text_copy_clean(client->status.event.name, sizeof client->status.event.name,
                            reply->event->name);
        break;
    case WIRE__REPLY__BODY_SAID:
        take_words(client, reply->said);
        break;
    case WIRE__REPLY__BODY_OUTCOMES:
        for (size_t i = 0; i < reply->outcomes->n_results; i++)
            add_outcome(client, wire_to_result(reply->outcomes->results[i]));
        rank_results(client);
        break;
    case WIRE__REPLY__BODY_RESULTS:
        take_results(client, reply->results, true);
        break;
    default:
        break;
    }
}

/* ---- Entering, entering again and leaving ---- */

static bool has_ended(const RaceClient *client)
{
    return client->status.stage >= CLIENT_OVER;
}

static void ask(RaceClient *client, Question question, LinkRequest *request)
{
    link_request_destroy(client->request);
    client->request = request;
    client->question = question;
}

/* A finish stands whatever goes wrong after it. */
static void fail(RaceClient *client, const Error *why)
{
    client->status.stage = client->status.has_outcome ? CLIENT_OVER : CLIENT_FAILED;
    client->status.error = *why;
    client->seated = false;
}

static void take_fetched_results(RaceClient *client, const Wire__Results *message)
{
    take_results(client, message, false);
    /* Being listed as absent does not say why the rider could not come in. */
    client->status.has_outcome &= client->status.outcome.rider || client->status.results_final;
    if (client->watching ? !client->status.results_final : !client->status.has_outcome)
        fail(client, &client->refusal);
    client->ask_ms = client->now_ms + ASK_AGAIN_MS;
}

/* For when the link or the server's disk fails just as the rider leaves. */
static Result guess_outcome(const RaceClient *client, const RaceClientStatus *status)
{
    Result result = {
        .rider = client->you,
        .status = RESULT_DNF,
        .distance_m = greater(0, status->you.distance_m),
        .from_trainer = effort_log_newest(&client->efforts).from_trainer,
        .estimated_power = effort_log_newest(&client->efforts).estimated,
    };
    text_copy(result.name, sizeof result.name, status->you.name);
    result.avg_speed_kmh = result.distance_m / status->time_s * KMH_PER_MPS;
    return result;
}

static void finish_leaving(RaceClient *client)
{
    RaceClientStatus status = race_client_status(client, client->now_ms, NULL);
    if (status.course && status.time_s > 0) {
        Result result = status.has_outcome ? status.outcome : guess_outcome(client, &status);
        if (result.status == RESULT_DNF && company_has_no_end(status.event.company)) {
            result.status = RESULT_FINISHED;
            result.time_s = result.finish_s = status.time_s;
        }
        add_outcome(client, result);
        rank_results(client);
    }
    client->status.stage = CLIENT_OVER;
    client->seated = false;
}

/* Left alone, the server would keep the race waiting for the rider to come back. */
static void leave_unheard(RaceClient *client)
{
    if (client->kind == KIND_EVENT && client->you && !client->watching &&
        !client->status.has_outcome) {
        link_leave_later(client->link, client->application.event_id);
        error_set(&client->status.error, ERR_IO,
                  "the link is down, so the results will list you as out only later");
    }
    finish_leaving(client);
}

/* Whoever leaves after the gun is sent an outcome, with the watts and speeds of their ride. */
static bool is_owed_outcome(const RaceClient *client)
{
    return client->seated && !client->watching && !client->status.has_outcome &&
           client->status.phase != PHASE_PEN;
}

static bool sit_down(RaceClient *client, const Wire__Entry *entry, Error *err)
{
    if (!entry->course || entry->you < 1 || entry->you > RACE_RIDERS_MAX)
        return error_set(err, ERR_MALFORMED,
                         "the server sent an entry without a course or a place");
    if (!client->course)
        client->course = wire_to_course(entry->course, err);
    if (!client->course)
        return error_prefix(err, "the server's course");
    if (entry->workout[0] && !client->status.workout) {
        if (!workout_from_shared(entry->workout, &client->workout, err))
            return error_prefix(err, "the server's workout");
        text_copy(client->workout.name, sizeof client->workout.name, client->status.event.workout);
        client->status.workout = &client->workout;
    }
    LinkStatus link = link_status(client->link);
    if (!client->field)
        client->field = field_create(link.time_scale, link.snapshot_hz);

    RiderNumber followed = client->you;
    client->you = (RiderNumber)entry->you;
    for (size_t i = 0; i < entry->n_riders; i++)
        introduce(client, entry->riders[i]);
    client->result_count = 0;
    memset(client->had_outcome, 0, sizeof client->had_outcome);
    client->status.has_outcome = false;
    for (size_t i = 0; i < entry->n_outcomes; i++)
        add_outcome(client, wire_to_result(entry->outcomes[i]));
    rank_results(client);
    snapshot_baseline_free(&client->baseline);
    client->baseline = (SnapshotBaseline){0};
    client->seated = true;
    client->status.stage = CLIENT_RIDING;
    if (client->watching && followed)
        race_client_follow(client, followed);
    effort_log_repeat(&client->efforts, client->link, client->snapshot_ms);
    return true;
}

static bool is_same_race(const ListedEvent *a, const ListedEvent *b)
{
    return strcmp(a->course, b->course) == 0 && a->distance_m == b->distance_m &&
           a->ascent_m == b->ascent_m && a->bots == b->bots && a->format == b->format &&
           a->categories == b->categories && a->weather.sky == b->weather.sky &&
           a->weather.hour == b->weather.hour && strcmp(a->workout, b->workout) == 0;
}

static void take_entry(RaceClient *client, const Wire__Entry *entry)
{
    RaceClientStatus *status = &client->status;
    ListedEvent event = wire_to_event(entry->event);
    /* Its pen was closed while the link was down, so what is held of it is another race's. */
    if (client->course && client->kind == KIND_EVENT && status->phase == PHASE_PEN &&
        (entry->pen_opens_in_ms > 0 || !is_same_race(&event, &status->event))) {
        status->moved_to_event = client->watching ? 0 : event.id;
        fail(client, &(Error){ERR_CONFLICT, "the organiser has changed this race"});
        return;
    }
    status->event = event;
    status->gun_ms = client->now_ms + status->event.starts_in_ms;
    Error why;
    if (entry->pen_opens_in_ms > 0) {
        int64_t now_ms = client->now_ms;
        status->stage = CLIENT_WAITING;
        status->pen_opens_ms = now_ms + (int64_t)lesser(entry->pen_opens_in_ms, 1e14);
        client->ask_ms = now_ms + (int64_t)lesser(entry->pen_opens_in_ms, PEN_RECHECK_MS);
    } else if (!sit_down(client, entry, &why)) {
        fail(client, &why);
    }
}

static void take_failure(RaceClient *client, const Error *why)
{
    bool passing = why->code == ERR_BUSY || why->code == ERR_IO;
    if (passing && client->status.stage != CLIENT_JOINING) {
        client->ask_ms = client->now_ms + ASK_AGAIN_MS;
    } else if (why->code == ERR_CONFLICT && client->kind == KIND_EVENT &&
               client->question == ASK_ENTRY) {
        client->refusal = *why;
        ask(client, ASK_RESULTS, link_get_results(client->link, client->application.event_id));
    } else {
        fail(client, why);
    }
}

static void collect_answer(RaceClient *client)
{
    Error why;
    LinkRequest *request = client->request;
    LinkRequestState state = link_request_poll(request, &why);
    if (state == REQUEST_PENDING)
        return;
    client->request = NULL;
    if (state == REQUEST_FAILED && client->question == ASK_LEAVE)
        leave_unheard(client);
    else if (state == REQUEST_FAILED)
        take_failure(client, &why);
    else if (client->question == ASK_ENTRY)
        take_entry(client, link_request_reply(request)->entry);
    else if (client->question == ASK_RESULTS)
        take_fetched_results(client, link_request_reply(request)->results);
    link_request_destroy(request);
}

static void ask_next(RaceClient *client)
{
    Link *link = client->link;
    Wire__EventId event = WIRE__EVENT_ID__INIT;
    Wire__Enter enter = WIRE__ENTER__INIT;
    enter.id = event.id = client->application.event_id;
    enter.look = look_pack(client->application.look);
    enter.category = client->application.category;
    enter.no_trainer = client->application.no_trainer;
    Wire__ResumeTraining resume = WIRE__RESUME_TRAINING__INIT;
    resume.start_unix_ms = client->status.event.start_unix_ms;
    if (client->status.stage == CLIENT_FOLLOWING)
        ask(client, ASK_RESULTS, link_get_results(link, event.id));
    else if (client->watching)
        ask(client, ASK_ENTRY, LINK_SUBMIT(link, watch, WATCH, &event, ENTRY));
    else if (client->kind == KIND_EVENT)
        ask(client, ASK_ENTRY, LINK_SUBMIT(link, enter, ENTER, &enter, ENTRY));
    else
        ask(client, ASK_ENTRY, LINK_SUBMIT(link, resume_training, RESUME_TRAINING, &resume, ENTRY));
}

static void go_on_leaving(RaceClient *client)
{
    if (!client->leave_ms)
        client->leave_ms = client->now_ms;
    bool is_overdue = client->now_ms - client->leave_ms > LEAVE_TIMEOUT_MS;
    if (client->request && is_overdue)
        leave_unheard(client);
    else if (!client->request && (is_overdue || !is_owed_outcome(client)))
        finish_leaving(client);
}

/* Even a finish does not stand, as its race counts nowhere. */
static void notice_move(RaceClient *client, const LinkStatus *link)
{
    if (link->moves != client->link_moves && !has_ended(client) && !client->is_leaving) {
        client->status.has_outcome = false;
        client->status.moved_to_event = client->watching ? 0 : link->moved_to_event;
        fail(client, &link->move_reason);
    }
    client->link_moves = link->moves;
}

static void step(void *context, int64_t now_ms)
{
    RaceClient *client = context;
    client->now_ms = now_ms;
    Error refusal;
    if (client->saying && link_request_poll(client->saying, &refusal) == REQUEST_FAILED) {
        add_line(client, "", refusal.message, false);
        link_request_destroy(client->saying);
        client->saying = NULL;
    }
    LinkStatus link = link_status(client->link);
    notice_move(client, &link);
    if (!has_ended(client) && client->request)
        collect_answer(client);
    size_t news_count;
    Wire__Reply *const *news = link_news(client->link, &news_count);
    for (size_t i = 0; i < news_count; i++)
        if (client->seated)
            take_news(client, news[i]);
        else if (news[i]->body_case == WIRE__REPLY__BODY_EVENT &&
                 news[i]->event->id == client->application.event_id)
            client->ask_ms = now_ms; /* its start may have come closer */
    link = link_status(client->link);
    client->seated &= link.losses == client->link_losses;
    client->link_losses = link.losses;
    if (has_ended(client))
        return;

    if (client->is_leaving)
        go_on_leaving(client);
    else if (link.state == LINK_FAILED)
        fail(client, &link.error);
    else if (client->seated && now_ms - link.heard_ms > SNAPSHOTS_OVERDUE_MS)
        link_redial(client->link, &(Error){ERR_IO, "the server has gone quiet"});
    else if (!client->seated && !client->request && link.state == LINK_UP &&
             now_ms >= client->ask_ms)
        ask_next(client);
}

/* ---- For the ride ---- */

static RaceClient *create(Link *link, RideKind kind)
{
    RaceClient *client = memory_zeroed(1, sizeof *client);
    client->link = link;
    client->kind = kind;
    client->link_losses = link_status(link).losses;
    client->link_moves = link_status(link).moves;
    loop_add(step, client);
    return client;
}

RaceClient *race_client_train(Link *link, const Training *training, const Course *upload, Look look)
{
    Arena arena = {0};
    Wire__Train *train = WIRE_NEW(&arena, wire__train);
    train->setup = wire_from_setup(&arena, &training->setup, upload ? "" : training->course);
    train->body = wire_from_body(&arena, &training->body);
    train->look = look_pack(look);
    if (upload)
        train->course = wire_from_course(&arena, upload);

    RaceClient *client = create(link, KIND_TRAINING);
    ask(client, ASK_ENTRY, LINK_SUBMIT(link, train, TRAIN, train, ENTRY));
    arena_free(&arena);
    return client;
}

RaceClient *race_client_ride_again(Link *link, const RideAgain *again, Look look)
{
    Arena arena = {0};
    Wire__RideAgain *message = WIRE_NEW(&arena, wire__ride_again);
    message->id = again->event_id;
    message->time_s = again->time_s;
    message->rider = again->instead;
    message->body = wire_from_body(&arena, &again->body);
    message->look = look_pack(look);

    RaceClient *client = create(link, KIND_TRAINING);
    ask(client, ASK_ENTRY, LINK_SUBMIT(link, ride_again, RIDE_AGAIN, message, ENTRY));
    arena_free(&arena);
    return client;
}

RaceClient *race_client_resume_training(Link *link, int64_t start_unix_ms)
{
    RaceClient *client = create(link, KIND_TRAINING);
    client->status.event.start_unix_ms = start_unix_ms;
    ask_next(client);
    return client;
}

static RaceClient *join_event(Link *link, Application application, bool watching)
{
    RaceClient *client = create(link, KIND_EVENT);
    client->application = application;
    client->watching = watching;
    ask_next(client);
    return client;
}

RaceClient *race_client_enter(Link *link, Application application)
{
    return join_event(link, application, false);
}

RaceClient *race_client_watch(Link *link, uint32_t event_id)
{
    return join_event(link, (Application){event_id}, true);
}

void race_client_destroy(RaceClient *client)
{
    if (!client)
        return;
    loop_remove(client);
    link_request_destroy(client->request);
    link_request_destroy(client->saying);
    snapshot_baseline_free(&client->baseline);
    field_destroy(client->field);
    course_destroy(client->course);
    workout_free(&client->workout);
    free(client->results);
    free(client->teams);
    free(client);
}

static void update_passings(const Field *field, RaceLists *lists)
{
    unsigned version;
    const Passings *passings = field_passings(field, &version);
    if (lists->passings_version != version)
        passings_copy(&lists->passings, passings);
    lists->passings_version = version;
}

static void update_lists(const RaceClient *client, const RaceClientStatus *status, RaceLists *lists)
{
    lists->thoughts = client->thoughts;
    lists->chat = client->chat;
    if (client->field)
        update_passings(client->field, lists);
    lists->rider_count = lists->mate_count = 0;
    int highest = status->course ? field_highest_number(client->field) : 0;
    for (int number = 1; number <= highest; number++) {
        FieldRider rider;
        if (!field_rider(client->field, number, status->time_s, &rider))
            continue;
        if (field_are_team_mates(&rider, &status->you) && !(rider.flags & RIDER_OUT) &&
            lists->mate_count < TEAM_ORDER_MAX)
            lists->mates[lists->mate_count++] = rider;
        if ((rider.flags & (RIDER_OUT | RIDER_IN_PEN)) && number != client->you)
            continue;
        lists->riders = memory_reserve(lists->riders, &lists->rider_capacity,
                                       lists->rider_count + 1, sizeof rider);
        lists->riders[lists->rider_count++] = rider;
    }
    if (lists->results_version == client->results_version)
        return;
    lists->results_version = client->results_version;
    lists->result_count = client->result_count;
    free(lists->results);
    lists->results = lists->result_count
                         ? memory_copy(client->results, lists->result_count * sizeof(Result))
                         : NULL;
    lists->team_count = client->team_count;
    free(lists->teams);
    lists->teams = lists->team_count
                       ? memory_copy(client->teams, lists->team_count * sizeof(TeamResult))
                       : NULL;
}

RaceClientStatus race_client_status(RaceClient *client, int64_t now_ms, RaceLists *lists)
{
    RaceClientStatus status = client->status;
    if (client->field) {
        status.time_s = field_time_s(client->field, now_ms);
        status.server_time_s = field_server_time_s(client->field, now_ms);
        if (field_rider(client->field, client->you, status.time_s, &status.you))
            status.course = client->course;
    }
    if (lists)
        update_lists(client, &status, lists);
    return status;
}

void race_lists_free(RaceLists *lists)
{
    free(lists->riders);
    passings_free(&lists->passings);
    free(lists->results);
    free(lists->teams);
    *lists = (RaceLists){0};
}

void race_client_send_effort(RaceClient *client, Effort effort)
{
    effort_log_add(&client->efforts, effort);
    if (client->seated && !client->is_leaving)
        effort_send(client->link, effort);
}

void race_client_pause(RaceClient *client, bool paused)
{
    Wire__Pause message = WIRE__PAUSE__INIT;
    message.paused = paused;
    if (client->seated) /* the snapshots will show whether it worked */
        link_request_destroy(LINK_SUBMIT(client->link, pause, PAUSE, &message, DONE));
}

void race_client_note(RaceClient *client, const char *text)
{
    client->now_ms = loop_now_ms();
    add_line(client, "", text, false);
}

void race_client_say(RaceClient *client, const char *text, bool to_team)
{
    Wire__Say message = WIRE__SAY__INIT;
    message.text = (char *)text;
    message.to_team = to_team;
    link_request_destroy(client->saying);
    client->saying = LINK_SUBMIT(client->link, say, SAY, &message, DONE);
}

void race_client_follow(RaceClient *client, RiderNumber rider)
{
    Wire__Follow message = WIRE__FOLLOW__INIT;
    message.rider = rider;
    if (rider != client->you)
        client->status.board = (Scoreboard){0};
    client->you = rider;
    if (client->seated)
        link_request_destroy(LINK_SUBMIT(client->link, follow, FOLLOW, &message, DONE));
}

void race_client_leave(RaceClient *client)
{
    Link *link = client->link;
    Wire__EventId this_race = WIRE__EVENT_ID__INIT;
    if (!has_ended(client) && !client->is_leaving)
        ask(client, ASK_LEAVE,
            client->status.stage == CLIENT_WAITING
                ? link_withdraw(link, client->application.event_id)
                : LINK_SUBMIT(link, leave, LEAVE, &this_race, DONE));
    client->is_leaving = true;
}
