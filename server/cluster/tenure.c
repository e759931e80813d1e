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
    RETRY_BROKEN_MS = 10000,
    /* While NATS is away, the race's reports wait here and then in the race. */
    REPORTS_MAX = 4096,
    ENTRY_FULL_BYTES = 4 * BUS_PIECE_BYTES,
};

typedef enum { WISH_KEEP, WISH_HAND_OVER, WISH_DROP } Wish;

struct Tenure {
    TenureOptions options;
    RaceId race;
    uint64_t states[STATES_KEPT];
    Chore *chore;
    BusListener *news;
    Queue *reports;
    _Atomic TenureStage stage;
    _Atomic Wish wish;
    atomic_bool has_news;

    Takeover held; /* its race is the runner's from TENURE_RUNNING on */
    bool is_loaded, is_in_runner, is_fenced;
    int64_t retry_ms, journaled_ms, polled_ms;
    OrderReader orders;
    Buffer state; /* an entry that is to be saved once the journal has caught up with it */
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
    tenure->orders = order_reader_open(options->bus, tenure->race, held->mark.last_order);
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
    if (!takeover_load(options->bus, tenure->race, tenure->states, held, &err)) {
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
        journal_begin(&claim, &held->mark);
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
        order(tenure, next);
}

static void publish_glance(const Tenure *tenure, const RaceFrame *frame)
{
    Buffer message = {0};
    Coder coder = coder_writing(&message);
    frame_write(&coder, frame);
    bus_publish(tenure->options.bus, subject_of_glances(tenure->race), &message);
    buffer_free(&message);
}

/* Makes an entry of what waits, up to the next state. False if there is no need of one. */
static bool gather_reports(Tenure *tenure)
{
    JournalMark *mark = &tenure->held.mark;
    Buffer entry = {0};
    journal_begin(&entry, mark);
    size_t empty_size = entry.size;
    RaceReport report;
    while (entry.size < ENTRY_FULL_BYTES && !tenure->state.size &&
           queue_pop(tenure->reports, &report)) {
        tenure->is_in_runner &= report.kind != REPORT_END;
        if (report.kind == REPORT_FRAME && !tenure->is_fenced)
            publish_glance(tenure, report.frame);
        else if (report.kind == REPORT_STATE && !tenure->is_fenced)
            takeover_write_state(&tenure->state, *mark, &report.bytes);
        else if (!tenure->is_fenced && !(report.kind == REPORT_END && report.is_discarded))
            journal_add(&entry, mark, &report);
        race_report_free(&report);
    }
    bool is_due =
        !tenure->is_fenced && (entry.size > empty_size || tenure->state.size ||
                               clock_monotonic_ms() - tenure->journaled_ms >= JOURNAL_EVERY_MS);
    if (is_due)
        tape_add(&tenure->held.journal, &entry);
    buffer_free(&entry);
    return is_due;
}

/* One that fails is not tried again, as the journal matters more and another state will come. */
static void save_state(Tenure *tenure)
{
    Tape tape = tape_open(tenure->options.bus, (TapeName){TAPE_STATE, tenure->race,
                                                          tenure->held.journal.entry.sequence});
    tape_add(&tape, &tenure->state);
    tape_flush(&tape);
    tape_close(&tape);
}

static void fence(Tenure *tenure)
{
    tenure->is_fenced = true;
    buffer_free(&tenure->state);
    relay_set_term(tenure->options.relay, tenure->race, 0);
}

/* False if something waits for NATS. */
static bool write_journal(Tenure *tenure)
{
    Tape *journal = &tenure->held.journal;
    if ((tenure->is_fenced || tape_is_flushed(journal)) && !gather_reports(tenure))
        return true;
    TapeStatus status = tape_flush(journal);
    if (status == TAPE_TAKEN) {
        log_warning("event %u has gone on elsewhere, so it is dropped here",
                    race_id_event(tenure->race));
        fence(tenure);
    } else if (status == TAPE_DONE) {
        tenure->journaled_ms = clock_monotonic_ms();
        bus_publish(tenure->options.bus, subject_of_news(TAPE_JOURNAL, tenure->race), &(Buffer){0});
        if (tenure->state.size)
            save_state(tenure);
        chore_ring(tenure->chore); /* for what came meanwhile */
    }
    return status != TAPE_LATER;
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
    bool is_written = write_journal(tenure);
    if (is_written && !tenure->is_in_runner) {
        bool is_over = tenure->held.mark.has_ended && !tenure->is_fenced;
        fence(tenure);
        set_stage(tenure, is_over ? TENURE_RACE_IS_OVER : TENURE_GONE);
    } else if (tenure->stage == TENURE_RUNNING &&
               (tenure->is_fenced || tenure->wish != WISH_KEEP)) {
        leave(tenure);
    } else if (tenure->stage == TENURE_RUNNING && is_written) {
        pass_orders(tenure);
    }
    return is_written ? POLL_MS : RETRY_MS;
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
    tenure->reports = queue_create(sizeof(RaceReport), REPORTS_MAX);
    queue_set_wake(tenure->reports, chore_ring, tenure->chore);
    tenure->news = bus_listen(options->bus, subject_of_news(TAPE_ORDERS, race), on_news, tenure);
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
    bus_unlisten(tenure->news);
    chore_stop(tenure->chore);
    race_reports_destroy(tenure->reports);
    chore_destroy(tenure->chore);
    rebuilt_race_free(&tenure->held.race);
    tape_close(&tenure->held.journal);
    tape_close(&tenure->orders.tape);
    buffer_free(&tenure->state);
    free(tenure);
}
