#include "server/cluster/dispatch.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "server/cluster/order_tape.h"
#include "server/cluster/takeover.h"

#include <pthread.h>
#include <stdlib.h>

enum { READ_WITHIN_MS = 120000, RETRY_MS = 200, ERASED_A_TURN_MAX = 8 };

/* A race that the stream had when the hub started. */
typedef struct {
    RebuiltRace riders; /* all zero if it cannot be read, or has been adopted */
    Tape orders;
} Foundling;

struct Dispatch {
    Broker *broker;
    OrderSink training;
    Queue *reports;
    Foundling *foundlings;
    int foundling_count;
    bool is_stopped;

    pthread_mutex_t lock; /* on the list */
    Courier **couriers;
    size_t courier_count, courier_capacity;
};

/* ---- Races from before a restart ---- */

static bool wait_for_nats(int64_t until_ms, Error *err)
{
    clock_sleep_ms(RETRY_MS);
    return clock_monotonic_ms() < until_ms || error_set(err, ERR_IO, "JetStream is not answering");
}

static void take_order(Foundling *foundling, RaceOrder *order)
{
    Race *race = foundling->riders.race;
    RaceInputKind kind = order->kind == ORDER_APPLY ? order->input.kind : 0;
    if (order->kind == ORDER_OPEN && !race)
        foundling->riders = order->opening.start;
    else if (order->kind == ORDER_OPEN)
        rebuilt_race_free(&order->opening.start);
    else if (race && (kind == INPUT_JOIN || kind == INPUT_GATE || kind == INPUT_GUN))
        race_apply(race, &order->input);
}

static bool read_foundling(Dispatch *dispatch, RaceId race, int64_t until_ms, Error *err)
{
    Foundling *foundling = &dispatch->foundlings[dispatch->foundling_count++];
    OrderReader reader = order_reader_open(dispatch->broker, race, 0);
    TapeStatus status;
    do {
        RaceOrder order;
        if ((status = order_reader_next(&reader, &order)) == TAPE_DONE)
            take_order(foundling, &order);
    } while (status == TAPE_DONE || (status == TAPE_LATER && wait_for_nats(until_ms, err)));
    foundling->orders = reader.tape;
    if (status != TAPE_AT_END)
        rebuilt_race_free(&foundling->riders);
    return status != TAPE_LATER;
}

static bool read_foundlings(Dispatch *dispatch, Error *err)
{
    int64_t until_ms = clock_monotonic_ms() + READ_WITHIN_MS;
    Contents contents;
    while (stream_list(dispatch->broker, &contents, NULL) != STREAM_YES)
        if (!wait_for_nats(until_ms, err))
            return false;
    dispatch->foundlings = memory_zeroed(contents.count + 1, sizeof(Foundling));
    bool ok = true;
    for (int i = 0; ok && i < contents.count; i++)
        ok = contents.tapes[i].kind != TAPE_ORDERS ||
             read_foundling(dispatch, contents.tapes[i].race, until_ms, err);
    contents_free(&contents);
    return ok;
}

void dispatch_end_custody(Dispatch *dispatch)
{
    for (; dispatch->foundling_count > 0; dispatch->foundling_count--) {
        rebuilt_race_free(&dispatch->foundlings[dispatch->foundling_count - 1].riders);
        tape_close(&dispatch->foundlings[dispatch->foundling_count - 1].orders);
    }
}

static void add_courier(Dispatch *dispatch, Courier *courier)
{
    pthread_mutex_lock(&dispatch->lock);
    dispatch->couriers = memory_reserve(dispatch->couriers, &dispatch->courier_capacity,
                                        dispatch->courier_count + 1, sizeof(Courier *));
    dispatch->couriers[dispatch->courier_count++] = courier;
    pthread_mutex_unlock(&dispatch->lock);
    if (!dispatch->is_stopped)
        courier_start(courier);
}

/* A pen is not adopted. As on one machine, it opens again when its riders come back. An event that
 * the cluster lost was opened again, and the later opening counts. */
static Foundling *find_foundling(const Dispatch *dispatch, const Event *event)
{
    Foundling *best = NULL;
    for (int i = 0; i < dispatch->foundling_count; i++) {
        Foundling *one = &dispatch->foundlings[i];
        const Race *race = one->riders.race;
        if (race && race_id_event(one->orders.name.race) == event->id &&
            race_options(race)->seed == event->setup.seed && race_phase(race) != PHASE_PEN &&
            (!best || one->orders.seen > best->orders.seen))
            best = one;
    }
    return best;
}

static bool adopt(void *context, const Event *event, SharedBytes *log, RaceId *id,
                  RebuiltRace *riders)
{
    Dispatch *dispatch = context;
    Foundling *foundling = find_foundling(dispatch, event);
    if (!foundling) {
        shared_bytes_release(log);
        return false;
    }
    *id = foundling->orders.name.race;
    *riders = foundling->riders;
    Courier *courier = courier_create(dispatch->broker, dispatch->reports, *id);
    courier_adopt(courier, foundling->orders, riders->logged_bytes, log);
    *foundling = (Foundling){0};
    add_courier(dispatch, courier);
    return true;
}

Custody dispatch_custody(Dispatch *dispatch)
{
    return (Custody){adopt, dispatch};
}

/* ---- Orders ---- */

static Courier *find_locked(const Dispatch *dispatch, RaceId race)
{
    for (size_t i = 0; i < dispatch->courier_count; i++)
        if (courier_race(dispatch->couriers[i]) == race)
            return dispatch->couriers[i];
    return NULL;
}

static void send_order(void *context, const RaceOrder *order)
{
    Dispatch *dispatch = context;
    if (!race_id_event(order->race)) {
        dispatch->training.send(dispatch->training.context, order);
        return;
    }
    if (order->kind == ORDER_OPEN) {
        Courier *courier = courier_create(dispatch->broker, dispatch->reports, order->race);
        RebuiltRace written = order->opening.start;
        courier_send(courier, order);
        rebuilt_race_free(&written);
        add_courier(dispatch, courier);
        return;
    }
    pthread_mutex_lock(&dispatch->lock);
    Courier *courier = find_locked(dispatch, order->race);
    if (courier)
        courier_send(courier, order);
    pthread_mutex_unlock(&dispatch->lock);
}

OrderSink dispatch_orders(Dispatch *dispatch)
{
    return (OrderSink){send_order, dispatch};
}

void dispatch_post_roll(Dispatch *dispatch, RaceId race, Buffer *roll)
{
    pthread_mutex_lock(&dispatch->lock);
    Courier *courier = find_locked(dispatch, race);
    if (courier)
        courier_post_roll(courier, roll);
    pthread_mutex_unlock(&dispatch->lock);
    buffer_free(roll);
}

/* ---- Sweeping ---- */

static Courier *take_a_done_courier(Dispatch *dispatch)
{
    Courier *done = NULL;
    pthread_mutex_lock(&dispatch->lock);
    for (size_t i = 0; !done && i < dispatch->courier_count; i++)
        if (courier_is_done(dispatch->couriers[i])) {
            done = dispatch->couriers[i];
            dispatch->couriers[i] = dispatch->couriers[--dispatch->courier_count];
        }
    pthread_mutex_unlock(&dispatch->lock);
    return done;
}

static bool is_needed(Dispatch *dispatch, const Contents *contents, const TapeName *tape)
{
    pthread_mutex_lock(&dispatch->lock);
    bool is_open = find_locked(dispatch, tape->race);
    pthread_mutex_unlock(&dispatch->lock);
    return is_open && tape - contents_find(contents, tape->kind, tape->race) < STATES_KEPT;
}

void dispatch_sweep(void *context, const Contents *contents)
{
    Dispatch *dispatch = context;
    for (Courier *done; (done = take_a_done_courier(dispatch));)
        courier_destroy(done);
    for (int i = 0, erased = 0; i < contents->count && erased < ERASED_A_TURN_MAX; i++)
        if (!is_needed(dispatch, contents, &contents->tapes[i])) {
            if (!stream_erase(dispatch->broker, contents->tapes[i]))
                return;
            erased++;
        }
}

/* ---- Starting and stopping ---- */

Dispatch *dispatch_open(Broker *broker, OrderSink training, Queue *reports, Error *err)
{
    Dispatch *dispatch = memory_zeroed(1, sizeof *dispatch);
    *dispatch = (Dispatch){broker, training, reports};
    pthread_mutex_init(&dispatch->lock, NULL);
    if (read_foundlings(dispatch, err))
        return dispatch;
    dispatch_destroy(dispatch);
    return NULL;
}

void dispatch_stop(Dispatch *dispatch)
{
    if (!dispatch)
        return;
    dispatch->is_stopped = true;
    for (size_t i = 0; i < dispatch->courier_count; i++)
        courier_stop(dispatch->couriers[i]);
}

void dispatch_destroy(Dispatch *dispatch)
{
    if (!dispatch)
        return;
    dispatch_end_custody(dispatch);
    for (size_t i = 0; i < dispatch->courier_count; i++)
        courier_destroy(dispatch->couriers[i]);
    pthread_mutex_destroy(&dispatch->lock);
    free(dispatch->foundlings);
    free(dispatch->couriers);
    free(dispatch);
}
