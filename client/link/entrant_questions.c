/* Entering, entering again and leaving. An entrant has at most one question open, and decides the
 * next from its stage. */
#include "client/link/answer.h"
#include "client/link/entrant_state.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

enum {
    ASK_AGAIN_MS = 1000,
    PEN_RECHECK_MS = 60000, /* the start may be moved, and a laptop's clock stops in its sleep */
    SNAPSHOTS_OVERDUE_MS = 3000,
    LEAVE_TIMEOUT_MS = 1500,
};

static bool has_ended(const Entrant *entrant)
{
    return entrant->status.stage >= ENTRANT_OVER;
}

void entrant_ask(Entrant *entrant, Question question, LinkRequest *request)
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

static void take_fetched_results(Entrant *entrant, const Wire__Results *message)
{
    entrant_take_results(entrant, message, false);
    /* Being listed as absent does not say why the rider could not come in. */
    entrant->status.has_outcome &= entrant->status.outcome.rider || entrant->status.results_final;
    if (entrant->watching ? !entrant->status.results_final : !entrant->status.has_outcome)
        fail(entrant, &entrant->refusal);
    entrant->ask_ms = clock_monotonic_ms() + ASK_AGAIN_MS;
}

/* For when the link or the server's disk fails just as the rider leaves. */
static Result guess_outcome(const Entrant *entrant, const EntrantStatus *status)
{
    Result result = {
        .rider = entrant->you,
        .status = RESULT_DNF,
        .distance_m = greater(0, status->you.distance_m),
        .from_trainer = effort_log_newest(&entrant->efforts).from_trainer,
        .estimated_power = effort_log_newest(&entrant->efforts).estimated,
    };
    text_copy(result.name, sizeof result.name, status->you.name);
    result.avg_speed_kmh = result.distance_m / status->time_s * KMH_PER_MPS;
    return result;
}

static void finish_leaving(Entrant *entrant)
{
    EntrantStatus status = entrant_status(entrant, NULL);
    if (status.course && status.time_s > 0) {
        Result result = status.has_outcome ? status.outcome : guess_outcome(entrant, &status);
        if (result.status == RESULT_DNF && company_has_no_end(status.event.company)) {
            result.status = RESULT_FINISHED;
            result.time_s = result.finish_s = status.time_s;
        }
        entrant_add_outcome(entrant, result);
        entrant_results_changed(entrant);
    }
    entrant->status.stage = ENTRANT_OVER;
    entrant->seated = false;
}

/* Left alone, the server would keep the race waiting for the rider to come back. */
static void leave_unheard(Entrant *entrant)
{
    if (entrant->kind == KIND_EVENT && entrant->you && !entrant->watching &&
        !entrant->status.has_outcome) {
        link_leave_later(entrant->link, entrant->application.event_id);
        error_set(&entrant->status.error, ERR_IO,
                  "the link is down, so the results will list you as out only later");
    }
    finish_leaving(entrant);
}

/* Whoever leaves after the gun is sent an outcome, with the watts and speeds of their ride. */
static bool is_owed_outcome(const Entrant *entrant)
{
    return entrant->seated && !entrant->watching && !entrant->status.has_outcome &&
           entrant->status.phase != PHASE_PEN;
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
        entrant_introduce(entrant, entry->riders[i]);
    entrant->result_count = 0;
    entrant->status.has_outcome = false;
    for (size_t i = 0; i < entry->n_outcomes; i++)
        entrant_add_outcome(entrant, wire_to_result(entry->outcomes[i]));
    entrant_results_changed(entrant);
    snapshot_baseline_free(&entrant->baseline);
    entrant->baseline = (SnapshotBaseline){0};
    entrant->seated = true;
    entrant->status.stage = ENTRANT_RIDING;
    if (entrant->watching && followed)
        entrant_follow(entrant, followed);
    effort_log_repeat(&entrant->efforts, entrant->link, entrant->snapshot_ms);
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
    } else if (why->code == ERR_CONFLICT && entrant->kind == KIND_EVENT &&
               entrant->question == ASK_ENTRY) {
        entrant->refusal = *why;
        entrant_ask(entrant, ASK_RESULTS,
                    link_get_results(entrant->link, entrant->application.event_id));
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
    if (state == REQUEST_FAILED && entrant->question == ASK_LEAVE)
        leave_unheard(entrant);
    else if (state == REQUEST_FAILED)
        take_failure(entrant, &why);
    else if (entrant->question == ASK_ENTRY)
        take_entry(entrant, link_request_reply(request)->entry);
    else if (entrant->question == ASK_RESULTS)
        take_fetched_results(entrant, link_request_reply(request)->results);
    link_request_destroy(request);
}

void entrant_ask_next(Entrant *entrant)
{
    Link *link = entrant->link;
    Wire__EventId event = WIRE__EVENT_ID__INIT;
    Wire__Enter enter = WIRE__ENTER__INIT;
    enter.id = event.id = entrant->application.event_id;
    enter.look = look_pack(entrant->application.look);
    enter.category = entrant->application.category;
    enter.no_trainer = entrant->application.no_trainer;
    Wire__Empty empty = WIRE__EMPTY__INIT;
    if (entrant->status.stage == ENTRANT_FOLLOWING)
        entrant_ask(entrant, ASK_RESULTS, link_get_results(link, event.id));
    else if (entrant->watching)
        entrant_ask(entrant, ASK_ENTRY, LINK_SUBMIT(link, watch, WATCH, &event, ENTRY));
    else if (entrant->kind == KIND_EVENT)
        entrant_ask(entrant, ASK_ENTRY, LINK_SUBMIT(link, enter, ENTER, &enter, ENTRY));
    else
        entrant_ask(entrant, ASK_ENTRY,
                    LINK_SUBMIT(link, resume_training, RESUME_TRAINING, &empty, ENTRY));
}

void entrant_on_step(void *context)
{
    Entrant *entrant = context;
    Error refusal;
    if (entrant->saying && link_request_poll(entrant->saying, &refusal) == REQUEST_FAILED) {
        entrant_add_line(&entrant->chat, "", refusal.message);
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
        bool is_overdue = now_ms - entrant->leave_ms > LEAVE_TIMEOUT_MS;
        if (entrant->request && is_overdue)
            leave_unheard(entrant);
        else if (!entrant->request && (is_overdue || !is_owed_outcome(entrant)))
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
        entrant_ask_next(entrant);
    }
}

void entrant_leave(Entrant *entrant)
{
    Link *link = entrant->link;
    link_lock(link);
    if (!has_ended(entrant) && !entrant->leave_ms) {
        entrant->leave_ms = clock_monotonic_ms();
        Wire__EventId this_race = WIRE__EVENT_ID__INIT;
        entrant_ask(entrant, ASK_LEAVE,
                    entrant->status.stage == ENTRANT_WAITING
                        ? link_withdraw(link, entrant->application.event_id)
                        : LINK_SUBMIT(link, leave, LEAVE, &this_race, DONE));
    }
    link_unlock(link);
}
