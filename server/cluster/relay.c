#include "server/cluster/relay.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "server/cluster/chore.h"
#include "server/cluster/race_coding.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    /* A message for each input would cost more than the rider's snapshots. */
    GATHER_INPUTS_MS = 3,
    INPUTS_MAX = 65536,
    FRAMES_MAX = 512,
    IDLE_MS = 1000,
    TRAINING_TERM = 1,
};

/* A race that this machine runs or shows. */
typedef struct Route {
    struct Route *next;
    Relay *relay;
    RaceId race;
    int audiences;
    uint64_t term;        /* 0 unless it is run here */
    uint64_t newest_term; /* of any frame */
    /* The relay's thread's own. */
    BrokerListener *frames, *inputs;
} Route;

/* A message about one race, on its way out. */
typedef struct {
    RaceId race;
    Buffer bytes;
} Parcel;

struct Relay {
    Broker *broker;
    bool is_hub;
    OrderSink races;
    FrameSink network;
    Chore *input_chore, *frame_chore;
    Queue *inputs, *frames; /* RaceOrder; Parcel */
    BrokerListener *training_inputs;
    pthread_mutex_t lock; /* on the routes */
    Route *routes;
    bool has_changed;
};

static Subject inputs_subject(RaceId race)
{
    return race_id_event(race) ? broker_subject("inputs.%" PRIu64, race)
                               : broker_subject("inputs.training");
}

static Subject frames_subject(RaceId race)
{
    return broker_subject("frames.%" PRIu64, race);
}

/* ---- Routes ---- */

static Route *find(const Relay *relay, RaceId race)
{
    Route *route = relay->routes;
    while (route && route->race != race)
        route = route->next;
    return route;
}

static uint64_t term_of(Relay *relay, RaceId race)
{
    if (!race_id_event(race))
        return relay->is_hub ? TRAINING_TERM : 0;
    pthread_mutex_lock(&relay->lock);
    const Route *route = find(relay, race);
    uint64_t term = route ? route->term : 0;
    pthread_mutex_unlock(&relay->lock);
    return term;
}

static Route *begin_change(Relay *relay, RaceId race)
{
    pthread_mutex_lock(&relay->lock);
    if (!find(relay, race))
        relay->routes = memory_copy(&(Route){relay->routes, relay, race}, sizeof(Route));
    return find(relay, race);
}

static void end_change(Relay *relay)
{
    relay->has_changed = true;
    pthread_mutex_unlock(&relay->lock);
    chore_ring(relay->frame_chore);
}

void relay_count_audience(void *relay, RaceId race, int change)
{
    if (!race_id_event(race) && ((Relay *)relay)->is_hub)
        return;
    begin_change(relay, race)->audiences += change;
    end_change(relay);
}

void relay_set_term(Relay *relay, RaceId race, uint64_t term)
{
    begin_change(relay, race)->term = term;
    end_change(relay);
}

/* ---- From other machines ---- */

static void on_inputs(void *context, MachineId sender, Coder *message)
{
    (void)sender;
    const Relay *relay = context;
    RaceId race = read_u64(&message->in);
    while (!message->in.failed && reader_remaining(&message->in) > 0) {
        RaceOrder input = {.race = race};
        code_order(message, &input);
        if (input.kind == ORDER_OPEN)
            rebuilt_race_free(&input.opening.start);
        else if (!message->in.failed)
            relay->races.send(relay->races.context, &input);
    }
}

static void on_frame(void *context, MachineId sender, Coder *message)
{
    (void)sender;
    Route *route = context;
    uint64_t term = read_u64(&message->in);
    RaceFrame *frame = term >= route->newest_term ? frame_read(message) : NULL;
    if (!frame)
        return;
    route->newest_term = term;
    route->relay->network.show(route->relay->network.context, frame);
}

static void listen_if(Route *route, BrokerListener **listener, bool is_wanted)
{
    Relay *relay = route->relay;
    if (is_wanted && !*listener) {
        *listener =
            listener == &route->frames
                ? broker_listen(relay->broker, frames_subject(route->race), on_frame, route)
                : broker_listen(relay->broker, inputs_subject(route->race), on_inputs, relay);
    } else if (!is_wanted) {
        broker_unlisten(*listener);
        *listener = NULL;
    }
}

/* Only this thread removes routes, and others add them at the front, so it can let go of the lock
 * while it waits for the broker. */
static void follow_routes(Relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    Route *route = relay->has_changed ? relay->routes : NULL;
    relay->has_changed = false;
    while (route) {
        bool is_run = route->term, is_shown = route->audiences > 0;
        pthread_mutex_unlock(&relay->lock);
        listen_if(route, &route->inputs, is_run);
        listen_if(route, &route->frames, is_shown && !is_run);
        pthread_mutex_lock(&relay->lock);
        route = route->next;
    }
    for (Route **link = &relay->routes; (route = *link);) {
        bool is_idle = !route->term && !route->audiences && !route->inputs && !route->frames;
        if (is_idle) {
            *link = route->next;
            free(route);
        } else {
            link = &route->next;
        }
    }
    pthread_mutex_unlock(&relay->lock);
}

/* ---- To other machines ---- */

static void send_input(void *context, const RaceOrder *input)
{
    Relay *relay = context;
    if (term_of(relay, input->race))
        relay->races.send(relay->races.context, input);
    else
        queue_push(relay->inputs, input);
}

static void add_input(Parcel *batch, RaceOrder *input)
{
    Coder coder = coder_writing(&batch->bytes);
    if (batch->bytes.size == 0)
        CODE(&coder, input->race);
    batch->race = input->race;
    code_order(&coder, input);
}

static void publish_batch(Broker *broker, Parcel *batch)
{
    broker_publish(broker, inputs_subject(batch->race), &batch->bytes);
    buffer_free(&batch->bytes);
}

void relay_publish_input(Broker *broker, RaceOrder input)
{
    Parcel batch = {0};
    add_input(&batch, &input);
    publish_batch(broker, &batch);
}

static int publish_inputs(void *context)
{
    Relay *relay = context;
    Parcel *batches = NULL;
    size_t count = 0, capacity = 0;
    if (queue_room(relay->inputs) < INPUTS_MAX)
        clock_sleep_ms(GATHER_INPUTS_MS);
    RaceOrder input;
    for (int taken = 0; taken < INPUTS_MAX && queue_pop(relay->inputs, &input); taken++) {
        size_t i = 0;
        while (i < count && batches[i].race != input.race)
            i++;
        if (i == count)
            batches = memory_reserve_zeroed(batches, &capacity, ++count, sizeof *batches);
        add_input(&batches[i], &input);
    }
    for (size_t i = 0; i < count; i++)
        publish_batch(relay->broker, &batches[i]);
    free(batches);
    return queue_room(relay->inputs) < INPUTS_MAX ? 0 : IDLE_MS;
}

static void show_frame(void *context, RaceFrame *frame)
{
    Relay *relay = context;
    uint64_t term = term_of(relay, frame->race);
    if (!term) {
        free(frame);
        return;
    }
    Parcel parcel = {frame->race};
    Coder coder = coder_writing(&parcel.bytes);
    CODE(&coder, term);
    frame_write(&coder, frame);
    if (!queue_push(relay->frames, &parcel))
        buffer_free(&parcel.bytes);
    relay->network.show(relay->network.context, frame);
}

static int publish_frames(void *context)
{
    Relay *relay = context;
    follow_routes(relay);
    Parcel parcel;
    if (!queue_pop(relay->frames, &parcel))
        return IDLE_MS;
    broker_publish(relay->broker, frames_subject(parcel.race), &parcel.bytes);
    buffer_free(&parcel.bytes);
    return 0;
}

/* ---- Starting and stopping ---- */

Relay *relay_create(Broker *broker, bool is_hub)
{
    Relay *relay = memory_zeroed(1, sizeof *relay);
    *relay = (Relay){.broker = broker,
                     .is_hub = is_hub,
                     .input_chore = chore_create("inputs", publish_inputs, relay),
                     .frame_chore = chore_create("frames", publish_frames, relay),
                     .inputs = queue_create(sizeof(RaceOrder), INPUTS_MAX),
                     .frames = queue_create(sizeof(Parcel), FRAMES_MAX)};
    pthread_mutex_init(&relay->lock, NULL);
    queue_set_wake(relay->inputs, chore_ring, relay->input_chore);
    queue_set_wake(relay->frames, chore_ring, relay->frame_chore);
    return relay;
}

OrderSink relay_inputs(Relay *relay)
{
    return (OrderSink){send_input, relay};
}

FrameSink relay_frames(Relay *relay)
{
    return (FrameSink){show_frame, relay};
}

bool relay_start(Relay *relay, OrderSink races, FrameSink network, Error *err)
{
    relay->races = races;
    relay->network = network;
    if (relay->is_hub)
        relay->training_inputs = broker_listen(relay->broker, inputs_subject(0), on_inputs, relay);
    return chore_start(relay->input_chore, err) && chore_start(relay->frame_chore, err);
}

void relay_stop(Relay *relay)
{
    if (!relay)
        return;
    chore_stop(relay->input_chore);
    chore_stop(relay->frame_chore);
    broker_unlisten(relay->training_inputs);
    relay->training_inputs = NULL;
    pthread_mutex_lock(&relay->lock);
    Route *first = relay->routes;
    pthread_mutex_unlock(&relay->lock);
    for (Route *route = first; route; route = route->next) {
        listen_if(route, &route->inputs, false);
        listen_if(route, &route->frames, false);
    }
}

void relay_destroy(Relay *relay)
{
    if (!relay)
        return;
    relay_stop(relay);
    for (Route *route; (route = relay->routes); free(route))
        relay->routes = route->next;
    for (Parcel parcel; queue_pop(relay->frames, &parcel);)
        buffer_free(&parcel.bytes);
    queue_destroy(relay->inputs);
    queue_destroy(relay->frames);
    chore_destroy(relay->input_chore);
    chore_destroy(relay->frame_chore);
    pthread_mutex_destroy(&relay->lock);
    free(relay);
}
