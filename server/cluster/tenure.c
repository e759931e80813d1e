#include "server/cluster/tenure.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/cluster/chore.h"
#include "server/cluster/order_tape.h"
#include "server/cluster/subjects.h"
#include "server/cluster/takeover.h"

#include <stdlib.h>

enum {
    COUNTDOWN_MS = 10000, /* for riders of a dead machine to find another */
    COUNTDOWN_MIN_MS = 500,
    RETRY_MS = 100,
    POLL_MS = 500, /* for orders whose news was lost */
    STATE_PIECE_GAP_MS = 30,
    RETRY_BROKEN_MS = 10000,
    ENTRY_FULL_BYTES = 4 * BROKER_PIECE_BYTES,
};

typedef enum { WISH_KEEP, WISH_HAND_OVER, WISH_DROP } Wish;

typedef struct {
    Buffer entry, state; /* the second, as of the first's end; or empty */
} Waiting;

struct Tenure {
    TenureOptions options;
    RaceId race;
    uint64_t states[STATES_KEPT];
    Chore *chore;
    BrokerListener *news;
    Queue *reports;
    _Atomic TenureStage stage;
    _Atomic Wish wish;
    atomic_bool has_news;

    Takeover held; /* its race is the runner's from TENURE_RUNNING on */
    bool is_loaded, is_in_runner, is_fenced;
    int64_t retry_ms, journaled_ms, polled_ms, next_piece_ms;
    OrderReader orders;
    Queue *backlog; /* Waiting; it is long only while NATS is away */
    Buffer entry;   /* that reports are being added to */
    Buffer state;   /* as of the entry that is being written */
    Tape state_tape;
    bool is_saving; /* a state is somewhere on its way, and so newer ones are dropped */
};

static void set_stage(Tenure *tenure, TenureStage stage)
{
    tenure->stage = stage;
    tenure->options.changed(tenure->options.context);
}

static void order(const Tenure *tenure, RaceOrder order)
{
    order.race = tenure->race;
    tenure->options.races.send(tenure->options.races.context, &order);
}

/* ---- Taking the race ---- */

static void open_race(Tenure *tenure)
{
    const TenureOptions *options = &tenure->options;
    Takeover *held = &tenure->held;
    const Race *race = held->race.race;
    bool has_started = race_phase(race) != PHASE_PEN;
    double pause_ms = race_people_racing(race) == 0 ? 1
                                                    : clamp(COUNTDOWN_MS / options->time_scale,
                                                            COUNTDOWN_MIN_MS, COUNTDOWN_MS);
    log_info("event %u runs here%s", race_id_event(tenure->race),
             has_started ? ", and goes on after a countdown" : "");
    tenure->orders = order_reader_open(options->broker, tenure->race, held->mark.last_order);
    relay_set_term(options->relay, tenure->race, held->journal.entry.sequence);
    order(tenure,
          (RaceOrder){ORDER_OPEN,
                      .opening = {held->race, has_started ? (int64_t)pause_ms : held->countdown_ms,
                                  race_id_event(tenure->race), .is_held = has_started,
                                  .journal = tenure->reports, .last_order = held->mark.last_order,
                                  .outcomes_reported = held->mark.outcome_count}});
    held->race = (RebuiltRace){0};
    tenure->is_in_runner = true;
    tenure->journaled_ms = clock_monotonic_ms();
    set_stage(tenure, TENURE_RUNNING);
}

static void load(Tenure *tenure)
{
    const TenureOptions *options = &tenure->options;
    Takeover *held = &tenure->held;
    Error err;
    if (!takeover_load(options->broker, tenure->race, tenure->states, held, &err)) {
        /* The hub will open a broken race again from its own copy of the log. */
        if (err.code == ERR_MALFORMED)
            log_warning("event %u cannot be taken over: %s", race_id_event(tenure->race),
                        err.message);
        tenure->retry_ms =
            clock_monotonic_ms() + (err.code == ERR_MALFORMED ? RETRY_BROKEN_MS : POLL_MS);
    } else if (roster_holds(options->roster, held->journal.entry.writer, tenure->race)) {
        set_stage(tenure, TENURE_GONE);
    } else if (held->mark.has_ended) {
        rebuilt_race_free(&held->race);
        set_stage(tenure, TENURE_RACE_IS_OVER);
    } else {
        Buffer claim = {0};
        race_journal_begin(&claim, &held->mark);
        tape_add(&held->journal, &claim);
        tenure->is_loaded = true;
    }
}

static void take_race(Tenure *tenure)
{
    if (tenure->wish != WISH_KEEP || (tenure->retry_ms && tenure->retry_ms < clock_monotonic_ms()))
        set_stage(tenure, TENURE_GONE);
    else if (!tenure->is_loaded && !tenure->retry_ms)
        load(tenure);
    if (tenure->stage != TENURE_STARTING || !tenure->is_loaded)
        return;
    TapeStatus status = tape_flush(&tenure->held.journal);
    if (status == TAPE_DONE)
        open_race(tenure);
    else if (status == TAPE_TAKEN)
        set_stage(tenure, TENURE_GONE);
}

/* ---- Running it ---- */

static void pass_orders(Tenure *tenure)
{
    int64_t now_ms = clock_monotonic_ms();
    if (!atomic_exchange(&tenure->has_news, false) && now_ms - tenure->polled_ms < POLL_MS)
        return;
    tenure->polled_ms = now_ms;
    for (RaceOrder next; order_reader_next(&tenure->orders, &next) == TAPE_DONE;)
        if (next.kind == ORDER_OPEN) /* in the batch from which the race was opened */
            rebuilt_race_free(&next.opening.start);
        else
            order(tenure, next);
}

static void publish_glance(const Tenure *tenure, const RaceFrame *frame)
{
    Buffer message = {0};
    Coder coder = coder_writing(&message);
    frame_write(&coder, frame);
    broker_publish(tenure->options.broker, subject_of_glances(tenure->race), &message);
    buffer_free(&message);
}

static Buffer *open_entry(Tenure *tenure)
{
    if (tenure->entry.size == 0)
        race_journal_begin(&tenure->entry, &tenure->held.mark);
    return &tenure->entry;
}

static void end_entry(Tenure *tenure, const Buffer *state)
{
    Waiting waiting = {*open_entry(tenure)};
    tenure->entry = (Buffer){0};
    if (state)
        takeover_write_state(&waiting.state, tenure->held.mark, state);
    tenure->is_saving |= state != NULL;
    queue_push(tenure->backlog, &waiting);
}

static void take_report(Tenure *tenure, RaceReport *report)
{
    if (report->kind == REPORT_FRAME)
        publish_glance(tenure, report->frame);
    else if (report->kind == REPORT_STATE && !tenure->is_saving)
        end_entry(tenure, &report->bytes);
    else if (report->kind != REPORT_STATE && !(report->kind == REPORT_END && report->is_discarded))
        race_journal_add(open_entry(tenure), &tenure->held.mark, report);
    if (tenure->entry.size >= ENTRY_FULL_BYTES)
        end_entry(tenure, NULL);
}

static void drop_backlog(Tenure *tenure)
{
    for (Waiting waiting; queue_pop(tenure->backlog, &waiting); buffer_free(&waiting.state))
        buffer_free(&waiting.entry);
    buffer_free(&tenure->entry);
    buffer_free(&tenure->state);
    tape_close(&tenure->state_tape);
}

static void fence(Tenure *tenure)
{
    tenure->is_fenced = true;
    drop_backlog(tenure);
    relay_set_term(tenure->options.relay, tenure->race, 0);
}

/* False if there is none to write. */
static bool begin_next_entry(Tenure *tenure)
{
    if (queue_room(tenure->backlog) == SIZE_MAX &&
        (tenure->entry.size > 0 || clock_monotonic_ms() - tenure->journaled_ms >= JOURNAL_EVERY_MS))
        end_entry(tenure, NULL);
    Waiting waiting;
    if (!queue_pop(tenure->backlog, &waiting))
        return false;
    tape_add(&tenure->held.journal, &waiting.entry);
    tenure->state = waiting.state;
    return true;
}

/* Writes one entry. TAPE_AT_END if none waits. */
static TapeStatus write_journal(Tenure *tenure)
{
    Broker *broker = tenure->options.broker;
    Tape *journal = &tenure->held.journal;
    if (tenure->is_fenced || (tape_is_flushed(journal) && !begin_next_entry(tenure)))
        return TAPE_AT_END;
    TapeStatus status = tape_flush(journal);
    if (status == TAPE_TAKEN) {
        log_warning("event %u has gone on elsewhere, so it is dropped here",
                    race_id_event(tenure->race));
        fence(tenure);
    } else if (status == TAPE_DONE) {
        tenure->journaled_ms = clock_monotonic_ms();
        broker_publish(broker, subject_of_news(TAPE_JOURNAL, tenure->race), &(Buffer){0});
    }
    if (status == TAPE_DONE && tenure->state.size > 0) {
        tenure->state_tape =
            tape_open(broker, (TapeName){TAPE_STATE, tenure->race, journal->entry.sequence});
        tape_add(&tenure->state_tape, &tenure->state);
    }
    return status;
}

/* A person's state is some 8 kB, so a large race's would hold up its frames and its journal if it
 * went at once. Its tape is named after our own entry, so nobody else writes there. */
static void save_state(Tenure *tenure)
{
    Tape *tape = &tenure->state_tape;
    if (tape_is_flushed(tape) || clock_monotonic_ms() < tenure->next_piece_ms)
        return;
    bool is_sent = tape_trickle(tape) == TAPE_DONE;
    tenure->next_piece_ms = clock_monotonic_ms() + (is_sent ? STATE_PIECE_GAP_MS : RETRY_MS);
    tenure->is_saving = !tape_is_flushed(tape);
}

/* The pause takes the log up to this very tick. */
static void leave(Tenure *tenure)
{
    if (!tenure->is_fenced)
        log_info("event %u is handed over", race_id_event(tenure->race));
    order(tenure, (RaceOrder){ORDER_APPLY, .input.kind = INPUT_PAUSE});
    order(tenure, (RaceOrder){ORDER_DISCARD});
    set_stage(tenure, TENURE_LEAVING);
}

static int run_race(Tenure *tenure)
{
    if (tenure->wish == WISH_DROP && !tenure->is_fenced)
        fence(tenure);
    for (RaceReport report; queue_pop(tenure->reports, &report); race_report_free(&report)) {
        tenure->is_in_runner &= report.kind != REPORT_END;
        if (!tenure->is_fenced)
            take_report(tenure, &report);
    }
    TapeStatus status = write_journal(tenure);
    if (status == TAPE_AT_END && !tenure->is_in_runner) {
        bool is_over = tenure->held.mark.has_ended && !tenure->is_fenced;
        fence(tenure);
        set_stage(tenure, is_over ? TENURE_RACE_IS_OVER : TENURE_GONE);
    } else if (tenure->stage == TENURE_RUNNING &&
               (tenure->is_fenced || tenure->wish != WISH_KEEP)) {
        leave(tenure);
    } else if (tenure->stage == TENURE_RUNNING && status != TAPE_LATER) {
        pass_orders(tenure);
        save_state(tenure);
    }
    int idle_ms = tape_is_flushed(&tenure->state_tape) ? POLL_MS : STATE_PIECE_GAP_MS;
    return status == TAPE_AT_END ? idle_ms : status == TAPE_LATER ? RETRY_MS : 0;
}

static int take_turn(void *context)
{
    Tenure *tenure = context;
    if (tenure->stage == TENURE_STARTING)
        take_race(tenure);
    if (tenure->stage == TENURE_RUNNING || tenure->stage == TENURE_LEAVING)
        return run_race(tenure);
    if (tenure->stage == TENURE_RACE_IS_OVER && tenure->wish != WISH_KEEP)
        set_stage(tenure, TENURE_GONE);
    return tenure->stage == TENURE_STARTING ? RETRY_MS : POLL_MS;
}

static void on_news(void *context, MachineId sender, Coder *message)
{
    (void)sender, (void)message;
    Tenure *tenure = context;
    tenure->has_news = true;
    chore_ring(tenure->chore);
}

Tenure *tenure_start(const TenureOptions *options, RaceId race, const Contents *contents)
{
    Tenure *tenure = memory_zeroed(1, sizeof *tenure);
    tenure->options = *options;
    tenure->race = race;
    const TapeName *state = contents_find(contents, TAPE_STATE, race);
    for (int i = 0; state && i < STATES_KEPT && state + i < contents->tapes + contents->count; i++)
        if (state[i].race == race && state[i].kind == TAPE_STATE)
            tenure->states[i] = state[i].version;
    tenure->chore = chore_create("tenure", take_turn, tenure);
    tenure->reports = queue_create(sizeof(RaceReport), SIZE_MAX);
    tenure->backlog = queue_create(sizeof(Waiting), SIZE_MAX);
    queue_set_wake(tenure->reports, chore_ring, tenure->chore);
    tenure->news =
        broker_listen(options->broker, subject_of_news(TAPE_ORDERS, race), on_news, tenure);
    if (chore_start(tenure->chore, NULL))
        return tenure;
    tenure_destroy(tenure);
    return NULL;
}

TenureStage tenure_stage(const Tenure *tenure)
{
    return tenure->stage;
}

void tenure_give_up(Tenure *tenure, bool is_wanted)
{
    Wish wish = is_wanted ? WISH_HAND_OVER : WISH_DROP;
    if (tenure->wish >= wish)
        return;
    tenure->wish = wish;
    chore_ring(tenure->chore);
}

void tenure_destroy(Tenure *tenure)
{
    tenure_give_up(tenure, true);
    broker_unlisten(tenure->news);
    chore_stop(tenure->chore);
    race_reports_destroy(tenure->reports);
    chore_destroy(tenure->chore);
    rebuilt_race_free(&tenure->held.race);
    tape_close(&tenure->held.journal);
    tape_close(&tenure->orders.tape);
    drop_backlog(tenure);
    queue_destroy(tenure->backlog);
    free(tenure);
}
