#include "server/cluster/courier.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "server/cluster/chore.h"
#include "server/cluster/order_tape.h"
#include "server/cluster/race_journal.h"
#include "server/cluster/relay.h"
#include "server/cluster/subjects.h"
#include "server/race/log_format.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    POLL_MS = 500,
    RETRY_MS = 100,
    ENTRIES_A_TURN = 50, /* so that orders do not wait for a long journal */
    COUNTDOWN_EVERY_MS = 1000,
    /* With NATS answering all the while. A takeover needs about a quarter of this. */
    JOURNAL_SILENT_MAX_MS = 40000,
    JOURNAL_BEHIND_MAX_MS = 5000, /* a new leader of NATS may be, for a moment */
    REPORTS_WAITING_MAX = 1024,
};

struct Courier {
    Broker *broker;
    Queue *reports;
    RaceId race;
    Chore *chore;
    BrokerListener *news, *glances;
    atomic_bool is_stopping;

    pthread_mutex_t lock; /* on these, and on reporting */
    Buffer batch, roll;
    int64_t gun_ms; /* on the monotonic clock; 0 once it has gone */
    size_t kept_bytes;
    bool is_closed, is_discarded;

    /* Its thread's own. */
    Tape orders, journal;
    JournalMark mark;
    SharedBytes *log; /* until the journal has caught up with it */
    bool has_begun, is_adopted, is_announced, is_caught_up, has_lost_orders;
    uint64_t roll_version;
    int64_t heard_ms, countdown_sent_ms;
    int64_t level_ms; /* when the journal was last not known to stop short of the log */
};

/* ---- Reporting ---- */

/* Takes the report. */
static void report_locked(Courier *courier, RaceReport report)
{
    report.race = courier->race;
    report.log = race_id_event(courier->race);
    report.log_kept_bytes = courier->kept_bytes;
    if (courier->is_closed || !queue_push(courier->reports, &report))
        race_report_free(&report);
    courier->is_closed |= report.kind == REPORT_END || report.kind == REPORT_LOST;
}

static void report(Courier *courier, RaceReport report)
{
    pthread_mutex_lock(&courier->lock);
    report_locked(courier, report);
    pthread_mutex_unlock(&courier->lock);
}

static bool is_closed(Courier *courier)
{
    pthread_mutex_lock(&courier->lock);
    bool answer = courier->is_closed;
    pthread_mutex_unlock(&courier->lock);
    return answer;
}

static void close_reports(Courier *courier)
{
    pthread_mutex_lock(&courier->lock);
    courier->is_closed = true;
    pthread_mutex_unlock(&courier->lock);
}

static void lose(Courier *courier, const char *why)
{
    if (!is_closed(courier))
        log_warning("event %u is lost to the cluster: %s", race_id_event(courier->race), why);
    report(courier, (RaceReport){REPORT_LOST});
}

static bool has_room(const Courier *courier)
{
    return RACE_REPORTS_MAX - queue_room(courier->reports) < REPORTS_WAITING_MAX;
}

static void on_glance(void *context, MachineId sender, Coder *message)
{
    (void)sender;
    RaceFrame *frame = has_room(context) ? frame_read(message) : NULL;
    if (frame)
        report(context, (RaceReport){REPORT_FRAME, .frame = frame});
}

/* ---- Reading the journal ---- */

/* What follows these was torn by a crash. */
static size_t whole_records_size(const SharedBytes *log)
{
    Reader in = reader_over(log->data, log->size);
    read_bytes(&in, strlen(LOG_MAGIC));
    size_t size = 0;
    for (Record record; record_read(&in, &record);)
        size = in.position;
    return size;
}

static void measure_log(Courier *courier)
{
    size_t size = courier->log ? whole_records_size(courier->log) : 0;
    pthread_mutex_lock(&courier->lock);
    courier->kept_bytes = size;
    pthread_mutex_unlock(&courier->lock);
    courier->heard_ms = courier->level_ms = clock_monotonic_ms();
    if (size < courier->mark.log_bytes)
        lose(courier, "the start of its log is missing");
}

/* Takes off what the hub's copy has already. False if the two differ. */
static bool skip_kept_bytes(Courier *courier, Buffer *bytes)
{
    size_t start = courier->mark.log_bytes - bytes->size;
    if (!courier->log || start >= courier->kept_bytes) {
        shared_bytes_release(courier->log);
        courier->log = NULL;
        return true;
    }
    size_t size =
        courier->kept_bytes - start < bytes->size ? courier->kept_bytes - start : bytes->size;
    bool is_same = memcmp(courier->log->data + start, bytes->data, size) == 0;
    buffer_drop_front(bytes, size);
    return is_same;
}

/* A race of thousands may end with more outcomes than the queue holds. */
static void report_in_turn(Courier *courier, RaceReport next)
{
    while (!has_room(courier) && !is_closed(courier)) {
        if (courier->is_stopping) /* the club no longer makes room, and the journal keeps */
            close_reports(courier);
        clock_sleep_ms(1);
    }
    report(courier, next);
}

static void take_entry(Courier *courier)
{
    const Buffer *bytes = &courier->journal.entry.bytes;
    Coder entry = coder_reading(bytes->data, bytes->size);
    race_journal_open(&entry, &courier->mark);
    for (RaceReport next; race_journal_next(&entry, &courier->mark, &next);) {
        if (next.kind == REPORT_LOG && !skip_kept_bytes(courier, &next.bytes))
            lose(courier, "its journal differs from the log in the data folder");
        if (next.kind == REPORT_LOG && next.bytes.size == 0)
            race_report_free(&next);
        else
            report_in_turn(courier, next);
    }
    if (entry.in.failed)
        lose(courier, "its journal has a gap");
}

static TapeStatus read_journal(Courier *courier)
{
    TapeStatus status = TAPE_DONE;
    for (int i = 0; i < ENTRIES_A_TURN && status == TAPE_DONE && !is_closed(courier); i++) {
        if ((status = tape_read(&courier->journal)) == TAPE_DONE)
            take_entry(courier);
        if (status != TAPE_AT_END)
            courier->heard_ms = clock_monotonic_ms();
    }
    int64_t now_ms = clock_monotonic_ms();
    courier->is_caught_up |= status == TAPE_AT_END;
    if (status != TAPE_AT_END || courier->mark.log_bytes >= courier->kept_bytes)
        courier->level_ms = now_ms;
    if (now_ms - courier->heard_ms > JOURNAL_SILENT_MAX_MS)
        lose(courier, "no machine is running it");
    else if (now_ms - courier->level_ms > JOURNAL_BEHIND_MAX_MS)
        lose(courier, "the log in the data folder goes further than its journal");
    return status;
}

/* ---- Writing ---- */

static Buffer take_locked(Courier *courier, Buffer *buffer)
{
    pthread_mutex_lock(&courier->lock);
    Buffer taken = *buffer;
    *buffer = (Buffer){0};
    pthread_mutex_unlock(&courier->lock);
    return taken;
}

static TapeStatus write_orders(Courier *courier)
{
    for (;;) {
        if (tape_is_flushed(&courier->orders)) {
            Buffer batch = take_locked(courier, &courier->batch);
            if (batch.size == 0)
                return TAPE_DONE;
            tape_add(&courier->orders, &batch);
        }
        TapeStatus status = tape_flush(&courier->orders);
        if (status != TAPE_DONE)
            return status;
        broker_publish(courier->broker,
                       courier->is_announced ? subject_of_news(TAPE_ORDERS, courier->race)
                                             : subject_of_changes(),
                       &(Buffer){0});
        courier->is_announced = true;
    }
}

/* Its version is where the journal stands, which no restart and no clock can set back. */
static void write_roll(Courier *courier)
{
    uint64_t version = courier->journal.seen;
    Buffer roll = courier->is_caught_up && version > courier->roll_version
                      ? take_locked(courier, &courier->roll)
                      : (Buffer){0};
    if (roll.size == 0)
        return;
    courier->roll_version = version;
    Tape tape = tape_open(courier->broker, (TapeName){TAPE_ROLL, courier->race, version});
    tape_add(&tape, &roll);
    bool is_written = tape_flush(&tape) == TAPE_DONE;
    pthread_mutex_lock(&courier->lock);
    if (!is_written && courier->roll.size == 0)
        buffer_append(&courier->roll, tape.unwritten.data, tape.unwritten.size);
    pthread_mutex_unlock(&courier->lock);
    tape_close(&tape);
    broker_publish(courier->broker, subject_of_changes(), &(Buffer){0});
}

/* The span in an order is stale by the time that a second holder reads it. */
static void repeat_countdown(Courier *courier)
{
    int64_t now_ms = clock_monotonic_ms();
    pthread_mutex_lock(&courier->lock);
    int64_t left_ms = courier->gun_ms - now_ms;
    pthread_mutex_unlock(&courier->lock);
    if (left_ms <= 0 || now_ms - courier->countdown_sent_ms < COUNTDOWN_EVERY_MS)
        return;
    courier->countdown_sent_ms = now_ms;
    relay_publish_input(courier->broker,
                        (RaceOrder){ORDER_DELAY, courier->race, .countdown_ms = left_ms});
}

/* On its own thread, as a long log takes a while. Nothing is reported before it is measured. */
static void begin(Courier *courier)
{
    courier->has_begun = true;
    if (courier->is_adopted)
        measure_log(courier);
    courier->glances =
        broker_listen(courier->broker, subject_of_glances(courier->race), on_glance, courier);
}

static int take_turn(void *context)
{
    Courier *courier = context;
    if (!courier->has_begun)
        begin(courier);
    if (is_closed(courier))
        return POLL_MS;
    TapeStatus status = courier->has_lost_orders ? TAPE_TAKEN : write_orders(courier);
    courier->has_lost_orders = status == TAPE_TAKEN;
    if (status == TAPE_LATER) {
        courier->heard_ms = courier->level_ms = clock_monotonic_ms();
        return RETRY_MS;
    }
    repeat_countdown(courier);
    status = read_journal(courier);
    if (courier->has_lost_orders && status == TAPE_AT_END) /* with every finish that it has */
        lose(courier, "NATS no longer has its orders");
    write_roll(courier);
    return status == TAPE_DONE ? 0 : status == TAPE_LATER ? RETRY_MS : POLL_MS;
}

/* ---- For the club's thread ---- */

Courier *courier_create(Broker *broker, Queue *reports, RaceId race)
{
    Courier *courier = memory_zeroed(1, sizeof *courier);
    *courier = (Courier){.broker = broker,
                         .reports = reports,
                         .race = race,
                         .chore = chore_create("courier", take_turn, courier),
                         .orders = tape_open(broker, (TapeName){TAPE_ORDERS, race}),
                         .journal = tape_open(broker, (TapeName){TAPE_JOURNAL, race})};
    pthread_mutex_init(&courier->lock, NULL);
    return courier;
}

void courier_adopt(Courier *courier, Tape orders, size_t opened_bytes, SharedBytes *log)
{
    courier->orders = orders;
    courier->mark.log_bytes = opened_bytes;
    courier->log = log;
    courier->is_adopted = courier->is_announced = true;
}

void courier_start(Courier *courier)
{
    Error err;
    courier->heard_ms = clock_monotonic_ms();
    courier->news = broker_listen(courier->broker, subject_of_news(TAPE_JOURNAL, courier->race),
                                  broker_ring, courier->chore);
    if (!chore_start(courier->chore, &err))
        lose(courier, err.message);
}

RaceId courier_race(const Courier *courier)
{
    return courier->race;
}

static void note_order(Courier *courier, const RaceOrder *order)
{
    if (order->kind == ORDER_OPEN) {
        const RebuiltRace *start = &order->opening.start;
        courier->mark.log_bytes = courier->kept_bytes = start->logged_bytes;
        if (race_phase(start->race) == PHASE_PEN)
            courier->gun_ms = clock_monotonic_ms() + order->opening.countdown_ms;
    } else if (order->kind == ORDER_DELAY && courier->gun_ms) {
        courier->gun_ms = clock_monotonic_ms() + order->countdown_ms;
    } else if (order->kind == ORDER_APPLY && order->input.kind == INPUT_GUN) {
        courier->gun_ms = 0;
    }
}

void courier_send(Courier *courier, const RaceOrder *order)
{
    pthread_mutex_lock(&courier->lock);
    if (order->kind == ORDER_DISCARD) {
        /* At once, so that it comes before anything from the event's next pen. */
        report_locked(courier, (RaceReport){REPORT_END, .is_discarded = true,
                                            .ends_in_pen = courier->gun_ms != 0});
        courier->is_discarded = true;
    } else {
        note_order(courier, order);
        order_batch_add(&courier->batch, *order);
    }
    pthread_mutex_unlock(&courier->lock);
    chore_ring(courier->chore);
}

bool courier_is_done(Courier *courier)
{
    pthread_mutex_lock(&courier->lock);
    bool answer = courier->is_discarded;
    pthread_mutex_unlock(&courier->lock);
    return answer;
}

void courier_post_roll(Courier *courier, Buffer *roll)
{
    pthread_mutex_lock(&courier->lock);
    buffer_free(&courier->roll);
    courier->roll = *roll;
    *roll = (Buffer){0};
    pthread_mutex_unlock(&courier->lock);
    chore_ring(courier->chore);
}

void courier_stop(Courier *courier)
{
    courier->is_stopping = true;
    chore_stop(courier->chore);
    broker_unlisten(courier->news);
    broker_unlisten(courier->glances);
    courier->news = courier->glances = NULL;
    close_reports(courier);
}

void courier_destroy(Courier *courier)
{
    courier_stop(courier);
    chore_destroy(courier->chore);
    tape_close(&courier->orders);
    tape_close(&courier->journal);
    buffer_free(&courier->batch);
    buffer_free(&courier->roll);
    shared_bytes_release(courier->log);
    pthread_mutex_destroy(&courier->lock);
    free(courier);
}
